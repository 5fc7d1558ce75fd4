//! Which squares are dangerous for the side to move, and from which it gives check.

use kibitzer_board::{Bitboard, Isa, Move, Position, Role, attacks};

#[derive(Clone, Copy)]
pub struct Threats {
    /// The squares that the opponent attacks.
    pub all: Bitboard,
    /// For each role, the squares from which it would attack the enemy king.
    checks: [Bitboard; 6],
}

impl Threats {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(isa: impl Isa, position: &Position) -> Self {
        let (pieces, them) = (position.pieces(), !position.turn());
        let theirs = pieces.by_color(them);
        let (diagonal, straight) = (pieces.diagonal_sliders(), pieces.straight_sliders());
        let all = attacks::pawns(them, pieces.of(them, Role::Pawn))
            | attacks::knights(pieces.of(them, Role::Knight))
            | isa.slider_attacks(theirs & diagonal, theirs & straight, pieces.occupied())
            | attacks::king(position.king(them));
        Self { all, checks: checking_squares(isa, position) }
    }

    /// Whether the piece that moves gives check. Discovered checks are not seen.
    #[inline(always)]
    pub fn is_check(&self, position: &Position, mv: Move) -> bool {
        position
            .piece_at(mv.from())
            .is_some_and(|piece| self.checks[piece.role().index()].contains(mv.to()))
    }
}

/// From where each role of the side to move gives check.
#[inline(always)]
pub fn checking_squares(isa: impl Isa, position: &Position) -> [Bitboard; 6] {
    let (them, occupied) = (!position.turn(), position.pieces().occupied());
    let king = position.king(them);
    let (diagonal, straight) =
        (isa.bishop_attacks(king, occupied), isa.rook_attacks(king, occupied));
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ]
}
