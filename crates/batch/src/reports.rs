//! Finished analyses, presented again or turned into exercises.

use std::path::{Path, PathBuf};

use kibitzer_analysis::{AnalysisError, Analyst};
use kibitzer_report::{ExerciseReport, Presenter, Report, archive::Form, html};
use kibitzer_text::Lines;

use crate::{
    Error, ErrorKind, Format, Observer, Output,
    error::write,
    games::{nobody, sides_of},
    input,
};

/// Far more than any game takes, so that another kind of file is not read into memory whole.
const LINE_BYTES: usize = 256 << 20;

/// Files of JSON Lines that any version has written, whole or in shards.
///
/// Games keep their numbers, but those of a whole file that starts again count on from the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reports {
    files: Vec<PathBuf>,
    player: Option<String>,
}

impl Reports {
    /// These files, and the `.jsonl` files in these folders. `-` is standard input.
    ///
    /// # Errors
    ///
    /// If one cannot be opened.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Ok(Self { files: input::existing(paths, &["jsonl"])?, player: None })
    }

    /// Takes only the games of one [player](kibitzer_analysis::review::is_player), if one is named.
    #[must_use]
    pub fn with_player(self, player: Option<String>) -> Self {
        Self { player, ..self }
    }

    /// The files, in order.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Hands each report to `sink`. `observer` hears of the lines that cannot be read.
    ///
    /// # Errors
    ///
    /// Only those of `sink`.
    pub fn each<E>(
        &self,
        observer: &dyn Observer,
        mut sink: impl FnMut(Report) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut last, mut shift, mut has_given) = (0_u64, 0, false);
        for path in &self.files {
            let lines = kibitzer_text::open(path)
                .map_err(|it| observer.problem(input::unreadable(path, it)));
            let (mut is_empty, mut is_shard) = (lines.is_ok(), false);
            for line in lines.into_iter().flat_map(|it| Lines::with_limit(it, LINE_BYTES)) {
                let Ok(line) = line.map_err(|it| observer.problem(input::unreadable(path, it)))
                else {
                    break;
                };
                let text = line.text.trim().trim_start_matches('\u{feff}');
                let is_first = !text.is_empty() && std::mem::take(&mut is_empty);
                let place = || format!("{}: line {}", input::name(path), line.number);
                if is_first && !text.starts_with('{') {
                    let problem =
                        "this is not JSON Lines; write that with `analyse --format jsonl`";
                    observer.problem(ErrorKind::Input.saying(problem).within(place()));
                    break;
                } else if text.is_empty() || text.starts_with("{\"shard") {
                    is_shard |= !text.is_empty();
                    continue;
                }
                let skip =
                    |error| observer.problem(ErrorKind::SkippedGame.saying(place()).because(error));
                let Ok(report) = Report::from_json(text).map_err(skip) else { continue };
                if is_shard {
                    shift = 0;
                } else if report.number().saturating_add(shift) <= last {
                    shift = last;
                }
                last = report.number().saturating_add(shift);
                if !sides_of(report.game(), self.player.as_deref()).is_empty() {
                    has_given = true;
                    sink(report.with_number(last))?;
                }
            }
            if is_empty {
                observer
                    .problem(ErrorKind::Input.saying(format!("{}: no games", input::name(path))));
            }
        }
        self.player
            .iter()
            .filter(|_| !has_given)
            .for_each(|player| observer.problem(nobody(player)));
        Ok(())
    }

    /// Writes what an analysis in that format would have.
    ///
    /// # Errors
    ///
    /// If the output is an input, or cannot be written.
    pub fn write(
        &self,
        mut output: Output,
        format: Format,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let mut presenter = Presenter::new(format, self.player.as_deref());
        output.refuse_inputs(&self.files)?;
        let mut start = Some(presenter.start());
        self.each(observer, |report| {
            begin(&mut output, &mut start)?;
            write(&mut output, presenter.game(&report))
        })?;
        if start.is_some() { Ok(()) } else { Ok(output.finish_with(presenter.end())?) }
    }

    /// Writes the [exercises](Analyst::exercises) of the games as PGN, as CSV, or in a page with the
    /// reviews. Says how many there are.
    ///
    /// # Errors
    ///
    /// For any other format; if the engine cannot start; or if the output is an input, or cannot be written.
    pub fn write_exercises(
        &self,
        analyst: &Analyst<'_>,
        mut output: Output,
        format: Format,
        observer: &dyn Observer,
    ) -> Result<u64, Error> {
        let mut page =
            (format == Format::Html).then(|| Presenter::new(format, self.player.as_deref()));
        let (start, render): (_, fn(&ExerciseReport<'_>) -> String) = match (format, &page) {
            (_, Some(page)) => (page.start(), html::exercise),
            (Format::Stored(Form::Pgn), _) => (String::new(), |it| it.to_game().to_string()),
            (Format::Csv, _) => (ExerciseReport::CSV_HEADINGS.into(), |it| it.to_csv()),
            _ => return Err(ErrorKind::Format.saying("exercises are written as pgn, csv or html")),
        };
        output.refuse_inputs(&self.files)?;
        let (mut start, mut count) = (Some(start), 0);
        self.each(observer, |report| {
            begin(&mut output, &mut start)?;
            let failed = |kind: ErrorKind| kind.saying(format_args!("game {}", report.number()));
            let sides = sides_of(report.game(), self.player.as_deref());
            let exercises = match analyst.exercises(report.game(), report.review(), &sides) {
                Err(error @ AnalysisError::Search { .. }) => {
                    observer.problem(failed(ErrorKind::SkippedGame).because(error));
                    Vec::new()
                }
                other => other.map_err(|error| failed(ErrorKind::Engine).because(error))?,
            };
            page.iter_mut().try_for_each(|page| write(&mut output, page.game(&report)))?;
            for exercise in &exercises {
                let joined = ExerciseReport::new(&report, exercise);
                write(
                    &mut output,
                    render(&joined.map_err(|error| failed(ErrorKind::Engine).because(error))?),
                )?;
            }
            count += exercises.len() as u64;
            observer.passed_over(report.game());
            Ok::<_, Error>(())
        })?;
        page.iter()
            .filter(|_| start.is_none())
            .try_for_each(|page| write(&mut output, page.end()))?;
        output.finish()?;
        Ok(count)
    }
}

/// An old output is replaced only when there is a game, so that a mistyped input costs nothing.
fn begin(output: &mut Output, start: &mut Option<String>) -> Result<(), Error> {
    start.take().map_or(Ok(()), |start| write(output, start))
}
