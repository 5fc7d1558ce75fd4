//! LAMB: Adam, with each tensor's step in proportion to the tensor's own size.

use crate::Weights;

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.01;
/// A tensor counts as at least this large, or one near zero could never leave it.
const LEAST_SIZE: f64 = 0.02;

/// The running means of each weight's gradient, and of its square.
pub struct Optimiser {
    pub means: Vec<Vec<f32>>,
    pub squares: Vec<Vec<f32>>,
}

impl Optimiser {
    pub fn new(weights: &Weights) -> Self {
        let zeros: Vec<_> = weights.tensors.iter().map(|it| vec![0.0; it.len()]).collect();
        Self { means: zeros.clone(), squares: zeros }
    }

    /// A step has a set length, so the gradient's scale and Adam's correction of bias drop out.
    pub fn step(&mut self, weights: &mut Weights, mut gradient: Vec<Vec<f32>>, rate: f64) {
        let moments = self.means.iter_mut().zip(&mut self.squares);
        let tensors = weights.tensors.iter_mut().zip(&mut gradient).zip(moments);
        for ((weights, steps), (means, squares)) in tensors {
            let moments = means.iter_mut().zip(squares);
            for ((step, weight), (mean, square)) in steps.iter_mut().zip(&*weights).zip(moments) {
                *mean = flush(MOMENTUM * *mean + (1.0 - MOMENTUM) * *step);
                *square = flush(SMOOTHING * *square + (1.0 - SMOOTHING) * *step * *step);
                *step = *mean / (square.sqrt() + 1e-6) + WEIGHT_DECAY * weight;
            }
            let factor = (rate * size(weights).max(LEAST_SIZE) / size(steps).max(1e-6)) as f32;
            for (weight, step) in weights.iter_mut().zip(steps) {
                *weight = flush(*weight - factor * *step);
            }
        }
    }
}

/// The moments of a unit that is never active decay into subnormal numbers, which are slow.
fn flush(value: f32) -> f32 {
    if value.abs() < 1e-20 { 0.0 } else { value }
}

/// The root mean square.
fn size(values: &[f32]) -> f64 {
    (values.iter().map(|&it| f64::from(it * it)).sum::<f64>() / values.len() as f64).sqrt()
}
