mod format;
mod input;
mod progress;
pub mod search;

use std::{
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use clap::builder::RangedU64ValueParser;
use kibitzer_analysis::{AnalysisError, Analyst, GameAnalysis};
use kibitzer_report::Report;

use crate::{
    flags::{EvaluationFlags, OutsideFlags},
    outcome::Outcome,
    output::Output,
};
use format::Format;
use input::{Games, NumberedGame};
use progress::Progress;
use search::SearchFlags;

#[derive(clap::Args)]
#[command(after_help = "A game that cannot be read is skipped with a message. \
    The other games go on, and the exit status is 1.")]
pub struct Args {
    /// PGN files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// What to write [default: what the output file's extension names, or else text]
    #[arg(long)]
    format: Option<Format>,

    /// How many searches run at a time. It never changes the results [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    jobs: Option<usize>,

    #[command(flatten)]
    search: SearchFlags,

    #[command(flatten)]
    evaluation: EvaluationFlags,

    #[command(flatten)]
    outside: OutsideFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        // All that can fail early does so before an old output file is emptied.
        self.files.iter().try_for_each(|path| input::check(path))?;
        let (engine, settings) = (self.outside.analyser(&self.evaluation)?, self.search.settings());
        let analyst = match self.jobs.and_then(NonZeroUsize::new) {
            Some(jobs) => Analyst::with_jobs(engine, settings, jobs),
            None => Analyst::new(engine, settings),
        }?;
        let mut output = Output::create(self.output.as_deref(), self.inputs())?;
        let format = self.format.unwrap_or_else(|| Format::of_file(self.output.as_deref()));

        let progress = Progress::start(&self.files);
        let analyst = analyst.on_progress(progress.counter());
        let flow = analyst.analyse_all(Games::new(&self.files, &progress), |game, analysis| {
            let written = report(game, analysis, &progress).and_then(|report| match report {
                Some(report) => progress.aside(|| output.write(&format.render(&report))),
                None => Ok(()),
            });
            written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(progress.outcome()), Err)
    }

    /// Every file that the output must not replace.
    fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .chain(&self.evaluation.net)
            .chain(&self.outside.engine)
            .map(PathBuf::as_path)
    }
}

/// `None` if the engine failed on this game only.
fn report(
    game: NumberedGame,
    analysis: Result<GameAnalysis, AnalysisError>,
    progress: &Progress,
) -> anyhow::Result<Option<Report>> {
    match analysis {
        Ok(analysis) => Ok(Some(Report::new(game.number, game.game, analysis)?)),
        Err(error @ AnalysisError::Search { .. }) => {
            progress.skip(anyhow::Error::new(error).context(game.origin));
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}
