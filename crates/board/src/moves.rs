//! Moves.

use core::{fmt, num::NonZeroU16};

use crate::{File, Role, Square};

/// No position has more legal moves: fifteen queens with 27 each, and a king with ten.
pub const MAX_MOVES: usize = 15 * 27 + 10;

/// Which castling rules a game follows, and so how UCI writes castling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Variant {
    /// The king starts on the e-file and the rooks in the corners. Castling is `e1g1`.
    #[default]
    Standard,
    /// King and rooks start on any file. Castling is written as king takes rook: `e1h1`.
    Chess960,
}

/// What a move does beyond taking a piece from one square to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum MoveKind {
    /// A plain move or capture.
    Normal,
    /// Castling. [`Move::to`] is the rook's square.
    Castle,
    /// A capture en passant.
    EnPassant,
    /// A pawn becomes this role, with or without a capture.
    Promotion(Role),
    /// The side to move passes.
    Null,
}

/// A move, in 16 bits. `Option<Move>` is no larger.
///
/// Get one from [`Position::legal_moves`](crate::Position::legal_moves), or from text with
/// [`parse_uci`](crate::Position::parse_uci) or [`parse_san`](crate::Position::parse_san).
/// `Display` writes UCI text for [`Variant::Standard`]; [`to_uci`](Self::to_uci) takes the variant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

const NORMAL: u16 = 0;
const CASTLE: u16 = 1;
const EN_PASSANT: u16 = 2;
const NULL: u16 = 3;
const KNIGHT_PROMOTION: u16 = 4;
/// Set in every move, so that the compiler can see that none is zero.
const PRESENT: u16 = 1 << 15;

const _: () = assert!(size_of::<Option<Move>>() == 2);

impl Move {
    /// Passing the turn. It is never legal, but annotated games contain it.
    pub const NULL: Self = Self::pack(Square::A1, Square::A1, NULL);

    #[inline(always)]
    const fn pack(from: Square, to: Square, kind: u16) -> Self {
        Self(NonZeroU16::new(PRESENT | kind << 12 | (from as u16) << 6 | to as u16).unwrap())
    }

    /// A plain move or capture.
    #[inline(always)]
    pub const fn normal(from: Square, to: Square) -> Self {
        Self::pack(from, to, NORMAL)
    }

    /// Castling with the king and the rook that stand on these squares.
    #[inline(always)]
    pub const fn castle(king: Square, rook: Square) -> Self {
        Self::pack(king, rook, CASTLE)
    }

    /// A capture en passant that ends on `to`.
    #[inline(always)]
    pub const fn en_passant(from: Square, to: Square) -> Self {
        Self::pack(from, to, EN_PASSANT)
    }

    /// The four promotions between two squares, in the order of [`Role::PROMOTIONS`].
    #[inline(always)]
    pub fn promotions(from: Square, to: Square) -> [Self; 4] {
        [3, 2, 1, 0].map(|role| Self::pack(from, to, KNIGHT_PROMOTION + role))
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::wrapping(self.0.get() as usize >> 6)
    }

    /// The square that the piece goes to; in castling, the square of the rook. See [`lands_on`](Self::lands_on).
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::wrapping(self.0.get() as usize)
    }

    /// The square on which the piece ends up; in castling, the king.
    pub const fn lands_on(self) -> Square {
        if self.kind_bits() == CASTLE { self.castled_squares().0 } else { self.to() }
    }

    #[inline(always)]
    const fn kind_bits(self) -> u16 {
        self.0.get() >> 12 & 7
    }

    /// What kind of move it is.
    #[inline(always)]
    pub const fn kind(self) -> MoveKind {
        match self.kind_bits() {
            NORMAL => MoveKind::Normal,
            CASTLE => MoveKind::Castle,
            EN_PASSANT => MoveKind::EnPassant,
            NULL => MoveKind::Null,
            promotion => MoveKind::Promotion(Role::ALL[(promotion & 3) as usize + 1]),
        }
    }

    /// Whether the kind is [`MoveKind::Normal`].
    #[inline(always)]
    pub const fn is_normal(self) -> bool {
        self.kind_bits() == NORMAL
    }

    /// What the pawn becomes, if this is a promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        match self.kind() {
            MoveKind::Promotion(role) => Some(role),
            _ => None,
        }
    }

    /// The move as a number that is never zero, for tables.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0.get()
    }

    /// Undoes [`to_bits`](Self::to_bits). Zero gives `None`.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        if bits & PRESENT == 0 { None } else { Some(Self(NonZeroU16::new(bits).unwrap())) }
    }

    /// Where the king and the rook stand after this castling move.
    #[inline(always)]
    pub(crate) const fn castled_squares(self) -> (Square, Square) {
        let rank = self.from().rank();
        if self.to().index() > self.from().index() {
            (Square::new(File::G, rank), Square::new(File::F, rank))
        } else {
            (Square::new(File::C, rank), Square::new(File::D, rank))
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_uci(Variant::Standard).fmt(f)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move({self})")
    }
}
