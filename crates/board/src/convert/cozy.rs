//! cozy-chess.

use cozy_chess as cozy;

use super::UnsupportedPosition;
use crate::{
    Bitboard, Color, File, Move, Position, PositionError, Rank, Role, Setup, Square, UciMove,
};

same_order!(
    Color = cozy::Color,
    Role = cozy::Piece,
    File = cozy::File,
    Rank = cozy::Rank,
    Square = cozy::Square
);

impl From<Bitboard> for cozy::BitBoard {
    fn from(squares: Bitboard) -> Self {
        Self(squares.0)
    }
}

impl From<cozy::BitBoard> for Bitboard {
    fn from(squares: cozy::BitBoard) -> Self {
        Self(squares.0)
    }
}

/// The counters stop where that crate's do: at 100 plies, and at move 65,535.
impl TryFrom<&Position> for cozy::Board {
    type Error = UnsupportedPosition;

    fn try_from(position: &Position) -> Result<Self, UnsupportedPosition> {
        let mut builder = cozy::BoardBuilder::empty();
        for (square, piece) in position.pieces().iter() {
            *builder.square_mut(square.into()) = Some((piece.role().into(), piece.color().into()));
        }
        for color in Color::ALL {
            let rights = builder.castle_rights_mut(color.into());
            for rook in position.castling_rooks() & position.pieces().by_color(color) {
                let side =
                    if rook > position.king(color) { &mut rights.short } else { &mut rights.long };
                *side = Some(rook.file().into());
            }
        }
        builder.side_to_move = position.turn().into();
        builder.en_passant = position.en_passant().map(Into::into);
        builder.halfmove_clock = position.halfmove_clock().min(100) as u8;
        builder.fullmove_number = position.fullmove_number().try_into().unwrap_or(u16::MAX);
        builder.build().map_err(|error| UnsupportedPosition::new("cozy-chess", error))
    }
}

/// That crate has no variants, so it is [inferred](Setup::with_inferred_variant).
impl TryFrom<&cozy::Board> for Position {
    type Error = PositionError;

    fn try_from(board: &cozy::Board) -> Result<Self, PositionError> {
        let turn = Color::from(board.side_to_move());
        let passed = |file: cozy::File| Square::new(file.into(), Rank::Sixth.relative_to(turn));
        let mut setup = Setup {
            turn,
            en_passant: board.en_passant().map(passed),
            halfmove_clock: board.halfmove_clock().into(),
            fullmove_number: board.fullmove_number().into(),
            ..Setup::EMPTY
        };
        for color in Color::ALL {
            for role in Role::ALL {
                let squares = board.colored_pieces(color.into(), role.into());
                setup.pieces.toggle(color, role, squares.into());
            }
            let rights = board.castle_rights(color.into());
            for file in [rights.short, rights.long].into_iter().flatten() {
                setup.castling_rooks |= Square::new(file.into(), Rank::First.relative_to(color));
            }
        }
        setup.with_inferred_variant().try_into()
    }
}

impl Position {
    /// A move as cozy-chess has it; `None` unless it is legal here.
    pub fn move_to_cozy(&self, mv: Move) -> Option<cozy::Move> {
        let promotion = mv.promotion().map(Into::into);
        self.is_legal(mv).then(|| cozy::Move {
            from: mv.from().into(),
            to: mv.to().into(),
            promotion,
        })
    }

    /// The move that one of cozy-chess's stands for; `None` unless it is legal here.
    pub fn move_from_cozy(&self, mv: cozy::Move) -> Option<Move> {
        let (from, to, promotion) = (mv.from.into(), mv.to.into(), mv.promotion.map(Into::into));
        UciMove::Squares { from, to, promotion }.to_move(self).ok()
    }
}
