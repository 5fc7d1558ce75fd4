//! The board crate, tested through its public API.

mod cases;
mod game;
mod perft;
mod properties;
mod text;

use kibitzer_board::Position;

fn position(fen: &str) -> Position {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}
