//! An affine layer from 7-bit inputs to 32-bit sums.

use crate::{Aligned, Backend};

/// `output[i] = bias[i] + Σ weights[i][j] * input[j]`, for inputs from 0 to 127.
///
/// ```
/// use kibitzer_simd::{Backend, Dense};
///
/// let layer = Dense::new(Backend::auto(), &[10, 20], &[1, 2, 3, /**/ -1, -2, -3]);
/// let mut output = [0; 2];
/// layer.forward_sparse(&[0, 100, 0], &mut output);
/// assert_eq!(output, [210, -180]);
/// ```
#[derive(Clone, Debug)]
pub struct Dense {
    backend: Backend,
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    /// Padded to whole vectors, as are the outputs within `weights`.
    pub(crate) bias: Aligned<i32>,
    /// `[output][input]` for the scalar back end. For the others `[input / 4][output][input % 4]`,
    /// so that four products land in their output's own lane and no horizontal add is needed; the
    /// inputs are padded with zeros to a cache line, and one more block of zeros follows.
    pub(crate) weights: Aligned<i8>,
    /// Whether no inputs can overflow `Vector::dot8_twice`, whichever two blocks it is given.
    pub(crate) two_blocks_fit_16_bits: bool,
}

impl Dense {
    /// The most inputs that a layer may have.
    pub const MAX_INPUTS: usize = 8192;

    /// A layer with one output for each bias, and one row of `weights` for each output.
    ///
    /// # Panics
    /// If there is no output, the rows are uneven, or they exceed [`MAX_INPUTS`](Self::MAX_INPUTS).
    pub fn new(backend: Backend, bias: &[i32], weights: &[i8]) -> Self {
        assert!(!bias.is_empty() && weights.len().is_multiple_of(bias.len()), "uneven rows");
        let inputs = weights.len() / bias.len();
        Self::from_fn(backend, bias, inputs, |output, input| weights[output * inputs + input])
    }

    pub(crate) fn from_fn(
        backend: Backend,
        bias: &[i32],
        inputs: usize,
        weight: impl Fn(usize, usize) -> i8,
    ) -> Self {
        assert!(inputs <= Self::MAX_INPUTS, "{inputs} inputs are too many");
        let outputs = bias.len();
        let lanes = backend.kernels.vector_bytes.map(|bytes| (bytes / 4).max(8));
        let (stride, columns) = match lanes {
            None => (outputs, inputs),
            Some(lanes) if outputs <= lanes => (lanes, inputs.next_multiple_of(64) + 4),
            Some(_) => (outputs.next_multiple_of(16), inputs.next_multiple_of(64) + 4),
        };
        let mut weights = Aligned::zeroed(stride * columns);
        for output in 0..outputs {
            for input in 0..inputs {
                let place = match lanes {
                    None => output * inputs + input,
                    Some(_) => (input / 4 * stride + output) * 4 + input % 4,
                };
                weights[place] = weight(output, input);
            }
        }
        let mut padded_bias = Aligned::zeroed(stride);
        padded_bias[..outputs].copy_from_slice(bias);
        let two_blocks_fit_16_bits = lanes.is_some() && two_blocks_fit_16_bits(&weights, stride);
        Self { backend, inputs, outputs, bias: padded_bias, weights, two_blocks_fit_16_bits }
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Applies the layer.
    ///
    /// # Panics
    /// If a length is wrong or an input is above 127.
    pub fn forward(&self, input: &[u8], output: &mut [i32]) {
        self.run(input, output, false);
    }

    /// [`forward`](Self::forward), skipping every block of four inputs that are all zero.
    ///
    /// # Panics
    /// As `forward` does.
    pub fn forward_sparse(&self, input: &[u8], output: &mut [i32]) {
        self.run(input, output, true);
    }

    fn run(&self, input: &[u8], output: &mut [i32], sparse: bool) {
        assert_eq!((input.len(), output.len()), (self.inputs, self.outputs), "lengths");
        assert!(input.iter().fold(0, |bits, x| bits | x) <= 127, "an input is above 127");
        // SAFETY: the weights were arranged for this back end, and the lengths agree.
        unsafe { (self.backend.kernels.affine)(self, input, output, sparse) }
    }
}

/// A 16-bit lane sums two neighbouring products from each of two different blocks. Its worst case
/// is inputs of 127 on the weights of one sign, in the two blocks where those are heaviest.
fn two_blocks_fit_16_bits(weights: &[i8], stride: usize) -> bool {
    let fits = |lane: usize, sign: i32| {
        let (mut heaviest, mut second) = (0, 0);
        for block in weights.chunks_exact(4 * stride) {
            let pull: i32 =
                block[2 * lane..][..2].iter().map(|&w| (sign * i32::from(w)).max(0)).sum();
            (heaviest, second) = (heaviest.max(pull), second.max(heaviest.min(pull)));
        }
        127 * (heaviest + second) <= i32::from(i16::MAX)
    };
    (0..2 * stride).all(|lane| fits(lane, 1) && fits(lane, -1))
}
