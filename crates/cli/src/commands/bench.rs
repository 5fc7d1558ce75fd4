use std::io::{self, Write};

use kibitzer::{Bench, Limits};

use crate::{flags::EvaluationFlags, outcome::Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The depth of each search
    #[arg(default_value_t = Bench::DEFAULT_DEPTH)]
    depth: u32,

    /// The same, as a flag
    #[arg(long = "depth", value_name = "DEPTH", conflicts_with = "depth")]
    depth_flag: Option<u32>,

    #[command(flatten)]
    evaluation: EvaluationFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let limits = Limits::depth(self.depth_flag.unwrap_or(self.depth));
        let bench = Bench::run(&mut self.evaluation.engine()?, &limits);
        writeln!(io::stdout(), "{bench}")?;
        Ok(Outcome::Done)
    }
}
