pub mod engine;
pub mod format;
pub mod input;
mod note;
pub mod progress;
mod resume;
pub mod search;
pub mod sink;

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::Context;
use kibitzer_analysis::{AnalysisError, Analyst};
use kibitzer_report::{
    Provenance, Report,
    archive::{Form, Layout, Shard},
};

use crate::outcome::{Outcome, usage};
use engine::EngineFlags;
use format::{Format, OutputFlags};
use input::Games;
use note::Note;
use progress::Progress;
use resume::{Kept, Resume};
use search::SearchFlags;
use sink::{Sink, is_regular};

#[derive(clap::Args)]
#[command(after_help = "The default format is text. A game that cannot be read is skipped with a \
    message. The other games go on, and the exit status is 1.")]
pub struct Args {
    /// PGN files, plain or compressed with Zstandard; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    output: OutputFlags,

    /// Keep the games that the output file already has, and go on after them
    #[arg(long)]
    resume: bool,

    /// Analyse only game I and every Nth after it, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let form = self.output.format().and_then(Format::form);
        if form.is_none() && (self.resume || self.shard.is_some()) {
            return Err(usage("--resume and --shard need the format pgn or jsonl"));
        }
        if self.resume && !is_regular(&self.output.output) {
            return Err(usage("--resume needs an output file: -o FILE"));
        }
        // All that can fail early does so before an old output file is emptied.
        self.files.iter().try_for_each(|path| input::check(path))?;
        let settings = self.search.settings();
        let (engine, provenance) = self.engine.load(settings)?;
        let analyst = self.engine.analyst(engine, settings)?;
        let inputs = self.files.iter().map(PathBuf::as_path).chain(self.engine.files());
        let sink = Sink::open(&self.output.output, inputs)?;

        let progress = &Progress::start();
        progress.count_ahead(&self.files, self.shard);
        let analyst = analyst.on_progress(progress.counter());
        let games = Games::new(&self.files, self.shard, Some(progress));
        let run = Run { analyst, provenance, games, sink, progress };
        match form {
            Some(form) => self.store(run, form),
            None => self.present(run),
        }?;
        Ok(progress.outcome())
    }

    fn present(&self, mut run: Run) -> anyhow::Result<()> {
        let mut presenter = self.output.presenter();
        run.sink.keep(0)?;
        run.write(&presenter.start())?;
        run.analyse(|report| presenter.game(report))?;
        run.write(&presenter.end())
    }

    fn store(&self, mut run: Run, form: Form) -> anyhow::Result<()> {
        let (path, layout) =
            (&self.output.output, &Layout::new(form, run.provenance.clone(), self.shard));
        let mut note = Note::beside(path);
        let mut kept = Kept::default();
        if self.resume {
            let context = || format!("cannot resume {}", path.display());
            let resume = Resume { layout, games: &mut run.games, progress: run.progress };
            kept = resume.read(path).with_context(context)?;
            if let Some(note) = note.as_ref().filter(|_| kept.bytes > 0) {
                note.check(&self.files).with_context(context)?;
            }
        }
        if !kept.is_all {
            run.sink.keep(kept.bytes)?;
            if let Some(note) = note.as_mut().filter(|note| kept.bytes == 0 || !note.exists()) {
                note.write(&self.files);
            }
            run.finish(layout, kept)?;
        }
        note.into_iter().for_each(Note::remove);
        Ok(())
    }
}

struct Run<'a> {
    analyst: Analyst<'a>,
    provenance: Provenance,
    games: Games<'a>,
    sink: Sink,
    progress: &'a Progress,
}

impl Run<'_> {
    fn write(&mut self, text: &str) -> anyhow::Result<()> {
        self.progress.aside(|| self.sink.write(text))
    }

    /// Writes all that follows the part that was kept.
    fn finish(&mut self, layout: &Layout, mut kept: Kept) -> anyhow::Result<()> {
        if kept.bytes == 0 {
            self.write(&layout.header())?;
        }
        self.analyse(|report| {
            kept.games += 1;
            layout.game(report)
        })?;
        let input = self.games.identity().context("the output is not complete")?;
        self.write(&layout.footer(kept.games, input))
    }

    /// Analyses the games that are left, and writes each as `render` gives it.
    fn analyse(&mut self, mut render: impl FnMut(&Report) -> String) -> anyhow::Result<()> {
        let flow = self.analyst.analyse_all(&mut self.games, |game, analysis| {
            let write = || match analysis {
                Ok(analysis) => {
                    let report = Report::new(game.number, game.game, analysis)?;
                    let text = render(&report.with_provenance(self.provenance.clone()));
                    self.progress.aside(|| self.sink.write(&text))
                }
                // The engine failed on this game only.
                Err(error @ AnalysisError::Search { .. }) => {
                    self.progress.skip(anyhow::Error::new(error).context(game.origin));
                    Ok(())
                }
                Err(error) => Err(error.into()),
            };
            write().map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(()), Err)
    }
}
