//! shakmaty.

use core::num::NonZeroU32;

use shakmaty::{CastlingMode, Chess, EnPassantMode, FromSetup, Position as _};

use super::UnsupportedPosition;
use crate::{
    Bitboard, Color, File, Move, MoveKind, Piece, Position, PositionError, Rank, Role, Setup,
    Square, Variant,
};

same_order!(
    Color = shakmaty::Color,
    Role = shakmaty::Role,
    File = shakmaty::File,
    Rank = shakmaty::Rank,
    Square = shakmaty::Square
);

impl From<Piece> for shakmaty::Piece {
    fn from(piece: Piece) -> Self {
        Self { color: piece.color().into(), role: piece.role().into() }
    }
}

impl From<shakmaty::Piece> for Piece {
    fn from(piece: shakmaty::Piece) -> Self {
        Self::new(piece.color.into(), piece.role.into())
    }
}

impl From<Bitboard> for shakmaty::Bitboard {
    fn from(squares: Bitboard) -> Self {
        Self(squares.0)
    }
}

impl From<shakmaty::Bitboard> for Bitboard {
    fn from(squares: shakmaty::Bitboard) -> Self {
        Self(squares.0)
    }
}

impl TryFrom<&Position> for Chess {
    type Error = UnsupportedPosition;

    fn try_from(position: &Position) -> Result<Self, UnsupportedPosition> {
        let mut setup = shakmaty::Setup::empty();
        for (square, piece) in position.pieces().iter() {
            setup.board.set_piece_at(square.into(), piece.into());
        }
        setup.turn = position.turn().into();
        setup.castling_rights = position.castling_rooks().into();
        setup.ep_square = position.en_passant().map(Into::into);
        setup.halfmoves = position.halfmove_clock();
        setup.fullmoves = NonZeroU32::new(position.fullmove_number()).unwrap_or(NonZeroU32::MIN);
        let mode = CastlingMode::from_chess960(position.variant() == Variant::Chess960);
        Self::from_setup(setup, mode).map_err(|error| UnsupportedPosition::new("shakmaty", error))
    }
}

impl TryFrom<&Chess> for Position {
    type Error = PositionError;

    fn try_from(position: &Chess) -> Result<Self, PositionError> {
        let is_chess960 = position.castles().mode() == CastlingMode::Chess960;
        let mut setup = Setup {
            turn: position.turn().into(),
            castling_rooks: position.castles().castling_rights().into(),
            en_passant: position.ep_square(EnPassantMode::Legal).map(Into::into),
            halfmove_clock: position.halfmoves(),
            fullmove_number: position.fullmoves().get(),
            variant: if is_chess960 { Variant::Chess960 } else { Variant::Standard },
            ..Setup::EMPTY
        };
        for piece in Piece::ALL {
            let squares = position.board().by_piece(piece.into());
            setup.pieces.toggle(piece.color(), piece.role(), squares.into());
        }
        setup.try_into()
    }
}

impl Position {
    /// A move as shakmaty has it; `None` unless it is legal here.
    pub fn move_to_shakmaty(&self, mv: Move) -> Option<shakmaty::Move> {
        let piece = self.piece_at(mv.from()).filter(|_| self.is_legal(mv))?;
        let (from, to) = (mv.from().into(), mv.to().into());
        Some(match mv.kind() {
            MoveKind::Castle => shakmaty::Move::Castle { king: from, rook: to },
            MoveKind::EnPassant => shakmaty::Move::EnPassant { from, to },
            _ => shakmaty::Move::Normal {
                role: piece.role().into(),
                from,
                capture: self.captured(mv).map(Into::into),
                to,
                promotion: mv.promotion().map(Into::into),
            },
        })
    }

    /// The move that one of shakmaty's stands for; `None` unless it is legal here.
    pub fn move_from_shakmaty(&self, mv: shakmaty::Move) -> Option<Move> {
        let to = Square::from(mv.to());
        let mut moves = self.legal_moves().into_iter();
        moves.find(|&ours| ours.to() == to && self.move_to_shakmaty(ours) == Some(mv))
    }
}
