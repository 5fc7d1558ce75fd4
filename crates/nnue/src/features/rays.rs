//! Finding the attacks around a square with one vector of 64 bytes, and no branch to mispredict.
//!
//! The board is permuted into eight rays from the square, of eight lanes each: a knight's jump,
//! then the squares in one direction, nearest first. A set of lanes is a `u64`, a byte to a ray.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use kibitzer_board::Pieces;
use kibitzer_cpu::Avx512Vbmi2;

use super::threats::{Attacks, kind};
use super::{List, Planes, squares};

/// The first four lead to lower squares, and the others are their opposites.
const STEPS: [(i32, i32); 8] =
    [(-1, -1), (1, -1), (0, -1), (-1, 0), (1, 1), (-1, 1), (0, 1), (1, 0)];
const JUMPS: [(i32, i32); 8] =
    [(-1, -2), (1, -2), (-2, -1), (2, -1), (1, 2), (-1, 2), (2, 1), (-2, 1)];

const JUMP: u64 = 0x0101_0101_0101_0101;
const NEXT: u64 = JUMP << 1;
const LAST: u64 = JUMP << 7;
const DIAGONAL: u64 = 0x0000_FEFE_0000_FEFE;
const STRAIGHT: u64 = DIAGONAL << 16;
const DOWN: u64 = 0xFFFF_FFFF;

/// The lanes that each [`kind`] of piece attacks on an empty board.
const REACH: [u64; 8] = [
    NEXT & DIAGONAL & !DOWN,
    NEXT & DIAGONAL & DOWN,
    JUMP,
    DIAGONAL,
    STRAIGHT,
    DIAGONAL | STRAIGHT,
    NEXT,
    0,
];

/// Flags beside a piece's number. A byte shuffle gives zero for `NOTHING`, and ignores `CHANGED`.
const NOTHING: u8 = 0x80;
const CHANGED: u8 = 0x10;

#[repr(align(64))]
struct Tables {
    /// From each square, the square of each lane, or `NOTHING` off the board.
    squares: [[u8; 64]; 64],
    /// For each lane, a bit for each kind that attacks the centre from there.
    attackers: [u8; 64],
    /// For each piece, the bit of its kind, once in each quarter of the vector.
    kinds: [u8; 64],
}

static TABLES: Tables = {
    let mut tables = Tables { squares: [[NOTHING; 64]; 64], attackers: [0; 64], kinds: [0; 64] };
    let mut lane = 0;
    while lane < 64 {
        let (step, distance) = (STEPS[lane / 8], lane as i32 % 8);
        let (right, up) =
            if distance == 0 { JUMPS[lane / 8] } else { (step.0 * distance, step.1 * distance) };
        let mut square = 0;
        while square < 64 {
            if let (file @ 0..8, rank @ 0..8) = (square % 8 + right, square / 8 + up) {
                tables.squares[square as usize][lane] = (8 * rank + file) as u8;
            }
            square += 1;
        }
        let mut attacker = 0;
        while attacker < REACH.len() {
            tables.attackers[lane] |= ((opposite(REACH[attacker]) >> lane & 1) as u8) << attacker;
            attacker += 1;
        }
        tables.kinds[lane] = 1 << kind(lane % 16);
        lane += 1;
    }
    tables
};

const fn opposite(lanes: u64) -> u64 {
    lanes.rotate_left(32)
}

/// The jumps among `lanes`, and the first of the others on each ray.
#[inline(always)]
fn nearest(lanes: u64) -> u64 {
    // With both ends set, the borrow clears the jump and stops within the byte.
    let fenced = lanes | JUMP | LAST;
    (fenced ^ (fenced - (JUMP | NEXT))) & lanes
}

/// All the lanes but the jump of each ray that has one of `lanes`, which must hold no jump.
#[inline(always)]
fn whole_rays(lanes: u64) -> u64 {
    ((((lanes >> 1) + !LAST) & LAST) >> 7) * 0xFE
}

