use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use kibitzer_batch::Verifier;

use super::analyse::{engine::EngineFlags, progress::Progress};
use crate::{flags::count, outcome::Outcome, output::Output};

const ALL: usize = usize::MAX;

#[derive(clap::Args)]
#[command(after_help = "The settings are read from the files, but a network or an outside engine \
    must be given again. The exit status is 1 if any game differs.")]
pub struct Args {
    /// What `analyse` or `merge` wrote as pgn or jsonl; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How many games of each file to analyse again
    #[arg(long, value_name = "N|all", default_value = "10", value_parser = parse_sample)]
    sample: usize,

    /// Repeat an earlier choice of games [default: a new one, which no worker can foresee]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<Outcome> {
        let mut verifier = Verifier::new(&self.files)?;
        let stdout = Path::new("-");
        let output = Output::open(stdout)?;
        output.refuse_inputs(verifier.files())?;
        if self.sample != ALL {
            let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
            verifier = verifier.with_sample(self.sample, seed);
        }
        let progress = &Progress::start();
        let verified = verifier.run(
            |stated| {
                self.engine.follow(stated);
                let (analyst, ours) = self.engine.analyst(stated.settings)?;
                anyhow::Ok((analyst.on_progress(progress.counter()), ours))
            },
            progress,
        )?;
        // A closed pipe must not turn a failure into a success.
        let written = progress.around(output, stdout).finish_with(verified.to_string());
        if verified.has_passed() {
            written?
        }
        Ok(progress.outcome())
    }
}

fn parse_sample(text: &str) -> Result<usize, &'static str> {
    let size =
        if text == "all" { Ok(ALL) } else { count(text).map(|n| n.try_into().unwrap_or(ALL)) };
    size.map_err(|_| "expected a number from 1, or \"all\"")
}
