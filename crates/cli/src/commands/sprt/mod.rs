//! `kibitzer sprt`: judge the pairs of a match, or cost a test before playing it.

mod llr;
mod plan;

use clap::{Subcommand, ValueEnum};
use kibitzer_sprt::{Model, Sprt};

use crate::outcome::{Outcome, usage};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Elo, log-likelihood ratio and verdict from counts of game pairs
    Llr(llr::Args),
    /// The chance that a test passes, and what it costs in games and hours
    Plan(plan::Args),
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        match self.command {
            Command::Llr(args) => args.run()?,
            Command::Plan(args) => args.run()?,
        }
        Ok(Outcome::Done)
    }
}

/// The error rates of a test.
#[derive(clap::Args)]
pub struct ErrorRates {
    /// The chance of passing a candidate of strength elo0
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    alpha: f64,

    /// The chance of failing a candidate of strength elo1
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    beta: f64,
}

impl ErrorRates {
    pub fn test(&self, model: ModelName, elo0: f64, elo1: f64) -> anyhow::Result<Sprt> {
        let model = match model {
            ModelName::Normalized => Model::Normalized,
            ModelName::Logistic => Model::Logistic,
        };
        let test = Sprt::new(model, elo0, elo1);
        test.and_then(|test| test.with_error_rates(self.alpha, self.beta)).map_err(usage)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum ModelName {
    /// nElo, as fishtest and OpenBench use
    #[value(alias = "normalised")]
    Normalized,
    /// Ordinary Elo
    Logistic,
}
