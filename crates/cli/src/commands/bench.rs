use std::io::{self, Write};

use kibitzer::Bench;

use crate::{flags::EvaluationFlags, outcome::Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The depth of each search
    #[arg(long, default_value_t = Bench::DEFAULT_DEPTH)]
    depth: u32,

    #[command(flatten)]
    evaluation: EvaluationFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let bench = Bench::run(&mut self.evaluation.engine()?, self.depth);
        writeln!(io::stdout(), "{bench}")?;
        Ok(Outcome::Done)
    }
}
