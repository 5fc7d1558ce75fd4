//! `kibitzer match`: a candidate against an opponent.

mod adjudication;
mod files;
mod players;
mod progress;
mod stages;

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    ops::ControlFlow,
    thread,
    time::Duration,
};

use kibitzer::{
    arena::{Match, Stage},
    nnue::Backend,
};

use super::sprt::Format;
use crate::outcome::{Outcome, usage};
use progress::Progress;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = EXAMPLES)]
pub struct Args {
    /// Games played at once [default: one per core; with a clock, one per two cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// The form of the summary
    #[arg(long, default_value = "text")]
    format: Format,

    /// Show no progress
    #[arg(long, short)]
    quiet: bool,

    /// How far a move may overrun the clock without losing
    #[arg(long, value_name = "MS", default_value_t = 0)]
    time_margin: u64,

    /// The SIMD back end of our own engine. All give the same results
    #[arg(long, value_name = "NAME", default_value = "auto")]
    simd: Backend,

    #[command(flatten)]
    players: players::Flags,

    #[command(flatten)]
    stages: stages::Flags,

    #[command(flatten)]
    adjudication: adjudication::Flags,

    #[command(flatten)]
    files: files::Flags,
}

const EXAMPLES: &str = "Examples:
  kibitzer match --net new.nnue --vs-net old.nnue --nodes 20000 --sprt
  kibitzer match --vs-engine stockfish --tc 8+0.08 --book book.epd --pairs 500 --pgn games.pgn";

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let stages = self.stages.load()?;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let jobs = if stages.iter().any(Stage::is_timed) { cores / 2 } else { cores };
        let setup = players::Setup {
            simd: self.simd,
            timeout: self.players.timeout,
            digest_files: self.files.journal_path().is_some(),
        };
        let contest = Match::new(self.players.load(&setup)?, stages)
            .map_err(usage)?
            .with_adjudication(self.adjudication.load(&setup)?)?
            .with_time_margin(Duration::from_millis(self.time_margin))
            .with_jobs(self.jobs.map_or(jobs, usize::from));

        let inputs =
            [self.stages.books(), self.players.files(), self.adjudication.files()].concat();
        let files::Files { mut journal, mut pgn, summary } = self.files.open(&contest, &inputs)?;
        let mut progress = Progress::new(&contest, self.quiet);
        let mut written = Ok(());
        let standings = contest.run_observed(journal.as_mut(), |pair, standing| {
            progress.show(pair, standing);
            if let Some(pgn) = &mut pgn {
                written = pgn.write(&contest.pgn(pair));
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        drop(progress);
        let standings = standings?;
        written?;

        let text = match self.format {
            Format::Text => contest.summary_text(&standings),
            Format::Json => format!("{}\n", contest.summary_json(&standings)),
        };
        match summary {
            Some(mut output) => output.write(&text)?,
            None => io::stderr().write_all(text.as_bytes())?,
        }
        Ok(Outcome::Done)
    }
}
