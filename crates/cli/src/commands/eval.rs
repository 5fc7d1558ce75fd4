use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::Context;
use kibitzer::{Evaluation, Position, board::Epd, eval::Evaluator};

use crate::{
    flags::EvaluationFlags,
    outcome::{Outcome, warn},
    output,
};

#[derive(clap::Args)]
#[command(after_help = "Prints one line for each position: centipawns for the side to move, \
    or the result of a checkmate or stalemate: 1-0, 0-1 or 1/2-1/2. \
    A line that is not a position gives \"error\", and its reason on standard error.")]
pub struct Args {
    /// The position, or a file with a FEN or EPD on each line [default: standard input]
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
            None => match Evaluation::result(position) {
                Some(result) => result.to_string(),
                None => evaluator.centipawns(position).to_string(),
            },
        };
        answer_each(&self.fen, |position| Ok(describe(position)))
    }
}

/// Prints a line for the position that the words give, or else for each line of the file that they name.
pub fn answer_each(
    words: &[String],
    mut describe: impl FnMut(&Position) -> anyhow::Result<String>,
) -> anyhow::Result<Outcome> {
    let text = if words.is_empty() { "-".into() } else { words.join(" ") };
    // A FEN has eight ranks.
    if Path::new(&text).exists() || !text.contains(' ') && text.split('/').count() != 8 {
        return describe_lines(text.as_ref(), describe);
    }
    writeln!(io::stdout(), "{}", describe(&parse_position(&text)?)?)?;
    Ok(Outcome::Done)
}

pub fn parse_position(text: &str) -> anyhow::Result<Position> {
    let context = || format!("{text:?}");
    text.parse::<Epd>().with_context(context)?.position().with_context(context)
}

fn describe_lines(
    path: &Path,
    mut describe: impl FnMut(&Position) -> anyhow::Result<String>,
) -> anyhow::Result<Outcome> {
    let name = output::describe(path, "standard input");
    let input = kibitzer_text::open(path).with_context(|| name.clone())?;
    let mut out = io::stdout().lock();
    let mut outcome = Outcome::Done;
    for answer in kibitzer_text::entry_answers(input, |text| describe(&parse_position(text)?)) {
        let answer = answer.with_context(|| name.clone())?;
        writeln!(out, "{}", answer.text)?;
        if let Some(problem) = answer.problem {
            warn(format_args!("{name}, {problem}"));
            outcome = Outcome::Incomplete;
        }
    }
    Ok(outcome)
}
