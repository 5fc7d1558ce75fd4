//! `kibitzer sprt`: judge the pairs of a match, or cost a test before playing it.

mod llr;
mod plan;
mod plot;
mod table;

use std::str::FromStr;

use clap::{Subcommand, ValueEnum};
use kibitzer::sprt::{Model, Pentanomial, Sprt};
use serde_json::{Value, json};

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
        let test = Sprt::new(model.into(), elo0, elo1);
        test.and_then(|test| test.with_error_rates(self.alpha, self.beta)).map_err(usage)
    }
}

/// Numbers apart by commas or spaces, with or without brackets, as other tools print them.
fn numbers<T: FromStr>(text: &str) -> Result<Vec<T>, String> {
    let words = text
        .split(|c: char| c.is_whitespace() || ",[]".contains(c))
        .filter(|word| !word.is_empty());
    words.map(|word| word.parse().map_err(|_| format!("{word:?} is not a valid number"))).collect()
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

impl From<ModelName> for Model {
    fn from(name: ModelName) -> Self {
        match name {
            ModelName::Normalized => Self::Normalized,
            ModelName::Logistic => Self::Logistic,
        }
    }
}

/// The ratio and where it stops the test, as in `1.24 (-2.94, 2.94)`.
pub fn llr_text(pairs: &Pentanomial, test: &Sprt) -> String {
    format!("{:.2} ({:.2}, {:.2})", test.llr(pairs), test.lower_llr(), test.upper_llr())
}

/// The lines that `sprt llr` and the summary of a match share.
pub fn statistics_text(pairs: &Pentanomial, test: Option<&Sprt>) -> String {
    let ratio = pairs.pairs_ratio().map(|ratio| format!(", {ratio:.2} won per pair lost"));
    let mut text = format!("Pairs   {} {pairs}{}\n", pairs.pairs(), ratio.unwrap_or_default());
    if let Some(estimate) = pairs.estimate() {
        text += &format!("Score   {:.2}%\n", 100.0 * estimate.score);
        text += &format!("Elo     {:.2} ± {:.2}\n", estimate.elo, estimate.elo_error);
        text += &format!("nElo    {:.2} ± {:.2}\n", estimate.nelo, estimate.nelo_error);
        text += &format!("LOS     {:.2}%\n", 100.0 * estimate.los);
    }
    if let Some(test) = test {
        let bounds = format!("[{}, {}] {}", test.elo0(), test.elo1(), test.model());
        text += &format!("LLR     {} for {bounds}\n", llr_text(pairs, test));
    }
    text
}

/// The same as an object. What is unknown is `null`.
pub fn statistics_json(pairs: &Pentanomial, test: Option<&Sprt>) -> Value {
    let estimate = pairs.estimate();
    json!({
        "pairs": pairs.pairs(),
        "pentanomial": pairs.counts(),
        "pairs_ratio": pairs.pairs_ratio(),
        "score": estimate.map(|e| e.score),
        "elo": estimate.map(|e| e.elo),
        "elo_error": estimate.map(|e| e.elo_error),
        "nelo": estimate.map(|e| e.nelo),
        "nelo_error": estimate.map(|e| e.nelo_error),
        "nelo_error_corrected": estimate.map(|e| e.nelo_error_corrected),
        "los": estimate.map(|e| e.los),
        "model": test.map(|test| test.model().to_string()),
        "elo0": test.map(Sprt::elo0),
        "elo1": test.map(Sprt::elo1),
        "llr": test.map(|test| test.llr(pairs)),
        "lower_llr": test.map(Sprt::lower_llr),
        "upper_llr": test.map(Sprt::upper_llr),
    })
}
