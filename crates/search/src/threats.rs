//! Which squares are dangerous for the side to move, and from which it gives check.

use kibitzer_board::{Bitboard, Isa, Move, Position, Role, Square, attacks};

#[derive(Clone, Copy)]
pub struct Threats {
    /// The squares that the opponent attacks.
    pub all: Bitboard,
    /// Those of them that only the king attacks.
    by_king_alone: Bitboard,
    /// For each role, the squares that a less valuable enemy piece attacks.
    by_lesser: [Bitboard; 6],
    /// For each role, the squares from which it would attack the enemy king.
    checks: [Bitboard; 6],
}

impl Threats {
    /// For ordering captures, which does not look at threats.
    pub const NONE: Self = Self {
        all: Bitboard::EMPTY,
        by_king_alone: Bitboard::EMPTY,
        by_lesser: [Bitboard::EMPTY; 6],
        checks: [Bitboard::EMPTY; 6],
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(isa: impl Isa, position: &Position) -> Self {
        let (pieces, them) = (position.pieces(), !position.turn());
        let (occupied, king) = (pieces.occupied(), position.king(them));
        let pawns = attacks::pawns(them, pieces.of(them, Role::Pawn));
        let none = Bitboard::EMPTY;
        let (bishops, rooks, queens) = (
            pieces.of(them, Role::Bishop),
            pieces.of(them, Role::Rook),
            pieces.of(them, Role::Queen),
        );
        let minors = pawns
            | attacks::knights(pieces.of(them, Role::Knight))
            | isa.slider_attacks(bishops, none, occupied);
        let rooks = minors | isa.slider_attacks(none, rooks, occupied);
        let queens = rooks | isa.slider_attacks(queens, queens, occupied);
        let (diagonal, straight) =
            (isa.bishop_attacks(king, occupied), isa.rook_attacks(king, occupied));
        Self {
            all: queens | attacks::king(king),
            by_king_alone: attacks::king(king) & !queens,
            by_lesser: [none, pawns, pawns, minors, rooks, none],
            checks: [
                attacks::pawn(them, king),
                attacks::knight(king),
                diagonal,
                straight,
                diagonal | straight,
                none,
            ],
        }
    }

    /// Whether a piece of this role on this square could be taken by a less valuable one.
    #[inline(always)]
    pub fn is_en_prise(&self, role: Role, square: Square) -> bool {
        self.by_lesser[role.index()].contains(square)
    }

    /// Whether the piece that moves gives check. Discovered checks are not seen.
    #[inline(always)]
    pub fn is_check(&self, position: &Position, mv: Move) -> bool {
        position
            .piece_at(mv.from())
            .is_some_and(|piece| self.checks[piece.role().index()].contains(mv.to()))
    }

    /// Whether the piece that moves gives check, and cannot be taken.
    #[inline(always)]
    pub fn is_safe_check(&self, position: &Position, mv: Move) -> bool {
        let supported = || {
            let friends = position.pieces().by_color(position.turn()) ^ mv.from();
            (position.pieces().attackers(mv.to()) & friends).any()
        };
        self.is_check(position, mv)
            && (!self.all.contains(mv.to())
                || (self.by_king_alone.contains(mv.to()) && supported()))
    }
}
