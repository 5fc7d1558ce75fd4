//! The squares that pieces attack.
//!
//! The slider functions here run on any CPU. [`Isa`](crate::Isa) has faster ones for hot loops.
//!
//! ```
//! use kibitzer_board::{Bitboard, Square, attacks};
//!
//! assert_eq!(attacks::knight(Square::A1).count(), 2);
//! assert_eq!(attacks::rook(Square::A1, Bitboard::square(Square::A2)).count(), 8);
//! ```

/// An array with the value of an expression for each index, usable in constants.
macro_rules! table {
    ($count:expr, $blank:expr, |$index:ident| $value:expr) => {{
        let mut table = [$blank; $count];
        let mut $index = 0;
        while $index < $count {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}

#[cfg(target_arch = "x86_64")]
pub(crate) mod fill;
mod multiply;
#[cfg(target_arch = "x86_64")]
pub(crate) mod pext;
mod rays;

pub use multiply::{bishop, rook};
use rays::{DIAGONAL, STRAIGHT, walk};

use crate::{Bitboard, Color, Piece, Role, Square};

/// Where each square leads in some directions. With every square blocked, that is one step.
const fn reach(directions: &rays::Directions, blockers: u64) -> [u64; 64] {
    table!(64, 0, |square| walk(square, directions, blockers))
}

const JUMPS: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

static PAWN: [[u64; 64]; 2] = [reach(&[(-1, 1), (1, 1)], !0), reach(&[(-1, -1), (1, -1)], !0)];
/// With an empty entry for the 64 trailing zeros of an empty set.
static KNIGHT_OR_NONE: [u64; 65] =
    table!(65, 0, |at| if at < 64 { walk(at, &JUMPS, !0) } else { 0 });
static KING: [u64; 64] = table!(64, 0, |at| walk(at, &DIAGONAL, !0) | walk(at, &STRAIGHT, !0));
static BISHOP_RAYS: [u64; 64] = reach(&DIAGONAL, 0);
static ROOK_RAYS: [u64; 64] = reach(&STRAIGHT, 0);
/// The a1-h8 diagonal through each square, without the square.
static RISING: [u64; 64] = reach(&[(1, 1), (-1, -1)], 0);
/// The a8-h1 diagonal through each square, without the square.
static FALLING: [u64; 64] = reach(&[(1, -1), (-1, 1)], 0);

const fn line_through(a: usize, b: usize) -> u64 {
    let lines = [RISING[a], FALLING[a], 0xFF << (a / 8 * 8), 0x0101_0101_0101_0101 << (a % 8)];
    let mut index = 0;
    while a != b && index < lines.len() {
        if lines[index] >> b & 1 != 0 {
            return lines[index] | 1 << a;
        }
        index += 1;
    }
    0
}

static LINE: [[u64; 64]; 64] = table!(64, [0; 64], |a| table!(64, 0, |b| line_through(a, b)));
static BETWEEN: [[u64; 64]; 64] = table!(64, [0; 64], |a| table!(64, 0, |b| {
    LINE[a][b] & ((!0 << a) ^ (!0 << b)) & !(1 << a | 1 << b)
}));

/// The squares that a pawn attacks.
#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    Bitboard(PAWN[color.index()][square.index()])
}

/// The squares that any of several pawns attack.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    (pawns.east() | pawns.west()).forward(color)
}

/// The squares that a knight attacks.
#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT_OR_NONE[square.index()])
}

/// The squares that any of several knights attack.
#[inline(always)]
pub fn knights(knights: Bitboard) -> Bitboard {
    // Sides seldom have more than two, and a loop over so few would mispredict.
    let at = |set: u64| KNIGHT_OR_NONE[set.trailing_zeros() as usize];
    let second = knights.0 & knights.0.wrapping_sub(1);
    let mut attacked = Bitboard(at(knights.0) | at(second));
    for from in Bitboard(second & second.wrapping_sub(1)) {
        attacked |= knight(from);
    }
    attacked
}

/// The squares that a king attacks.
#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    Bitboard(KING[square.index()])
}

/// The squares that a queen attacks, the first occupied one of each ray included.
#[inline]
pub fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    bishop(square, occupied) | rook(square, occupied)
}

/// The squares that any piece attacks.
#[inline]
pub fn piece(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role() {
        Role::Pawn => pawn(piece.color(), square),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => queen(square, occupied),
        Role::King => king(square),
    }
}

/// The squares that a bishop attacks on an empty board.
#[inline(always)]
pub(crate) fn bishop_rays(square: Square) -> Bitboard {
    Bitboard(BISHOP_RAYS[square.index()])
}

/// The squares that a rook attacks on an empty board.
#[inline(always)]
pub(crate) fn rook_rays(square: Square) -> Bitboard {
    Bitboard(ROOK_RAYS[square.index()])
}

/// The whole rank, file or diagonal through two squares; empty if they share none.
#[inline(always)]
pub fn line(a: Square, b: Square) -> Bitboard {
    Bitboard(LINE[a.index()][b.index()])
}

/// The squares strictly between two on a rank, file or diagonal; empty if they share none.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(BETWEEN[a.index()][b.index()])
}

/// The diagonals through a square along which `color`'s pawns capture: westward, then eastward.
#[inline(always)]
pub(crate) fn capture_diagonals(color: Color, square: Square) -> (Bitboard, Bitboard) {
    let (rising, falling) = (Bitboard(RISING[square.index()]), Bitboard(FALLING[square.index()]));
    match color {
        Color::White => (falling, rising),
        Color::Black => (rising, falling),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bmi2, Isa, Portable};

    fn assert_matches_walk(isa: impl Isa) {
        for square in Square::ALL {
            for directions in [DIAGONAL, STRAIGHT] {
                let mask = rays::blocker_mask(square.index(), &directions);
                let mut blockers = 0;
                loop {
                    for occupied in [Bitboard(blockers), Bitboard(blockers | !mask)] {
                        let found = match directions == DIAGONAL {
                            true => isa.bishop_attacks(square, occupied),
                            false => isa.rook_attacks(square, occupied),
                        };
                        assert_eq!(found.0, walk(square.index(), &directions, occupied.0));
                    }
                    blockers = blockers.wrapping_sub(mask) & mask;
                    if blockers == 0 {
                        break;
                    }
                }
            }
        }
    }

    #[test]
    fn attacks_of_sets_match_those_of_each_piece() {
        let mut state = 1_u64;
        let mut random = || {
            state = (state ^ state >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            Bitboard(state)
        };
        for _ in 0..5000 {
            let occupied = random() & random();
            let [a, b] = [(); 2].map(|()| occupied & random() & random() & random());
            assert_eq!(knights(a), a.into_iter().flat_map(knight).collect());
            let diagonal = a.into_iter().flat_map(|from| bishop(from, occupied));
            let expected =
                diagonal.chain(b.into_iter().flat_map(|from| rook(from, occupied))).collect();
            assert_eq!(crate::with_isa!(|isa| isa.slider_attacks(a, b, occupied)), expected);
        }
    }

    #[test]
    fn look_ups_match_walking_for_every_set_of_blockers() {
        assert_matches_walk(Portable);
        if let Some(isa) = Bmi2::detect() {
            assert_matches_walk(isa);
        }
    }
}
