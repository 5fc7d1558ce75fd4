//! The marks of a position, as a trainer needs them.

use kibitzer_board::{Color, Isa};

use crate::Snapshot;
use crate::features::RelationChanges;
use crate::features::marks::Marks;
use crate::features::threats::Orientation;

/// Finds the rows of [`Builder::threat_weights_mut`](crate::Builder::threat_weights_mut) that a
/// position switches on in a network of [`Family::Kt`](crate::Family::Kt).
///
/// ```
/// use kibitzer_nnue::{MarkRows, Position, board::Portable};
///
/// let mut rows = MarkRows::default();
/// let [white, black] = rows.of(Portable, &(&Position::start()).into());
/// assert_eq!((white.len(), black.len()), (54, 54));
/// ```
#[derive(Clone, Debug)]
pub struct MarkRows(Box<[RelationChanges; 2]>);

impl Default for MarkRows {
    fn default() -> Self {
        Self(Box::new([RelationChanges::NONE; 2]))
    }
}

impl MarkRows {
    /// White's rows and Black's.
    #[inline(always)]
    pub fn of(&mut self, isa: impl Isa, snapshot: &Snapshot) -> [&[u32]; 2] {
        let views = Color::ALL.map(|side| Orientation::new(side, snapshot.king(side)));
        Marks::of(isa, &snapshot.pieces).list_from(&Marks::NONE, 0, views, &mut self.0);
        [self.0[0].add.as_slice(), self.0[1].add.as_slice()]
    }
}
