//! Positions that have not been checked yet, and the rules that check them.

use crate::{Bitboard, Color, File, Pieces, Position, Rank, Role, Square, Variant};

/// Everything that a FEN says, legal or not. Edit it freely, then make a [`Position`] of it.
///
/// ```
/// use kibitzer_board::{Position, PositionError, Setup, Square};
///
/// let mut setup = Setup::START;
/// setup.pieces.set(Square::H1, None);
/// assert_eq!(Position::try_from(setup), Err(PositionError::CastlingRight(Square::H1)));
///
/// let position = Position::try_from(setup.without_impossible_rights())?;
/// assert_eq!(position.castling_rooks().count(), 3);
/// # Ok::<(), PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    /// Where the pieces stand.
    pub pieces: Pieces,
    /// The side to move.
    pub turn: Color,
    /// The squares of the rooks that may castle.
    pub castling_rooks: Bitboard,
    /// The square that a pawn has just passed.
    pub en_passant: Option<Square>,
    /// The plies since the last capture or pawn move.
    pub halfmove_clock: u32,
    /// The number of the move to be played. 0 counts as 1.
    pub fullmove_number: u32,
    /// The castling rules. Parsing gives Chess960 only if rights are written as rook files; see
    /// [`with_inferred_variant`](Self::with_inferred_variant).
    pub variant: Variant,
}

/// The rule that a set-up breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// A side has no king.
    #[error("{0} has no king")]
    MissingKing(Color),
    /// A side has several kings.
    #[error("{0} has more than one king")]
    ExtraKing(Color),
    /// A side has more pieces than it starts with.
    #[error("{0} has more than 16 pieces")]
    TooManyPieces(Color),
    /// A pawn stands on the first or the eighth rank.
    #[error("a pawn stands on {0}, on a back rank")]
    PawnOnBackRank(Square),
    /// The side that is not to move is in check.
    #[error("{0} is in check, but it is not their move")]
    OppositeCheck(Color),
    /// The king or the rook of a castling right is not in place.
    #[error(
        "there is a right to castle with a rook on {0}, but the king or the rook is not in place"
    )]
    CastlingRight(Square),
    /// No pawn can just have passed the en passant square.
    #[error("no pawn can just have passed the en passant square {0}")]
    EnPassant(Square),
}

impl Setup {
    /// An empty board with White to move.
    pub const EMPTY: Self = Self {
        pieces: Pieces::EMPTY,
        turn: Color::White,
        castling_rooks: Bitboard::EMPTY,
        en_passant: None,
        halfmove_clock: 0,
        fullmove_number: 1,
        variant: Variant::Standard,
    };

    /// The start of a game of standard chess.
    pub const START: Self = Self {
        pieces: Pieces::START,
        castling_rooks: Pieces::START.by_role(Role::Rook),
        ..Self::EMPTY
    };

    /// Drops the castling rights and the en passant square that the pieces rule out.
    #[must_use]
    pub fn without_impossible_rights(self) -> Self {
        Self {
            castling_rooks: self.possible_rights(self.variant),
            en_passant: self.en_passant.filter(|&passed| self.may_have_been_passed(passed)),
            ..self
        }
    }

    /// Switches to Chess960 if all castling rights make sense there and some do not in standard
    /// chess. For a FEN that comes with no word on its variant.
    #[must_use]
    pub fn with_inferred_variant(self) -> Self {
        let fits = |variant| self.possible_rights(variant) == self.castling_rooks;
        let only_chess960 = !fits(Variant::Standard) && fits(Variant::Chess960);
        Self { variant: if only_chess960 { Variant::Chess960 } else { self.variant }, ..self }
    }

    fn possible_rights(&self, variant: Variant) -> Bitboard {
        let mut possible = Bitboard::EMPTY;
        if self.castling_rooks.is_empty() {
            return possible;
        }
        for color in Color::ALL {
            let back_rank = Bitboard::rank(Rank::First.relative_to(color));
            let Some(king) = (self.pieces.of(color, Role::King) & back_rank).first() else {
                continue;
            };
            let rooks = self.castling_rooks & self.pieces.of(color, Role::Rook) & back_rank;
            if variant == Variant::Chess960 {
                let outermost =
                    [rooks.first().filter(|&r| r < king), rooks.last().filter(|&r| r > king)];
                possible |= outermost.into_iter().flatten().collect::<Bitboard>();
            } else if king.file() == File::E {
                possible |= rooks & Self::START.castling_rooks;
            }
        }
        possible
    }

    fn may_have_been_passed(&self, passed: Square) -> bool {
        let square = Bitboard::square(passed);
        passed.rank() == Rank::Sixth.relative_to(self.turn)
            && ((square | square.forward(self.turn)) & self.pieces.occupied()).is_empty()
            && (square.forward(!self.turn) & self.pieces.of(!self.turn, Role::Pawn)).any()
    }

    fn check(&self) -> Result<(), PositionError> {
        let pieces = &self.pieces;
        for color in Color::ALL {
            let kings = pieces.of(color, Role::King);
            if kings.is_empty() {
                return Err(PositionError::MissingKing(color));
            }
            if kings.several() {
                return Err(PositionError::ExtraKing(color));
            }
            if pieces.by_color(color).count() > 16 {
                return Err(PositionError::TooManyPieces(color));
            }
        }
        if let Some(square) = (pieces.by_role(Role::Pawn) & Bitboard::BACK_RANKS).first() {
            return Err(PositionError::PawnOnBackRank(square));
        }
        let waiting_king = pieces.of(!self.turn, Role::King).first_or_a1();
        if (pieces.attackers(waiting_king) & pieces.by_color(self.turn)).any() {
            return Err(PositionError::OppositeCheck(!self.turn));
        }
        if let Some(rook) = (self.castling_rooks ^ self.possible_rights(self.variant)).first() {
            return Err(PositionError::CastlingRight(rook));
        }
        match self.en_passant {
            Some(passed) if !self.may_have_been_passed(passed) => {
                Err(PositionError::EnPassant(passed))
            }
            _ => Ok(()),
        }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::START
    }
}

/// Checks strictly: impossible rights are errors. Positions that no game can reach, such as a
/// triple check, are accepted as long as the rules say how play goes on.
impl TryFrom<Setup> for Position {
    type Error = PositionError;

    fn try_from(setup: Setup) -> Result<Self, PositionError> {
        setup.check().map(|()| Self::from_checked(&setup))
    }
}

impl From<&Position> for Setup {
    fn from(position: &Position) -> Self {
        Self {
            pieces: *position.pieces(),
            turn: position.turn(),
            castling_rooks: position.castling_rooks(),
            en_passant: position.en_passant(),
            halfmove_clock: position.halfmove_clock(),
            fullmove_number: position.fullmove_number(),
            variant: position.variant(),
        }
    }
}
