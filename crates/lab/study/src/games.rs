//! The games under study, by their number in the file.

use std::io::Read;

use kibitzer_board::History;
use kibitzer_pgn::{Error, Reader};

/// A game's main line, and the number that a reference knows it by.
#[derive(Clone, Debug)]
pub struct Game {
    /// From 1, counting the games that cannot be read.
    pub number: u64,
    /// Its moves.
    pub history: History,
}

impl AsRef<History> for Game {
    fn as_ref(&self) -> &History {
        &self.history
    }
}

/// Each game of a PGN file, or the fault that is met in its place.
pub fn games(reader: Reader<impl Read>) -> impl Iterator<Item = Result<Game, Error>> {
    numbered(reader).map(|(number, history)| Ok(Game { number, history: history? }))
}

/// Each game or fault, with the number of games so far.
pub(crate) fn numbered(
    mut reader: Reader<impl Read>,
) -> impl Iterator<Item = (u64, Result<History, Error>)> {
    std::iter::from_fn(move || {
        let game = reader.next()?.map(History::from);
        Some((reader.games_seen(), game))
    })
}
