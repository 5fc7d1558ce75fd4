//! Move ordering. Moves are generated in stages, since an early one often ends the node.

use arrayvec::ArrayVec;
use kibitzer_board::{
    Isa, MAX_MOVES, Move, MoveSink, Piece, PieceValues, Position, Role, Selection,
};

use crate::{
    history::{Context, MoveHistory, PieceTo},
    params::Params,
    threats::Threats,
};

pub const EXCHANGE_VALUES: PieceValues = PieceValues::new([100, 330, 340, 520, 1000]);

/// Whether a move is one of [`Selection::Captures`].
#[inline(always)]
pub fn is_capture(position: &Position, mv: Move) -> bool {
    position.captured(mv).is_some() || mv.promotion().is_some()
}

/// The material that a capture or promotion wins at first, in centipawns.
#[inline(always)]
pub fn material_gain(position: &Position, mv: Move) -> i32 {
    let value = |role: Option<Role>| role.map_or(0, |role| EXCHANGE_VALUES.of(role));
    value(position.captured(mv)) + value(mv.promotion())
}

/// Everything that the order of moves depends on.
pub struct Ordering<'a> {
    pub position: &'a Position,
    pub history: &'a MoveHistory,
    pub params: &'a Params,
    pub context: &'a Context,
    pub threats: &'a Threats,
    pub killer: Option<Move>,
}

impl Ordering<'_> {
    #[inline(always)]
    fn capture(&self, mv: Move) -> i32 {
        let moved = PieceTo::of(self.position, mv);
        let underpromotion = mv.promotion().is_some_and(|role| role != Role::Queen);
        let gain = if underpromotion { -1000 } else { material_gain(self.position, mv) };
        gain * self.params.order_victim() + self.history.capture(moved, self.position.captured(mv))
    }

    #[inline(always)]
    fn quiet(&self, mv: Move) -> i32 {
        let piece = self.position.piece_at(mv.from()).unwrap_or(Piece::WhitePawn);
        let (role, moved) = (piece.role(), PieceTo::new(piece, mv.to()));
        let Self { params, threats, .. } = self;
        let safe_check = threats.is_safe_check(self.position, mv);
        self.history.quiet(self.context, mv, moved)
            + i32::from(safe_check) * params.order_check()
            + i32::from(threats.is_en_prise(role, mv.from())) * params.order_escape()
            - i32::from(threats.is_en_prise(role, mv.to())) * params.order_en_prise()
            + i32::from(Some(mv) == self.killer) * params.order_killer()
    }
}

/// A score above a move's bits, so that the greatest number is the best move.
type Scored = i32;
/// Scores lose this many bits to fit.
const SCORE_SHIFT: u32 = 2;

/// Lists moves with no score yet. Scoring them in one loop afterwards lets cache misses overlap.
struct Lister<'a>(&'a mut ArrayVec<Scored, MAX_MOVES>);

impl MoveSink for Lister<'_> {
    #[inline(always)]
    fn add(&mut self, _: Role, mv: Move) {
        self.0.push(mv.to_bits().into());
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateCaptures,
    GoodCaptures,
    Quiets,
    BadCaptures,
}

pub struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    /// Whether every capture comes before the quiet moves, with no look at its exchange.
    captures_first: bool,
    skip_quiets: bool,
    /// The losing captures that have been put off, and after them the present stage's moves.
    moves: ArrayVec<Scored, MAX_MOVES>,
    put_off: usize,
    next_put_off: usize,
}

impl Picker {
    /// Yields every legal move. The table move must be legal.
    #[inline(always)]
    pub fn new(table_move: Option<Move>) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move,
            captures_first: false,
            skip_quiets: false,
            moves: ArrayVec::new(),
            put_off: 0,
            next_put_off: 0,
        }
    }

    /// Puts losing captures with the others, for callers that judge each exchange themselves.
    #[inline(always)]
    pub fn keep_captures_together(&mut self) {
        self.captures_first = true;
    }

    /// Yields no quiet moves from now on, the table move aside.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skip_quiets = true;
    }

    /// Drops the quiet moves still to come, except for checks. Call it after a quiet move.
    #[inline(always)]
    pub fn skip_quiets_but_checks(&mut self, position: &Position, threats: &Threats) {
        let mut kept = self.put_off;
        for index in self.put_off..self.moves.len() {
            self.moves[kept] = self.moves[index];
            let mv = Move::from_bits(self.moves[index] as u16).unwrap_or(Move::NULL);
            kept += usize::from(threats.is_check(position, mv));
        }
        self.moves.truncate(kept);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, isa: impl Isa, ordering: &Ordering<'_>) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateCaptures;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage == Stage::GenerateCaptures {
            self.stage = Stage::GoodCaptures;
            self.generate::<true>(isa, ordering);
        }
        if self.stage == Stage::GoodCaptures {
            if let Some(mv) = self.next_good_capture(isa, ordering) {
                return Some(mv);
            }
            self.stage = Stage::Quiets;
            if !self.skip_quiets {
                self.generate::<false>(isa, ordering);
            }
        }
        if self.stage == Stage::Quiets {
            if !self.skip_quiets
                && let Some((mv, _)) = self.take_best()
            {
                return Some(mv);
            }
            self.stage = Stage::BadCaptures;
        }
        self.next_put_off += 1;
        Move::from_bits(*self.moves[..self.put_off].get(self.next_put_off - 1)? as u16)
    }

    #[inline(never)]
    fn generate<const CAPTURES: bool>(&mut self, isa: impl Isa, ordering: &Ordering<'_>) {
        isa.run(
            #[inline(always)]
            move || {
                let selection = if CAPTURES { Selection::Captures } else { Selection::Quiets };
                ordering.position.board().generate_with(
                    isa,
                    selection,
                    &mut Lister(&mut self.moves),
                );
                for scored in &mut self.moves[self.put_off..] {
                    let mv = Move::from_bits(*scored as u16).unwrap_or(Move::NULL);
                    let score = if CAPTURES { ordering.capture(mv) } else { ordering.quiet(mv) };
                    *scored |= (score >> SCORE_SHIFT) << 16;
                }
            },
        );
    }

    #[inline(always)]
    fn next_good_capture(&mut self, isa: impl Isa, ordering: &Ordering<'_>) -> Option<Move> {
        loop {
            let (mv, score) = self.take_best()?;
            // A capture with a good record may lose a little and still come early.
            let threshold = -score * ordering.params.good_capture_slack() / 1024;
            if self.captures_first
                || ordering.position.exchange_at_least_with(isa, mv, &EXCHANGE_VALUES, threshold)
            {
                return Some(mv);
            }
            self.moves.push(mv.to_bits().into());
            let last = self.moves.len() - 1;
            self.moves.swap(self.put_off, last);
            self.put_off += 1;
        }
    }

    /// Removes the present stage's best move other than the table move, and gives its score too.
    #[inline(always)]
    fn take_best(&mut self) -> Option<(Move, i32)> {
        loop {
            // One pass of max and min carries the greatest to the end, with no branch to mispredict.
            let (last, others) = self.moves[self.put_off..].split_last_mut()?;
            let mut best = *last;
            for other in others {
                (best, *other) = (best.max(*other), best.min(*other));
            }
            self.moves.pop();
            let mv = Move::from_bits(best as u16);
            if mv != self.table_move {
                return Some((mv?, best >> 16 << SCORE_SHIFT));
            }
        }
    }
}
