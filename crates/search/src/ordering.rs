//! Lists moves with the scores that order them.

use arrayvec::ArrayVec;
use kibitzer_board::{Isa, MAX_MOVES, Move, MoveSink, Piece, Position, Role, Selection};

use crate::{
    history::{Context, MoveHistory, PieceTo},
    params::Params,
    picker::material_gain,
    quiets::{Hints, Quiets, Total, merit},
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
                self.history.prefetch(self.context);
                let (quiets, total) =
                    (&Quiets::new(isa, self.position, self.hints), Total::default());
                let mut sink = QuietLister { moves, ordering: self, quiets, table_move, total };
                self.position.board().generate_with(isa, Selection::Quiets, &mut sink);
                sink.total.merit()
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

#[inline(always)]
pub fn move_of(scored: Scored) -> Move {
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

/// Scores moves as they come, so that what the moves of one piece share is worked out once.
struct QuietLister<'a> {
    moves: &'a mut ScoredMoves,
    ordering: &'a Ordering<'a>,
    quiets: &'a Quiets,
    table_move: Option<Move>,
    total: Total,
}

impl MoveSink for QuietLister<'_> {
    #[inline(always)]
    fn add(&mut self, role: Role, mv: Move) {
        let Ordering { history, context, .. } = self.ordering;
        let moved = PieceTo::new(Piece::new(context.turn, role), mv.to());
        let merit = merit(self.quiets.terms(role, mv), history.quiet_parts(context, mv, moved));
        if Some(mv) != self.table_move {
            self.total.add(merit);
        }
        self.moves.push(merit << 16 | i32::from(mv.to_bits()));
    }
}
