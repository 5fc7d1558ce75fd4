//! One feature for each piece on its square.

use kibitzer_board::{Color, Pieces, Role};

use super::{PieceChanges, Planes, squares};
use crate::Family;

/// How a family numbers its piece features.
#[derive(Clone, Debug)]
pub(crate) struct PieceFeatures {
    /// By perspective and its king's square.
    views: [[View; 64]; 2],
    /// Where the 64 features of a piece start, with colours relative to the perspective.
    planes: [u16; 16],
    kings_count: bool,
}

/// How one perspective sees the board. Features carry over for as long as it stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    base: u16,
    flip: u8,
    side: u8,
}

impl View {
    fn new(family: Family, side: usize, king: usize) -> Self {
        let vertical = 56 * side;
        let (flip, base) = match family {
            Family::Kp => (63 * side, 641 * (king ^ (63 * side)) + 1),
            Family::Ka => (vertical, 704 * (king ^ vertical)),
            Family::HmA | Family::HmB | Family::HmC | Family::T18 | Family::T19 => {
                let flip = vertical ^ if king % 8 < 4 { 7 } else { 0 };
                let (rank, file) = ((king ^ flip) / 8, (king ^ flip) % 8);
                (flip, 704 * (4 * (7 - rank) + 7 - file))
            }
            Family::Bullet(_) | Family::Flat773(_) => (vertical, 0),
        };
        Self { base: base as u16, flip: flip as u8, side: side as u8 }
    }
}

impl PieceFeatures {
    pub fn new(family: Family) -> Self {
        let plane = |piece: usize| match family {
            Family::Bullet(_) | Family::Flat773(_) => 384 * (piece % 2) + 64 * (piece / 2),
            _ => 64 * piece.min(10),
        };
        Self {
            views: [0, 1].map(|side| std::array::from_fn(|king| View::new(family, side, king))),
            planes: std::array::from_fn(|piece| plane(piece) as u16),
            kings_count: family != Family::Kp,
        }
    }

    #[inline(always)]
    pub fn view(&self, side: Color, king: u32) -> View {
        self.views[side.index()][king as usize]
    }

    /// Replaces `changes` with the way from `old` to `new`, which differ on the `changed` squares.
    #[inline(always)]
    pub fn difference(
        &self,
        view: View,
        old: &Pieces,
        new: &Pieces,
        changed: u64,
        changes: &mut PieceChanges,
    ) {
        changes.clear();
        for (pieces, list) in [(old, &mut changes.sub), (new, &mut changes.add)] {
            let ignored = if self.kings_count { 0 } else { pieces.by_role(Role::King).0 };
            let planes = Planes::new(pieces);
            for square in squares(changed & pieces.occupied().0 & !ignored) {
                let piece = planes.piece_at(square) ^ u32::from(view.side);
                let start = u32::from(view.base) + u32::from(self.planes[piece as usize % 16]);
                list.push(start + (square ^ u32::from(view.flip)));
            }
        }
    }
}

/// Appends the changes among the five inputs that follow the 768 of the pieces.
pub(crate) fn state_difference(old: u64, new: u64, changes: &mut PieceChanges) {
    squares(old & !new).for_each(|bit| changes.sub.push(768 + bit));
    squares(new & !old).for_each(|bit| changes.add.push(768 + bit));
}
