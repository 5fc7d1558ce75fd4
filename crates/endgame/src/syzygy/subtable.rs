//! One compressed array of a file: from an index to its block, and what a DTZ value means.

use kibitzer_board::Color;
use kibitzer_eval::TableWdl;

use super::{
    Cursor, Fault,
    arrangement::Arrangement,
    code::{Code, LOOK_AHEAD},
    ensure,
    source::Reader,
};

pub const BLACK_TO_MOVE: u8 = 1;
const MAPPED: u8 = 1 << 1;
pub const WINS_IN_PLIES: u8 = 1 << 2;
pub const LOSSES_IN_PLIES: u8 = 1 << 3;
const WIDE_MAP: u8 = 1 << 4;
pub const CONSTANT: u8 = 1 << 7;

pub struct Subtable {
    pub arrangement: Arrangement,
    flags: u8,
    pub values: Values,
    /// For a win, a loss, a cursed win and a blessed loss.
    maps: [Vec<u16>; 4],
}

pub enum Values {
    Constant(u16),
    Compressed(Box<Blocks>),
}

pub struct Blocks {
    block_bits: u32,
    /// The sparse index has an entry for every 2^this values.
    stride_bits: u32,
    real: u64,
    /// The real blocks and the dummies after them.
    counted: u64,
    size: u64,
    /// Where the sparse index, the block counts and the blocks are in the file.
    pub starts: [u64; 3],
    code: Code,
}

impl Subtable {
    pub(super) fn read(
        head: &mut Cursor<'_>,
        arrangement: Arrangement,
        dtz: bool,
    ) -> Result<Self, Fault> {
        let flags = head.number(1)? as u8;
        let values = if flags & CONSTANT == 0 {
            Values::Compressed(Box::new(Blocks::read(head, arrangement.size)?))
        } else {
            let value = head.number(1)? as u16;
            Values::Constant(if dtz { 0 } else { value })
        };
        Ok(Self { arrangement, flags: if dtz { flags } else { 0 }, values, maps: <_>::default() })
    }

    pub(super) fn read_maps(&mut self, head: &mut Cursor<'_>) -> Result<(), Fault> {
        if self.flags & MAPPED != 0 {
            let width = if self.flags & WIDE_MAP == 0 { 1 } else { 2 };
            head.at = head.at.next_multiple_of(width);
            for map in &mut self.maps {
                for _ in 0..head.number(width)? {
                    map.push(head.number(width)? as u16);
                }
            }
        }
        Ok(())
    }

    /// The only side to move that a DTZ subtable covers.
    pub fn turn(&self) -> Color {
        if self.flags & BLACK_TO_MOVE == 0 { Color::White } else { Color::Black }
    }

    /// The size of the DTZ that a stored value stands for, in a position that is not drawn.
    #[inline]
    pub fn distance(&self, stored: u16, wdl: TableWdl) -> Result<i32, Fault> {
        let (map, in_plies, least) = match wdl {
            TableWdl::Win => (0, self.flags & WINS_IN_PLIES != 0, 1),
            TableWdl::Loss => (1, self.flags & LOSSES_IN_PLIES != 0, 1),
            TableWdl::CursedWin => (2, false, 101),
            TableWdl::BlessedLoss | TableWdl::Draw => (3, false, 101),
        };
        let value = match self.flags & MAPPED {
            0 => Some(stored),
            _ => self.maps[map].get(usize::from(stored)).copied(),
        };
        let value = i32::from(value.ok_or(Fault::Damaged("a value is outside its map"))?);
        let distance = least + if in_plies { value } else { 2 * value };
        ensure(least > 100 || distance <= 100, "a win is too long for the fifty-move rule")?;
        Ok(distance)
    }
}

impl Blocks {
    fn read(head: &mut Cursor<'_>, size: u64) -> Result<Self, Fault> {
        let (block_bits, stride_bits) = (head.number(1)?, head.number(1)?);
        ensure(block_bits <= 10 && (1..48).contains(&stride_bits), "bad block sizes")?;
        let (dummies, real) = (u64::from(head.number(1)?), u64::from(head.number(4)?));
        let (counted, code) = (real + dummies, Code::read(head)?);
        Ok(Self { block_bits, stride_bits, real, counted, size, starts: [0; 3], code })
    }

    /// The lengths of the parts at [`starts`](Self::starts).
    pub fn lengths(&self) -> [u64; 3] {
        [6 * self.entries(), 2 * self.counted, self.real << self.block_bits]
    }

    fn entries(&self) -> u64 {
        self.size.div_ceil(1 << self.stride_bits)
    }

    /// The block and the offset of the middle of an entry's stretch of values.
    #[inline(always)]
    fn entry(&self, file: &mut impl Reader, entry: u64) -> Result<(u64, i64), Fault> {
        let [block @ .., low, high] = file.array::<6>(self.starts[0] + 6 * entry)?;
        Ok((u32::from_le_bytes(block).into(), u16::from_le_bytes([low, high]).into()))
    }

    #[inline(always)]
    fn values_in(&self, file: &mut impl Reader, block: u64) -> Result<i64, Fault> {
        ensure(block < self.counted, "its index leads to no block")?;
        Ok(i64::from(u16::from_le_bytes(file.array(self.starts[1] + 2 * block)?)) + 1)
    }

    #[inline(always)]
    pub fn value(&self, file: &mut impl Reader, index: u64) -> Result<u16, Fault> {
        let stride = 1 << self.stride_bits;
        let (mut block, mut offset) = self.entry(file, index >> self.stride_bits)?;
        offset += (index as i64 & (stride - 1)) - stride / 2;
        while offset < 0 {
            block = block.wrapping_sub(1);
            offset += self.values_in(file, block)?;
        }
        loop {
            let values = self.values_in(file, block)?;
            if offset < values {
                break;
            }
            (block, offset) = (block + 1, offset - values);
        }
        ensure(block < self.real, "its index leads to no block")?;
        let start = self.starts[2] + (block << self.block_bits);
        self.code.value(file.bytes(start, (1 << self.block_bits) + LOOK_AHEAD)?, offset as u32)
    }

    /// Checks the sparse index and the block counts against each other and the size.
    pub fn verify(&self, mut file: &[u8]) -> Result<(), Fault> {
        let (mut firsts, mut first) = (vec![0], 0);
        for block in 0..self.counted {
            first += self.values_in(&mut file, block)? as u64;
            firsts.push(first);
        }
        ensure(firsts[self.real as usize] == self.size, "its blocks do not add up")?;
        for entry in 0..self.entries() {
            let (block, offset) = self.entry(&mut file, entry)?;
            let found = firsts.get(block as usize).map(|first| first + offset as u64);
            let middle = (2 * entry + 1) << (self.stride_bits - 1);
            ensure(found == Some(middle), "its index disagrees with its blocks")?;
        }
        Ok(())
    }
}
