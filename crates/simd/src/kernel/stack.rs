//! A whole stack in one call: activation, the sparse layer and the head.

use super::activation::{clipped, packed, squared};
use super::affine::{Inputs, span};
use super::blocks::{BlockList, BlockRoom, Blocks, FirstInputs};
use crate::vector::Vector;
use crate::{Activation, Dense, Head, Stack};

/// So few inputs are seldom zero four in a row, and looking for those costs more than it saves.
const FEW_INPUTS: usize = 256;

/// The accumulators must have the stack's width, and the stack be arranged for `V`.
#[inline(always)]
pub(crate) unsafe fn forward<V: Vector>(stack: &Stack, ours: &[i16], theirs: &[i16]) -> i64 {
    let (mut activated, mut room) = (Inputs::UNSET, BlockRoom::UNSET);
    let inputs = activated.as_mut_ptr();
    let mut list = BlockList::new(&mut room);
    let first = &stack.first;
    // SAFETY: the two shares make up the first layer's inputs, of which there are at most
    // `MAX_INPUTS`, and its outputs are padded to 8, 16 or 32.
    unsafe {
        for (sums, share) in [(ours, inputs), (theirs, inputs.add(first.inputs / 2))] {
            // Naming the activation in each arm takes the choice out of the loop.
            match stack.activation {
                Activation::Clipped => fill::<V>(Activation::Clipped, sums, share, &mut list),
                Activation::Pairwise127 => {
                    fill::<V>(Activation::Pairwise127, sums, share, &mut list)
                }
                Activation::Pairwise255 => {
                    fill::<V>(Activation::Pairwise255, sums, share, &mut list)
                }
            }
        }
        let y = match first.inputs <= FEW_INPUTS {
            true => first_layer::<V>(first, inputs, FirstInputs(first.inputs)),
            false => first_layer::<V>(first, inputs, list.finish(inputs)),
        };
        stack.head.finish(later_layers::<V>(stack, &y), &y)
    }
}

/// The contract is that of `span`, for all the layer's outputs.
#[inline(always)]
unsafe fn first_layer<V: Vector>(
    layer: &Dense,
    inputs: *const u8,
    blocks: impl Blocks,
) -> [i32; 32] {
    // SAFETY: the outputs are padded to 8, 16 or 32.
    unsafe {
        match layer.bias.len() {
            8 => span::<V, 8>(layer, 8, 0, inputs, blocks),
            16 => span::<V, 16>(layer, 16, 0, inputs, blocks),
            _ => span::<V, 32>(layer, 32, 0, inputs, blocks),
        }
    }
}

/// Writes one accumulator's values to `share`, padded to whole lines, and lists their blocks.
#[inline(always)]
unsafe fn fill<V: Vector>(
    activation: Activation,
    sums: &[i16],
    share: *mut u8,
    list: &mut BlockList,
) {
    let values = activation.outputs(sums.len());
    // SAFETY: only values that exist are packed, and the caller vouches for the room.
    unsafe {
        for line in 0..values / 64 {
            let mut mask = 0;
            for i in 0..64 / V::BYTES {
                let at = 64 * line + i * V::BYTES;
                let vector = packed::<V>(activation, sums, at);
                vector.store(share.add(at));
                mask |= vector.nonzero32() << (i * V::BYTES / 4);
            }
            list.push_mask(mask);
        }
        if !values.is_multiple_of(64) {
            let line = share.add(values / 64 * 64);
            line.cast::<[u8; 64]>().write(last_line(activation, sums));
            list.push_line::<V>(line);
        }
    }
}

#[cold]
fn last_line(activation: Activation, sums: &[i16]) -> [u8; 64] {
    let values = activation.outputs(sums.len());
    let start = values / 64 * 64;
    core::array::from_fn(|i| if start + i < values { activation.value(sums, start + i) } else { 0 })
}

/// The output of the last layer, given those of the first.
#[inline(always)]
unsafe fn later_layers<V: Vector>(stack: &Stack, y: &[i32; 32]) -> i32 {
    let mut u = [0u8; 64];
    let weights = &stack.last_weights;
    let mut total = stack.last_bias;
    // SAFETY: the second layer has 32 outputs and the inputs named in each arm, and `u` has 64.
    let z = unsafe {
        match stack.head {
            Head::Plain | Head::Skip => {
                for i in 0..32 {
                    u[i] = clipped(y[i], 6) as u8;
                }
                span::<V, 32>(&stack.second, 32, 0, u.as_ptr(), FirstInputs(stack.second.inputs))
            }
            Head::SquaredSkip => {
                for i in 0..16 {
                    u[i] = squared(y[i], 6) as u8;
                    u[16 + i] = clipped(y[i], 6) as u8;
                }
                span::<V, 32>(&stack.second, 32, 0, u.as_ptr(), FirstInputs(32))
            }
            Head::Concatenated => {
                for i in 0..32 {
                    let (square, line) = (squared(y[i], 7), clipped(y[i], 7));
                    (u[i], u[32 + i]) = (square as u8, line as u8);
                    total = total.wrapping_add(square * weights[i] + line * weights[32 + i]);
                }
                let z = span::<V, 32>(&stack.second, 32, 0, u.as_ptr(), FirstInputs(64));
                for i in 0..32 {
                    let terms =
                        squared(z[i], 6) * weights[64 + i] + clipped(z[i], 6) * weights[96 + i];
                    total = total.wrapping_add(terms);
                }
                return total;
            }
        }
    };
    for i in 0..32 {
        total = total.wrapping_add(clipped(z[i], 6) * weights[i]);
    }
    total
}
