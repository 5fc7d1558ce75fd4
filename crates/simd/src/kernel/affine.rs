//! Affine layers, over all blocks of four inputs or only those that are not zero.

use core::mem::MaybeUninit;

use crate::Dense;
use crate::vector::Vector;

/// The most independent sums that are kept for one output, and so the most blocks taken at once.
const MAX_CHAINS: usize = 4;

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

/// Room for a [`BlockList`], which writes up to eight numbers past its end.
pub(crate) type BlockRoom = MaybeUninit<[u16; Dense::MAX_INPUTS / 4 + 8]>;

/// For each byte, the places of its set bits.
static PLACES: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut bits, mut found) = (mask, 0);
        while bits != 0 {
            table[mask][found] = bits.trailing_zeros() as u16;
            bits &= bits - 1;
            found += 1;
        }
        mask += 1;
    }
    table
};

/// For each byte, how many bits are set: older x86 has no instruction for it.
static COUNTS: [u8; 256] = {
    let mut table = [0; 256];
    let mut mask = 0;
    while mask < 256 {
        table[mask] = mask.count_ones() as u8;
        mask += 1;
    }
    table
};

/// Lists the blocks that are not zero, without a branch.
pub(crate) struct BlockList {
    numbers: *mut u16,
    len: usize,
    /// The number of the next block, eight times over.
    next: [u16; 8],
}

impl BlockList {
    #[inline(always)]
    pub fn new(room: &mut BlockRoom) -> Self {
        Self { numbers: room.as_mut_ptr().cast(), len: 0, next: [0; 8] }
    }

    /// Takes the next 16 blocks, of which `mask` marks those to list. The room must still exist,
    /// and all calls together may cover at most `MAX_INPUTS` inputs.
    #[inline(always)]
    pub unsafe fn push_mask(&mut self, mask: u32) {
        for byte in [mask as u8, (mask >> 8) as u8] {
            let mut numbers = PLACES[usize::from(byte)];
            for (number, next) in numbers.iter_mut().zip(&mut self.next) {
                *number = number.wrapping_add(*next);
                *next = next.wrapping_add(8);
            }
            // SAFETY: the room has eight places more than there are blocks.
            unsafe { self.numbers.add(self.len).cast::<[u16; 8]>().write(numbers) };
            self.len += usize::from(COUNTS[usize::from(byte)]);
        }
    }

    /// Takes the next 64 inputs, as for `push_mask`.
    #[inline(always)]
    pub unsafe fn push_line<V: Vector>(&mut self, line: *const u8) {
        let mut mask = 0;
        // SAFETY: the caller vouches for the line and the room.
        unsafe {
            for i in 0..64 / V::BYTES {
                mask |= V::load(line.add(i * V::BYTES)).nonzero32() << (i * V::BYTES / 4);
            }
            self.push_mask(mask);
        }
    }

    /// Ends the list, zeroes the block after the last one taken, and pads the list with it so
    /// that no loop needs a remainder. `inputs` must have room for that block.
    #[inline(always)]
    pub unsafe fn finish(self, inputs: *mut u8) -> Listed {
        // SAFETY: the list has eight spare places, and the caller vouches for `inputs`.
        unsafe {
            inputs.add(4 * usize::from(self.next[0])).cast::<[u8; 4]>().write([0; 4]);
            self.numbers.add(self.len).cast::<[u16; 8]>().write(self.next);
        }
        Listed { numbers: self.numbers, len: self.len }
    }
}

/// Some blocks of a layer's inputs.
pub(crate) trait Blocks: Copy {
    fn len(self) -> usize;
    /// The `i`th block. Up to the next multiple of `MAX_CHAINS`, those past `len` add nothing.
    unsafe fn get(self, i: usize) -> usize;
}

/// The blocks of a finished [`BlockList`].
#[derive(Clone, Copy)]
pub(crate) struct Listed {
    numbers: *const u16,
    len: usize,
}

impl Blocks for Listed {
    #[inline(always)]
    fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    unsafe fn get(self, i: usize) -> usize {
        // SAFETY: the list is padded.
        usize::from(unsafe { *self.numbers.add(i) })
    }
}

/// The blocks that cover the first so many inputs. Those must be readable up to a multiple of 16.
#[derive(Clone, Copy)]
pub(crate) struct FirstInputs(pub usize);

impl Blocks for FirstInputs {
    #[inline(always)]
    fn len(self) -> usize {
        self.0.div_ceil(4)
    }

    #[inline(always)]
    unsafe fn get(self, i: usize) -> usize {
        i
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
    let (mut padded, mut room) = (Inputs::UNSET, BlockRoom::uninit());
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
    // SAFETY: the same contract, with the outputs counted in vectors.
    unsafe {
        match (const { OUTPUTS * 4 / V::BYTES }, V::FUSED_DOT) {
            (0, _) => unreachable!("outputs are padded to a whole vector"),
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
    let mut output = [0; 32];
    // SAFETY: by the contract of `span`, the outputs and the blocks exist.
    unsafe {
        let weights = layer.weights.as_ptr().cast::<u8>().add(4 * first);
        let mut sums = [[V::splat32(0); R]; CHAINS];
        let mut taken = 0;
        while taken < blocks.len() {
            for chain in &mut sums {
                let block = blocks.get(taken);
                let four = V::splat32(inputs.add(4 * block).cast::<i32>().read_unaligned());
                let row = weights.add(4 * block * stride);
                for (i, sum) in chain.iter_mut().enumerate() {
                    *sum = sum.dot8(four, V::load(row.add(i * V::BYTES)));
                }
                taken += 1;
            }
        }
        for i in 0..R {
            let mut total = V::load(layer.bias.as_ptr().add(first).cast::<u8>().add(i * V::BYTES));
            for chain in &sums {
                total = total.add32(chain[i]);
            }
            total.store(output.as_mut_ptr().cast::<u8>().add(i * V::BYTES));
        }
    }
    output
}
