//! All that the 8-bit rows of our own layouts stand for: marks, and in `KM` the outline and the
//! pawn pairs, in that order.

use kibitzer_board::{Isa, Pieces};

use super::marks::{self, Marks};
use super::outline::{self, Outline};
use super::threats::Orientation;
use super::{RelationChanges, pairs};
use crate::Family;

const FIRST_OUTLINE: usize = marks::rows(marks::ALL);
pub(crate) const FIRST_PAIR: usize = FIRST_OUTLINE + outline::ROWS;

/// How many kinds of marks a family has, if any.
pub(crate) fn kinds(family: Family) -> Option<usize> {
    match family {
        Family::Kt => Some(marks::FEW),
        Family::Km => Some(marks::ALL),
        _ => None,
    }
}

/// What has been found in one position. `KINDS` is the family's in every method.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survey {
    marks: Marks,
    outline: Outline,
    pieces: Pieces,
}

impl Survey {
    /// That of no position.
    pub const NONE: Self =
        Self { marks: Marks::NONE, outline: Outline::NONE, pieces: Pieces::EMPTY };

    #[inline(always)]
    pub fn make<const KINDS: usize>(&mut self, isa: impl Isa, pieces: &Pieces) {
        self.marks.find::<KINDS>(isa, pieces);
        if KINDS == marks::ALL {
            (self.outline, self.pieces) = (Outline::of(pieces), *pieces);
        }
    }

    /// Replaces each perspective's changes with the way from `old` to this. `changed` are the squares
    /// whose contents differ.
    #[inline(always)]
    pub fn list_from<const KINDS: usize, const N: usize>(
        &self,
        old: &Self,
        changed: u64,
        views: [Orientation; N],
        changes: &mut [RelationChanges; N],
    ) {
        self.marks.list_from::<KINDS, N>(&old.marks, changed, views, changes);
        if KINDS == marks::ALL {
            let (outlines, pieces) = ([&old.outline, &self.outline], [&old.pieces, &self.pieces]);
            outline::difference(views, FIRST_OUTLINE as u32, outlines, changes);
            pairs::difference(views, FIRST_PAIR as u32, pieces, changed, changes, |_| ());
        }
    }

    /// Replaces each perspective's changes with all the rows of `pieces`.
    #[inline(always)]
    pub fn list_all<const N: usize>(
        isa: impl Isa,
        kinds: usize,
        pieces: &Pieces,
        views: [Orientation; N],
        changes: &mut [RelationChanges; N],
    ) {
        let mut survey = Self::NONE;
        if kinds == marks::ALL {
            survey.make::<{ marks::ALL }>(isa, pieces);
            survey.list_from::<{ marks::ALL }, N>(&Self::NONE, !0, views, changes);
        } else {
            survey.make::<{ marks::FEW }>(isa, pieces);
            survey.list_from::<{ marks::FEW }, N>(&Self::NONE, !0, views, changes);
        }
    }
}
