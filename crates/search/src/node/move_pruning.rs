//! Moves that are not worth searching.

use kibitzer_board::{Isa, Move, Position};
use kibitzer_eval::Evaluator;

use super::{Candidate, Kind, Node};
use crate::{
    picker::{EXCHANGE_VALUES, material_gain},
    threats::Threats,
    value::{is_loss, is_win},
    worker::Worker,
};

const FUTILITY_MAX_DEPTH: i32 = 9;
const HISTORY_PRUNING_MAX_DEPTH: i32 = 5;

pub enum Pruning {
    Search,
    Skip,
    /// Skip this move and the quiet moves after it.
    SkipQuiets,
    /// The same but for checks, because the others are worth at most this, which is not above alpha.
    QuietsFutile(i32),
}

impl<E: Evaluator> Worker<E> {
    /// A generous guess at what a capture adds to the evaluation.
    #[inline(always)]
    pub(super) fn worth_of_capture(&self, position: &Position, mv: Move) -> i32 {
        material_gain(position, mv) * self.params.material_worth() / 16
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn prune_move(
        &self,
        isa: impl Isa,
        node: &Node<'_>,
        threats: &Threats,
        candidate: &Candidate,
        best_value: i32,
    ) -> Pruning {
        // Until some move avoids mate, any move may be the one that does.
        if node.ply == 0 || is_loss(best_value) {
            return Pruning::Search;
        }
        let checks = threats.is_check(node.position, candidate.mv);
        // Looking for a shorter mate, it is the wild checks that matter.
        if checks && is_win(node.alpha) {
            return Pruning::Search;
        }
        let depth = (node.depth - 1 - self.base_reduction(node, candidate) / 1024).max(0);
        match candidate.quiet {
            true => self.prune_quiet(isa, node, candidate, depth, checks),
            false => self.prune_capture(isa, node, candidate, depth, checks),
        }
    }

    /// `depth` is what the move would be searched to after its reduction.
    #[inline(always)]
    fn prune_quiet(
        &self,
        isa: impl Isa,
        node: &Node<'_>,
        candidate: &Candidate,
        depth: i32,
        checks: bool,
    ) -> Pruning {
        let params = &self.params;
        if candidate.number > self.late_move_limit(node) && !is_win(node.alpha) {
            return Pruning::SkipQuiets;
        }
        if !checks && !node.position.is_check() {
            let optimistic = params.futility_base()
                + params.futility_per_depth() * depth
                + params.futility_history() * candidate.history / 1024;
            if depth <= FUTILITY_MAX_DEPTH && node.eval.corrected + optimistic <= node.alpha {
                return Pruning::QuietsFutile(node.eval.corrected + optimistic);
            }
            if depth <= HISTORY_PRUNING_MAX_DEPTH
                && candidate.history < -params.history_pruning_per_depth() * node.depth
            {
                return Pruning::Skip;
            }
        }
        let affordable = match checks {
            true => params.capture_exchange_per_depth() * node.depth,
            false => params.quiet_exchange_per_depth_squared() * depth * depth,
        };
        skip_if_losing(isa, node, candidate, affordable)
    }

    #[inline(always)]
    fn late_move_limit(&self, node: &Node<'_>) -> i32 {
        let limit = self.params.late_move_base()
            + self.params.late_move_per_depth_squared() * node.depth * node.depth;
        let promising = node.improving || node.eval.corrected >= node.beta || node.kind == Kind::Pv;
        if promising { limit / 1024 } else { limit / 2048 }
    }

    #[inline(always)]
    fn prune_capture(
        &self,
        isa: impl Isa,
        node: &Node<'_>,
        candidate: &Candidate,
        depth: i32,
        checks: bool,
    ) -> Pruning {
        let params = &self.params;
        let optimistic = params.capture_futility_base()
            + params.capture_futility_per_depth() * depth
            + self.worth_of_capture(node.position, candidate.mv);
        if !checks
            && !node.position.is_check()
            && depth <= FUTILITY_MAX_DEPTH
            && node.eval.corrected + optimistic <= node.alpha
        {
            return Pruning::Skip;
        }
        let affordable = params.capture_exchange_per_depth() * node.depth
            + params.capture_exchange_history() * candidate.history / 1024;
        skip_if_losing(isa, node, candidate, affordable.max(0))
    }
}

#[inline(always)]
fn skip_if_losing(
    isa: impl Isa,
    node: &Node<'_>,
    candidate: &Candidate,
    affordable: i32,
) -> Pruning {
    match node.position.exchange_at_least_with(isa, candidate.mv, &EXCHANGE_VALUES, -affordable) {
        true => Pruning::Search,
        false => Pruning::Skip,
    }
}
