//! A single output neuron straight on top of an accumulator.

use crate::{Aligned, Backend, Rectifier};

/// `Σ clamp(a[i], 0, ceiling) * weights[i]`, or the same with the clamped value squared.
///
/// The sum is exact for any weights. It is fastest when they are small: squaring stays in vectors
/// as long as every `ceiling * weight` fits 16 bits.
///
/// ```
/// use kibitzer_simd::{Backend, Readout, Rectifier};
///
/// let neuron = Readout::new(Backend::auto(), Rectifier::Squared, 255, &[2, 3, -1]);
/// assert_eq!(neuron.forward(&[10, -10, 300]), 2 * 100 - 255 * 255);
/// ```
#[derive(Clone, Debug)]
pub struct Readout {
    backend: Backend,
    pub(crate) rectifier: Rectifier,
    pub(crate) ceiling: i16,
    pub(crate) weights: Aligned<i16>,
    /// How many vectors can be summed before a 32-bit lane might overflow.
    pub(crate) safe_run: usize,
}

impl Readout {
    /// A neuron with one input for each weight.
    ///
    /// # Panics
    /// If `ceiling` is negative or there are more than 65,536 weights.
    pub fn new(backend: Backend, rectifier: Rectifier, ceiling: i16, weights: &[i16]) -> Self {
        assert!(ceiling >= 0, "negative ceiling");
        assert!(weights.len() <= 1 << 16, "too many weights");
        let top = ceiling as u64;
        let product = top * weights.iter().map(|w| u64::from(w.unsigned_abs())).max().unwrap_or(0);
        let (backend, term) = match rectifier {
            Rectifier::Clipped => (backend, product),
            Rectifier::Squared if product <= i16::MAX as u64 => (backend, product * top),
            Rectifier::Squared => (Backend::SCALAR, 0),
        };
        // Each vector adds two terms to a lane. A term is below 2³⁰, so one vector always fits.
        let safe_run = (i32::MAX as u64 / (2 * term).max(1)).min(1 << 16) as usize;
        Self { backend, rectifier, ceiling, weights: weights.into(), safe_run }
    }

    /// The weighted sum.
    ///
    /// # Panics
    /// Unless there is one sum for each weight.
    #[inline]
    pub fn forward(&self, sums: &[i16]) -> i64 {
        assert_eq!(sums.len(), self.weights.len(), "accumulator length");
        // SAFETY: a `Backend` proves its instruction set, and the lengths agree.
        unsafe { (self.backend.kernels.readout)(self, sums) }
    }
}
