//! One feature for each piece on its square.

use kibitzer_board::{Color, Piece, Pieces, Role, Square};

use super::{PieceChanges, Planes, squares};
use crate::{Family, Snapshot};

/// The zones of [`Family::Kz`], by rank and by file from e.
const ZONES: [[usize; 4]; 8] =
    [[0, 1, 2, 2], [3, 3, 4, 4], [5, 5, 6, 6], [5, 5, 6, 6], [7; 4], [7; 4], [7; 4], [7; 4]];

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
        let mirrored = vertical ^ if king % 8 < 4 { 7 } else { 0 };
        let (rank, file) = ((king ^ mirrored) / 8, (king ^ mirrored) % 8);
        let (flip, base) = match family {
            Family::Kp => (63 * side, 641 * (king ^ (63 * side)) + 1),
            Family::Ka => (vertical, 704 * (king ^ vertical)),
            Family::HmA | Family::HmB | Family::HmC | Family::T18 | Family::T19 => {
                (mirrored, 704 * (4 * (7 - rank) + 7 - file))
            }
            Family::Kz | Family::Kt | Family::Km => (mirrored, 768 * ZONES[rank][file - 4]),
            Family::Bullet(_) | Family::Flat773(_) => (vertical, 0),
        };
        Self { base: base as u16, flip: flip as u8, side: side as u8 }
    }
}

/// Where the 64 features of a piece start. It is numbered `2t + c`, as in [`Family`].
fn plane(family: Family, piece: usize) -> usize {
    match family {
        Family::Bullet(_) | Family::Flat773(_) => 384 * (piece % 2) + 64 * (piece / 2),
        Family::Kz | Family::Kt | Family::Km => 64 * piece.min(11),
        _ => 64 * piece.min(10),
    }
}

pub(crate) fn white_row(
    family: Family,
    king: Square,
    piece: Piece,
    square: Square,
) -> Option<usize> {
    let View { base, flip, .. } = View::new(family, 0, king.index());
    let plane = plane(family, 2 * piece.role().index() + piece.color().index());
    let row = usize::from(base) + plane + (square.index() ^ usize::from(flip));
    (family != Family::Kp || piece.role() != Role::King).then_some(row)
}

impl PieceFeatures {
    pub fn new(family: Family) -> Self {
        Self {
            views: [0, 1].map(|side| std::array::from_fn(|king| View::new(family, side, king))),
            planes: std::array::from_fn(|piece| plane(family, piece) as u16),
            kings_count: family != Family::Kp,
        }
    }

    #[inline(always)]
    pub fn view(&self, side: Color, king: u32) -> View {
        self.views[side.index()][king as usize]
    }

    /// White's and Black's.
    #[inline(always)]
    pub fn views(&self, snapshot: &Snapshot) -> [View; 2] {
        [
            self.view(Color::White, snapshot.king(Color::White)),
            self.view(Color::Black, snapshot.king(Color::Black)),
        ]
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
            let planes = Planes::new(pieces);
            for square in squares(changed & self.counted(pieces)) {
                list.push(self.row(view, (planes.piece_at(square), square)));
            }
        }
    }

    /// The difference as a [`Step`], if it is one.
    #[inline(always)]
    pub fn step(&self, old: &Pieces, new: &Pieces, changed: u64) -> Option<Step> {
        let (gone, come) = (changed & self.counted(old), changed & self.counted(new));
        let leaving = gone.count_ones() as usize;
        if come.count_ones() != 1 || !(1..=2).contains(&leaving) {
            return None;
        }
        let (before, after) = (Planes::new(old), Planes::new(new));
        let (low, high, to) = (gone.trailing_zeros(), gone.ilog2(), come.trailing_zeros());
        let pieces =
            [(after.piece_at(to), to), (before.piece_at(low), low), (before.piece_at(high), high)];
        Some(Step { pieces, leaving })
    }

    /// [`difference`](Self::difference) for a step. Returns the rows, one of them perhaps twice.
    #[inline(always)]
    pub fn step_difference(&self, view: View, step: &Step, changes: &mut PieceChanges) -> [u32; 3] {
        let [to, low, high] = step.pieces;
        let rows = [self.row(view, to), self.row(view, low), self.row(view, high)];
        changes.clear();
        changes.add.push(rows[0]);
        changes.sub.push(rows[1]);
        changes.sub.push_if(rows[2], step.leaving == 2);
        rows
    }

    #[inline(always)]
    fn counted(&self, pieces: &Pieces) -> u64 {
        pieces.occupied().0 & !if self.kings_count { 0 } else { pieces.by_role(Role::King).0 }
    }

    #[inline(always)]
    fn row(&self, view: View, (piece, square): (u32, u32)) -> u32 {
        let plane = self.planes[(piece ^ u32::from(view.side)) as usize % 16];
        u32::from(view.base) + u32::from(plane) + (square ^ u32::from(view.flip))
    }
}

/// One piece comes and one or two go, as in any move but castling. It is listed without a loop.
pub(crate) struct Step {
    /// Piece and square of the one that comes, then of the first and the last that go.
    pieces: [(u32, u32); 3],
    leaving: usize,
}

/// Appends the changes among the five inputs that follow the 768 of the pieces.
pub(crate) fn state_difference(old: u64, new: u64, changes: &mut PieceChanges) {
    squares(old & !new).for_each(|bit| changes.sub.push(768 + bit));
    squares(new & !old).for_each(|bit| changes.add.push(768 + bit));
}
