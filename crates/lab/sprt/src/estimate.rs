//! Elo, normalised Elo and their error bars.

use std::f64::consts::SQRT_2;

use crate::pentanomial::SCORES;
use crate::{NELO_SCALE, Pentanomial};

/// Half the width of a 95% interval, in standard deviations.
pub(crate) const Z_95: f64 = 1.959963984540054;

/// Fewer pairs than this say too little about their own spread.
const ENOUGH_PAIRS: u64 = 25;

/// The variance of a pair's score per game between equal players who never draw.
const ASSUMED_VARIANCE: f64 = 0.125;

/// The candidate's strength against its opponent, from [`Pentanomial::estimate`].
///
/// Errors are half the width of a 95% interval. They assume that the length of the match was fixed:
/// a sequential test stops on a lucky streak, so its estimate is biased towards its verdict.
/// Every figure but `score` takes a count of zero as 0.001, as fishtest does.
///
/// Fishtest's formulas would make a few pairs that ended alike look like proof. So below 25 pairs,
/// the spread is taken as though the missing pairs varied as between equal players who never draw;
/// one such pair is added if all pairs ended alike. `elo_error` then reaches to the farther end of
/// the interval, which is far from symmetric.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Estimate {
    /// The mean score of a game, from 0 to 1.
    pub score: f64,
    /// Logistic Elo, limited to ±1199.83 (a score of 0.1% or 99.9%).
    pub elo: f64,
    /// The error of `elo`.
    pub elo_error: f64,
    /// Normalised Elo: the score above ½ in units of its own spread, so that a given figure takes
    /// equally many games to prove whatever the draw rate.
    pub nelo: f64,
    /// The error of `nelo` from the number of pairs alone, as fastchess prints it.
    pub nelo_error: f64,
    /// The error of `nelo` allowing for the uncertainty of the spread, as fishtest prints it.
    pub nelo_error_corrected: f64,
    /// Likelihood of superiority, from 0 to 1.
    pub los: f64,
}

impl Estimate {
    pub(crate) fn of(pairs: &Pentanomial) -> Self {
        let (total, shares) = pairs.filled();
        let (score, mut deviation) = shares.mean_and_deviation();
        let are_alike = pairs.counts().contains(&pairs.pairs());
        let assumed = ENOUGH_PAIRS.saturating_sub(pairs.pairs()).max(are_alike.into()) as f64;
        if assumed > 0.0 {
            let squares = total * deviation * deviation + assumed * ASSUMED_VARIANCE;
            deviation = (squares / (total + assumed)).sqrt();
        }
        let standard_error = deviation / total.sqrt();
        // The mean of few pairs moves in coarse steps, so the interval gains half of one.
        let half_step = if assumed > 0.0 { SCORES[1] / total / 2.0 } else { 0.0 };
        let margin = Z_95 * standard_error + half_step;

        let ratio = (score - 0.5) / deviation;
        let moment = |power| shares.expect(|x| libm::pow((x - score) / deviation, power));
        let correction = 1.0 - ratio * moment(3.0) + ratio * ratio * (moment(4.0) - 1.0) / 4.0;
        let [low, elo, high] = [score - margin, score, score + margin].map(logistic_elo);
        let (elo_error, correction) = if assumed > 0.0 {
            ((elo - low).max(high - elo), 1.0)
        } else {
            ((high - low) / 2.0, correction)
        };
        let nelo_error = |pairs: f64| Z_95 * NELO_SCALE / (2.0 * pairs).sqrt();

        let points: f64 =
            pairs.counts().iter().zip(SCORES).map(|(&n, score)| n as f64 * score).sum();

        Self {
            score: points / pairs.counts().iter().map(|&n| n as f64).sum::<f64>(),
            elo,
            elo_error,
            nelo: NELO_SCALE * ratio / SQRT_2,
            nelo_error: nelo_error(pairs.pairs() as f64),
            nelo_error_corrected: nelo_error(total) * correction.max(0.0).sqrt(),
            los: libm::erfc((0.5 - score) / standard_error / SQRT_2) / 2.0,
        }
    }
}

fn logistic_elo(score: f64) -> f64 {
    let score = score.clamp(0.001, 0.999);
    400.0 * libm::log10(score / (1.0 - score))
}
