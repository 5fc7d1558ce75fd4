//! Slider attacks for any CPU: a multiplication gathers one line's blockers into six bits.

use super::{FALLING, RISING, rays::walk};
use crate::{Bitboard, Square};

const A_FILE: u64 = 0x0101_0101_0101_0101;
/// Copies rank `r` of the a-file to bit `56 + r`.
const FILE_TO_TOP_RANK: u64 = 0x0102_0408_1020_4080;

/// Attacks along a rank by file and inner blockers, repeated on all ranks so that a mask can cut
/// any diagonal from them.
static ACROSS: [[u64; 64]; 8] = table!(8, [0; 64], |file| table!(64, 0, |inner| {
    walk(file, &[(1, 0), (-1, 0)], (inner as u64) << 1) * A_FILE
}));

/// Attacks along the a-file by rank and inner blockers.
static UPWARD: [[u64; 64]; 8] = table!(8, [0; 64], |rank| table!(64, 0, |inner| {
    let spread = (inner as u64 * 0x0002_0408_1020_4081) & A_FILE;
    walk(rank * 8, &[(0, 1), (0, -1)], spread << 8)
}));

#[inline(always)]
fn inner_of_top_rank(bits: u64) -> usize {
    (bits >> 57) as usize & 63
}

#[inline(always)]
fn diagonal(square: Square, occupied: u64, line: u64) -> u64 {
    ACROSS[square.file().index()][inner_of_top_rank((occupied & line).wrapping_mul(A_FILE))] & line
}

/// The squares that a bishop attacks, the first occupied one of each ray included.
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    let rising = diagonal(square, occupied.0, RISING[square.index()]);
    Bitboard(rising | diagonal(square, occupied.0, FALLING[square.index()]))
}

/// The squares that a rook attacks, the first occupied one of each ray included.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (square.file().index(), square.rank().index());
    let across = ACROSS[file][(occupied.0 >> (rank * 8 + 1)) as usize & 63] & (0xFF << (rank * 8));
    let gathered = ((occupied.0 >> file) & A_FILE).wrapping_mul(FILE_TO_TOP_RANK);
    Bitboard(across | UPWARD[rank][inner_of_top_rank(gathered)] << file)
}
