//! Everything between two accumulators and a network's output, as one kernel.

use crate::kernel::activation::packed_source;
use crate::{Activation, Backend, Dense};

/// How the three layers d₁, d₂, d₃ of a [`Stack`] are joined.
///
/// With `y = d₁(x)`, `‖` for concatenation, and `lin` and `sq` as in [`Backend::rectify`] with a
/// shift of 6 unless marked. d₂ always has 32 outputs and d₃ one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Head {
    /// `d₃(lin(d₂(lin(y))))`, for a `y` of up to 32 values.
    Plain,
    /// As `Plain` on the first 15 of 16 values, plus `y[15] * 9600 / 8128`.
    Skip,
    /// As `Skip`, with `sq(y[..15]) ‖ lin(y[..15])` going into d₂.
    SquaredSkip,
    /// With 32 values, `u = sq₇(y) ‖ lin₇(y)` and `z = d₂(u)`:
    /// `(d₃(u ‖ sq(z) ‖ lin(z)) + y[30] - y[31]) * 9600 / 16384`.
    Concatenated,
}

impl Head {
    /// The inputs of d₂ and of d₃ when d₁ has `hidden` outputs, or `None` if it cannot have.
    pub const fn inputs(self, hidden: usize) -> Option<(usize, usize)> {
        match (self, hidden) {
            (Self::Plain, 1..=32) => Some((hidden, 32)),
            (Self::Skip, 16) => Some((15, 32)),
            (Self::SquaredSkip, 16) => Some((30, 32)),
            (Self::Concatenated, 32) => Some((64, 128)),
            _ => None,
        }
    }

    /// Joins the output of d₃ with the values of `y` that bypass it.
    #[inline(always)]
    pub(crate) fn finish(self, last: i32, y: &[i32]) -> i64 {
        let last = i64::from(last);
        match self {
            Self::Plain => last,
            Self::Skip | Self::SquaredSkip => last + i64::from(y[15]) * 9600 / 8128,
            Self::Concatenated => (last + i64::from(y[30]) - i64::from(y[31])) * 9600 / 16384,
        }
    }
}

/// The plain weights of one layer.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a> {
    /// One for each output.
    pub bias: &'a [i32],
    /// One row for each output. Columns beyond the layer's inputs are ignored.
    pub weights: &'a [i8],
}

impl<'a> Layer<'a> {
    fn weight(self, inputs: usize) -> impl Fn(usize, usize) -> i8 + 'a {
        let columns = self.weights.len() / self.bias.len();
        assert!(columns >= inputs && columns * self.bias.len() == self.weights.len(), "row length");
        move |output, input| self.weights[output * columns + input]
    }
}

/// An activation and three dense layers, the first of which skips inputs that are zero.
///
/// ```
/// use kibitzer_simd::{Activation, Backend, Head, Layer, Stack};
///
/// let layers = [
///     Layer { bias: &[0], weights: &[64, -64] },
///     Layer { bias: &[0; 32], weights: &[64; 32] },
///     Layer { bias: &[5], weights: &[1; 32] },
/// ];
/// let stack = Stack::new(Backend::auto(), 1, Activation::Clipped, Head::Plain, layers);
/// assert_eq!(stack.forward(&[30], &[20]), 5 + 32 * (30 - 20));
/// ```
#[derive(Clone, Debug)]
pub struct Stack {
    backend: Backend,
    pub(crate) width: usize,
    pub(crate) activation: Activation,
    pub(crate) head: Head,
    /// For vector back ends, its columns are in the order in which packing leaves the inputs, and
    /// each accumulator's share is padded to a cache line.
    pub(crate) first: Dense,
    /// For vector back ends, each group of 15 columns is padded to 16.
    pub(crate) second: Dense,
    pub(crate) last_bias: i32,
    /// Widened, as they meet their inputs in 32-bit lanes.
    pub(crate) last_weights: [i32; 128],
}

impl Stack {
    /// A stack for two accumulators of `width` sums each.
    ///
    /// # Panics
    /// If the layers do not have the shape that `head` needs, or the first would have more than
    /// [`Dense::MAX_INPUTS`] inputs.
    pub fn new(
        backend: Backend,
        width: usize,
        activation: Activation,
        head: Head,
        [first, second, last]: [Layer; 3],
    ) -> Self {
        let (second_inputs, last_inputs) =
            head.inputs(first.bias.len()).expect("first layer's outputs");
        assert_eq!((second.bias.len(), last.bias.len()), (32, 1), "later layers' outputs");
        let values = activation.outputs(width);
        let (w1, w2, w3) =
            (first.weight(2 * values), second.weight(second_inputs), last.weight(last_inputs));

        let vector_bytes = backend.kernels.vector_bytes;
        let first = match vector_bytes {
            None => Dense::from_fn(backend, first.bias, 2 * values, w1),
            Some(bytes) => {
                let share = values.next_multiple_of(64);
                Dense::from_fn(backend, first.bias, 2 * share, |output, input| {
                    let (side, place) = (input / share, input % share);
                    let source = side * values + packed_source(place, values, bytes);
                    if place < values { w1(output, source) } else { 0 }
                })
            }
        };
        let second = if vector_bytes.is_some() && matches!(head, Head::Skip | Head::SquaredSkip) {
            Dense::from_fn(backend, second.bias, second_inputs / 15 * 16, |output, input| {
                if input % 16 < 15 { w2(output, input - input / 16) } else { 0 }
            })
        } else {
            Dense::from_fn(backend, second.bias, second_inputs, w2)
        };
        let last_weights =
            core::array::from_fn(|i| if i < last_inputs { w3(0, i).into() } else { 0 });
        Self {
            backend,
            width,
            activation,
            head,
            first,
            second,
            last_bias: last.bias[0],
            last_weights,
        }
    }

    /// The output for the input `activation(ours) ‖ activation(theirs)`.
    ///
    /// # Panics
    /// If an accumulator has the wrong width.
    #[inline]
    pub fn forward(&self, ours: &[i16], theirs: &[i16]) -> i64 {
        assert!(ours.len() == self.width && theirs.len() == self.width, "accumulator length");
        // SAFETY: the weights were arranged for this back end, and the lengths agree.
        unsafe { (self.backend.kernels.stack)(self, ours, theirs) }
    }
}
