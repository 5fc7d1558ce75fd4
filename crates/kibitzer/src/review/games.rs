//! What can be reviewed.

use std::{io::Read, mem};

use kibitzer_board::{Game, History};
use kibitzer_pgn::Reader;

use super::Problem;

/// What [`review`](crate::review) takes: PGN as text or as a file's bytes, a [`Reader`] for another
/// encoding or language, or games that are already read.
#[derive(Debug, Default)]
pub struct Games {
    /// Those that can be read.
    pub games: Vec<NumberedGame>,
    /// What is wrong with the input.
    pub problems: Vec<Problem>,
}

/// A game with its place in the input.
#[derive(Clone, Debug)]
pub struct NumberedGame {
    /// From 1. Games that cannot be read count too.
    pub number: u64,
    /// The game.
    pub game: Game,
    /// The [text around it](crate::Report::with_surroundings) that belongs to no game.
    pub surroundings: [String; 2],
}

impl AsRef<History> for NumberedGame {
    fn as_ref(&self) -> &History {
        self.game.history()
    }
}

impl<R: Read> From<Reader<R>> for Games {
    fn from(mut reader: Reader<R>) -> Self {
        let (mut read, mut text) = (Self::default(), String::new());
        while let Some(game) = reader.next() {
            match game {
                Ok(game) => {
                    let (number, surroundings) =
                        (reader.games_seen(), [mem::take(&mut text), String::new()]);
                    read.games.push(NumberedGame { number, game, surroundings });
                }
                Err(error) => {
                    text += error.text();
                    read.problems.push(Problem::Pgn(error));
                }
            }
        }
        if let Some(last) = read.games.last_mut() {
            last.surroundings[1] = text + reader.closing_text();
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
        let games = (1..).zip(games).map(|(number, game)| NumberedGame {
            number,
            game,
            surroundings: Default::default(),
        });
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
