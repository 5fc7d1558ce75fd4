//! One test of a match, and when it is over.

use std::fmt;

use kibitzer_sprt::{Pentanomial, Sprt, Verdict};

use crate::{Book, Control, MatchError, Opening, Player};

/// Pairs of games under one set of conditions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The openings. With a timed control the book starts over when it runs out; otherwise that
    /// would repeat games, so the stage ends.
    pub book: Book,
    /// The limits of the candidate and of its opponent.
    pub controls: [Control; 2],
    /// The sequential test, if there is one.
    pub sprt: Option<Sprt>,
    /// The length of the stage, or the cap of its test.
    pub max_pairs: Option<u64>,
}

/// How a stage ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Conclusion {
    /// All pairs of a stage without a test were played.
    Completed,
    /// The test accepted H1.
    Passed,
    /// The test accepted H0.
    Failed,
    /// The test reached its cap, or the openings ran out.
    Undecided,
}

impl Conclusion {
    /// Whether the next stage is played.
    pub(crate) fn lets_go_on(self) -> bool {
        matches!(self, Self::Completed | Self::Passed)
    }
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Completed => "completed",
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Undecided => "undecided",
        })
    }
}

impl Stage {
    /// A stage with each player's own control. It needs a test or a cap on its pairs as well.
    pub fn new(book: Book, controls: [Control; 2]) -> Self {
        Self { book, controls, sprt: None, max_pairs: None }
    }

    /// Sets the test that ends it, if any.
    #[must_use]
    pub fn with_sprt(self, sprt: impl Into<Option<Sprt>>) -> Self {
        Self { sprt: sprt.into(), ..self }
    }

    /// Sets the most pairs to play, if there is a limit.
    #[must_use]
    pub fn with_max_pairs(self, max_pairs: impl Into<Option<u64>>) -> Self {
        Self { max_pairs: max_pairs.into(), ..self }
    }

    /// A fixed number of pairs, with the same limits for both players.
    pub fn fixed(book: Book, control: Control, pairs: u64) -> Self {
        Self { book, controls: [control; 2], sprt: None, max_pairs: Some(pairs) }
    }

    /// A sequential test with no cap, with the same limits for both players.
    pub fn sequential(book: Book, control: Control, sprt: Sprt) -> Self {
        Self { book, controls: [control; 2], sprt: Some(sprt), max_pairs: None }
    }

    /// Whether the games depend on the speed of the machine.
    pub fn is_timed(&self) -> bool {
        self.controls.iter().any(Control::is_timed)
    }

    pub(crate) fn check(&self, number: usize, players: &[Player; 2]) -> Result<(), MatchError> {
        if let Some(side) = self.controls.iter().position(Control::is_empty) {
            return Err(MatchError::NoLimit(players[side].name().to_owned()));
        }
        match (self.sprt, self.max_pairs, self.book.size()) {
            (None, None, _) | (_, Some(0), _) => Err(MatchError::NoLength(number)),
            (None, Some(pairs), Some(openings)) if pairs > openings as u64 && !self.is_timed() => {
                Err(MatchError::BookTooSmall { stage: number, pairs, openings })
            }
            _ => Ok(()),
        }
    }

    /// The index and opening of each pair that the stage may need.
    pub(crate) fn schedule(&self) -> impl Iterator<Item = (u64, Opening)> + Send {
        let may_repeat = self.is_timed() && self.book.openings().next().is_some();
        let rounds = if may_repeat { usize::MAX } else { 1 };
        (0..self.max_pairs.unwrap_or(u64::MAX)).zip((0..rounds).flat_map(|_| self.book.openings()))
    }

    pub(crate) fn conclusion(&self, pairs: &Pentanomial) -> Option<Conclusion> {
        let is_full = self.max_pairs.is_some_and(|max| pairs.pairs() >= max);
        match self.sprt.map(|sprt| sprt.verdict(pairs)) {
            Some(Some(Verdict::Pass)) => Some(Conclusion::Passed),
            Some(Some(Verdict::Fail)) => Some(Conclusion::Failed),
            Some(None) => is_full.then_some(Conclusion::Undecided),
            None => is_full.then_some(Conclusion::Completed),
        }
    }
}
