//! Slider attacks by one PEXT and one load, from the table that the build script writes.

#![allow(unsafe_code)]

use core::arch::x86_64::_pext_u64;

use super::rays::{DIAGONAL, Directions, STRAIGHT, blocker_mask};
use crate::{Bitboard, Bmi2, Square};

const ENTRIES: usize = 107_648;

#[repr(C, align(64))]
struct Aligned([u8; ENTRIES * 8]);

static TABLE: Aligned = Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/pext.bin")));

/// For each square, the blockers that matter and where its part of the table starts.
struct Index {
    masks: [u64; 64],
    starts: [usize; 64],
    end: usize,
}

impl Index {
    const fn new(directions: &Directions, mut end: usize) -> Self {
        let masks = table!(64, 0, |square| blocker_mask(square, directions));
        let starts = table!(64, 0, |square| {
            let start = end;
            end += 1 << masks[square].count_ones();
            start
        });
        assert!(end <= ENTRIES);
        Self { masks, starts, end }
    }

    #[inline(always)]
    fn attacks(&self, _: Bmi2, square: Square, occupied: Bitboard) -> Bitboard {
        // SAFETY: the token proves BMI2.
        let offset = unsafe { _pext_u64(occupied.0, self.masks[square.index()]) } as usize;
        let entries = TABLE.0.as_ptr().cast::<u64>();
        // SAFETY: the offset is below 2^(bits in the mask), which is the size of this square's
        // part, and `new` asserts that all parts lie in the table. The table is aligned.
        Bitboard(unsafe { *entries.add(self.starts[square.index()] + offset) })
    }
}

static BISHOP: Index = Index::new(&DIAGONAL, 0);
static ROOK: Index = Index::new(&STRAIGHT, BISHOP.end);

#[inline(always)]
pub fn bishop(proof: Bmi2, square: Square, occupied: Bitboard) -> Bitboard {
    BISHOP.attacks(proof, square, occupied)
}

#[inline(always)]
pub fn rook(proof: Bmi2, square: Square, occupied: Bitboard) -> Bitboard {
    ROOK.attacks(proof, square, occupied)
}
