//! The legal move generator.

use crate::{
    Bitboard, Board, Color, Isa, Move, MoveList, Rank, Role, Square,
    attacks::{self, between},
};

/// Which legal moves to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    /// Every legal move.
    All,
    /// The moves that change the material: captures and promotions.
    Captures,
    /// All others, castling included.
    Quiets,
}

/// Receives legal moves from [`Board::generate_with`].
///
/// Only [`add`](Self::add) is required. The generator hands moves over as sets of targets, which
/// may be empty; override those methods to count or filter without listing.
pub trait MoveSink {
    /// Takes one move by a piece of `role`.
    fn add(&mut self, role: Role, mv: Move);

    /// Takes the moves of one piece other than a pawn.
    #[inline(always)]
    fn add_piece_moves(&mut self, role: Role, from: Square, targets: Bitboard) {
        for to in targets {
            self.add(role, Move::normal(from, to));
        }
    }

    /// Takes pawn moves that each add `step` to the index of the pawn's square.
    #[inline(always)]
    fn add_pawn_moves(&mut self, step: i8, targets: Bitboard) {
        for to in targets {
            self.add(Role::Pawn, Move::normal(to.wrapping_offset(-step), to));
        }
    }

    /// Like [`add_pawn_moves`](Self::add_pawn_moves), where each target stands for four promotions.
    #[inline(always)]
    fn add_promotions(&mut self, step: i8, targets: Bitboard) {
        for to in targets {
            for mv in Move::promotions(to.wrapping_offset(-step), to) {
                self.add(Role::Pawn, mv);
            }
        }
    }
}

impl MoveSink for MoveList {
    #[inline(always)]
    fn add(&mut self, _: Role, mv: Move) {
        self.push(mv);
    }
}

/// Counts moves without listing them.
pub(crate) struct Counter(pub u32);

