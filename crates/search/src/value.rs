//! The search's own unit of value, and its mate scores.

use kibitzer_board::Position;
use kibitzer_eval::{Scale, Score, Wdl};

/// 100 centipawns, whatever the evaluator. Margins are in this unit.
pub const PAWN: i32 = 256;
pub const DRAW: i32 = 0;
pub const MATE: i32 = 32_000;
pub const INFINITE: i32 = MATE + 1;
/// Stands for the static evaluation of a position in check.
pub const NO_EVAL: i32 = -INFINITE;

/// No line is followed further from the root.
pub const MAX_PLY: usize = 128;
pub const MAX_DEPTH: i32 = 120;
/// Beyond this, values are mates. Through the table a mate can be longer than [`MAX_PLY`].
pub const MAX_EVAL: i32 = MATE - 1000;

#[inline(always)]
pub const fn mated_at(ply: usize) -> i32 {
    ply as i32 - MATE
}

#[inline(always)]
pub const fn is_win(value: i32) -> bool {
    value > MAX_EVAL
}

#[inline(always)]
pub const fn is_loss(value: i32) -> bool {
    value < -MAX_EVAL
}

#[inline(always)]
pub const fn is_mate(value: i32) -> bool {
    value.abs() > MAX_EVAL
}

/// The table counts mates from the position, the search from the root.
#[inline(always)]
pub const fn to_table(value: i32, ply: usize) -> i16 {
    (if is_mate(value) { value + value.signum() * ply as i32 } else { value }) as i16
}

/// Undoes [`to_table`]. A mate that the fifty-move rule may now prevent becomes a large advantage.
#[inline(always)]
pub fn from_table(stored: i16, ply: usize, halfmove_clock: u32) -> i32 {
    let value = i32::from(stored);
    if !is_mate(value) {
        value
    } else if (MATE - value.abs()) as u32 > 100_u32.saturating_sub(halfmove_clock) {
        value.signum() * 20 * PAWN
    } else {
        value - value.signum() * ply as i32
    }
}

/// Converts between the evaluator's units, ours, and what users see.
#[derive(Clone, Copy)]
pub struct Units {
    scale: Scale,
    /// Our units in one of the evaluator's, times 2^16.
    gain: i64,
}

impl Units {
    pub fn new(scale: Scale) -> Self {
        Self { scale, gain: ((i64::from(PAWN) << 16) / i64::from(scale.units_per_pawn())).max(1) }
    }

    /// An evaluator's value in our unit, times `weight` / 1024.
    #[inline(always)]
    pub fn weighted(&self, evaluation: i32, weight: i32) -> i32 {
        let limit = i64::from(MAX_EVAL) << 16;
        let value = (i64::from(evaluation) * self.gain).clamp(-limit, limit) * i64::from(weight);
        ((value / (1 << 26)) as i32).clamp(-MAX_EVAL, MAX_EVAL)
    }

    pub fn report(&self, value: i32, root: &Position) -> (Score, Wdl) {
        if is_win(value) {
            (Score::Mating((MATE - value + 1) as u32 / 2), Wdl::WIN)
        } else if is_loss(value) {
            (Score::Mated((MATE + value) as u32 / 2), Wdl::LOSS)
        } else {
            let evaluation = ((i64::from(value) << 16) / self.gain) as i32;
            (Score::Cp(self.scale.centipawns(evaluation, root)), self.scale.wdl(evaluation, root))
        }
    }

    /// The lowest value that is reported as `score` or better; [`MATE`] if there is none.
    pub fn lowest_value_for(&self, score: Score, root: &Position) -> i32 {
        let (mut low, mut high) = (1 - MATE, MATE);
        while low < high {
            let middle = (low + high) >> 1;
            if self.report(middle, root).0 >= score { high = middle } else { low = middle + 1 }
        }
        low
    }
}
