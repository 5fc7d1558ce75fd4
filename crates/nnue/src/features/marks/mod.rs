//! The marks of [`Family::Kt`](crate::Family::Kt) and [`Family::Km`](crate::Family::Km): what each
//! side attacks, and how its pawns stand.
//!
//! A mark is a kind, a side and a square, and its row also depends on what stands on that square.
//! Each kind is found for the whole board at once, so what a move changes is a difference of sets.

mod sets;

use kibitzer_board::{Isa, Pieces};

use super::threats::Orientation;
use super::{List, Planes, RelationChanges};

/// The kinds of `KT`, which are the first of those of `KM`.
pub(crate) const FEW: usize = 10;
pub(crate) const ALL: usize = 16;
/// A set of squares for each kind and side, numbered `2 * kind + side`.
const SETS: usize = 2 * ALL;

/// For each kind, what can stand on its squares: capitals for the marking side's pieces, and a dot
/// for nothing. A word has 64 rows, or 48 if it is a pawn.
const CONTENTS: [&[u8]; ALL] = [
    b"P p N n B b RQ r q",
    b"P p N n B b R r Q q .",
    b"P p N n B b R r Q q .",
    b"P p NB n b R r Q q .",
    b"P p NB n b R r Q q .",
    b"P p NBRQ nbrq .",
    b"R K k p",
    b"P N B",
    b"P NBRQK nbrqk .",
    b"P p nbrqk",
    b"P p N n B b R r Q q k",
    b"P p n b r q k .",
    b"P p n b r q .",
    b"P p K n b r q",
    b"P p n b r q",
    b"p nbrq .",
];

/// A bound on one side's marks of the first so many kinds.
pub(crate) fn most(kinds: usize) -> usize {
    [16, 38, 44, 44, 57, 16, 20, 15, 16, 16, 30, 30, 47, 24, 23, 35][..kinds].iter().sum()
}

/// The contents by their numbers, in which the lowest bit is the side.
const LETTERS: &[u8] = b"PpNnBbRrQqKk..";

/// By set and content, both relative to the perspective: the row that a1 would have.
static STARTS: [[u32; 16]; SETS] = starts(ALL).0;

/// The rows of the first so many kinds.
pub(crate) const fn rows(kinds: usize) -> usize {
    starts(kinds).1
}

const fn starts(kinds: usize) -> ([[u32; 16]; SETS], usize) {
    let (mut starts, mut next, mut set) = ([[0; 16]; SETS], 0u32, 0);
    while set < 2 * kinds {
        let (words, mut at) = (CONTENTS[set / 2], 0);
        while at < words.len() {
            let is_pawn = words[at].eq_ignore_ascii_case(&b'p');
            let start = if is_pawn { next.wrapping_sub(8) } else { next };
            while at < words.len() && words[at] != b' ' {
                let mut content = 0;
                while content < LETTERS.len() {
                    if LETTERS[content] == words[at] {
                        starts[set][content ^ (set % 2)] = start;
                    }
                    content += 1;
                }
                at += 1;
            }
            (next, at) = (next + if is_pawn { 48 } else { 64 }, at + 1);
        }
        set += 1;
    }
    (starts, next as usize)
}

/// The marked squares of one position. `KINDS` is [`FEW`] or [`ALL`] in every method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marks {
    sets: [u64; SETS],
    contents: Planes,
}

impl Marks {
    pub const NONE: Self = Self { sets: [0; SETS], contents: Planes([0; 4]) };

    /// Replaces these marks with those of `pieces`.
    #[inline(always)]
    pub fn find<const KINDS: usize>(&mut self, isa: impl Isa, pieces: &Pieces) {
        sets::find(isa, pieces, &mut self.sets.as_chunks_mut().0[..KINDS]);
        let (Planes([a, b, c, d]), empty) = (Planes::new(pieces), !pieces.occupied().0);
        self.contents = Planes([a, b, c | empty, d | empty]);
    }

    /// Replaces each perspective's changes with the way from `old` to these marks. `changed` are
    /// the squares whose contents differ.
    #[inline(always)]
    pub fn list_from<const KINDS: usize, const N: usize>(
        &self,
        old: &Self,
        changed: u64,
        views: [Orientation; N],
        changes: &mut [RelationChanges; N],
    ) {
        old.list_beyond::<KINDS, N>(self, changed, views, changes.each_mut().map(|it| &mut it.sub));
        self.list_beyond::<KINDS, N>(old, changed, views, changes.each_mut().map(|it| &mut it.add));
    }

    /// Lists the marks that `other` lacks, in one loop: a loop for each set would mispredict often.
    #[inline(always)]
    fn list_beyond<const KINDS: usize, const N: usize>(
        &self,
        other: &Self,
        changed: u64,
        views: [Orientation; N],
        mut lists: [&mut List<1024>; N],
    ) {
        let (mut sets, mut left, mut count) = ([0; SETS], 0u32, 0);
        for (set, squares) in sets[..2 * KINDS].iter_mut().enumerate() {
            *squares = self.sets[set] & (!other.sets[set] | changed);
            left |= u32::from(*squares != 0) << set;
        }
        while left != 0 {
            let set = left.trailing_zeros();
            let squares = &mut sets[set as usize];
            let square = squares.trailing_zeros();
            *squares &= *squares - 1;
            left &= left - u32::from(*squares == 0);
            let content = self.contents.piece_at(square);
            for (view, list) in views.iter().zip(&mut lists) {
                let starts = &STARTS[(set ^ view.side) as usize % 32];
                let start = starts[(content ^ view.side) as usize % 16];
                list.items[count % 1024] = start.wrapping_add(square ^ view.flip);
            }
            count += 1;
        }
        for list in lists {
            list.len = count;
        }
    }
}

#[cfg(test)]
mod tests;
