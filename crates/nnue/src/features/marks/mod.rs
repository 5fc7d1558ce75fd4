//! The marks of [`Family::Kt`](crate::Family::Kt) and [`Family::Km`](crate::Family::Km): what each
//! side attacks, and how its pawns stand.
//!
//! A mark is a kind, a side and a square, and its row also depends on what stands on that square.
//! Each kind is found for the whole board at once, so what a move changes is a difference of sets.

mod both;
mod lanes;
mod sets;

use kibitzer_board::{Isa, Pieces};

use self::lanes::{Lanes, nonzero};
use super::threats::Orientation;
use super::{Planes, RelationChanges, squares};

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
const NOTHING: u8 = 12;

/// By set and content: the row that a1 would have, for White and for Black.
static STARTS: [[[u32; 2]; 16]; SETS] = starts(ALL).0;

/// The rows of the first so many kinds.
pub(crate) const fn rows(kinds: usize) -> usize {
    starts(kinds).1
}

const fn starts(kinds: usize) -> ([[[u32; 2]; 16]; SETS], usize) {
    let (mut starts, mut next, mut set) = ([[[0; 2]; 16]; SETS], 0u32, 0);
    while set < 2 * kinds {
        let (words, mut at) = (CONTENTS[set / 2], 0);
        while at < words.len() {
            let is_pawn = words[at].eq_ignore_ascii_case(&b'p');
            let start = if is_pawn { next.wrapping_sub(8) } else { next };
            while at < words.len() && words[at] != b' ' {
                let mut content = 0;
                while content < LETTERS.len() {
                    if LETTERS[content] == words[at] {
                        starts[set][content ^ (set % 2)][0] = start;
                        starts[set ^ 1][content ^ (set % 2) ^ 1][1] = start;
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
#[repr(align(64))]
pub(crate) struct Marks {
    sets: [u64; SETS],
    /// By square, as places in [`LETTERS`].
    contents: [u8; 64],
}

impl Marks {
    /// Those of an empty board.
    pub const NONE: Self = Self { sets: [0; SETS], contents: [NOTHING; 64] };

    /// Replaces these marks with those of `pieces`, which differ from those of `old` on the
    /// `changed` squares.
    #[inline(always)]
    pub fn find<const KINDS: usize>(
        &mut self,
        isa: impl Isa,
        pieces: &Pieces,
        old: &Self,
        changed: u64,
    ) {
        let (planes, occupied) = (Planes::new(pieces), pieces.occupied().0);
        self.contents = old.contents;
        for square in squares(changed) {
            let is_empty = (!occupied >> square & 1) as u8;
            self.contents[square as usize % 64] =
                planes.piece_at(square) as u8 + NOTHING * is_empty;
        }
        sets::find(isa, pieces, &mut self.sets.as_chunks_mut().0[..KINDS]);
    }

    /// Replaces each perspective's changes with the way from `old` to these marks, and tells
    /// `coming` of each row to add. `changed` are the squares whose contents differ.
    #[inline(always)]
    pub fn list_from<const KINDS: usize>(
        &self,
        old: &Self,
        changed: u64,
        views: [Orientation; 2],
        changes: &mut [RelationChanges; 2],
        coming: impl Fn(u32),
    ) {
        let (mut come, mut gone) = (Walk::EMPTY, Walk::EMPTY);
        let (mut come, mut gone) = (
            Walk::new::<KINDS>(&mut come, self, old, [changed; 2]),
            Walk::new::<KINDS>(&mut gone, old, self, [changed; 2]),
        );
        let (mut added, mut taken) = (0, 0);
        // One loop for all: more would mispredict more, and each walk alone mostly waits for itself.
        while come.left | gone.left != 0 {
            let (rows, found) = come.step(self, views);
            for (changes, row) in changes.iter_mut().zip(rows) {
                changes.add.items[added % 1024] = row;
                coming(row);
            }
            added += found;
            let (rows, found) = gone.step(old, views);
            for (changes, row) in changes.iter_mut().zip(rows) {
                changes.sub.items[taken % 1024] = row;
            }
            taken += found;
        }
        for changes in changes {
            (changes.add.len, changes.sub.len) = (added, taken);
        }
    }

    /// Replaces each perspective's changes with all the marks.
    #[inline(always)]
    pub fn list_all<const KINDS: usize, const N: usize>(
        &self,
        views: [Orientation; N],
        changes: &mut [RelationChanges; N],
    ) {
        let (mut white, mut black, mut count) = (Walk::EMPTY, Walk::EMPTY, 0);
        let mut walks = [
            Walk::new::<KINDS>(&mut white, self, self, [!0, 0]),
            Walk::new::<KINDS>(&mut black, self, self, [0, !0]),
        ];
        while walks[0].left | walks[1].left != 0 {
            for walk in &mut walks {
                let (rows, found) = walk.step(self, views);
                for (changes, row) in changes.iter_mut().zip(rows) {
                    changes.add.items[count % 1024] = row;
                }
                count += found;
            }
        }
        for changes in changes {
            (changes.add.len, changes.sub.len) = (count, 0);
        }
    }
}

/// Takes the squares out of some sets without a branch.
struct Walk<'a> {
    /// The last stays empty, for steps after the end.
    sets: &'a mut [u64; SETS + 1],
    /// A bit for each set that still has squares.
    left: u32,
}

impl<'a> Walk<'a> {
    const EMPTY: [u64; SETS + 1] = [0; SETS + 1];

    /// Takes the marks that `other` lacks, and each side's on its `changed` squares.
    #[inline(always)]
    fn new<const KINDS: usize>(
        sets: &'a mut [u64; SETS + 1],
        marks: &Marks,
        other: &Marks,
        changed: [u64; 2],
    ) -> Self {
        let mut beyond = [[Lanes::new([0; 2]); 8]; 2];
        let of = |marks: &Marks, kind: usize| Lanes::new(marks.sets.as_chunks().0[kind]);
        for (kind, beyond) in beyond.as_flattened_mut()[..KINDS].iter_mut().enumerate() {
            *beyond = of(marks, kind).and(of(other, kind).not().or(Lanes::new(changed)));
            sets.as_chunks_mut().0[kind] = beyond.to_array();
        }
        Self { sets, left: nonzero(&beyond[0]) | nonzero(&beyond[1]) << 16 }
    }

    /// The next mark's row for each perspective and 1, or any rows and 0.
    #[inline(always)]
    fn step<const N: usize>(
        &mut self,
        marks: &Marks,
        views: [Orientation; N],
    ) -> ([u32; N], usize) {
        let (set, found) = (self.left.trailing_zeros(), usize::from(self.left != 0));
        let squares = &mut self.sets[set as usize];
        let square = squares.trailing_zeros() % 64;
        *squares &= squares.wrapping_sub(1);
        self.left &= self.left.wrapping_sub(u32::from(*squares == 0));
        let starts = STARTS[set as usize % SETS][usize::from(marks.contents[square as usize]) % 16];
        let mut rows = [0; N];
        for (row, view) in rows.iter_mut().zip(views) {
            *row = starts[view.side as usize % 2].wrapping_add(square ^ view.flip);
        }
        (rows, found)
    }
}

#[cfg(test)]
mod tests;
