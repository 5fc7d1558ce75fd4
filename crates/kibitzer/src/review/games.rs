//! What can be reviewed.

use std::io::Read;

use kibitzer_board::{Game, History};
use kibitzer_pgn::Reader;

use super::Problem;

/// What [`review`](crate::review) takes: PGN as text or as a file's bytes, a [`Reader`] for another
/// encoding or language, or games that are already read.
#[derive(Debug, Default)]
pub struct Games {
    pub(super) games: Vec<Numbered>,
    pub(super) problems: Vec<Problem>,
}

/// A game with its place in the input, from 1. Games that cannot be read count too.
#[derive(Debug)]
pub(super) struct Numbered {
    pub number: u64,
    pub game: Game,
}

impl AsRef<History> for Numbered {
    fn as_ref(&self) -> &History {
        self.game.history()
    }
}

impl<R: Read> From<Reader<R>> for Games {
    fn from(mut reader: Reader<R>) -> Self {
        let mut read = Self::default();
        while let Some(game) = reader.next() {
            match game {
                Ok(game) => read.games.push(Numbered { number: reader.games_seen(), game }),
                Err(error) => read.problems.push(Problem::Pgn(error)),
            }
        }
        read
    }
}

macro_rules! from_pgn {
    ($($text:ty),*) => {$(
        impl From<$text> for Games {
            fn from(pgn: $text) -> Self {
                Reader::<&[u8]>::new(pgn.as_ref()).into()
            }
        }
    )*};
}

from_pgn!(&str, String, &String, &[u8], Vec<u8>, &Vec<u8>);

impl From<Vec<Game>> for Games {
    fn from(games: Vec<Game>) -> Self {
        let games = (1..).zip(games).map(|(number, game)| Numbered { number, game });
        Self { games: games.collect(), problems: Vec::new() }
    }
}

impl From<Game> for Games {
    fn from(game: Game) -> Self {
        vec![game].into()
    }
}

impl From<&Game> for Games {
    fn from(game: &Game) -> Self {
        game.clone().into()
    }
}
