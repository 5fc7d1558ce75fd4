//! One feature for each pair of pawns on the same or neighbouring files.

use kibitzer_board::{Color, Pieces, Role};

use super::threats::Orientation;
use super::{List, RelationChanges, squares};

const FILE_A: u64 = 0x0101_0101_0101_0101;

/// Appends the pairs that go from `old` and come to `new` for each perspective, numbered from
/// `first` on, and tells `listed` of each row.
#[inline(always)]
pub(crate) fn difference<const N: usize>(
    views: [Orientation; N],
    first: u32,
    [old, new]: [&Pieces; 2],
    changed: u64,
    changes: &mut [RelationChanges; N],
    listed: impl Fn(u32),
) {
    if (old.by_role(Role::Pawn) | new.by_role(Role::Pawn)).0 & changed != 0 {
        list(views, first, new, changed, changes.each_mut().map(|it| &mut it.add), &listed);
        list(views, first, old, changed, changes.each_mut().map(|it| &mut it.sub), &listed);
    }
}

#[inline(always)]
fn list<const N: usize>(
    views: [Orientation; N],
    first: u32,
    pieces: &Pieces,
    changed: u64,
    mut lists: [&mut List<1024>; N],
    listed: &impl Fn(u32),
) {
    let black = pieces.by_color(Color::Black).0;
    let number = |view: &Orientation, square: u32| {
        let theirs = (black >> square & 1) as u32 ^ view.side;
        48 * theirs + (square ^ view.flip) - 8
    };
    let mut others = pieces.by_role(Role::Pawn).0;
    for square in squares(others & changed) {
        // A pair of two changed pawns is listed with the first of them.
        others ^= 1 << square;
        let files = FILE_A * (0b111u64 << (square % 8) >> 1 & 0xFF);
        for other in squares(others & files) {
            for (view, list) in views.iter().zip(&mut lists) {
                let (a, b) = (number(view, square), number(view, other));
                let row = first + a.max(b) * (a.max(b) - 1) / 2 + a.min(b);
                list.push(row);
                listed(row);
            }
        }
    }
}
