//! Totals for one side of a game, and for each player of many.

use std::ops::AddAssign;

use kibitzer_board::{Game, Outcome};

use super::{Judgement, MoveReview, Review, Roster, named_players};

/// How somebody played, in one game or, added up with `+=`, in many.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Summary {
    judgements: [u64; Judgement::ALL.len()],
    centipawns_lost: u64,
    scored_moves: u64,
    accuracy_sum: f64,
    games_with_accuracy: u64,
}

impl Summary {
    pub(super) fn of_game<'a>(
        moves: impl Iterator<Item = &'a MoveReview>,
        accuracy: Option<f64>,
    ) -> Self {
        let mut summary = Self {
            accuracy_sum: accuracy.unwrap_or(0.0),
            games_with_accuracy: accuracy.is_some().into(),
            ..Self::default()
        };
        for review in moves {
            summary.judgements[review.judgement as usize] += 1;
            if let Some(loss) = review.centipawn_loss() {
                summary.centipawns_lost += u64::from(loss);
                summary.scored_moves += 1;
            }
        }
        summary
    }

    /// How many moves got this judgement.
    pub fn count(&self, judgement: Judgement) -> u64 {
        self.judgements[judgement as usize]
    }

    /// From 0 to 100; for many games, the mean of theirs. A game has none until both sides move.
    pub fn accuracy(&self) -> Option<f64> {
        (self.games_with_accuracy > 0).then(|| self.accuracy_sum / self.games_with_accuracy as f64)
    }

    /// The mean [loss](MoveReview::centipawn_loss) of all the moves, rounded.
    pub fn average_centipawn_loss(&self) -> Option<u64> {
        (self.centipawns_lost + self.scored_moves / 2).checked_div(self.scored_moves)
    }
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.judgements.iter_mut().zip(other.judgements).for_each(|(sum, more)| *sum += more);
        self.centipawns_lost += other.centipawns_lost;
        self.scored_moves += other.scored_moves;
        self.accuracy_sum += other.accuracy_sum;
        self.games_with_accuracy += other.games_with_accuracy;
    }
}

/// One player's totals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// All their games, those without a result included.
    pub games: u64,
    /// The games that they won.
    pub wins: u64,
    /// The games that they drew.
    pub draws: u64,
    /// The games that they lost.
    pub losses: u64,
    /// How they played.
    pub summary: Summary,
}

/// The totals of each player whom a `White` or `Black` tag names. The order of a name's words,
/// their case and their accents do not count.
///
/// So that memory is bounded on any stream, only the first [`LIMIT`](Self::LIMIT) names are kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Players {
    by_name: Roster<Player>,
    games: u64,
}

impl Players {
    /// The most players that are listed.
    pub const LIMIT: usize = 5_000;

    /// Counts a game.
    pub fn add(&mut self, game: &Game, review: &Review) {
        self.games += 1;
        for (color, name) in named_players(game) {
            let Some(player) = self.by_name.entry(name) else { continue };
            player.games += 1;
            player.wins += u64::from(game.result.winner() == Some(color));
            player.draws += u64::from(game.result == Outcome::Draw);
            player.losses += u64::from(game.result.winner() == Some(!color));
            player.summary += *review.side(color);
        }
    }

    /// How many games were counted.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether players were left out because of the limit. The totals of the others are complete.
    pub fn is_partial(&self) -> bool {
        self.by_name.is_partial
    }

    /// The names and totals: those with the most games first, and then by name.
    pub fn listed(&self) -> Vec<(&str, &Player)> {
        self.by_name.listed(|player| player.games)
    }
}
