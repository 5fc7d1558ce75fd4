//! Quiescence search: captures and replies to check, until the evaluation can be believed.

use std::ops::ControlFlow::{self, Break, Continue};

use kibitzer_board::{Isa, Move, Position, Role};
use kibitzer_eval::Evaluator;
use kibitzer_tt::Bound;

use super::{
    Kind, Query,
    evaluation::StaticEval,
    pull_towards_beta,
    table::{Finding, Hit},
};
use crate::{
    picker::{EXCHANGE_VALUES, Picker, is_capture},
    threats::gives_check,
    value::{DRAW, INFINITE, MAX_EVAL, is_loss, mated_at},
    worker::Worker,
};

/// After so many moves, only recaptures are tried.
const MOST_MOVES: i32 = 2;

impl<E: Evaluator> Worker<E> {
    /// The query's depth is ignored.
    #[inline(never)]
    pub fn quiesce(&mut self, isa: impl Isa, position: &Position, query: Query) -> i32 {
        isa.run(
            #[inline(always)]
            move || match self.visit_leaf(isa, position, Query { depth: 0, ..query }) {
                Break(value) | Continue(value) => value,
            },
        )
    }

    #[inline(always)]
    fn visit_leaf(
        &mut self,
        isa: impl Isa,
        position: &Position,
        mut query: Query,
    ) -> ControlFlow<i32, i32> {
        self.apply_rules(isa, position, &mut query)?;
        let hit = self.probe(isa, position, query.ply);
        if hit.answers(position, &query) {
            return Break(hit.value);
        }
        let eval = self.static_eval(position, query.ply, &hit, hit.was_pv);
        if eval.estimate >= query.beta {
            return Break(pull_towards_beta(eval.estimate, query.beta, 1));
        }
        let (mv, mut value) = self.search_captures(isa, position, query, &hit, &eval)?;
        let mut bound = Bound::Upper;
        if value >= query.beta {
            (value, bound) = (pull_towards_beta(value, query.beta, 1), Bound::Lower);
        }
        let finding = Finding { mv, value, bound, depth: 0, eval: eval.raw, was_pv: hit.was_pv };
        self.store(position, query.ply, finding);
        Continue(value)
    }

    /// The best move, if any beats both alpha and standing still, and the value.
    #[inline(always)]
    fn search_captures(
        &mut self,
        isa: impl Isa,
        position: &Position,
        mut query: Query,
        hit: &Hit,
        eval: &StaticEval,
    ) -> ControlFlow<i32, (Option<Move>, i32)> {
        let ply = query.ply;
        let (mut best, mut best_value) = (None, eval.estimate.max(mated_at(ply)));
        query.alpha = query.alpha.max(best_value);
        let mut picker =
            Picker::new(hit.mv.filter(|&mv| position.is_check() || is_capture(position, mv)));
        picker.keep_captures_together();
        if position.is_check() {
            self.set_context(position, ply, position.king(position.turn()).into());
        }
        let mut searched = 0;
        loop {
            if !is_loss(best_value) {
                picker.skip_quiets();
            }
            let Some(mv) = picker.next(isa, &self.ordering(position, &query)) else {
                break;
            };
            self.table.prefetch(position.likely_key_after(mv));
            if !is_loss(best_value)
                && let Some(at_most) =
                    self.prune_leaf_move(isa, position, mv, &query, eval.corrected, searched)
            {
                best_value = best_value.max(at_most.min(MAX_EVAL));
                continue;
            }
            if !self.may_continue() {
                return Break(DRAW);
            }
            searched += 1;
            let child = self.step(isa, position, ply, mv);
            let value = -self.quiesce(isa, &child, query.for_child());
            self.step_back();
            if self.stopped {
                return Break(DRAW);
            }
            best_value = best_value.max(value);
            if value > query.alpha {
                (best, query.alpha) = (Some(mv), value);
                if query.kind == Kind::Pv {
                    self.extend_variation(ply, mv);
                }
                if value >= query.beta {
                    break;
                }
            }
        }
        Continue((best, best_value))
    }

    /// If a capture is too late, too small or too costly to raise alpha, the most it may be worth.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prune_leaf_move(
        &self,
        isa: impl Isa,
        position: &Position,
        mv: Move,
        query: &Query,
        eval: i32,
        searched: i32,
    ) -> Option<i32> {
        let (mut needed, mut at_most) = (-self.params.quiescence_exchange(), -INFINITE);
        let recapture = self.frames.before(query.ply, 1).is_capture_on(mv.to());
        if !recapture && mv.promotion() != Some(Role::Queen) && !gives_check(isa, position, mv) {
            if searched >= MOST_MOVES || mv.promotion().is_some() {
                return Some(-INFINITE);
            }
            let optimistic = eval + self.params.quiescence_futility();
            if !position.is_check() && optimistic <= query.alpha {
                let with_victim = optimistic + self.worth_of_capture(position, mv);
                if with_victim <= query.alpha {
                    return Some(with_victim);
                }
                (needed, at_most) = (1, optimistic);
            }
        }
        (!position.exchange_at_least_with(isa, mv, &EXCHANGE_VALUES, needed)).then_some(at_most)
    }
}
