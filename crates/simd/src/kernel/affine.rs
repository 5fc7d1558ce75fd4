//! Affine layers, over all blocks of four inputs or only those that are not zero.

use core::mem::MaybeUninit;

use super::blocks::{BlockList, BlockRoom, Blocks, FirstInputs, MAX_CHAINS};
use crate::Dense;
use crate::vector::Vector;

/// Room for a layer's inputs and the block of zeros after them.
#[repr(C, align(64))]
pub(crate) struct Inputs(MaybeUninit<[u8; Dense::MAX_INPUTS + 64]>);

impl Inputs {
    pub const UNSET: Self = Self(MaybeUninit::uninit());

    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}

/// The lengths must be the layer's, and the layer arranged for `V`.
#[inline(always)]
pub(crate) unsafe fn affine<V: Vector>(
    layer: &Dense,
    input: &[u8],
    output: &mut [i32],
    sparse: bool,
) {
    let (mut padded, mut room) = (Inputs::UNSET, BlockRoom::UNSET);
    let inputs = padded.as_mut_ptr();
    // SAFETY: there are at most `MAX_INPUTS` inputs, and zeros follow them for a whole line.
    unsafe {
        inputs.copy_from_nonoverlapping(input.as_ptr(), input.len());
        inputs.add(input.len()).write_bytes(0, 64);
        if sparse {
            let mut list = BlockList::new(&mut room);
            for line in 0..input.len().div_ceil(64) {
                list.push_line::<V>(inputs.add(64 * line));
            }
            all_outputs::<V>(layer, inputs, list.finish(inputs), output);
        } else {
            all_outputs::<V>(layer, inputs, FirstInputs(input.len()), output);
        }
    }
}

#[inline(always)]
unsafe fn all_outputs<V: Vector>(
    layer: &Dense,
    inputs: *const u8,
    blocks: impl Blocks,
    output: &mut [i32],
) {
    let stride = layer.bias.len();
    for (group, output) in output.chunks_mut(32).enumerate() {
        // SAFETY: the stride is 8 or a multiple of 16, and whole vectors, so each span fits.
        let sums = unsafe {
            match stride - 32 * group {
                8 => span::<V, 8>(layer, stride, 32 * group, inputs, blocks),
                16 => span::<V, 16>(layer, stride, 32 * group, inputs, blocks),
                _ => span::<V, 32>(layer, stride, 32 * group, inputs, blocks),
            }
        };
        output.copy_from_slice(&sums[..output.len()]);
    }
}

/// `OUTPUTS` outputs from `first` on, then zeros. They must be whole vectors within `stride`, which
/// is the layer's padded number of outputs, and the blocks must exist in `inputs` and the layer.
#[inline(always)]
pub(crate) unsafe fn span<V: Vector, const OUTPUTS: usize>(
    layer: &Dense,
    stride: usize,
    first: usize,
    inputs: *const u8,
    blocks: impl Blocks,
) -> [i32; 32] {
    let twice = V::FAST_TWICE && layer.two_blocks_fit_16_bits;
    // SAFETY: the same contract, with the outputs counted in vectors.
    unsafe {
        match (const { OUTPUTS * 4 / V::BYTES }, V::FUSED_DOT) {
            (0, _) => unreachable!("outputs are padded to a whole vector"),
            (1, _) if twice => pairs::<V, 1>(layer, stride, first, inputs, blocks),
            (2, _) if twice => pairs::<V, 2>(layer, stride, first, inputs, blocks),
            (4, _) if twice => pairs::<V, 4>(layer, stride, first, inputs, blocks),
            (_, _) if twice => pairs::<V, 8>(layer, stride, first, inputs, blocks),
            (1, _) => chains::<V, 1, MAX_CHAINS>(layer, stride, first, inputs, blocks),
            (2, true) => chains::<V, 2, MAX_CHAINS>(layer, stride, first, inputs, blocks),
            (2, false) => chains::<V, 2, 2>(layer, stride, first, inputs, blocks),
            (4, true) => chains::<V, 4, 2>(layer, stride, first, inputs, blocks),
            (4, false) => chains::<V, 4, 1>(layer, stride, first, inputs, blocks),
            _ => chains::<V, 8, 1>(layer, stride, first, inputs, blocks),
        }
    }
}

/// `span` for `R` vectors of outputs, each summed in `CHAINS` independent registers.
#[inline(always)]
unsafe fn chains<V: Vector, const R: usize, const CHAINS: usize>(
    layer: &Dense,
    stride: usize,
    first: usize,
    inputs: *const u8,
    blocks: impl Blocks,
) -> [i32; 32] {
    // SAFETY: by the contract of `span`, the outputs and the blocks exist.
    unsafe {
        let weights = layer.weights.as_ptr().cast::<u8>().add(4 * first);
        let mut sums = [[V::splat32(0); R]; CHAINS];
        let mut taken = 0;
        while taken < blocks.len() {
            for chain in &mut sums {
                let (four, row) = block::<V>(blocks.get(taken), inputs, weights, stride);
                for (i, sum) in chain.iter_mut().enumerate() {
                    *sum = sum.dot8(four, V::load(row.add(i * V::BYTES)));
                }
                taken += 1;
            }
        }
        totals(layer, first, &sums)
    }
}

/// `span` for `R` vectors of outputs, widening once for every two blocks. The layer must allow it.
#[inline(always)]
unsafe fn pairs<V: Vector, const R: usize>(
    layer: &Dense,
    stride: usize,
    first: usize,
    inputs: *const u8,
    blocks: impl Blocks,
) -> [i32; 32] {
    // SAFETY: by the contract of `span`, the outputs and the blocks exist.
    unsafe {
        let weights = layer.weights.as_ptr().cast::<u8>().add(4 * first);
        let mut sums = [V::splat32(0); R];
        let mut taken = 0;
        while taken < blocks.len() {
            let (a, row_a) = block::<V>(blocks.get(taken), inputs, weights, stride);
            let (b, row_b) = block::<V>(blocks.get(taken + 1), inputs, weights, stride);
            for (i, sum) in sums.iter_mut().enumerate() {
                let at = i * V::BYTES;
                *sum = sum.dot8_twice([a, b], [V::load(row_a.add(at)), V::load(row_b.add(at))]);
            }
            taken += 2;
        }
        totals(layer, first, &[sums])
    }
}

/// A block's four inputs in every lane, and its weights. The block must exist.
#[inline(always)]
unsafe fn block<V: Vector>(
    number: usize,
    inputs: *const u8,
    weights: *const u8,
    stride: usize,
) -> (V, *const u8) {
    // SAFETY: the caller vouches for the block.
    unsafe {
        let four = inputs.add(4 * number).cast::<i32>().read_unaligned();
        (V::splat32(four), weights.add(4 * number * stride))
    }
}

/// The bias plus all the chains, for `R` vectors of outputs from `first` on. Those must exist.
#[inline(always)]
unsafe fn totals<V: Vector, const R: usize>(
    layer: &Dense,
    first: usize,
    chains: &[[V; R]],
) -> [i32; 32] {
    let mut output = [0; 32];
    for i in 0..R {
        // SAFETY: the outputs exist, and there are at most 32.
        unsafe {
            let mut total = V::load(layer.bias.as_ptr().add(first).cast::<u8>().add(i * V::BYTES));
            for chain in chains {
                total = total.add32(chain[i]);
            }
            total.store(output.as_mut_ptr().cast::<u8>().add(i * V::BYTES));
        }
    }
    output
}
