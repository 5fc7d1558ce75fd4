//! The marks of a position, as a trainer needs them.

use kibitzer_board::{Color, Isa};

use crate::features::RelationChanges;
use crate::features::survey;
use crate::features::threats::Orientation;
use crate::{Family, Snapshot};

/// Finds the rows of [`Builder::threat_weights_mut`](crate::Builder::threat_weights_mut) that a
/// position switches on in a network of [`Family::Kt`] or [`Family::Km`].
///
/// ```
/// use kibitzer_nnue::{Family, MarkRows, Position, board::Portable};
///
/// let mut rows = MarkRows::new(Family::Kt).unwrap();
/// let [white, black] = rows.of(Portable, &(&Position::start()).into());
/// assert_eq!((white.len(), black.len()), (54, 54));
/// ```
#[derive(Clone, Debug)]
pub struct MarkRows {
    kinds: usize,
    lists: Box<[RelationChanges; 2]>,
}

impl MarkRows {
    /// `None` if the family has no marks.
    pub fn new(family: Family) -> Option<Self> {
        Some(Self { kinds: survey::kinds(family)?, lists: Box::new([RelationChanges::NONE; 2]) })
    }

    /// White's rows and Black's.
    #[inline(always)]
    pub fn of(&mut self, isa: impl Isa, snapshot: &Snapshot) -> [&[u32]; 2] {
        let views = Color::ALL.map(|side| Orientation::new(side, snapshot.king(side)));
        survey::list(isa, self.kinds, &snapshot.pieces, views, &mut self.lists);
        [self.lists[0].add.as_slice(), self.lists[1].add.as_slice()]
    }
}
