//! Taking the games of some files through an analyst to an output.

use std::{
    fmt,
    fs::File,
    io::{Read, Seek, SeekFrom},
    iter, mem,
    path::Path,
};

use kibitzer_analysis::Analyst;
use kibitzer_report::{Presenter, Provenance, Report, archive::Form};

use crate::{
    Error, ErrorKind, Format, Games, Input, NumberedGame, Observer, Output,
    archive::{Layout, RECORD_BYTES},
    error::ending,
    games::Piece,
    journal::Journal,
    note::{Note, Recipe, refusal},
    rest::Rest,
    resume::{self, Kept},
};

/// The analysis of all the games of an [`Input`], written in their order.
///
/// A new file of PGN or JSON Lines grows game by game. Any other output appears when it is whole,
/// and until then the finished games are kept in a hidden file beside it. Either way, a run that was
/// stopped goes on when it is started again, and ends with the bytes of one that never was.
pub struct Run<'a> {
    analyst: &'a Analyst<'a>,
    provenance: Provenance,
    input: &'a Input,
    observer: &'a dyn Observer,
}

/// Turns pieces of the input into records.
struct Writer<'a> {
    run: &'a Run<'a>,
    layout: Layout,
    presenter: Presenter,
    journal: Journal,
    games: u64,
}

impl<'a> Run<'a> {
    /// A run whose results state `provenance`, which should be that of `analyst`.
    pub fn new(
        analyst: &'a Analyst<'a>,
        provenance: Provenance,
        input: &'a Input,
        observer: &'a dyn Observer,
    ) -> Self {
        Self { analyst, provenance, input, observer }
    }

    /// Writes all the games. PGN also gets what could not be read or analysed, as it was.
    ///
    /// # Errors
    ///
    /// If the output is an input, cannot be written, [may not be replaced](Output::with_overwrite) or
    /// is another run's unfinished work; if the engine cannot start; or if a shard is asked for in a
    /// format that cannot be read back.
    pub fn write(self, output: Output, format: Format) -> Result<(), Error> {
        self.start(output, format, false)
    }

    /// The same, but it also goes on from a file that is not known to be unfinished: one that was
    /// moved, or whose input has gained games since.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write), and if the output is no file, or holds anything but a part of
    /// this very run. It is then unchanged.
    pub fn resume(self, output: Output, form: Form) -> Result<(), Error> {
        if output.path().is_none() {
            return Err(ErrorKind::Format.saying("only a file can be resumed"));
        }
        self.start(output, Format::Stored(form), true)
    }

    fn start(&self, output: Output, format: Format, resumes: bool) -> Result<(), Error> {
        let (input, shard) = (self.input, self.input.shard());
        let form = if let Format::Stored(form) = format { Some(form) } else { None };
        if form.is_none() && shard.is_some() {
            return Err(ErrorKind::Format.saying("a shard needs the format pgn or jsonl"));
        }
        output.refuse_inputs(input.files())?;
        let recipe =
            Recipe::new(&self.provenance, (format, shard, input.player(), input.options()));
        let provenance = self.provenance.clone();
        let mut writer = Writer {
            run: self,
            layout: Layout { form: form.unwrap_or(Form::Jsonl), provenance, shard },
            presenter: Presenter::new(format, input.player()),
            journal: Journal::beside(&output, &recipe)?,
            games: 0,
        };
        let mut games = input.games(self.observer);
        if let Some(path) = output.path().filter(|_| form.is_some() && writer.journal.is_empty()) {
            let (path, overwrites) = (path.to_owned(), output.overwrites());
            let mut read = |is_noted| resume::read(&path, is_noted, &writer.layout, &mut games);
            let kept = match output.has_content().then(|| Note::beside(&path).check(&recipe, input))
            {
                None => Some(Ok(Kept::default())),
                Some(Some(Ok(()))) => Some(read(true)),
                Some(_) if overwrites => None,
                Some(Some(Err(why))) => Some(Err(why)),
                Some(None) => resumes.then(|| read(false)),
            };
            match kept {
                Some(Ok(kept)) => {
                    mem::take(&mut writer.journal).remove()?;
                    return writer.grow(output, &path, games, kept, &recipe);
                }
                Some(Err(_)) if overwrites && input.rereadable() == *input => {
                    games = input.games(self.observer);
                }
                Some(Err(why)) => return Err(refusal(&path, why)),
                None => {}
            }
        }
        output.check_replaceable()?;
        writer.replace(output, games)
    }
}

