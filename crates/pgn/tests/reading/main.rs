//! The reader, through its public API.

mod accepted;
mod corpus;
mod properties;
mod refused;
mod scanning;
mod slips;
mod typed;
#[cfg(feature = "pgn-reader")]
mod visitor;

use kibitzer_board::Game;
use kibitzer_pgn::Reader;

/// Each game, or the message of its error.
fn read(pgn: impl AsRef<[u8]>) -> Vec<Result<Game, String>> {
    Reader::new(pgn.as_ref()).map(|item| item.map_err(|error| error.to_string())).collect()
}

fn games(pgn: impl AsRef<[u8]>) -> Vec<Game> {
    read(pgn).into_iter().map(Result::unwrap).collect()
}

/// The moves of the only game, written back on one line.
fn movetext(pgn: &str) -> String {
    let [game] = &games(pgn)[..] else { panic!("not one game: {pgn}") };
    game.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}
