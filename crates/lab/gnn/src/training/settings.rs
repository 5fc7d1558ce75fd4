//! What decides a run.

use serde::{Deserialize, Serialize};

use crate::{Error, Scaling, Sizes};

/// All that decides a run, but the data.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The model's widths.
    pub sizes: Sizes,
    /// What it learns to give.
    pub scaling: Scaling,
    /// Decides the first weights and the order of the samples.
    pub seed: u64,
    /// How many positions to learn from. The data is gone through as often as that takes.
    pub positions: u64,
    /// The positions of one step.
    pub batch: usize,
    /// The share of its size by which a tensor moves in a step. It warms up to this, and then falls
    /// to zero in a straight line.
    pub learning_rate: f64,
    /// The size of the training set until validation first stalls.
    pub first_positions: usize,
    /// The positions between two validations.
    pub validation_interval: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sizes: Sizes::SMALL,
            scaling: Scaling::Log,
            seed: 0,
            positions: 1_000_000,
            batch: 128,
            learning_rate: 0.01,
            first_positions: 300_000,
            validation_interval: 100_000,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), Error> {
        let problem = if !(1..=1 << 16).contains(&self.batch) {
            "the batch must be from 1 to 65536"
        } else if !(self.learning_rate > 0.0 && self.learning_rate <= 1.0) {
            "the learning rate must be above 0 and at most 1"
        } else if self.positions == 0 || self.first_positions == 0 || self.validation_interval == 0
        {
            "the positions, the first positions and the validation interval must be above 0"
        } else {
            return Ok(());
        };
        Err(Error::Setting(problem.into()))
    }

    /// The learning rate after so many positions.
    pub(super) fn rate(&self, done: u64) -> f64 {
        const WARM_UP: f64 = 0.02;
        let share = |positions: u64| positions as f64 / self.positions as f64;
        let rising = share(done.saturating_add(self.batch as u64)) / WARM_UP;
        self.learning_rate * rising.min(1.0 - share(done))
    }
}
