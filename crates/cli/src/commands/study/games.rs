//! The games under study, by their number in the file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use kibitzer::History;
use kibitzer_pgn::{Error, Reader};

use crate::{
    commands::analyse::input,
    outcome::{Outcome, warn},
    output::describe,
};

pub struct Game {
    /// From 1, counting the games that cannot be read.
    pub number: u64,
    pub history: History,
}

impl AsRef<History> for Game {
    fn as_ref(&self) -> &History {
        &self.history
    }
}

/// Each game, or the fault that was met after so many.
pub fn read(path: &Path) -> Result<impl Iterator<Item = (u64, Result<History, Error>)> + use<>> {
    let input = input::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut reader = Reader::new(input);
    Ok(std::iter::from_fn(move || {
        let game = reader.next()?.map(|game| game.history().clone());
        Some((reader.games_seen(), game))
    }))
}

/// The first games that can be read. The others are skipped with a message.
pub fn first(path: &Path, most: usize) -> Result<(Vec<Game>, Outcome)> {
    let (name, mut outcome) = (describe(path, "standard input"), Outcome::Done);
    let readable = read(path)?.filter_map(|(number, game)| {
        let skip = |error| {
            warn(format_args!("{name}: {error}"));
            outcome = Outcome::Incomplete;
        };
        game.map_err(skip).ok().map(|history| Game { number, history })
    });
    let games: Vec<_> = readable.take(most).collect();
    ensure!(!games.is_empty(), "{name}: no games");
    Ok((games, outcome))
}
