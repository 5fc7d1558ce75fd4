//! The part of a position that decides which moves are legal, and how a move changes it.

use crate::{Bitboard, Color, Isa, Move, MoveKind, Pieces, Portable, Rank, Role, Square, attacks};

/// The part of a [`Position`](crate::Position) that decides which moves are legal: no hash key and
/// no clocks, so it is smaller and quicker to play on.
///
/// Two boards are equal exactly when the rules call them a repetition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) pieces: Pieces,
    pub(crate) castling_rooks: Bitboard,
    pub(crate) turn: Color,
    pub(crate) en_passant: Option<Square>,
}

impl Board {
    /// Where the pieces stand.
    #[inline(always)]
    pub const fn pieces(&self) -> &Pieces {
        &self.pieces
    }

    /// The side to move.
    #[inline(always)]
    pub const fn turn(&self) -> Color {
        self.turn
    }

    /// The rooks that may still castle.
    #[inline(always)]
    pub const fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The square of a side's king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces.of(color, Role::King).first_or_a1()
    }

    /// Whether the side to move is in check and has no move.
    pub fn is_checkmate(&self) -> bool {
        self.checkers_with(Portable).any() && self.count_moves_with(Portable) == 0
    }

    /// The board after a move that the generator gave for it, in which a piece of `role` moves.
    /// Any other move gives a board that makes no sense, but never undefined behaviour.
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked_with(&self, isa: impl Isa, role: Role, mv: Move) -> Self {
        self.play_as(isa, self.turn, role, mv)
    }

    /// Takes the side to move as an argument, so that a caller who knows it gets it folded in.
    #[inline(always)]
    pub(crate) fn play_as(&self, isa: impl Isa, us: Color, role: Role, mv: Move) -> Self {
        let (from, to) = (Bitboard::square(mv.from()), Bitboard::square(mv.to()));
        let mut next = Self { turn: !us, en_passant: None, ..*self };
        next.castling_rooks &= !(from | to);
        if role == Role::King {
            next.castling_rooks &= !Bitboard::rank(Rank::First.relative_to(us));
        }
        // Clearing the target everywhere needs no branch on whether anything is captured.
        next.pieces.clear(to);
        next.pieces.toggle(us, role, from | to);
        if !mv.is_normal() {
            next.finish_special(us, mv);
        } else if role == Role::Pawn && mv.from().index() ^ mv.to().index() == 16 {
            let passed = mv.from().wrapping_offset(us.pawn_step());
            next.en_passant = next.en_passant_capturers(isa, !us, passed).any().then_some(passed);
        }
        next
    }

    /// Completes a special move after its piece has gone to `mv.to()` as in a capture.
    #[inline(always)]
    fn finish_special(&mut self, us: Color, mv: Move) {
        let to = Bitboard::square(mv.to());
        match mv.kind() {
            MoveKind::Castle => {
                let (king, rook) = mv.castled_squares();
                self.pieces.toggle(us, Role::King, to ^ king);
                self.pieces.toggle(us, Role::Rook, rook.into());
            }
            MoveKind::EnPassant => self.pieces.toggle(!us, Role::Pawn, to.forward(!us)),
            MoveKind::Promotion(role) => {
                self.pieces.toggle(us, Role::Pawn, to);
                self.pieces.toggle(us, role, to);
            }
            MoveKind::Normal | MoveKind::Null => {}
        }
    }

    /// The pawns of `us` that can legally capture en passant on `passed`.
    #[inline(always)]
    pub(crate) fn en_passant_capturers(
        &self,
        isa: impl Isa,
        us: Color,
        passed: Square,
    ) -> Bitboard {
        let victim = Bitboard::square(passed).forward(!us);
        let enemies = self.pieces.by_color(!us) & !victim;
        let mut capturers = attacks::pawn(!us, passed) & self.pieces.of(us, Role::Pawn);
        for from in capturers {
            let occupied = self.pieces.occupied() ^ from ^ victim ^ passed;
            if (self.pieces.attackers_with(isa, self.king(us), occupied) & enemies).any() {
                capturers ^= from;
            }
        }
        capturers
    }

    /// The enemy pieces that attack the king of the side to move.
    #[inline(always)]
    pub(crate) fn checkers_with(&self, isa: impl Isa) -> Bitboard {
        let attackers =
            self.pieces.attackers_with(isa, self.king(self.turn), self.pieces.occupied());
        attackers & self.pieces.by_color(!self.turn)
    }
}
