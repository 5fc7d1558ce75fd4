//! The search's own unit of value, and its scores for mates and table wins.

use kibitzer_board::Position;
use kibitzer_eval::{Curve, Scale, Score, Wdl};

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
const LONGEST_MATE: i32 = MATE - 1000;
/// A win that endgame tables prove at the root. The gap above keeps a bound that is moved by some
/// plies from passing for a mate.
pub const TABLE_WIN: i32 = LONGEST_MATE - 2 * MAX_PLY as i32;
/// Beyond this, values are table wins or mates.
pub const MAX_EVAL: i32 = TABLE_WIN - 744;
/// Reported estimates stay below the centipawns that stand for table wins in UCI.
const MOST_CENTIPAWNS: i32 = 15_000;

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
pub const fn is_decisive(value: i32) -> bool {
    value.abs() > MAX_EVAL
}

#[inline(always)]
pub const fn is_mate(value: i32) -> bool {
    value.abs() > LONGEST_MATE
}

/// The transposition table counts wins from the position, the search from the root.
#[inline(always)]
pub const fn to_table(value: i32, ply: usize) -> i16 {
    (if is_decisive(value) { value + value.signum() * ply as i32 } else { value }) as i16
}

/// Undoes [`to_table`]. A win that the fifty-move rule may now prevent becomes a large advantage.
#[inline(always)]
pub fn from_table(stored: i16, ply: usize, halfmove_clock: u32) -> i32 {
    let value = i32::from(stored);
    if !is_decisive(value) {
        value
    } else if plies_to_win(value) > 100_u32.saturating_sub(halfmove_clock) {
        value.signum() * 20 * PAWN
    } else {
        value - value.signum() * ply as i32
    }
}

/// The plies to the mate, or to the position that endgame tables know.
#[inline(always)]
fn plies_to_win(value: i32) -> u32 {
    (if is_mate(value) { MATE } else { TABLE_WIN } - value.abs()).max(0) as u32
}

/// Converts between the evaluator's units, ours, and what users see.
#[derive(Clone, Copy)]
pub struct Units {
    scale: Scale,
    pub curve: Option<Curve>,
    /// Whether this search leaves the curve out.
    pub is_raw: bool,
    /// Our units in one of the evaluator's, times 2^16.
    gain: i64,
}

impl Units {
    pub fn new(scale: Scale) -> Self {
        let gain = ((i64::from(PAWN) << 16) / i64::from(scale.units_per_pawn())).max(1);
        Self { scale, curve: None, is_raw: false, gain }
    }

    /// An evaluator's value in our unit, times `weight` / 1024.
    #[inline(always)]
    pub fn weighted(&self, evaluation: i32, weight: i32) -> i32 {
        let limit = i64::from(MAX_EVAL) << 16;
        let value = (i64::from(evaluation) * self.gain).clamp(-limit, limit) * i64::from(weight);
        ((value / (1 << 26)) as i32).clamp(-MAX_EVAL, MAX_EVAL)
    }

    pub fn report(&self, value: i32, root: &Position) -> (Score, Wdl) {
        if is_decisive(value) {
            let plies = plies_to_win(value);
            let win = match is_mate(value) {
                true => Score::Mating((plies + u32::from(value > 0)) / 2),
                false => Score::TableWin(plies),
            };
            return if value > 0 { (win, Wdl::WIN) } else { (-win, Wdl::LOSS) };
        }
        let evaluation = ((i64::from(value) << 16) / self.gain) as i32;
        let score = Score::Cp(self.scale.centipawns(evaluation, root));
        let score =
            self.curve.filter(|_| !self.is_raw).map_or(score, |curve| curve.apply(score, root));
        (
            score.clamp(Score::Cp(-MOST_CENTIPAWNS), Score::Cp(MOST_CENTIPAWNS)),
            self.scale.wdl(evaluation, root),
        )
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
