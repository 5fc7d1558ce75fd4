//! Plays games with the built-in network, and prints the search's `quiets/weights.rs` fitted to them.

use std::{error::Error, fs::File, path::PathBuf};

use clap::Parser;
use kibitzer::{
    Evaluation, Limits, Score,
    search::{OrderSamples, Search},
};
use kibitzer_arena::Book;

#[derive(Parser)]
struct Cli {
    /// A FEN or an EPD on each line
    openings: PathBuf,
    /// Played from the last openings, since matches play the first
    #[arg(long, default_value_t = 400)]
    games: usize,
    #[arg(long, default_value_t = 10_000)]
    nodes: u64,
}

const MOST_PLIES: usize = 120;
/// A game ends when a side is so many centipawns ahead.
const DECIDED: i32 = 300;

fn main() -> Result<(), Box<dyn Error>> {
    let cli = Cli::parse();
    let mut search = Search::new(Evaluation::default().evaluator(), 16)?;
    let mut samples = OrderSamples::default();
    let openings: Vec<_> = Book::from_epd(File::open(&cli.openings)?)?.openings().collect();
    for opening in openings.iter().rev().take(cli.games) {
        let mut game = opening.history();
        search.clear();
        while game.moves().len() < MOST_PLIES && game.ending().is_none() {
            let result = samples.search(&mut search, &game, &Limits::nodes(cli.nodes));
            match (result.best_move(), result.score()) {
                (Some(mv), Score::Cp(lead)) if lead.abs() < DECIDED => game.play(mv)?,
                _ => break,
            }
        }
    }
    print!("{}", samples.to_source());
    Ok(())
}
