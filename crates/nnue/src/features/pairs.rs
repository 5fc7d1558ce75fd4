//! One feature for each pair of pawns on the same or neighbouring files.

use kibitzer_board::{Color, Pieces, Role};

use super::threats::Orientation;
use super::{RelationChanges, squares};

const FILE_A: u64 = 0x0101_0101_0101_0101;

/// Appends the pairs that come and go, numbered from `first` on.
#[inline(always)]
pub(crate) fn difference(
    orientation: Orientation,
    first: u32,
    old: &Pieces,
    new: &Pieces,
    changed: u64,
    changes: &mut RelationChanges,
) {
    for (pieces, list) in [(old, &mut changes.sub), (new, &mut changes.add)] {
        let black = pieces.by_color(Color::Black).0;
        let number = |square: u32| {
            let theirs = (black >> square & 1) as u32 ^ orientation.side;
            48 * theirs + (square ^ orientation.flip) - 8
        };
        let mut others = pieces.by_role(Role::Pawn).0;
        for square in squares(others & changed) {
            // A pair of two changed pawns is listed with the first of them.
            others ^= 1 << square;
            let files = FILE_A * (0b111u64 << (square % 8) >> 1 & 0xFF);
            for other in squares(others & files) {
                let (a, b) = (number(square), number(other));
                list.push(first + a.max(b) * (a.max(b) - 1) / 2 + a.min(b));
            }
        }
    }
}
