use std::path::Path;

use kibitzer_sprt::report;

use super::{ErrorRates, Format, ModelName};
use crate::{outcome::usage, output::OutputFlags};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The five counts of pairs in which the candidate scored 0, ½, 1, 1½ and 2 points
    #[arg(required = true)]
    counts: Vec<String>,

    /// The strength under H0
    #[arg(long, value_name = "ELO", default_value_t = 0.0)]
    elo0: f64,

    /// The strength under H1
    #[arg(long, value_name = "ELO", default_value_t = 5.0)]
    elo1: f64,

    /// The scale of the bounds
    #[arg(long, default_value = "normalized")]
    model: ModelName,

    #[command(flatten)]
    rates: ErrorRates,

    /// The form of the result
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let pairs = self.counts.join(" ").parse().map_err(usage)?;
        let test = self.rates.test(self.model, self.elo0, self.elo1)?;
        let text = match self.format {
            Format::Text => report::verdict_text(&pairs, &test),
            Format::Json => format!("{}\n", report::verdict_json(&pairs, &test)),
        };
        Ok(self.output.open(None::<&Path>)?.finish_with(text)?)
    }
}
