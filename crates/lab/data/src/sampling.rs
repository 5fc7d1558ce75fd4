//! Which positions are kept, and for which set.

use kibitzer_board::{History, Position, with_isa};
use kibitzer_eval::Random;

use crate::Recipe;
use crate::one_ply::best_capture;

/// The set that a game's positions belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Split {
    /// To learn from.
    Training,
    /// To measure with.
    Validation,
}

impl Split {
    /// Both, in the order of their numbers.
    pub const ALL: [Self; 2] = [Self::Training, Self::Validation];
}

/// Which positions of a game are kept. Every choice follows from a hash, so no order matters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    /// The chance that a position is kept.
    pub rate: f64,
    /// The most positions from one game. They are a fair sample of it.
    pub cap: Option<usize>,
    /// Whether to keep positions in which the side to move is in check.
    pub keep_checks: bool,
    /// Whether to keep those in which a capture or a promotion wins material.
    pub keep_captures: bool,
    /// The share of games that go to validation.
    pub validation_share: f64,
    /// Decides which positions are kept, but not the split.
    pub seed: u64,
}

/// Every quiet position, with one game in fifty for validation.
impl Default for Sampling {
    fn default() -> Self {
        Self {
            rate: 1.0,
            cap: None,
            keep_checks: false,
            keep_captures: false,
            validation_share: 0.02,
            seed: 0,
        }
    }
}

impl Sampling {
    /// The set of a game. It depends on the start and the moves alone, so a game stays where it is
    /// when more are added, and a copy of it goes to the same set.
    pub fn split(&self, game: &History) -> Split {
        let text = game.start().to_string();
        let moves = game.moves().iter().map(|mv| {
            let promotion = mv.promotion().map_or(0, |role| role.index());
            (mv.from().index() | mv.to().index() << 6 | promotion << 12) as u64
        });
        let words = text.bytes().map(u64::from).chain(moves);
        let hash = words.fold(0, |hash, word| Random::new(hash ^ word).bits());
        let held_out = Random::new(hash).fraction() < self.validation_share;
        if held_out { Split::Validation } else { Split::Training }
    }

    /// Whether a position passes the rate and the filters.
    pub fn keeps(&self, position: &Position) -> bool {
        self.random_fraction(position) < self.rate
            && (self.keep_checks || !position.is_check())
            && (self.keep_captures || with_isa!(|isa| best_capture(isa, position)).is_none())
    }

    /// Cuts a game's samples down to the cap.
    pub(crate) fn limit<T>(&self, samples: &mut Vec<T>, position: impl Fn(&T) -> &Position) {
        if let Some(cap) = self.cap.filter(|&cap| cap < samples.len()) {
            samples.sort_by_cached_key(|sample| self.random_fraction(position(sample)).to_bits());
            samples.truncate(cap);
            samples.shrink_to_fit();
        }
    }

    #[inline]
    fn random_fraction(&self, position: &Position) -> f64 {
        Random::stream(self.seed, position.key()).fraction()
    }

    pub(crate) fn describe(&self, recipe: Recipe) -> Recipe {
        recipe
            .with("rate", self.rate)
            .with("cap", self.cap.map_or("none".into(), |cap| cap.to_string()))
            .with("keep checks", self.keep_checks)
            .with("keep captures", self.keep_captures)
            .with("validation share", self.validation_share)
            .with("sampling seed", self.seed)
    }
}
