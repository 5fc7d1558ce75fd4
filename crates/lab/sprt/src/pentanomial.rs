//! Counts of game pairs by their score.

use std::fmt;

use crate::Estimate;

/// The score per game of each kind of pair.
pub(crate) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Stands in for a count of zero, which would make some likelihoods zero. Fishtest uses the same.
const EMPTY_COUNT: f64 = 0.001;

/// How many pairs of games ended with 0, ½, 1, 1½ and 2 points for the candidate.
///
/// ```
/// let mut pairs = kibitzer_sprt::Pentanomial::default();
/// pairs.record(3); // a win and a draw
/// assert_eq!(pairs.to_string(), "[0, 0, 0, 1, 0]");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pentanomial([u64; 5]);

impl Pentanomial {
    /// Takes the counts from two losses to two wins.
    pub const fn new(counts: [u64; 5]) -> Self {
        Self(counts)
    }

    /// The counts from two losses to two wins.
    pub const fn counts(&self) -> [u64; 5] {
        self.0
    }

    /// Adds a pair in which the candidate scored `half_points`.
    ///
    /// # Panics
    ///
    /// If `half_points` is more than 4.
    pub fn record(&mut self, half_points: usize) {
        self.0[half_points] = self.0[half_points].saturating_add(1);
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// Pairs won per pair lost, if any was lost.
    pub fn pairs_ratio(&self) -> Option<f64> {
        let [two_losses, loss, _, win, two_wins] = self.0.map(|count| count as f64);
        let lost = two_losses + loss;
        (lost > 0.0).then(|| (win + two_wins) / lost)
    }

    /// The candidate's strength, if any pair was played.
    pub fn estimate(&self) -> Option<Estimate> {
        (self.pairs() > 0).then(|| Estimate::of(self))
    }

    /// The number of pairs and the share of each kind, with no share left at zero.
    pub(crate) fn filled(&self) -> (f64, Distribution) {
        let counts = self.0.map(|count| (count as f64).max(EMPTY_COUNT));
        let total: f64 = counts.iter().sum();
        (total, Distribution(counts.map(|count| count / total)))
    }
}

impl fmt::Display for Pentanomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

/// The probability of each of [`SCORES`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Distribution(pub [f64; 5]);

impl Distribution {
    pub fn expect(&self, value: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(SCORES).map(|(share, score)| share * value(score)).sum()
    }

    pub fn mean_and_deviation(&self) -> (f64, f64) {
        let mean = self.expect(|score| score);
        (mean, self.expect(|score| (score - mean) * (score - mean)).sqrt())
    }
}
