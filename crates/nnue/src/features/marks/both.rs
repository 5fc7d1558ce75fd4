//! A set of squares for each side in one vector, so that a rule is worked out for both at once.

use std::ops::{BitAnd, BitOr, Not};

use kibitzer_board::Bitboard;

use super::lanes::Lanes;

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

/// White's squares, and Black's with the board turned over: forward is up for both.
#[derive(Clone, Copy)]
pub struct Both(Lanes);

impl Both {
    #[inline(always)]
    pub fn new([white, black]: [Bitboard; 2]) -> Self {
        Self(Lanes::new([white.0, black.0])).turn_second()
    }

    /// The same squares as each side sees them, such as its third rank.
    #[inline(always)]
    pub fn relative(squares: u64) -> Self {
        Self(Lanes::new([squares; 2]))
    }

    /// White's and Black's squares.
    #[inline(always)]
    pub fn apart(self) -> [u64; 2] {
        self.turn_second().0.to_array()
    }

    #[inline(always)]
    fn turn_second(self) -> Self {
        Self(self.0.first_of_each(self.0.reverse_bytes()))
    }

    /// For each side, the other one's squares.
    #[inline(always)]
    pub fn theirs(self) -> Self {
        Self(self.0.reverse_bytes())
    }

    /// Applies a rule to each side's squares as it sees them.
    #[inline(always)]
    pub fn map(self, rule: impl Fn(u64) -> u64) -> Self {
        let [white, black] = self.0.to_array();
        Self(Lanes::new([rule(white), rule(black)]))
    }

    /// All squares for a side that has none, and none for one that has some.
    #[inline(always)]
    pub fn if_empty(self) -> Self {
        Self(self.0.if_zero())
    }

    /// Moves the squares by `UP - DOWN` bits, even around the edge.
    #[inline(always)]
    fn shift<const UP: i32, const DOWN: i32>(self) -> Self {
        Self(self.0.left::<UP>().right::<DOWN>())
    }

    #[inline(always)]
    pub fn forward(self) -> Self {
        self.shift::<8, 0>()
    }

    #[inline(always)]
    pub fn back(self) -> Self {
        self.shift::<0, 8>()
    }

    #[inline(always)]
    pub fn beside(self) -> Self {
        self.shift::<1, 0>() & Self::relative(!FILE_A)
            | self.shift::<0, 1>() & Self::relative(!FILE_H)
    }

    /// The squares and their neighbours.
    #[inline(always)]
    pub fn around(self) -> Self {
        let row = self | self.beside();
        row | row.forward() | row.back()
    }

    /// The squares, and all ahead of them.
    #[inline(always)]
    pub fn and_ahead(self) -> Self {
        let two = self | self.shift::<8, 0>();
        let four = two | two.shift::<16, 0>();
        four | four.shift::<32, 0>()
    }

    /// The squares, and all behind them.
    #[inline(always)]
    pub fn and_behind(self) -> Self {
        let two = self | self.shift::<0, 8>();
        let four = two | two.shift::<0, 16>();
        four | four.shift::<0, 32>()
    }

    #[inline(always)]
    pub fn pawn_attacks(self) -> Self {
        self.beside().forward()
    }

    #[inline(always)]
    pub fn knight_attacks(self) -> Self {
        let near = self.beside();
        let far = self.shift::<2, 0>() & Self::relative(!(3 * FILE_A))
            | self.shift::<0, 2>() & Self::relative(!(FILE_H | FILE_H >> 1));
        near.shift::<16, 0>() | near.shift::<0, 16>() | far.forward() | far.back()
    }

    #[inline(always)]
    pub fn bishop_attacks(self, empty: Self) -> Self {
        self.slide::<9, 0>(empty, !FILE_A)
            | self.slide::<7, 0>(empty, !FILE_H)
            | self.slide::<0, 7>(empty, !FILE_A)
            | self.slide::<0, 9>(empty, !FILE_H)
    }

    #[inline(always)]
    pub fn rook_attacks(self, empty: Self) -> Self {
        self.slide::<8, 0>(empty, !0)
            | self.slide::<0, 8>(empty, !0)
            | self.slide::<1, 0>(empty, !FILE_A)
            | self.slide::<0, 1>(empty, !FILE_H)
    }

    /// A Kogge-Stone fill in one direction, in which a step can end only on `landing`. The compiler
    /// joins shifts in a row.
    #[inline(always)]
    fn slide<const UP: i32, const DOWN: i32>(self, empty: Self, landing: u64) -> Self {
        let one = Self::shift::<UP, DOWN>;
        let (two, landing) = (|it| one(one(it)), Self::relative(landing));
        let open = empty & landing;
        let mut reached = self | open & one(self);
        let open = open & one(open);
        reached = reached | open & two(reached);
        reached = reached | open & two(open) & two(two(reached));
        one(reached) & landing
    }
}

impl BitAnd for Both {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0.and(other.0))
    }
}

impl BitOr for Both {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }
}

impl Not for Both {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.not())
    }
}
