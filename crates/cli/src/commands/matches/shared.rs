//! The flags and the course that `match`, `tournament` and `tune` share.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use anyhow::Result;
use kibitzer::{arena::Conditions, nnue::Backend};

use super::{
    adjudication,
    files::{self, Claimed},
    players::{Choice, Setup},
};

#[derive(clap::Args)]
#[command(next_help_heading = None::<&str>)]
#[group(skip)]
pub struct Flags {
    /// Games played at once [default: one per core; with a clock, one per two cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Show no progress
    #[arg(long, short)]
    pub quiet: bool,

    /// How far a move may overrun the clock without losing
    #[arg(long, value_name = "MS", default_value_t = 0)]
    time_margin: u64,

    /// The SIMD back end of our own engine. All give the same results
    #[arg(long, value_name = "NAME", default_value = "auto")]
    simd: Backend,

    /// How long an outside engine with no clock may make no progress [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    #[command(flatten)]
    adjudication: adjudication::Flags,

    #[command(flatten)]
    files: files::Flags,
}

impl Flags {
    /// Claims the outputs. `inputs` are the files that the command reads, besides the players'.
    pub fn setup(
        &self,
        players: &[Choice],
        inputs: Vec<PathBuf>,
        plot: Option<&Path>,
    ) -> Result<(Setup, Claimed)> {
        let claimed =
            self.files.claim(players, [inputs, self.adjudication.files()].concat(), plot)?;
        let (digest_files, log) = (claimed.journal.is_some(), claimed.log.clone());
        Ok((Setup { simd: self.simd, timeout: self.timeout, digest_files, log }, claimed))
    }

    pub fn conditions(&self, setup: &Setup, is_timed: bool) -> Result<Conditions> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut conditions = Conditions::default();
        conditions.jobs = self.jobs.map_or(if is_timed { cores / 2 } else { cores }, usize::from);
        conditions.time_margin = Duration::from_millis(self.time_margin);
        conditions.adjudication = self.adjudication.load(setup)?;
        conditions.details = self.files.details();
        Ok(conditions)
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e7).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds above zero")
}
