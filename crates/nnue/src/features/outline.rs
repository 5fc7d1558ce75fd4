//! The outline of [`Family::Km`](crate::Family::Km): a few rows for the material, and for which
//! files have pawns. Most moves leave them alone.

use kibitzer_board::{Bitboard, Color, Pieces, Role};

use super::RelationChanges;
use super::threats::Orientation;

/// One side's knights, bishops and rooks count up to two, and its queens up to one.
const FORCES: u32 = 3 * 3 * 3 * 2;
const PAWN_COUNTS: u32 = 9;
/// The first of each three neighbouring files that have a row.
const WINDOWS: [u32; 4] = [0, 2, 3, 5];

const FIRST_PAWN_COUNT: u32 = FORCES * FORCES;
const FIRST_SHADE: u32 = FIRST_PAWN_COUNT + PAWN_COUNTS * PAWN_COUNTS;
const FIRST_WINDOW: u32 = FIRST_SHADE + 4 * 4 * 8;
pub(crate) const ROWS: usize = FIRST_WINDOW as usize + 64 * WINDOWS.len();
/// The rows that a position switches on.
pub(crate) const ACTIVE: usize = 3 + WINDOWS.len();

/// Appends the rows that go and come between two outlines for each perspective, numbered from
/// `first` on.
#[inline(always)]
pub(crate) fn difference<const N: usize>(
    views: [Orientation; N],
    first: u32,
    [before, after]: [&Outline; 2],
    changes: &mut [RelationChanges; N],
) {
    if before == after {
        return;
    }
    let is_first = *before == Outline::NONE;
    for (view, changes) in views.into_iter().zip(changes) {
        for (gone, come) in before.rows(view).into_iter().zip(after.rows(view)) {
            changes.sub.push_if(first + gone, (gone != come) & !is_first);
            changes.add.push_if(first + come, (gone != come) | is_first);
        }
    }
}

/// Four bytes for White and four for Black: see [`side`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outline([[u8; 4]; 2]);

impl Outline {
    /// That of no position. It switches on no rows.
    pub const NONE: Self = Self([[u8::MAX; 4]; 2]);

    #[inline(always)]
    pub fn of(pieces: &Pieces) -> Self {
        Self([side(pieces, Color::White), side(pieces, Color::Black)])
    }

    #[inline(always)]
    fn rows(&self, view: Orientation) -> [u32; ACTIVE] {
        let is_mirrored = view.flip % 2 == 1;
        // Either flip alone swaps the colours of the squares.
        let swaps = u32::from(is_mirrored) ^ view.side;
        let seen = |theirs: u32| {
            let [force, pawns, roles, files] = self.0[(theirs ^ view.side) as usize % 2];
            let shades = (roles >> swaps & 1) + 2 * (roles >> (1 - swaps) & 1);
            let files = if is_mirrored { files.reverse_bits() } else { files };
            [force, pawns, shades, roles >> 2, files].map(u32::from)
        };
        let ([force, pawns, shades, roles, files], theirs) = (seen(0), seen(1));
        let [their_force, their_pawns, their_shades, their_roles, their_files] = theirs;
        let mut rows = [0; ACTIVE];
        rows[0] = FORCES * force + their_force;
        rows[1] = FIRST_PAWN_COUNT + PAWN_COUNTS * pawns + their_pawns;
        rows[2] = FIRST_SHADE + 32 * shades + 8 * their_shades + (roles | their_roles);
        for ((row, file), number) in rows[3..].iter_mut().zip(WINDOWS).zip(0..) {
            *row = FIRST_WINDOW + 64 * number + 8 * (files >> file & 7) + (their_files >> file & 7);
        }
        rows
    }
}

/// A side's force; its pawns; a bit each for a dark bishop, a light one, a knight, a rook and a
/// queen; and a bit for each file with a pawn.
#[inline(always)]
fn side(pieces: &Pieces, color: Color) -> [u8; 4] {
    let [pawns, knights, bishops, rooks, queens, _] = Role::ALL.map(|role| pieces.of(color, role));
    let (one, two) = (|it: Bitboard| u8::from(it.any()), |it: Bitboard| it.count().min(2) as u8);
    let (dark, light, mut files) = (bishops & Bitboard::DARK, bishops & !Bitboard::DARK, pawns.0);
    for shift in [32, 16, 8] {
        files |= files >> shift;
    }
    [
        two(knights) + 3 * two(bishops) + 9 * two(rooks) + 27 * one(queens),
        pawns.count().min(PAWN_COUNTS - 1) as u8,
        one(dark) + 2 * one(light) + 4 * one(knights) + 8 * one(rooks) + 16 * one(queens),
        files as u8,
    ]
}

#[cfg(test)]
mod tests {
    use kibitzer_board::Position;

    use super::*;

    fn rows(fen: &str, side: Color) -> [u32; ACTIVE] {
        let position: Position = fen.parse().unwrap();
        let king = position.king(side).index() as u32;
        Outline::of(position.pieces()).rows(Orientation::new(side, king))
    }

    #[test]
    fn the_rows_count_material_shades_and_files() {
        let (force, theirs) = (3 + 9, 2 + 27);
        assert_eq!(
            rows("1nnqk3/5p1p/8/8/8/8/PP3P2/RKB5 w - - 0 1", Color::White),
            [
                54 * force + theirs,
                FIRST_PAWN_COUNT + 9 * 3 + 2,
                FIRST_SHADE + 32 + 0b111,
                FIRST_WINDOW + 8 * 0b011,
                FIRST_WINDOW + 64,
                FIRST_WINDOW + 128 + 8 * 0b100 + 0b100,
                FIRST_WINDOW + 192 + 8 + 0b101,
            ]
        );
    }

    #[test]
    fn turning_or_mirroring_the_board_changes_no_row() {
        let plain = rows("1nbqk3/5p1p/8/8/8/8/PP3P2/RKB5 w - - 0 1", Color::White);
        assert_eq!(rows("3kqbn1/p1p5/8/8/8/8/2P3PP/5BKR w - - 0 1", Color::White), plain);
        assert_eq!(rows("rkb5/pp3p2/8/8/8/8/5P1P/1NBQK3 b - - 0 1", Color::Black), plain);
        assert_eq!(rows("5bkr/2p3pp/8/8/8/8/P1P5/3KQBN1 b - - 0 1", Color::Black), plain);
    }
}
