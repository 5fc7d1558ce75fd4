//! Moves as UCI writes them.

use alloc::string::ToString;
use core::{fmt, str::FromStr};

use crate::{File, Move, MoveError, MoveKind, Position, Role, Square, Variant};

/// A move as UCI writes it, such as `e2e4` or `a7a8q`, not yet checked against a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UciMove {
    /// Two squares, and what a pawn becomes.
    Squares {
        /// Where the piece stands.
        from: Square,
        /// Where it goes. For castling, the king's target or the rook's square.
        to: Square,
        /// What a pawn becomes.
        promotion: Option<Role>,
    },
    /// `0000`.
    Null,
}

impl Move {
    /// The move in UCI form. Castling is `e1g1` in standard chess and `e1h1` in Chess960. Castling
    /// that only Chess960 allows is always written the second way, as the first would be ambiguous.
    pub fn to_uci(self, variant: Variant) -> UciMove {
        let (from, to) = (self.from(), self.to());
        let standard = variant == Variant::Standard
            && from.file() == File::E
            && matches!(to.file(), File::A | File::H);
        match self.kind() {
            MoveKind::Null => UciMove::Null,
            MoveKind::Castle if standard => {
                UciMove::Squares { from, to: self.castled_squares().0, promotion: None }
            }
            _ => UciMove::Squares { from, to, promotion: self.promotion() },
        }
    }
}

impl UciMove {
    /// The legal move that this names. Both ways to write castling are understood, and `0000` gives
    /// [`Move::NULL`] unless the side to move is in check.
    ///
    /// # Errors
    ///
    /// [`MoveError::Illegal`] if there is no such move.
    pub fn to_move(self, position: &Position) -> Result<Move, MoveError> {
        let found = match self {
            Self::Null => (!position.is_check()).then_some(Move::NULL),
            // This spares most moves the list of all.
            Self::Squares { from, to, promotion: None }
                if position.is_legal(Move::normal(from, to)) =>
            {
                Some(Move::normal(from, to))
            }
            Self::Squares { .. } => position.legal_moves().into_iter().find(|mv| {
                mv.to_uci(Variant::Chess960) == self || mv.to_uci(Variant::Standard) == self
            }),
        };
        found.ok_or_else(|| MoveError::Illegal(self.to_string()))
    }
}

impl Position {
    /// Parses a [`UciMove`] and finds the move that it names.
    ///
    /// # Errors
    ///
    /// If the text is not a move, or not a legal one.
    pub fn parse_uci(&self, text: &str) -> Result<Move, MoveError> {
        text.parse::<UciMove>()?.to_move(self)
    }
}

impl FromStr for UciMove {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let squares = || {
            let (from, to) = (text.get(..2)?.parse().ok()?, text.get(2..4)?.parse().ok()?);
            let promotion = match text.as_bytes()[4..] {
                [] => None,
                [letter] => {
                    Some(Role::from_char(letter.into()).filter(|r| Role::PROMOTIONS.contains(r))?)
                }
                _ => return None,
            };
            Some(Self::Squares { from, to, promotion })
        };
        match text {
            "0000" => Ok(Self::Null),
            _ => squares().ok_or_else(|| MoveError::Syntax(text.to_string())),
        }
    }
}

impl fmt::Display for UciMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Squares { from, to, promotion } = self else { return f.pad("0000") };
        let squares = [from, to].map(|square| [square.file().to_char(), square.rank().to_char()]);
        let promotion = promotion.map(|role| role.to_char().to_ascii_lowercase());
        super::pad(f, squares.into_iter().flatten().chain(promotion))
    }
}
