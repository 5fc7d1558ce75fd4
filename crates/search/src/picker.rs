//! Hands out a node's moves, best first. They are generated in stages, since an early one often
//! ends the node.

use kibitzer_board::{Isa, Move, PieceValues, Position, Role};

use crate::ordering::{CAPTURE_SHIFT, Ordering, Scored, ScoredMoves, is_check};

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
    moves: ScoredMoves,
    put_off: usize,
    next_put_off: usize,
    /// The merit of all quiet moves together, and of the one given last.
    total_merit: i32,
    last_merit: i32,
    runner_up: Scored,
    #[cfg(feature = "tune")]
    quiets_given: usize,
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
            moves: ScoredMoves::new(),
            put_off: 0,
            next_put_off: 0,
            total_merit: 0,
            last_merit: 0,
            runner_up: 0,
            #[cfg(feature = "tune")]
            quiets_given: 0,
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
    pub fn skip_quiets_but_checks(&mut self) {
        let mut kept = self.put_off;
        for index in self.put_off..self.moves.len() {
            self.moves[kept] = self.moves[index];
            kept += usize::from(is_check(self.moves[index] >> 16));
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
            ordering.list_captures(isa, &mut self.moves);
        }
        if self.stage == Stage::GoodCaptures {
            if let Some(mv) = self.next_good_capture(isa, ordering) {
                return Some(mv);
            }
            self.stage = Stage::Quiets;
            if !self.skip_quiets {
                self.total_merit = ordering.list_quiets(isa, &mut self.moves, self.table_move);
            }
        }
        if self.stage == Stage::Quiets {
            if !self.skip_quiets
                && let Some((mv, merit)) = self.take_best()
            {
                self.last_merit = merit;
                #[cfg(feature = "tune")]
                {
                    self.quiets_given += 1;
                }
                return Some(mv);
            }
            self.stage = Stage::BadCaptures;
        }
        self.next_put_off += 1;
        Move::from_bits(*self.moves[..self.put_off].get(self.next_put_off - 1)? as u16)
    }

    /// The logarithm of the last move's share of the odds, in 1024ths of a bit. The table move and
    /// the captures count for a half.
    #[inline(always)]
    pub fn share(&self) -> i32 {
        if self.stage == Stage::Quiets { self.last_merit - self.total_merit } else { -1024 }
    }

    /// Whether the last quiet move gives check, the table move aside.
    #[inline(always)]
    pub fn quiet_checks(&self) -> bool {
        is_check(self.last_merit)
    }

    /// The move that will probably come next.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<Move> {
        Move::from_bits(self.runner_up as u16)
    }

    #[cfg(feature = "tune")]
    pub fn quiets_given(&self) -> usize {
        self.quiets_given
    }

    #[inline(always)]
    fn next_good_capture(&mut self, isa: impl Isa, ordering: &Ordering<'_>) -> Option<Move> {
        loop {
            let (mv, score) = self.take_best()?;
            // A capture with a good record may lose a little and still come early.
            let threshold = -(score << CAPTURE_SHIFT) * ordering.params.good_capture_slack() / 1024;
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
            let (mut best, mut second) = (*last, Scored::MIN);
            for other in others {
                (best, *other) = (best.max(*other), best.min(*other));
                second = second.max(*other);
            }
            self.runner_up = second;
            self.moves.pop();
            let mv = Move::from_bits(best as u16);
            if mv != self.table_move {
                return Some((mv?, best >> 16));
            }
        }
    }
}
