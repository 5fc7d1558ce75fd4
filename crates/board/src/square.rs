//! Files, ranks and squares.

use core::{fmt, str::FromStr};

use crate::Color;

macro_rules! coordinate {
    ($(#[$doc:meta])* $name:ident[$count:literal]: $($variant:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        #[repr(u8)]
        pub enum $name { $($variant),* }

        impl $name {
            /// Every value, in the order of [`index`](Self::index).
            pub const ALL: [Self; $count] = [$(Self::$variant),*];

            /// The value with this index, if there is one.
            #[inline]
            pub const fn from_index(index: usize) -> Option<Self> {
                if index < $count { Some(Self::wrapping(index)) } else { None }
            }

            /// The value's number, counted from 0.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self as usize
            }

            #[inline(always)]
            #[allow(unsafe_code)]
            pub(crate) const fn wrapping(index: usize) -> Self {
                // SAFETY: the enum is `repr(u8)` and has a variant for each number below the count.
                unsafe { core::mem::transmute((index % $count) as u8) }
            }
        }
    };
}

coordinate! {
    /// A column of the board.
    File[8]: A B C D E F G H
}

coordinate! {
    /// A row of the board, counted from White's side.
    Rank[8]: First Second Third Fourth Fifth Sixth Seventh Eighth
}

coordinate! {
    /// A square, numbered from a1 = 0 and b1 = 1 to h8 = 63.
    Square[64]:
    A1 B1 C1 D1 E1 F1 G1 H1 A2 B2 C2 D2 E2 F2 G2 H2 A3 B3 C3 D3 E3 F3 G3 H3 A4 B4 C4 D4 E4 F4 G4 H4
    A5 B5 C5 D5 E5 F5 G5 H5 A6 B6 C6 D6 E6 F6 G6 H6 A7 B7 C7 D7 E7 F7 G7 H7 A8 B8 C8 D8 E8 F8 G8 H8
}

impl File {
    /// The file named by a lower-case letter.
    pub const fn from_char(letter: char) -> Option<Self> {
        Self::from_index((letter as usize).wrapping_sub('a' as usize))
    }

    /// The file's lower-case letter.
    pub const fn to_char(self) -> char {
        (b'a' + self as u8) as char
    }
}

impl Rank {
    /// The rank named by a digit.
    pub const fn from_char(digit: char) -> Option<Self> {
        Self::from_index((digit as usize).wrapping_sub('1' as usize))
    }

    /// The rank's digit.
    pub const fn to_char(self) -> char {
        (b'1' + self as u8) as char
    }

    /// The rank as `color` counts it: Black's first rank is the eighth.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::wrapping(self.index() ^ (7 * color.index()))
    }
}

impl Square {
    /// The square where a file and a rank cross.
    #[inline(always)]
    pub const fn new(file: File, rank: Rank) -> Self {
        Self::wrapping(rank.index() * 8 + file.index())
    }

    /// The square's file.
    #[inline(always)]
    pub const fn file(self) -> File {
        File::wrapping(self.index())
    }

    /// The square's rank.
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        Rank::wrapping(self.index() / 8)
    }

    /// The square as `color` sees it: for Black, a8 becomes a1.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::wrapping(self.index() ^ (56 * color.index()))
    }

    /// The number of king steps to another square.
    #[inline]
    pub const fn distance(self, other: Self) -> u8 {
        let files = (self.file() as u8).abs_diff(other.file() as u8);
        let ranks = (self.rank() as u8).abs_diff(other.rank() as u8);
        if files > ranks { files } else { ranks }
    }

    /// The square whose index is `delta` greater, modulo 64.
    #[inline(always)]
    pub const fn wrapping_offset(self, delta: i8) -> Self {
        Self::wrapping(self.index().wrapping_add_signed(delta as isize))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::text::pad(f, [self.file().to_char(), self.rank().to_char()])
    }
}

/// Text that does not name a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a square from a1 to h8")]
#[non_exhaustive]
pub struct ParseSquareError;

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let &[file, rank] = text.as_bytes() else { return Err(ParseSquareError) };
        let both = File::from_char(file.into()).zip(Rank::from_char(rank.into()));
        both.map(|(file, rank)| Self::new(file, rank)).ok_or(ParseSquareError)
    }
}
