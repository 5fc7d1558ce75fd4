//! One output neuron on an accumulator.

use crate::vector::Vector;
use crate::{Readout, Rectifier, scalar};

/// There must be one sum for each weight.
#[inline(always)]
pub(crate) unsafe fn forward<V: Vector>(neuron: &Readout, sums: &[i16]) -> i64 {
    let lanes = V::BYTES / 2;
    let vectors = sums.len() / lanes;
    let mut total = scalar::readout_from(neuron, sums, vectors * lanes);
    let mut done = 0;
    while done < vectors {
        let end = vectors.min(done + neuron.safe_run);
        let mut partial = [0i32; 16];
        // SAFETY: only whole vectors of sums and weights are read, and `partial` holds any vector.
        unsafe {
            let (zero, ceiling) = (V::splat16(0), V::splat16(neuron.ceiling));
            let mut sum = zero;
            for i in done..end {
                let value = V::load(sums.as_ptr().add(i * lanes).cast()).max16(zero).min16(ceiling);
                let weight = V::load(neuron.weights.as_ptr().add(i * lanes).cast());
                sum = match neuron.rectifier {
                    Rectifier::Clipped => sum.dot16(value, weight),
                    Rectifier::Squared => sum.dot16(value, value.mul16(weight)),
                };
            }
            sum.store(partial.as_mut_ptr().cast());
        }
        total += partial[..V::BYTES / 4].iter().map(|&lane| i64::from(lane)).sum::<i64>();
        done = end;
    }
    total
}
