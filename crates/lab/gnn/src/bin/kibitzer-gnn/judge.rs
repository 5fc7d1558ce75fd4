//! The commands that judge single positions and moves.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result};
use kibitzer_board::{Epd, Position};
use kibitzer_files::Output;
use kibitzer_gnn::attention_svg;

use crate::{
    flags::{EvaluationFlags, WeightsFlag},
    warn,
};

fn parse(text: &str) -> Result<Position> {
    let context = || format!("{text:?}");
    text.parse::<Epd>().with_context(context)?.position().with_context(context)
}

#[derive(clap::Args)]
#[command(
    after_help = "A line that is not a position gives \"error\", and its reason on standard error."
)]
pub struct Eval {
    /// The position [default: one FEN or EPD line after another from standard input]
    #[arg(num_args = 0..=6)]
    fen: Vec<String>,

    /// Print the model's own output, which is for the side that has just moved
    #[arg(long, conflicts_with = "evaluation")]
    raw: bool,

    #[command(flatten)]
    evaluation: EvaluationFlags,
}

impl Eval {
    pub fn run(self) -> Result<ExitCode> {
        let (mut evaluator, mut out) = (self.evaluation.load()?, io::stdout().lock());
        let raw = self.raw.then(|| self.evaluation.weights.load()).transpose()?;
        let mut describe = |position: &Position| match &raw {
            Some(model) => model.run(position).output().to_string(),
            None => evaluator.centipawns(position).to_string(),
        };
        if !self.fen.is_empty() && self.fen != ["-"] {
            writeln!(out, "{}", describe(&parse(&self.fen.join(" "))?))?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut status = ExitCode::SUCCESS;
        for answer in
            kibitzer_text::answers(io::stdin(), |text| parse(text).map(|it| describe(&it)))
        {
            let answer = answer.context("standard input")?;
            writeln!(out, "{}", answer.text)?;
            if let Some(problem) = answer.problem {
                warn(format_args!("standard input, {problem}"));
                status = ExitCode::FAILURE;
            }
        }
        Ok(status)
    }
}

#[cfg(feature = "pgn")]
#[derive(clap::Args)]
pub struct Score {
    /// The game so far, as PGN text such as "1. e4 e5"
    pgn: String,

    /// The move, in SAN or UCI form
    #[arg(value_name = "MOVE")]
    text: String,

    #[command(flatten)]
    weights: WeightsFlag,
}

#[cfg(feature = "pgn")]
impl Score {
    pub fn run(self) -> Result<ExitCode> {
        writeln!(io::stdout(), "{:.4}", self.weights.load()?.score(&self.pgn, &self.text)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Attention {
    /// The position
    #[arg(num_args = 1..=6, required = true)]
    fen: Vec<String>,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,

    /// Replace a file that holds games, analysis or weights
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    weights: WeightsFlag,
}

impl Attention {
    pub fn run(self) -> Result<ExitCode> {
        let position = parse(&self.fen.join(" "))?;
        let output = Output::open(&self.output)?.with_overwrite(self.overwrite);
        output.refuse_inputs(&self.weights.weights)?;
        output.finish_with(attention_svg(&position, &self.weights.load()?.run(&position)))?;
        Ok(ExitCode::SUCCESS)
    }
}
