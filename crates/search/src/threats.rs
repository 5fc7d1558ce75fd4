//! Which squares are dangerous for the side to move, and which of its moves give check.

use kibitzer_board::{Bitboard, Isa, Move, Piece, Position, Role, attacks};

/// The squares that the opponent attacks.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn threatened(isa: impl Isa, position: &Position) -> Bitboard {
    let (pieces, them) = (position.pieces(), !position.turn());
    let theirs = pieces.by_color(them);
    let (diagonal, straight) = (pieces.diagonal_sliders(), pieces.straight_sliders());
    attacks::pawns(them, pieces.of(them, Role::Pawn))
        | attacks::knights(pieces.of(them, Role::Knight))
        | isa.slider_attacks(theirs & diagonal, theirs & straight, pieces.occupied())
        | attacks::king(position.king(them))
}

/// Whether the piece that moves gives check. Discovered checks are not seen.
#[inline(always)]
pub fn gives_check(isa: impl Isa, position: &Position, mv: Move) -> bool {
    let (us, to, occupied) = (position.turn(), mv.to(), position.pieces().occupied());
    let attacked = match position.piece_at(mv.from()).map(Piece::role) {
        Some(Role::Pawn) => attacks::pawn(us, to),
        Some(Role::Knight) => attacks::knight(to),
        Some(Role::Bishop) => isa.bishop_attacks(to, occupied),
        Some(Role::Rook) => isa.rook_attacks(to, occupied),
        Some(Role::Queen) => isa.queen_attacks(to, occupied),
        Some(Role::King) | None => return false,
    };
    attacked.contains(position.king(!us))
}
