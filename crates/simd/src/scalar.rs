//! The plain twin of every kernel: the definitions, on weights in their natural order.

use crate::kernel::Kernels;
use crate::{Activation, Dense, Head, Readout, Rectifier, Rows, Stack};

pub(crate) const KERNELS: Kernels =
    Kernels { vector_bytes: None, update, activate, rectify, affine, stack, readout };

fn update(target: &mut [i16], source: Option<&[i16]>, wide: &Rows<i16>, narrow: &Rows<i8>) {
    if let Some(source) = source {
        target.copy_from_slice(source);
    }
    apply(target, wide);
    apply(target, narrow);
}

fn apply<T: Copy + Into<i16>>(sums: &mut [i16], rows: &Rows<T>) {
    let width = sums.len();
    for &index in rows.add {
        for (sum, &weight) in sums.iter_mut().zip(rows.row(index, width)) {
            *sum = sum.wrapping_add(weight.into());
        }
    }
    for &index in rows.sub {
        for (sum, &weight) in sums.iter_mut().zip(rows.row(index, width)) {
            *sum = sum.wrapping_sub(weight.into());
        }
    }
}

fn activate(activation: Activation, sums: &[i16], output: &mut [u8]) {
    for (i, value) in output.iter_mut().enumerate() {
        *value = activation.value(sums, i);
    }
}

fn rectify(rectifier: Rectifier, shift: u32, sums: &[i32], output: &mut [u8]) {
    for (value, &sum) in output.iter_mut().zip(sums) {
        *value = match rectifier {
            Rectifier::Clipped => (sum >> shift).clamp(0, 127) as u8,
            Rectifier::Squared => (i64::from(sum).pow(2) >> (2 * shift + 7)).min(127) as u8,
        };
    }
}

fn dot<T: Copy + Into<i32>>(bias: i32, weights: &[T], input: &[u8]) -> i32 {
    let products = weights.iter().zip(input).map(|(&w, &x)| w.into().wrapping_mul(x.into()));
    products.fold(bias, i32::wrapping_add)
}

fn affine(layer: &Dense, input: &[u8], output: &mut [i32], _sparse: bool) {
    for (i, sum) in output.iter_mut().enumerate() {
        *sum = dot(layer.bias[i], &layer.weights[i * layer.inputs..][..layer.inputs], input);
    }
}

fn stack(stack: &Stack, ours: &[i16], theirs: &[i16]) -> i64 {
    use Rectifier::{Clipped, Squared};

    let values = stack.activation.outputs(stack.width);
    let mut x = [0; Dense::MAX_INPUTS];
    activate(stack.activation, ours, &mut x[..values]);
    activate(stack.activation, theirs, &mut x[values..2 * values]);
    let mut y = [0; 32];
    affine(&stack.first, &x, &mut y[..stack.first.outputs], true);

    let mut u = [0; 128];
    match stack.head {
        Head::Plain | Head::Skip => rectify(Clipped, 6, &y, &mut u),
        Head::SquaredSkip => {
            rectify(Squared, 6, &y[..15], &mut u);
            rectify(Clipped, 6, &y[..15], &mut u[15..]);
        }
        Head::Concatenated => {
            rectify(Squared, 7, &y, &mut u);
            rectify(Clipped, 7, &y, &mut u[32..]);
        }
    }
    let mut z = [0; 32];
    affine(&stack.second, &u, &mut z, false);

    if stack.head == Head::Concatenated {
        rectify(Squared, 6, &z, &mut u[64..]);
        rectify(Clipped, 6, &z, &mut u[96..]);
    } else {
        rectify(Clipped, 6, &z, &mut u);
    }
    stack.head.finish(dot(stack.last_bias, &stack.last_weights, &u), &y)
}

fn readout(neuron: &Readout, sums: &[i16]) -> i64 {
    readout_from(neuron, sums, 0)
}

/// The terms from `start` on.
#[inline]
pub(crate) fn readout_from(neuron: &Readout, sums: &[i16], start: usize) -> i64 {
    let terms = sums[start..].iter().zip(&neuron.weights[start..]).map(|(&sum, &weight)| {
        let value = i64::from(sum.clamp(0, neuron.ceiling));
        match neuron.rectifier {
            Rectifier::Clipped => value * i64::from(weight),
            Rectifier::Squared => value * value * i64::from(weight),
        }
    });
    terms.sum()
}
