use std::io::{self, Read, Write};

use anyhow::Context;
use kibitzer::{Position, board::Epd, eval::Evaluator};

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
        answer_each(&self.fen, |position| Ok(describe(position)))
    }
}

/// Prints a line for the position that the words give, or else for each line of standard input.
pub fn answer_each(
    words: &[String],
    mut describe: impl FnMut(&Position) -> anyhow::Result<String>,
) -> anyhow::Result<Outcome> {
    let fen = words.join(" ");
    if words.is_empty() || fen == "-" {
        return describe_lines(kibitzer_text::open("-").context("standard input")?, describe);
    }
    writeln!(io::stdout(), "{}", describe(&parse_position(&fen)?)?)?;
    Ok(Outcome::Done)
}

pub fn parse_position(text: &str) -> anyhow::Result<Position> {
    let context = || format!("{text:?}");
    text.parse::<Epd>().with_context(context)?.position().with_context(context)
}

fn describe_lines(
    input: impl Read,
    mut describe: impl FnMut(&Position) -> anyhow::Result<String>,
) -> anyhow::Result<Outcome> {
    let mut out = io::stdout().lock();
    let mut outcome = Outcome::Done;
    for answer in kibitzer_text::entry_answers(input, |text| describe(&parse_position(text)?)) {
        let answer = answer.context("standard input")?;
        writeln!(out, "{}", answer.text)?;
        if let Some(problem) = answer.problem {
            warn(format_args!("standard input, {problem}"));
            outcome = Outcome::Incomplete;
        }
    }
    Ok(outcome)
}
