//! Lists moves with the scores that order them.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use kibitzer_board::{Bitboard, Isa, MAX_MOVES, Move, MoveSink, Position, Role, Selection, Square};

use crate::{
    history::{Context, MoveHistory, PieceTo},
    params::Params,
    picker::material_gain,
    quiets::{Hints, Mover, Quiets, Total, board_merit, learnt_merit},
};

/// Everything that the order of moves depends on.
pub struct Ordering<'a> {
    pub position: &'a Position,
    pub history: &'a MoveHistory,
    pub params: &'a Params,
    pub context: &'a Context,
    pub hints: Hints,
}

impl Ordering<'_> {
    /// Fills an empty list with the captures and promotions.
    #[inline(never)]
    pub fn list_captures(&self, isa: impl Isa, moves: &mut ScoredMoves) {
        isa.run(
            #[inline(always)]
            move || {
                self.position.board().generate_with(isa, Selection::Captures, &mut Lister(moves));
                for scored in moves {
                    *scored |= self.capture(move_of(*scored)) << 16;
                }
            },
        );
    }

    /// Adds the quiet moves to a list. Returns the merit of all but the table move together.
    #[inline(never)]
    pub fn list_quiets(
        &self,
        isa: impl Isa,
        moves: &mut ScoredMoves,
        table_move: Option<Move>,
    ) -> i32 {
        isa.run(
            #[inline(always)]
            move || {
                let (history, first) = (self.history.quiets(self.context), moves.len());
                history.prefetch();
                let quiets = &Quiets::new(isa, self.position, self.hints);
                let mut sink = QuietLister { moves, quiets };
                self.position.board().generate_with(isa, Selection::Quiets, &mut sink);
                let mut total = Total::default();
                for scored in &mut moves[first..] {
                    let mv = move_of(*scored);
                    let learnt = learnt_merit(history.parts(mv, PieceTo::of(self.position, mv)));
                    *scored += (learnt & !1) << 16;
                    let is_spent = Some(mv) == table_move;
                    total.add(select_unpredictable(is_spent, i16::MIN.into(), *scored >> 16));
                }
                total.merit()
            },
        )
    }

    #[inline(always)]
    fn capture(&self, mv: Move) -> i32 {
        let moved = PieceTo::of(self.position, mv);
        let underpromotion = mv.promotion().is_some_and(|role| role != Role::Queen);
        let gain = if underpromotion { -1000 } else { material_gain(self.position, mv) };
        let record = self.history.capture(moved, self.position.captured(mv));
        (gain * self.params.order_victim() + record) >> CAPTURE_SHIFT
    }
}

/// A score above a move's bits, so that the greatest number is the best move.
pub type Scored = i32;
pub type ScoredMoves = ArrayVec<Scored, MAX_MOVES>;
/// The scores of captures lose this many bits to fit.
pub const CAPTURE_SHIFT: u32 = 2;

/// The last bit of a quiet move's score says whether the piece that moves gives check.
#[inline(always)]
pub fn is_check(score: i32) -> bool {
    score & 1 == 1
}

#[inline(always)]
fn move_of(scored: Scored) -> Move {
    Move::from_bits(scored as u16).unwrap_or(Move::NULL)
}

/// Lists moves with no score yet. Scoring them in one loop afterwards lets cache misses overlap.
struct Lister<'a>(&'a mut ScoredMoves);

impl MoveSink for Lister<'_> {
    #[inline(always)]
    fn add(&mut self, _: Role, mv: Move) {
        self.0.push(mv.to_bits().into());
    }
}

/// Scores moves by the board alone, while their histories are on the way from memory.
struct QuietLister<'a> {
    moves: &'a mut ScoredMoves,
    quiets: &'a Quiets,
}

#[inline(always)]
fn by_board(mover: &Mover<'_>, mv: Move) -> Scored {
    let score = board_merit(mover.terms(mv)) & !1 | i32::from(mover.is_check(mv.to()));
    score << 16 | i32::from(mv.to_bits())
}

impl MoveSink for QuietLister<'_> {
    #[inline(always)]
    fn add(&mut self, role: Role, mv: Move) {
        self.moves.push(by_board(&self.quiets.mover(role, mv.from()), mv));
    }

    #[inline(always)]
    fn add_piece_moves(&mut self, role: Role, from: Square, targets: Bitboard) {
        let mover = self.quiets.mover(role, from);
        for to in targets {
            self.moves.push(by_board(&mover, Move::normal(from, to)));
        }
    }
}
