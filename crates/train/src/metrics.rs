//! How well an evaluation agrees with labels.

use kibitzer_nnue::Network;
use serde::{Deserialize, Serialize};

use crate::data::Record;

/// A network's agreement with labelled positions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// The mean squared error of the expected result: the loss that training lowers.
    pub loss: f64,
    /// The rank correlation of values and labels; 0 if either is constant.
    pub spearman: f64,
}

/// Centipawns for a step of one in the logit of the expected result. It is wider than in real
/// games, so that a won position still has a gradient.
pub(crate) const CENTIPAWNS_PER_LOGIT: f32 = 130.0;

/// The expected result that the loss assigns to a score.
#[inline(always)]
pub(crate) fn expectation(centipawns: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-centipawns / CENTIPAWNS_PER_LOGIT))
}

/// Scores a network against the records' labels. `None` if there are no records.
pub fn validate(network: &Network, records: &[Record]) -> Option<Validation> {
    let mut evaluator = network.evaluator();
    let pawn = f64::from(network.scale().units_per_pawn());
    let pair = |record: &Record| {
        (
            100.0 * f64::from(evaluator.value(record.snapshot())) / pawn,
            f64::from(record.centipawns()),
        )
    };
    let (values, labels): (Vec<f64>, Vec<f64>) = records.iter().map(pair).unzip();
    let error = |(&value, &label)| f64::from(expectation(value as f32) - expectation(label as f32));
    let squares: f64 = values.iter().zip(&labels).map(error).map(|error| error * error).sum();
    (!records.is_empty()).then(|| Validation {
        loss: squares / records.len() as f64,
        spearman: spearman(&values, &labels).unwrap_or(0.0),
    })
}

/// Spearman's rank correlation, with ties given their mean rank. `None` if the lengths differ or
/// either series is constant.
///
/// ```
/// assert_eq!(kibitzer_train::spearman(&[1.0, 5.0, 9.0], &[-3.0, 0.0, 100.0]), Some(1.0));
/// ```
pub fn spearman(a: &[f64], b: &[f64]) -> Option<f64> {
    let (a, b) = (centred_ranks(a), centred_ranks(b));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let spread = (dot(&a, &a) * dot(&b, &b)).sqrt();
    (a.len() == b.len() && spread > 0.0).then(|| dot(&a, &b) / spread)
}

fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for ties in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let rank = below as f64 + (ties.len() as f64 - values.len() as f64) / 2.0;
        ties.iter().for_each(|&index| ranks[index] = rank);
        below += ties.len();
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::spearman;

    #[test]
    fn ties_share_their_rank() {
        // Ranks 1, 2.5, 2.5, 4 against 1, 3, 2, 4.
        let found = spearman(&[1.0, 2.0, 2.0, 3.0], &[1.0, 3.0, 2.0, 4.0]).unwrap();
        assert!((found - 0.9_f64.sqrt()).abs() < 1e-12, "{found}");
        assert_eq!(spearman(&[1.0, 2.0], &[5.0, 4.0]), Some(-1.0));
        assert_eq!(spearman(&[1.0, 2.0], &[4.0, 4.0]), None);
        assert_eq!(spearman(&[1.0, 2.0], &[4.0, 5.0, 6.0]), None);
    }
}
