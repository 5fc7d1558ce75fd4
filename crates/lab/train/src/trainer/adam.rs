//! Weights that the Adam optimiser moves.

use super::numbers::within;

const MEAN_DECAY: f32 = 0.9;
pub const SQUARE_DECAY: f32 = 0.99;

/// What the learning rate and the weight decay are multiplied by for one kind of weights.
#[derive(Clone, Copy, Debug)]
pub struct RateFactors {
    pub rate: f32,
    pub decay: f32,
}

impl RateFactors {
    pub const fn with_decay(rate: f32) -> Self {
        Self { rate, decay: 1.0 }
    }

    pub const fn without_decay(rate: f32) -> Self {
        Self { rate, decay: 0.0 }
    }
}

/// The size of one step, and what makes up for averages that start at zero.
#[derive(Clone, Copy)]
pub struct Step {
    rate: f32,
    decay: f32,
    mean_gain: f32,
    square_gain: f32,
}

impl Step {
    /// The step of this number, from 0.
    pub fn new(number: u64, rate: f32, decay: f32) -> Self {
        let gain = |decay| 1.0 / (1.0 - libm::powf(decay, (number + 1) as f32));
        Self { rate, decay, mean_gain: gain(MEAN_DECAY), square_gain: gain(SQUARE_DECAY) }
    }

    /// The step of one kind of weights, in which `unit` stands for 1.
    pub fn pace(self, factors: RateFactors, unit: f32, limit: f32) -> Pace {
        let (rate, decay) = (self.rate * factors.rate, self.decay * factors.decay);
        Pace { rate: rate * unit, keep: 1.0 - rate * decay, limit, square_gain: self.square_gain }
    }
}

/// How one kind of weights moves in one step.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rate: f32,
    /// What the weight decay leaves of a weight.
    pub keep: f32,
    pub limit: f32,
    pub square_gain: f32,
}

/// Weights in the units of a network's file, but not yet rounded.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub values: Vec<f32>,
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
    /// What stands for 1 in the file. The learning rate is a share of it.
    unit: f32,
    /// The largest weight that the file can hold.
    pub limit: f32,
    factors: RateFactors,
}

impl Tensor {
    pub fn zeroed(length: usize, unit: f32, limit: f32, factors: RateFactors) -> Self {
        let zeros = vec![0.0; length];
        Self { values: zeros.clone(), means: zeros.clone(), squares: zeros, unit, limit, factors }
    }

    /// Sets each weight to a number of units.
    pub fn fill(&mut self, mut units: impl FnMut(usize) -> f32) {
        for (index, value) in self.values.iter_mut().enumerate() {
            *value = units(index) * self.unit;
        }
    }

    pub fn pace(&self, step: Step) -> Pace {
        let pace = step.pace(self.factors, self.unit, self.limit);
        Pace { rate: pace.rate * step.mean_gain, ..pace }
    }

    #[inline(always)]
    pub fn descend(&mut self, gradient: &[f32], step: Step) {
        let Pace { rate, keep, limit, .. } = self.pace(step);
        let state = self.values.iter_mut().zip(&mut self.means).zip(&mut self.squares);
        for (((value, mean), square), &slope) in state.zip(gradient) {
            // The tiny terms keep an idle weight's averages out of the slow subnormal range.
            *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope + 1e-30;
            *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope + 1e-30;
            let change = rate * *mean / (*square * step.square_gain).sqrt();
            *value = within(*value * keep - change, -limit, limit);
        }
    }
}
