//! Taking the games of some files through an analyst to an output.

use std::{fmt, ops::ControlFlow};

use kibitzer_analysis::{AnalysisError, Analyst};
use kibitzer_report::{
    Presenter, Provenance, Report,
    archive::{Form, Layout},
};

use crate::{
    Error, ErrorKind, Format, Games, Input, Observer, Output,
    error::write,
    note::Note,
    resume::{Kept, Resume},
};

/// The analysis of all the games of an [`Input`], written in their order.
pub struct Run<'a> {
    analyst: &'a Analyst<'a>,
    provenance: Provenance,
    input: &'a Input,
    games: Games<'a>,
    observer: &'a dyn Observer,
}

impl<'a> Run<'a> {
    /// A run whose results state `provenance`, which should be that of `analyst`.
    pub fn new(
        analyst: &'a Analyst<'a>,
        provenance: Provenance,
        input: &'a Input,
        observer: &'a dyn Observer,
    ) -> Self {
        Self { analyst, provenance, input, games: input.games(observer), observer }
    }

    /// Writes all the games in place of what the output held.
    ///
    /// # Errors
    ///
    /// If the output is an input or cannot be written, the engine cannot start, or a shard is asked
    /// for in a format that cannot be read back.
    pub fn write(mut self, mut output: Output, format: Format) -> Result<(), Error> {
        if let Format::Stored(form) = format {
            return self.store(output, form, false);
        } else if self.input.shard().is_some() {
            return Err(ErrorKind::Format.saying("a shard needs the format pgn or jsonl"));
        }
        let mut presenter = Presenter::new(format, self.input.player());
        output.refuse_inputs(self.input.files())?;
        output.check_replaceable()?;
        write(&mut output, presenter.start())?;
        self.analyse(&mut output, |report| presenter.game(report))?;
        Ok(output.finish_with(presenter.end())?)
    }

    /// Keeps the whole games that the output file has, and goes on after them. The file ends with
    /// the bytes of a run that was never stopped.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write), and if the output is no file, or holds anything but the start
    /// of this very run. It is then unchanged.
    pub fn resume(self, output: Output, form: Form) -> Result<(), Error> {
        if output.path().is_none() {
            return Err(ErrorKind::Format.saying("only a file can be resumed"));
        }
        self.store(output, form, true)
    }

    fn store(mut self, mut output: Output, form: Form, resumes: bool) -> Result<(), Error> {
        output.refuse_inputs(self.input.files())?;
        let layout = &Layout::new(form, self.provenance.clone(), self.input.shard());
        let mut note = output.path().map(Note::beside);
        let mut kept = Kept::default();
        if let (true, Some(path), Some(note)) =
            (resumes && output.has_content(), output.path(), &note)
        {
            let refuse = |error: Error| error.within(format!("cannot resume {}", path.display()));
            let resume = Resume { layout, games: &mut self.games, observer: self.observer };
            kept = resume.read(path).map_err(refuse)?;
            if kept.bytes > 0 {
                note.check(self.input).map_err(refuse)?;
            }
        }
        if !resumes {
            output.check_replaceable()?;
        }
        if !kept.is_all {
            output.append_after(kept.bytes)?;
            if let Some(note) = note.as_mut().filter(|note| kept.bytes == 0 || !note.exists()) {
                note.write(self.input);
            }
            self.finish(&mut output, layout, kept)?;
        }
        note.into_iter().for_each(Note::remove);
        Ok(())
    }

    /// Writes all that follows the part that was kept.
    fn finish(
        &mut self,
        output: &mut Output,
        layout: &Layout,
        mut kept: Kept,
    ) -> Result<(), Error> {
        if kept.bytes == 0 {
            write(output, layout.header())?;
        }
        self.analyse(output, |report| {
            kept.games += 1;
            layout.game(report)
        })?;
        let incomplete = || ErrorKind::Input.saying("the output is not complete");
        write(output, layout.footer(kept.games, self.games.identity().ok_or_else(incomplete)?))
    }

    /// Analyses the games that are left, and writes each as `render` gives it.
    fn analyse(
        &mut self,
        output: &mut Output,
        mut render: impl FnMut(&Report) -> String,
    ) -> Result<(), Error> {
        let flow = self.analyst.analyse_all(&mut self.games, |game, analysis| {
            let deliver = || match analysis {
                Ok(analysis) => {
                    let report = Report::new(game.number, game.game, analysis)
                        .map_err(|error| ErrorKind::Engine.saying(game.origin).because(error))?;
                    write(output, render(&report.with_provenance(self.provenance.clone())))
                }
                // The engine failed on this game only.
                Err(error @ AnalysisError::Search { .. }) => {
                    self.observer
                        .problem(ErrorKind::SkippedGame.saying(game.origin).because(error));
                    Ok(())
                }
                Err(error) => Err(ErrorKind::Engine.saying(game.origin).because(error)),
            };
            deliver().map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(()), Err)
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
