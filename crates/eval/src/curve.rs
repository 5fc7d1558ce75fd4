//! From a search's own centipawns to those that Lichess shows.

use std::fmt;

use kibitzer_board::Position;

use crate::Score;

/// A smooth, rising curve from a search's centipawns to Lichess's, which also follows the number of
/// men. It is the same on every machine.
///
/// It relates the square roots of the two, so that small scores get the most detail. Its slope is
/// given at the roots 2.5, 7.5, … 37.5, for bare kings and for a full board, and is linear between.
///
/// ```
/// use kibitzer_board::Position;
/// use kibitzer_eval::{Curve, Score};
///
/// let quarter = Curve::new([[500; Curve::SLOPES]; 2]).unwrap();
/// assert_eq!(quarter.apply(Score::Cp(-800), &Position::start()), Score::Cp(-200));
/// assert_eq!(quarter.apply(Score::Mating(3), &Position::start()), Score::Mating(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Curve([[u16; Self::SLOPES]; 2]);

impl Curve {
    /// How many slopes there are for each of the two boards.
    pub const SLOPES: usize = 8;
    /// The curve that changes nothing.
    pub const STRAIGHT: Self = Self([[1000; Self::SLOPES]; 2]);
    /// Between the roots at which slopes are given.
    const STEP: f64 = 5.0;

    /// A curve from its slopes, per mille: for bare kings, and for 32 men. `None` if any is 0.
    pub const fn new(slopes: [[u16; Self::SLOPES]; 2]) -> Option<Self> {
        let mut unchecked = slopes.as_flattened();
        while let [1..=u16::MAX, rest @ ..] = unchecked {
            unchecked = rest;
        }
        if unchecked.is_empty() { Some(Self(slopes)) } else { None }
    }

    /// What it was [made](Self::new) from.
    pub const fn slopes(&self) -> [[u16; Self::SLOPES]; 2] {
        self.0
    }

    /// Centipawns on the new scale, not rounded.
    pub fn at(&self, centipawns: f64, men: u32) -> f64 {
        let fullness = f64::from(men.clamp(2, 32) - 2) / 30.0;
        let [bare, full] = self.0.map(|slopes| slopes.map(|slope| f64::from(slope) / 1000.0));
        let slope = |at: usize| bare[at] + (full[at] - bare[at]) * fullness;
        let steps = centipawns.abs().sqrt() / Self::STEP;
        // Each change of slope comes in evenly over one step.
        let bend = |at: usize| {
            let into = (steps + 0.5 - at as f64).max(0.0);
            (slope(at) - slope(at - 1)) * if into < 1.0 { into * into / 2.0 } else { into - 0.5 }
        };
        let root = Self::STEP * (slope(0) * steps + (1..Self::SLOPES).map(bend).sum::<f64>());
        (root * root).copysign(centipawns)
    }

    /// A score on the new scale. A proven one stays as it is.
    pub fn apply(&self, score: Score, position: &Position) -> Score {
        let Score::Cp(centipawns) = score else { return score };
        Score::Cp(self.at(centipawns.into(), position.pieces().occupied().count()).round() as i32)
    }
}

/// Some points on it.
impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [many, few] = [32, 8].map(|men| [100, 300, 800].map(|x| self.at(x.into(), men) as i32));
        write!(f, "[100, 300, 800] are shown as {many:?} with 32 men, and as {few:?} with 8")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn any_curve_is_odd_rising_and_without_corners() {
        let mut random = Random::new(1);
        for men in 2..=32 {
            let slopes =
                [[0; Curve::SLOPES]; 2].map(|row| row.map(|_| random.below(2000) as u16 + 1));
            let at = |x: i32| Curve::new(slopes).unwrap().at(x.into(), men);
            for x in 0..2500 {
                assert!(at(x + 1) > at(x) && at(-x) == -at(x), "{slopes:?} {x}");
                assert!((at(x + 1) - 2.0 * at(x) + at(x - 1)).abs() < 0.3, "{slopes:?} {x}");
                assert!((Curve::STRAIGHT.at(x.into(), men) - f64::from(x)).abs() < 1e-9);
            }
        }
        assert_eq!(Curve::new([[1; Curve::SLOPES], [1, 1, 1, 0, 1, 1, 1, 1]]), None);
    }
}
