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

    /// Replaces this with the survey of `pieces`, which differ from those of `old` on the `changed`
    /// squares.
    #[inline(always)]
    pub fn make<const KINDS: usize>(
        &mut self,
        isa: impl Isa,
        pieces: &Pieces,
        old: &Self,
        changed: u64,
    ) {
        self.marks.find::<KINDS>(isa, pieces, &old.marks, changed);
        if KINDS == marks::ALL {
            (self.outline, self.pieces) = (Outline::of(pieces), *pieces);
        }
    }

    /// Replaces each perspective's changes with the way from `old` to this, and tells `coming` of
    /// most rows to add.
    #[inline(always)]
    pub fn list_from<const KINDS: usize>(
        &self,
        old: &Self,
        changed: u64,
        views: [Orientation; 2],
        changes: &mut [RelationChanges; 2],
        coming: impl Fn(u32),
    ) {
        self.marks.list_from::<KINDS>(&old.marks, changed, views, changes, &coming);
        self.list_others::<KINDS, 2>(old, changed, views, changes, coming);
    }

    /// Replaces each perspective's changes with all the rows.
    #[inline(always)]
    pub fn list_all<const KINDS: usize, const N: usize>(
        &self,
        views: [Orientation; N],
        changes: &mut [RelationChanges; N],
    ) {
        self.marks.list_all::<KINDS, N>(views, changes);
        self.list_others::<KINDS, N>(&Self::NONE, !0, views, changes, |_| ());
    }

    #[inline(always)]
    fn list_others<const KINDS: usize, const N: usize>(
        &self,
        old: &Self,
        changed: u64,
        views: [Orientation; N],
        changes: &mut [RelationChanges; N],
        listed: impl Fn(u32),
    ) {
        if KINDS == marks::ALL {
            let (outlines, pieces) = ([&old.outline, &self.outline], [&old.pieces, &self.pieces]);
            pairs::difference(views, FIRST_PAIR as u32, pieces, changed, changes, listed);
            outline::difference(views, FIRST_OUTLINE as u32, outlines, changes);
        }
    }
}

/// Replaces each perspective's changes with all the rows of `pieces`.
#[inline(always)]
pub(crate) fn list<const N: usize>(
    isa: impl Isa,
    kinds: usize,
    pieces: &Pieces,
    views: [Orientation; N],
    changes: &mut [RelationChanges; N],
) {
    let (mut survey, occupied) = (Survey::NONE, pieces.occupied().0);
    if kinds == marks::ALL {
        survey.make::<{ marks::ALL }>(isa, pieces, &Survey::NONE, occupied);
        survey.list_all::<{ marks::ALL }, N>(views, changes);
    } else {
        survey.make::<{ marks::FEW }>(isa, pieces, &Survey::NONE, occupied);
        survey.list_all::<{ marks::FEW }, N>(views, changes);
    }
}
