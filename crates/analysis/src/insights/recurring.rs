//! The errors that a player makes again and again.

use std::{cmp::Reverse, collections::BTreeMap};

use kibitzer_board::Game;

use crate::review::MoveReview;

/// The same wrong move in the same position of the opening.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecurringError {
    /// The moves up to and including it in its first game, in SAN with numbers.
    pub line: String,
    /// The engine's choice there, likewise; empty if that is not known.
    pub better: String,
    /// In how many games it was played.
    pub games: u64,
    /// The number of the first of them.
    pub first_game: u64,
    /// The number of the last.
    pub last_game: u64,
}

/// A player's errors in the opening, by position and move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recurring(BTreeMap<(u64, u16), RecurringError>);

impl Recurring {
    /// So many errors are remembered. Then the oldest of the rarest gives way.
    const LIMIT: usize = 500;

    /// Those of two games or more, the most frequent first.
    pub fn listed(&self) -> Vec<&RecurringError> {
        let mut list = Vec::from_iter(self.0.values().filter(|error| error.games > 1));
        list.sort_by_key(|error| (Reverse(error.games), error.first_game));
        list
    }

    pub(super) fn add(&mut self, number: u64, game: &Game, ply: usize, review: &MoveReview) {
        let position = &game.history().positions()[ply];
        let key = (position.key(), game.moves()[ply].to_bits());
        if let Some(error) = self.0.get_mut(&key) {
            error.games += u64::from(error.last_game != number);
            error.last_game = number;
            return;
        }
        let rarest = || self.0.iter().min_by_key(|(_, error)| (error.games, error.last_game));
        if let Some((&key, _)) = (self.0.len() >= Self::LIMIT).then(rarest).flatten() {
            self.0.remove(&key);
        }
        let better =
            review.better.as_ref().and_then(|line| position.numbered_san(line.pv.get(..1)?).ok());
        let error = RecurringError {
            line: game.start().numbered_san(&game.moves()[..=ply]).unwrap_or_default(),
            better: better.unwrap_or_default(),
            games: 1,
            first_game: number,
            last_game: number,
        };
        self.0.insert(key, error);
    }
}
