//! The refresh cache: for each perspective and square of its king, the piece features of the last
//! position that was refreshed there. Relations are left out: they differ too much between visits.

use kibitzer_board::{Color, Pieces};
use kibitzer_simd::Rows;

use super::accumulators::Accumulators;
use crate::Snapshot;
use crate::features::{PieceChanges, changed_squares, pieces};
use crate::model::Model;

#[derive(Clone, Debug)]
pub(super) struct RefreshCache {
    pub entries: Accumulators,
    placements: [Placement; 128],
}

/// An entry whose rows have been listed.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub number: usize,
    /// Whether they start from the bias, as the entry is further off than an empty board.
    from_bias: bool,
}

impl RefreshCache {
    pub fn new(width: usize) -> Self {
        Self { entries: Accumulators::new(width, 128), placements: [Placement::EMPTY; 128] }
    }

    /// Lists the rows that bring this king's entry up to date. [`apply`](Self::apply) must follow.
    #[inline(always)]
    pub fn list(
        &mut self,
        model: &Model,
        side: Color,
        new: &Snapshot,
        changes: &mut PieceChanges,
    ) -> Entry {
        let number = 64 * side.index() + new.king(side) as usize;
        let old = std::mem::replace(&mut self.placements[number], Placement::new(model, new));
        let (occupied, changed) =
            (old.pieces.occupied().0, changed_squares(&old.pieces, &new.pieces));
        let from_bias = (occupied & !changed).count_ones() <= (occupied & changed).count_ones();
        let (old, changed) = if from_bias { (&Placement::EMPTY, !0) } else { (&old, changed) };
        old.list_to(model, side, new, changed, changes);
        Entry { number, from_bias }
    }

    #[inline(always)]
    pub fn apply(&mut self, model: &Model, entry: Entry, changes: &PieceChanges) {
        let ((sums, psqt), rows) =
            (self.entries.entry_mut(entry.number), model.piece_rows(changes));
        if entry.from_bias {
            model.backend.update(sums, &model.weights.bias, rows, Rows::NONE);
            *psqt = [0; 8];
        } else if !changes.is_empty() {
            model.backend.update_in_place(sums, rows, Rows::NONE);
        }
        *psqt = model.piece_psqt(*psqt, changes);
    }
}

/// What piece features depend on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pieces: Pieces,
    state: u64,
}

impl Placement {
    const EMPTY: Self = Self { pieces: Pieces::EMPTY, state: 0 };

    #[inline(always)]
    pub fn new(model: &Model, snapshot: &Snapshot) -> Self {
        Self {
            pieces: snapshot.pieces,
            state: if model.has_state() { snapshot.state_bits() } else { 0 },
        }
    }

    /// Replaces `changes` with the way to `new`, which differs on the `changed` squares.
    #[inline(always)]
    pub fn list_to(
        &self,
        model: &Model,
        side: Color,
        new: &Snapshot,
        changed: u64,
        changes: &mut PieceChanges,
    ) {
        let view = model.piece_features.view(side, new.king(side));
        model.piece_features.difference(view, &self.pieces, &new.pieces, changed, changes);
        if model.has_state() {
            pieces::state_difference(self.state, new.state_bits(), changes);
        }
    }
}
