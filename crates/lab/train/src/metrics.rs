//! How well an evaluation agrees with labels.

use kibitzer_nnue::Network;
use serde::{Deserialize, Serialize};

use crate::data::{Record, spearman};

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
