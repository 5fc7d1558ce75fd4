//! Activations: from sums to values between 0 and 127.

use crate::Backend;

/// How an accumulator `a` of `n` sums becomes the input of a dense layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activation {
    /// `n` values: `clamp(a[i], 0, 127)`.
    Clipped,
    /// `n / 2` values: `clamp(a[i], 0, 127) * clamp(a[i + n / 2], 0, 127) >> 7`.
    Pairwise127,
    /// `n / 2` values: `clamp(a[i], 0, 255) * clamp(a[i + n / 2], 0, 255) >> 9`.
    Pairwise255,
}

impl Activation {
    /// How many values come of `width` sums.
    #[inline]
    pub const fn outputs(self, width: usize) -> usize {
        match self {
            Self::Clipped => width,
            Self::Pairwise127 | Self::Pairwise255 => width / 2,
        }
    }

    /// The definition: value `i` of `sums`.
    #[inline(always)]
    pub(crate) fn value(self, sums: &[i16], i: usize) -> u8 {
        let product =
            |top| sums[i].clamp(0, top) as u16 * sums[i + sums.len() / 2].clamp(0, top) as u16;
        match self {
            Self::Clipped => sums[i].clamp(0, 127) as u8,
            Self::Pairwise127 => (product(127) >> 7) as u8,
            Self::Pairwise255 => (product(255) >> 9) as u8,
        }
    }
}

/// Whether a clipped ReLU is squared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rectifier {
    /// Clipped ReLU.
    Clipped,
    /// Squared clipped ReLU.
    Squared,
}

impl Backend {
    /// Activates an accumulator.
    ///
    /// # Panics
    /// Unless `output` has [`Activation::outputs`] elements.
    pub fn activate(self, activation: Activation, sums: &[i16], output: &mut [u8]) {
        assert_eq!(output.len(), activation.outputs(sums.len()), "output length");
        // SAFETY: a `Backend` proves its instruction set, and the lengths agree.
        unsafe { (self.kernels.activate)(activation, sums, output) }
    }

    /// Activates the outputs `y` of a dense layer: `clamp(y >> shift, 0, 127)` if clipped, and
    /// `min(y² >> (2 * shift + 7), 127)` if squared, so that a negative `y` counts there too.
    ///
    /// # Panics
    /// If the lengths differ or `shift` is above 8.
    pub fn rectify(self, rectifier: Rectifier, shift: u32, sums: &[i32], output: &mut [u8]) {
        assert_eq!(output.len(), sums.len(), "output length");
        assert!(shift <= 8, "a shift of {shift} is above 8");
        // SAFETY: a `Backend` proves its instruction set.
        unsafe { (self.kernels.rectify)(rectifier, shift, sums, output) }
    }
}
