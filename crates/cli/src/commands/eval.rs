use std::{
    io::{self, Write},
    path::Path,
};

use kibitzer::{Evaluation, Position, eval::Evaluator};
use kibitzer_batch::{Output, answer_positions, parse_position};

use super::analyse::progress::Progress;
use crate::{flags::EvaluationFlags, outcome::Outcome};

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
        let progress = Progress::without_bar();
        let mut answer = |position: &_| describe(position).map_err(|error| format!("{error:#}"));
        answer_positions(text.as_ref(), Output::open("-")?, &progress, &mut answer)?;
        return Ok(progress.outcome());
    }
    writeln!(io::stdout(), "{}", describe(&parse_position(&text)?)?)?;
    Ok(Outcome::Done)
}
