//! `kibitzer match`: a candidate against an opponent. `tournament` and `tune` are built of the same parts.

mod adjudication;
mod files;
mod openings;
mod players;
mod progress;
mod shared;
mod stages;
pub mod tournament;
pub mod tune;

use kibitzer::arena::{Match, Stage};

use super::sprt::Format;
use crate::outcome::{Outcome, usage};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = EXAMPLES)]
pub struct Args {
    /// The form of the summary
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    players: players::Flags,

    #[command(flatten)]
    stages: stages::Flags,

    #[command(flatten)]
    shared: shared::Flags,
}

const EXAMPLES: &str = "Examples:
  kibitzer match --net new.nnue --vs-net old.nnue --nodes 20000 --sprt
  kibitzer match --vs-engine stockfish --tc 8+0.08 --book book.epd --pairs 500 --pgn games.pgn";

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let stages = self.stages.load()?;
        let is_timed = stages.iter().any(Stage::is_timed);
        let (setup, claimed) =
            self.shared.setup(&self.players.choices(), self.stages.books(), None)?;
        let contest = Match::new(self.players.load(&setup)?, stages)
            .map_err(usage)?
            .with_conditions(self.shared.conditions(&setup, is_timed)?)?;
        let mut files = claimed.start(&contest, self.shared.quiet)?;
        let standings = contest.run_observed(files.journal.take().as_mut(), |pair, standing| {
            files.record(&contest, pair, || contest.progress_text(pair, standing))
        })?;
        files.finish(&match self.format {
            Format::Text => contest.summary_text(&standings),
            Format::Json => format!("{}\n", contest.summary_json(&standings)),
        })
    }
}
