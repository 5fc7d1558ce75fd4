use std::io::{self, BufRead, Read, Write};

use anyhow::{Context, anyhow};
use kibitzer::{Position, board::Epd, eval::Evaluator};

use crate::{
    flags::EvaluationFlags,
    outcome::{Outcome, warn},
};

const LONGEST_LINE: u64 = 1 << 16;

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
    mut input: impl BufRead,
    mut describe: impl FnMut(&Position) -> String,
) -> anyhow::Result<Outcome> {
    let mut out = io::stdout().lock();
    let (mut outcome, mut bytes) = (Outcome::Done, Vec::new());
    for number in 1_u64.. {
        bytes.clear();
        let length = input
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .context("standard input")?;
        if length == 0 {
            break;
        }
        let line = String::from_utf8_lossy(&bytes);
        let text = line.trim_start_matches('\u{feff}').trim();
        let is_whole = (length as u64) < LONGEST_LINE || bytes.ends_with(b"\n");
        if !is_whole {
            input.skip_until(b'\n').context("standard input")?;
        }
        match if is_whole { parse(text) } else { Err(anyhow!("too long for a FEN")) } {
            Ok(position) => writeln!(out, "{}", describe(&position))?,
            Err(_) if text.is_empty() => writeln!(out)?,
            Err(error) => {
                // Keeps later answers on the lines of their questions.
                writeln!(out, "error")?;
                warn(format_args!("standard input, line {number}: {error:#}"));
                outcome = Outcome::Incomplete;
            }
        }
    }
    Ok(outcome)
}
