use std::path::PathBuf;

use kibitzer::sprt::{Pentanomial, Verdict};

use super::{ErrorRates, Format, ModelName, numbers, statistics_json, statistics_text};
use crate::{outcome::usage, output::Output};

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

    /// Write the result here instead of to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let counts: Vec<u64> = numbers(&self.counts.join(" ")).map_err(usage)?;
        let given = counts.len();
        let counts =
            counts.try_into().map_err(|_| usage(format!("five counts are needed, not {given}")))?;
        let pairs = Pentanomial::new(counts);
        let test = self.rates.test(self.model, self.elo0, self.elo1)?;
        let (verdict, meaning) = match test.verdict(&pairs) {
            Some(Verdict::Pass) => ("passed", "H1 is accepted"),
            Some(Verdict::Fail) => ("failed", "H0 is accepted"),
            None => ("undecided", "go on"),
        };

        let text = match self.format {
            Format::Text => {
                format!("{}Result  {verdict}: {meaning}\n", statistics_text(&pairs, Some(&test)))
            }
            Format::Json => {
                let mut object = statistics_json(&pairs, Some(&test));
                object["version"] = 1.into();
                object["result"] = verdict.into();
                format!("{object}\n")
            }
        };
        Output::create(self.output.as_deref(), [])?.write(&text)
    }
}