impl Writer<'_> {
    /// Writes a new output, which takes the place of any old one at the end.
    fn replace(mut self, mut output: Output, mut games: Games<'_>) -> Result<(), Error> {
        output.write_record(self.layout.header() + &self.presenter.start())?;
        self.write(iter::from_fn(|| games.next_piece()), |text| Ok(output.write_record(text)?))?;
        games.walk.has_failed |= self.journal.has_gaps();
        games.walk.finish(output, self.footer(&games)? + &ending(&self.presenter)?)?;
        if games.walk.has_found { self.journal.remove() } else { Ok(()) }
    }

    /// Writes in the file itself, after the part that is kept.
    fn grow(
        mut self,
        mut output: Output,
        path: &Path,
        mut games: Games<'_>,
        mut kept: Kept,
        recipe: &Recipe,
    ) -> Result<(), Error> {
        let (input, existed, had_content) = (self.run.input, path.exists(), output.has_content());
        self.games = kept.games;
        let mut rest = if kept.is_torn { Rest::set_aside(path, kept.bytes)? } else { None };
        if !kept.gaps.is_empty() {
            self.fill_gaps(output, path, &mut kept)?;
            output = Output::open(path)?;
        }
        let mut output = output.with_overwrite(true);
        let mut note = Note::beside(path);
        note.write(recipe, input)?;
        output.append_after(kept.bytes)?;
        let mut append = |record: String| {
            if rest.as_ref().map_or(Ok(false), |rest| rest.is_start_of(&record))? {
                rest.take().map_or(Ok(()), Rest::discard)?;
            }
            Ok(output.write_record(record)?)
        };
        if kept.bytes == 0 {
            append(self.layout.header())?;
        }
        self.write(kept.due.into_iter().chain(iter::from_fn(|| games.next_piece())), &mut append)?;
        if games.walk.has_found || had_content {
            append(self.footer(&games)?)?;
            output.finish()?;
        } else if existed {
            output.append_after(0)?;
        } else {
            output.remove()?;
        }
        rest.iter().for_each(|rest| self.run.observer.problem(rest.problem()));
        if kept.further_gaps > 0 {
            let problem = format!("{} games are still left out; go on again", kept.further_gaps);
            self.run.observer.problem(ErrorKind::Input.saying(problem));
        } else if !self.journal.has_gaps() {
            note.remove();
        }
        Ok(())
    }

    /// Replaces the file by one that also has the games that an earlier run had to leave out.
    fn fill_gaps(&mut self, output: Output, path: &Path, kept: &mut Kept) -> Result<(), Error> {
        let (mut old, mut output) = (File::open(path)?, output.with_overwrite(true));
        let (places, pieces): (Vec<_>, Vec<_>) = kept.gaps.drain(..).unzip();
        let (mut places, mut copied) = (places.into_iter(), 0);
        self.write(pieces.into_iter(), |text| {
            let place = places.next().expect("each piece has a place");
            output.copy_records((&old).take(place.start - copied))?;
            copied = old.seek(SeekFrom::Start(place.end))?;
            Ok(output.write_record(text)?)
        })?;
        output.copy_records(old.take(kept.bytes - copied))?;
        output.finish()?;
        kept.bytes = path.metadata()?.len();
        Ok(())
    }

    /// Analyses the pieces, and hands the record of each to `sink`.
    fn write(
        &mut self,
        pieces: impl Iterator<Item = Piece>,
        mut sink: impl FnMut(String) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Self { run, layout, presenter, journal, games } = self;
        journal.analyse_all(run.analyst, pieces, run.observer, |piece, analysis| {
            sink(match (piece, analysis) {
                (Piece::Text(number, text), _) => layout.text(number, &text),
                (Piece::Game(left), None) => layout.text(left.number, &left.game.to_string()),
                (Piece::Game(NumberedGame { number, origin, game }), Some(analysis)) => {
                    let input = run.analyst.settings().variations.then(|| game.to_string());
                    let report = Report::new(number, game, analysis)
                        .map_err(|error| ErrorKind::Engine.saying(&origin).because(error))?;
                    let Some(report) =
                        journal.analyse_variations(run.analyst, report, &origin, run.observer)?
                    else {
                        return sink(layout.text(number, &input.unwrap_or_default()));
                    };
                    let text = presenter.game(&report.with_provenance(run.provenance.clone()));
                    if text.len() > RECORD_BYTES && text.starts_with("{\"") {
                        let problem = format!("{origin}: its line passes {RECORD_BYTES} bytes");
                        run.observer.problem(ErrorKind::SkippedGame.saying(problem));
                        return sink(String::new());
                    }
                    *games += 1;
                    layout.game(number, &text)
                }
            })
        })
    }

    fn footer(&self, games: &Games<'_>) -> Result<String, Error> {
        let incomplete = || ErrorKind::Input.saying("the output is not complete");
        Ok(self.layout.footer(self.games, games.identity().ok_or_else(incomplete)?))
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Run");
        fields
            .field("provenance", &self.provenance)
            .field("input", self.input)
            .finish_non_exhaustive()
    }
}
