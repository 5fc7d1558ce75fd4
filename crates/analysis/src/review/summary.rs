//! Totals for one side of a game, and for each player of many.

use std::{cmp::Reverse, collections::BTreeMap, ops::AddAssign};

use kibitzer_board::{Color, Game, Outcome};

use super::{Judgement, MoveReview, Review};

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

/// The totals of each player whom a `White` or `Black` tag names.
///
/// So that memory is bounded on any stream, only the first [`LIMIT`](Self::LIMIT) names are kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Players {
    by_name: BTreeMap<String, Player>,
    games: u64,
    is_partial: bool,
}

impl Players {
    /// The most players that are listed.
    pub const LIMIT: usize = 5_000;

    /// Counts a game.
    pub fn add(&mut self, game: &Game, review: &Review) {
        self.games += 1;
        for (color, name) in named_players(game) {
            if self.by_name.len() >= Self::LIMIT && !self.by_name.contains_key(name) {
                self.is_partial = true;
                continue;
            }
            let player = self.by_name.entry(name.to_owned()).or_default();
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
        self.is_partial
    }

    /// The names and totals: those with the most games first, and then by name.
    pub fn listed(&self) -> Vec<(&str, &Player)> {
        let mut list: Vec<_> = self.by_name.iter().map(|(name, p)| (name.as_str(), p)).collect();
        list.sort_by_cached_key(|(name, player)| (Reverse(player.games), name.to_lowercase()));
        list
    }
}

/// The sides whose tags name somebody.
pub(crate) fn named_players(game: &Game) -> impl Iterator<Item = (Color, &str)> {
    let name = |(color, tag)| Some((color, game.tags.get(tag)?.trim()));
    let sides = [(Color::White, "White"), (Color::Black, "Black")];
    sides.into_iter().filter_map(name).filter(|(_, name)| !matches!(*name, "" | "?" | "-"))
}

/// Whether a player's name has every word of `wanted`, in any order and either case.
///
/// ```
/// use kibitzer_analysis::review::is_player;
///
/// assert!(is_player("Tal, Mikhail", "mikhail tal") && is_player("Tal, Mikhail", "Tal"));
/// assert!(!is_player("Tseshkovsky, Vitaly", "Tal"));
/// ```
pub fn is_player(name: &str, wanted: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = impl Iterator<Item = char> + Clone> {
        let words = text.split([' ', ',', '.']).filter(|word| !word.is_empty());
        words.map(|word| word.chars().flat_map(char::to_lowercase))
    }
    words(wanted).all(|wanted| words(name).any(|word| word.eq(wanted.clone())))
}
