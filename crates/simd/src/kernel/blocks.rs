//! Choosing which blocks of four inputs a layer looks at.

use core::mem::MaybeUninit;

use crate::Dense;
use crate::vector::Vector;

/// The most independent sums that are kept for one output, and so the most blocks taken at once.
pub(crate) const MAX_CHAINS: usize = 4;

const MAX_BLOCKS: usize = Dense::MAX_INPUTS / 4;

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

/// Storage for a [`BlockList`].
pub(crate) struct BlockRoom {
    /// One bit for each block.
    bits: MaybeUninit<[u8; MAX_BLOCKS / 8]>,
    /// Numbers are written eight at a time, so up to eight past the end of the list.
    numbers: MaybeUninit<[u16; MAX_BLOCKS + 8]>,
}

impl BlockRoom {
    pub const UNSET: Self = Self { bits: MaybeUninit::uninit(), numbers: MaybeUninit::uninit() };
}

/// Lists the blocks that are not zero, without a branch that depends on them.
///
/// It gathers bits first and lists them afterwards. Listing on the way would put a store whose
/// address hangs on the data between the activation's loads, and those then wait for it.
pub(crate) struct BlockList {
    bits: *mut u8,
    numbers: *mut u16,
    lines: usize,
}

impl BlockList {
    #[inline(always)]
    pub fn new(room: &mut BlockRoom) -> Self {
        Self {
            bits: room.bits.as_mut_ptr().cast(),
            numbers: room.numbers.as_mut_ptr().cast(),
            lines: 0,
        }
    }

    /// Takes the next line of 16 blocks, of which `mask` marks those to list. The room must still
    /// exist, and all calls together may cover at most `MAX_INPUTS` inputs.
    #[inline(always)]
    pub unsafe fn push_mask(&mut self, mask: u32) {
        // SAFETY: the room has two bytes for every line.
        unsafe {
            self.bits.add(2 * self.lines).cast::<[u8; 2]>().write((mask as u16).to_le_bytes())
        };
        self.lines += 1;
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

    /// Makes the list, zeroes the block after the last one taken, and pads the list with it so
    /// that no loop needs a remainder. `inputs` must have room for that block.
    #[inline(always)]
    pub unsafe fn finish(mut self, inputs: *mut u8) -> Listed {
        let blocks = 16 * self.lines;
        let (mut len, mut first) = (0, [0u16; 8]);
        // SAFETY: `MAX_INPUTS` is a whole number of words, each word read has been written, the
        // list has eight spare places, and the caller vouches for `inputs`.
        unsafe {
            while !self.lines.is_multiple_of(4) {
                self.push_mask(0);
            }
            for word in 0..self.lines / 4 {
                let word = u64::from_le_bytes(self.bits.add(8 * word).cast::<[u8; 8]>().read());
                let totals = running_totals(word);
                for byte in 0..8 {
                    let mut numbers = PLACES[usize::from((word >> (8 * byte)) as u8)];
                    for (number, first) in numbers.iter_mut().zip(&mut first) {
                        *number = number.wrapping_add(*first);
                        *first = first.wrapping_add(8);
                    }
                    let before = usize::from((totals << 8 >> (8 * byte)) as u8);
                    self.numbers.add(len + before).cast::<[u16; 8]>().write(numbers);
                }
                len += (totals >> 56) as usize;
            }
            inputs.add(4 * blocks).cast::<[u8; 4]>().write([0; 4]);
            self.numbers.add(len).cast::<[u16; MAX_CHAINS]>().write([blocks as u16; MAX_CHAINS]);
        }
        Listed { numbers: self.numbers, len }
    }
}

/// Byte `i` of the result counts the set bits in bytes 0 to `i` of `word`.
#[inline(always)]
fn running_totals(word: u64) -> u64 {
    const BYTES: u64 = u64::MAX / 255;
    let twos = word - (word >> 1 & (0x55 * BYTES));
    let fours = (twos & (0x33 * BYTES)) + (twos >> 2 & (0x33 * BYTES));
    ((fours + (fours >> 4)) & (0x0F * BYTES)).wrapping_mul(BYTES)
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
