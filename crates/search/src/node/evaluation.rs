//! The static evaluation as the search uses it.

use kibitzer_board::{Position, Role};
use kibitzer_eval::Evaluator;

use super::table::{Finding, Hit};
use crate::{
    history::CorrectionSlots,
    value::{MAX_EVAL, NO_EVAL, is_decisive},
    worker::Worker,
};

/// In check, the three values are [`NO_EVAL`].
#[derive(Clone, Copy)]
pub struct StaticEval {
    /// Depends on the position's key alone, so the table can keep it.
    pub raw: i32,
    /// With the fifty-move counter and the correction histories.
    pub corrected: i32,
    /// The table's value instead, where its bound makes that the better guess.
    pub estimate: i32,
    /// The size of the correction: a large one marks a position that the evaluator misjudges.
    pub uncertainty: i32,
    pub slots: CorrectionSlots,
}

impl<E: Evaluator> Worker<E> {
    /// The evaluator's value, weighted by material: an advantage counts for less as pieces go.
    #[inline(always)]
    pub fn raw_eval(&mut self, position: &Position) -> i32 {
        let pieces = position.pieces();
        let minors = pieces.by_role(Role::Knight) | pieces.by_role(Role::Bishop);
        let phase = minors.count()
            + 2 * pieces.straight_sliders().count()
            + 2 * pieces.by_role(Role::Queen).count();
        let weight = self.params.material_weight_base()
            + self.params.material_weight_per_phase() * phase.min(24) as i32;
        self.units.weighted(self.evaluator.evaluate(position), weight)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn static_eval(
        &mut self,
        position: &Position,
        ply: usize,
        hit: &Hit,
        was_pv: bool,
    ) -> StaticEval {
        let last_moves = [1, 2, 3, 4].map(|back| self.frames.before(ply, back).moved);
        let slots = CorrectionSlots::new(position, last_moves);
        if position.is_check() {
            self.frames.at(ply).eval = NO_EVAL;
            return StaticEval {
                raw: NO_EVAL,
                corrected: NO_EVAL,
                estimate: NO_EVAL,
                uncertainty: 0,
                slots,
            };
        }
        self.corrections.prefetch(slots);
        let mut raw = hit.eval;
        if raw == NO_EVAL {
            raw = self.raw_eval(position);
            self.store(position, ply, Finding { eval: raw, was_pv, ..Hit::MISS });
        }
        let correction = self.corrections.get(slots, &self.params);
        let horizon = self.params.fifty_move_horizon();
        let faded = raw * (horizon - position.halfmove_clock().min(100) as i32) / horizon;
        let corrected = (faded + correction).clamp(-MAX_EVAL, MAX_EVAL);
        self.frames.at(ply).eval = corrected;
        let estimate =
            if hit.decides(corrected) && !is_decisive(hit.value) { hit.value } else { corrected };
        StaticEval { raw, corrected, estimate, uncertainty: correction.abs(), slots }
    }

    /// What the opponent's last move did for us, unless it was made in check.
    #[inline(always)]
    pub(super) fn gain_by_last_move(&self, ply: usize, eval: i32) -> Option<i32> {
        let theirs = self.frames.before(ply, 1).eval;
        (theirs != NO_EVAL).then_some(eval + theirs)
    }

    #[inline(always)]
    pub(super) fn is_improving(&self, ply: usize, eval: i32) -> bool {
        match self.frames.before(ply, 2).eval {
            NO_EVAL => eval > self.frames.before(ply, 4).eval,
            last_turn => eval > last_turn,
        }
    }
}
