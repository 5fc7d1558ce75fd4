use std::io::{self, Read, Write};

use anyhow::Context;
use kibitzer::{Position, board::Epd, eval::Evaluator};
use kibitzer_text::Lines;

use crate::{
    flags::EvaluationFlags,
    outcome::{Outcome, warn},
};

#[derive(clap::Args)]
#[command(after_help = "Prints one line for each position: centipawns for the side to move. \
    A line that is not a position gives \"error\", and its reason on standard error.")]
pub struct Args {
    /// The position [default: one FEN or EPD line after another from standard input]
    #[arg(num_args = 0..=6)]
    fen: Vec<String>,

    /// Print the network's two raw outputs: psqt, a tab, positional
    #[arg(long, requires = "net")]
    raw: bool,

    #[command(flatten)]
    evaluation: EvaluationFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let evaluation = self.evaluation.load()?;
        let mut evaluator = evaluation.evaluator();
        let mut raw = evaluation.network().filter(|_| self.raw).map(|network| network.evaluator());
        let mut describe = |position: &Position| match &mut raw {
            Some(raw) => {
                let output = raw.output(position);
                format!("{}\t{}", output.psqt, output.positional)
            }
            None => evaluator.centipawns(position).to_string(),
        };
        let fen = self.fen.join(" ");
        if self.fen.is_empty() || fen == "-" {
            return describe_lines(io::stdin().lock(), describe);
        }
        writeln!(io::stdout(), "{}", describe(&parse(&fen)?))?;
        Ok(Outcome::Done)
    }
}

fn parse(text: &str) -> anyhow::Result<Position> {
    let context = || format!("{text:?}");
    text.parse::<Epd>().with_context(context)?.position().with_context(context)
}

fn describe_lines(
    input: impl Read,
    mut describe: impl FnMut(&Position) -> String,
) -> anyhow::Result<Outcome> {
    let mut out = io::stdout().lock();
    let mut outcome = Outcome::Done;
    for line in Lines::new(input) {
        let position = match line {
            Err(kibitzer_text::Error::Io(error)) => return Err(error).context("standard input"),
            Err(error) => Err(error.into()),
            Ok(line) if line.text.trim().is_empty() => Ok(None),
            Ok(line) => {
                parse(line.text.trim()).map(Some).with_context(|| format!("line {}", line.number))
            }
        };
        // Every line gets one, which keeps later answers beside their questions.
        match position {
            Ok(Some(position)) => writeln!(out, "{}", describe(&position))?,
            Ok(None) => writeln!(out)?,
            Err(error) => {
                writeln!(out, "error")?;
                warn(format_args!("standard input, {error:#}"));
                outcome = Outcome::Incomplete;
            }
        }
    }
    Ok(outcome)
}
