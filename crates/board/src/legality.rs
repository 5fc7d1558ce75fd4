//! Whether one given move is legal, without generating the others.

use crate::{
    Bitboard, Isa, Move, MoveKind, MoveSink, Position, Rank, Role, Selection, Square, attacks,
    with_isa,
};

impl Position {
    /// Whether a move is legal here. Any move may be asked about, such as one from a hash table.
    pub fn is_legal(&self, mv: Move) -> bool {
        with_isa!(|isa| self.is_legal_with(isa, mv))
    }

    /// [`is_legal`](Self::is_legal) for a chosen instruction set.
    #[inline(always)]
    pub fn is_legal_with(&self, isa: impl Isa, mv: Move) -> bool {
        let (us, from, to, pieces) = (self.turn(), mv.from(), mv.to(), self.pieces());
        let Some(role) = self.piece_at(from).filter(|p| p.color() == us).map(|p| p.role()) else {
            return false;
        };
        let promotes = role == Role::Pawn && Bitboard::BACK_RANKS.contains(to);
        match mv.kind() {
            MoveKind::Normal if !promotes => {}
            MoveKind::Promotion(_) if promotes => {}
            MoveKind::Castle | MoveKind::EnPassant => return self.generates(mv),
            _ => return false,
        }
        if !(self.reach(isa, role, from) & !pieces.by_color(us)).contains(to) {
            return false;
        }
        let king = if role == Role::King { to } else { self.king(us) };
        let attackers = pieces.attackers_with(isa, king, (pieces.occupied() ^ from) | to);
        (attackers & pieces.by_color(!us) & !Bitboard::square(to)).is_empty()
    }

    /// Where a piece of the side to move could go, checks and its own pieces aside.
    #[inline(always)]
    fn reach(&self, isa: impl Isa, role: Role, from: Square) -> Bitboard {
        let (us, occupied) = (self.turn(), self.pieces().occupied());
        match role {
            Role::Pawn => {
                let single = Bitboard::square(from).forward(us) & !occupied;
                let double = single.forward(us) & Bitboard::rank(Rank::Fourth.relative_to(us));
                single | (double & !occupied) | (attacks::pawn(us, from) & occupied)
            }
            Role::Knight => attacks::knight(from),
            Role::Bishop => isa.bishop_attacks(from, occupied),
            Role::Rook => isa.rook_attacks(from, occupied),
            Role::Queen => isa.queen_attacks(from, occupied),
            Role::King => attacks::king(from),
        }
    }

    /// Asks the generator about castling and en passant, which are rare and have many conditions.
    #[inline(never)]
    fn generates(&self, wanted: Move) -> bool {
        struct Finder(Move, bool);
        impl MoveSink for Finder {
            fn add(&mut self, _: Role, mv: Move) {
                self.1 |= mv == self.0;
            }
            fn add_piece_moves(&mut self, _: Role, _: Square, _: Bitboard) {}
            fn add_pawn_moves(&mut self, _: i8, _: Bitboard) {}
        }
        let mut finder = Finder(wanted, false);
        self.board().generate_with(crate::Portable, Selection::All, &mut finder);
        finder.1
    }
}