impl MoveSink for Counter {
    #[inline(always)]
    fn add(&mut self, _: Role, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn add_piece_moves(&mut self, _: Role, _: Square, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn add_pawn_moves(&mut self, _: i8, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn add_promotions(&mut self, _: i8, targets: Bitboard) {
        self.0 += 4 * targets.count();
    }
}

impl Board {
    /// Hands the selected legal moves to a sink, in the same order on every CPU.
    #[inline(always)]
    pub fn generate_with(&self, isa: impl Isa, selection: Selection, sink: &mut impl MoveSink) {
        self.generate_as(isa, self.turn, selection, sink);
    }

    /// The number of legal moves, counted without listing them.
    #[inline(always)]
    pub fn count_moves_with(&self, isa: impl Isa) -> usize {
        match self.turn {
            Color::White => self.count_as(isa, Color::White),
            Color::Black => self.count_as(isa, Color::Black),
        }
    }

    #[inline(always)]
    pub(crate) fn count_as(&self, isa: impl Isa, us: Color) -> usize {
        let mut counter = Counter(0);
        self.generate_as(isa, us, Selection::All, &mut counter);
        counter.0 as usize
    }

    /// Takes the side to move as an argument, so that a caller who knows it gets it folded in.
    #[inline(always)]
    pub(crate) fn generate_as(
        &self,
        isa: impl Isa,
        us: Color,
        selection: Selection,
        sink: &mut impl MoveSink,
    ) {
        let generator = Generator::new(self, isa, us, selection);
        generator.pawn_moves(sink);
        generator.piece_moves(sink);
        generator.king_moves(sink);
    }
}

struct Generator<'a, I> {
    board: &'a Board,
    isa: I,
    us: Color,
    selection: Selection,
    king: Square,
    occupied: Bitboard,
    pinned: Bitboard,
    /// Where a piece other than the king may go without leaving a check unanswered.
    answers: Bitboard,
}

impl<'a, I: Isa> Generator<'a, I> {
    #[inline(always)]
    fn new(board: &'a Board, isa: I, us: Color, selection: Selection) -> Self {
        let pieces = &board.pieces;
        let (king, occupied, theirs) = (board.king(us), pieces.occupied(), pieces.by_color(!us));
        let leapers = (attacks::knight(king) & pieces.by_role(Role::Knight))
            | (attacks::pawn(us, king) & pieces.by_role(Role::Pawn));
        let mut answers = Bitboard::FULL;
        for checker in leapers & theirs {
            answers &= checker;
        }
        let aimed = (attacks::bishop_rays(king) & pieces.diagonal_sliders())
            | (attacks::rook_rays(king) & pieces.straight_sliders());
        let mut pinned = Bitboard::EMPTY;
        for slider in aimed & theirs {
            let path = between(king, slider);
            let blockers = path & occupied;
            if !blockers.several() {
                pinned |= blockers;
                if blockers.is_empty() {
                    answers &= path | slider;
                }
            }
        }
        pinned &= !theirs;
        Self { board, isa, us, selection, king, occupied, pinned, answers }
    }

    /// The squares on which the selected moves of pieces end.
    #[inline(always)]
    fn wanted(&self) -> Bitboard {
        match self.selection {
            Selection::All => !self.board.pieces.by_color(self.us),
            Selection::Captures => self.board.pieces.by_color(!self.us),
            Selection::Quiets => !self.occupied,
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, sink: &mut impl MoveSink) {
        let Self { board, us, king, answers, .. } = *self;
        let pawns = board.pieces.of(us, Role::Pawn);
        let (mut pushers, mut westward, mut eastward) = (pawns, pawns, pawns);
        if self.pinned.any() {
            let (west_line, east_line) = attacks::capture_diagonals(us, king);
            pushers &= !self.pinned | Bitboard::file(king.file());
            westward &= !self.pinned | west_line;
            eastward &= !self.pinned | east_line;
        }
        let step = us.pawn_step();
        let last_rank = Bitboard::rank(Rank::Eighth.relative_to(us));
        let pushed = pushers.forward(us) & !self.occupied;

        if self.selection != Selection::Quiets {
            let victims = board.pieces.by_color(!us) & answers;
            let west = westward.west().forward(us) & victims;
            let east = eastward.east().forward(us) & victims;
            sink.add_pawn_moves(step - 1, west & !last_rank);
            sink.add_pawn_moves(step + 1, east & !last_rank);
            if (pawns.forward(us) & last_rank).any() {
                sink.add_promotions(step - 1, west & last_rank);
                sink.add_promotions(step + 1, east & last_rank);
                sink.add_promotions(step, pushed & answers & last_rank);
            }
            if let Some(passed) = board.en_passant {
                for from in board.en_passant_capturers(self.isa, us, passed) {
                    sink.add(Role::Pawn, Move::en_passant(from, passed));
                }
            }
        }
        if self.selection != Selection::Captures {
            let fourth_rank = Bitboard::rank(Rank::Fourth.relative_to(us));
            sink.add_pawn_moves(step, pushed & answers & !last_rank);
            sink.add_pawn_moves(
                2 * step,
                pushed.forward(us) & fourth_rank & answers & !self.occupied,
            );
        }
    }

    #[inline(always)]
    fn piece_moves(&self, sink: &mut impl MoveSink) {
        let Self { board, isa, us, occupied, .. } = *self;
        let pieces = &board.pieces;
        let allowed = self.wanted() & self.answers;
        let free = pieces.by_color(us) & !self.pinned;
        for from in free & pieces.by_role(Role::Knight) {
            sink.add_piece_moves(Role::Knight, from, attacks::knight(from) & allowed);
        }
        for from in free & pieces.by_role(Role::Bishop) {
            sink.add_piece_moves(Role::Bishop, from, isa.bishop_attacks(from, occupied) & allowed);
        }
        for from in free & pieces.by_role(Role::Rook) {
            sink.add_piece_moves(Role::Rook, from, isa.rook_attacks(from, occupied) & allowed);
        }
        for from in free & pieces.by_role(Role::Queen) {
            sink.add_piece_moves(Role::Queen, from, isa.queen_attacks(from, occupied) & allowed);
        }
        if self.pinned.is_empty() {
            return;
        }
        let sliding_along_pin = (attacks::bishop_rays(self.king) & pieces.diagonal_sliders())
            | (attacks::rook_rays(self.king) & pieces.straight_sliders());
        for from in self.pinned & sliding_along_pin {
            let targets = isa.queen_attacks(from, occupied) & attacks::line(self.king, from);
            let role = pieces.role_at(from).unwrap_or(Role::Queen);
            sink.add_piece_moves(role, from, targets & allowed);
        }
    }

    #[inline(always)]
    fn king_moves(&self, sink: &mut impl MoveSink) {
        let Self { board, us, king, .. } = *self;
        let targets = attacks::king(king) & self.wanted();
        let mut rooks = board.castling_rooks & board.pieces.by_color(us);
        if self.selection == Selection::Captures {
            rooks = Bitboard::EMPTY;
        }
        // In Chess960 a king that cannot step anywhere may still castle with the rook beside it.
        if (targets | (rooks & attacks::king(king))).is_empty() {
            return;
        }
        let attacked = self.attacked();
        sink.add_piece_moves(Role::King, king, targets & !attacked);
        // A rook that shields the king along the back rank would leave it in check.
        for rook in rooks & !self.pinned {
            if (between(king, rook) & self.occupied).is_empty() {
                let mv = Move::castle(king, rook);
                let (king_to, rook_to) = mv.castled_squares();
                let walk = between(king, king_to) | king_to | king;
                let others = self.occupied ^ king ^ rook;
                if (((walk | rook_to) & others) | (walk & attacked)).is_empty() {
                    sink.add(Role::King, mv);
                }
            }
        }
    }

    /// The squares that the enemy attacks, seeing through our king.
    #[inline(always)]
    fn attacked(&self) -> Bitboard {
        let (pieces, them) = (&self.board.pieces, !self.us);
        let (theirs, occupied) = (pieces.by_color(them), self.occupied ^ self.king);
        let (diagonal, straight) =
            (theirs & pieces.diagonal_sliders(), theirs & pieces.straight_sliders());
        attacks::pawns(them, pieces.of(them, Role::Pawn))
            | attacks::king(self.board.king(them))
            | attacks::knights(pieces.of(them, Role::Knight))
            | self.isa.slider_attacks(diagonal, straight, occupied)
    }
}
