use std::{
    io::{self, Write},
    time::Instant,
};

use anyhow::Context;
use kibitzer::Position;

use crate::outcome::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// The number of plies
    depth: u8,

    /// The position to count from [default: the start of a game]
    #[arg(long)]
    fen: Option<String>,

    /// First list the count after each legal move
    #[arg(long)]
    divide: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let position = match &self.fen {
            Some(fen) => fen.parse().with_context(|| format!("{fen:?}"))?,
            None => Position::start(),
        };
        let mut out = io::stdout().lock();
        let start = Instant::now();
        let mut total = 0;
        if self.divide && self.depth > 0 {
            for mv in position.legal_moves() {
                let count = position.play_unchecked(mv).perft(self.depth - 1);
                writeln!(out, "{}: {count}", mv.to_uci(position.variant()))?;
                total += count;
            }
        } else {
            total = position.perft(self.depth);
        }
        let seconds = start.elapsed().as_secs_f64().max(1e-9);
        writeln!(out, "{total} nodes {seconds:.3} s {:.0} nps", total as f64 / seconds)?;
        Ok(Outcome::Done)
    }
}