/// Appends what `ThreatFeatures::find_changes` finds without vectors, in another order.
#[inline(always)]
pub(super) fn find_changes(
    _: Avx512Vbmi2,
    old: &Pieces,
    new: &Pieces,
    changed: u64,
    found: &mut Attacks,
) {
    // SAFETY: the token proves every feature that the function enables.
    unsafe {
        find_touching(old, changed, &mut found.sub);
        find_touching(new, changed, &mut found.add);
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,popcnt,bmi1,bmi2")]
fn find_touching(pieces: &Pieces, changed: u64, found: &mut List<512>) {
    let (occupied, planes) = (pieces.occupied().0, Planes::new(pieces));
    let Planes([a, b, c, d]) = planes;
    let mut board = _mm512_setzero_si512();
    for (set, bit) in [(a, 1), (b, 2), (c, 4), (d, 8), (changed, CHANGED), (!occupied, NOTHING)] {
        board = _mm512_mask_add_epi8(board, set, board, _mm512_set1_epi8(bit as i8));
    }

    for square in squares(changed & occupied) {
        let (view, piece) = (View::new(board, square), planes.piece_at(square));
        let (seen, here) =
            (nearest(view.occupied), _mm512_set1_epi32((piece << 6 | square) as i32));
        let targets = seen & REACH[kind(piece as usize)];
        push(found, here, view.codes(targets), targets.count_ones());
        let attackers = seen & view.attackers & !view.changed;
        push(found, view.codes(attackers), here, attackers.count_ones());
    }

    for square in squares(changed & !occupied) {
        let view = View::new(board, square);
        // A line over several changed squares is listed with the lowest of them.
        let ends = nearest(view.occupied | view.changed & DOWN) & !view.changed & !JUMP;
        let sliders = ends & view.sliders & opposite(whole_rays(ends));
        let targets = opposite(ends) & whole_rays(sliders);
        push(found, view.codes(sliders), view.turned().codes(targets), sliders.count_ones());
    }
}

/// The board as rays from one square.
#[derive(Clone, Copy)]
struct View {
    squares: __m512i,
    pieces: __m512i,
    occupied: u64,
    changed: u64,
    /// The pieces that would attack the square if nothing stood between.
    attackers: u64,
    /// Those of them that would go on over it.
    sliders: u64,
}

impl View {
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    fn new(board: __m512i, square: u32) -> Self {
        let squares = load(&TABLES.squares[square as usize % 64]);
        let on_board = !_mm512_movepi8_mask(squares);
        let contents = _mm512_mask_permutexvar_epi8(squares, on_board, squares, board);
        let kinds = _mm512_shuffle_epi8(load(&TABLES.kinds), contents);
        let attacking = _mm512_and_si512(kinds, load(&TABLES.attackers));
        Self {
            squares,
            pieces: _mm512_and_si512(contents, _mm512_set1_epi8(15)),
            occupied: !_mm512_movepi8_mask(contents),
            changed: _mm512_test_epi8_mask(contents, _mm512_set1_epi8(CHANGED as i8)),
            attackers: _mm512_test_epi8_mask(attacking, attacking),
            // The kinds of bishop, rook and queen.
            sliders: _mm512_test_epi8_mask(attacking, _mm512_set1_epi8(0b11_1000)),
        }
    }

    /// With each ray's squares and pieces in the place of the opposite one's.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn turned(self) -> Self {
        let turn = |lanes| _mm512_alignr_epi64::<4>(lanes, lanes);
        Self { squares: turn(self.squares), pieces: turn(self.pieces), ..self }
    }

    /// `piece << 6 | square` for each of at most 16 `lanes`.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi2")]
    fn codes(self, lanes: u64) -> __m512i {
        let pick = |bytes| {
            _mm512_cvtepu8_epi32(_mm512_castsi512_si128(_mm512_maskz_compress_epi8(lanes, bytes)))
        };
        _mm512_or_si512(_mm512_slli_epi32::<6>(pick(self.pieces)), pick(self.squares))
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn load(bytes: &[u8; 64]) -> __m512i {
    // SAFETY: the array is as long as a vector.
    unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) }
}

/// Appends the first `count` attacks.
#[inline]
#[target_feature(enable = "avx512f")]
fn push(found: &mut List<512>, attackers: __m512i, targets: __m512i, count: u32) {
    let attacks = _mm512_or_si512(_mm512_slli_epi32::<16>(attackers), targets);
    let room = &mut found.items[found.len..][..16];
    // SAFETY: the room is as long as a vector.
    unsafe { _mm512_storeu_si512(room.as_mut_ptr().cast(), attacks) };
    found.len += count as usize;
}
