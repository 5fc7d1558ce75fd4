//! Moves that are not worth searching.

use kibitzer_board::{Isa, Move, Position};
use kibitzer_eval::Evaluator;

use super::{Candidate, Kind, Node, reductions::logarithm};
use crate::{
    picker::{EXCHANGE_VALUES, material_gain},
    threats::gives_check,
    value::{is_loss, is_win},
    worker::Worker,
};

const FUTILITY_MAX_DEPTH: i32 = 9;
/// Within this of alpha, the evaluation moves the odds most.
const SMALL_LEAD: i32 = 100;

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
        candidate: &Candidate,
        best_value: i32,
    ) -> Pruning {
        // Until some move avoids mate, any move may be the one that does.
        if node.ply == 0 || is_loss(best_value) {
            return Pruning::Search;
        }
        let checks = if candidate.quiet {
            candidate.quiet_check
        } else {
            gives_check(isa, node.position, candidate.mv)
        };
        // Looking for a shorter mate, it is the wild checks that matter.
        if checks && is_win(node.alpha) {
            return Pruning::Search;
        }
        let depth = (node.depth - 1 - self.base_reduction(node, candidate) / 1024).max(0);
        match candidate.quiet {
            true => self.prune_quiet(node, candidate, depth, checks),
            false => self.prune_capture(isa, node, candidate, depth, checks),
        }
    }

    /// Searches a quiet move if its odds of beating alpha are worth the depth. Those of the later
    /// moves are taken to be no better. `depth` is what the move would be searched to after its reduction.
    #[inline(always)]
    fn prune_quiet(
        &self,
        node: &Node<'_>,
        candidate: &Candidate,
        depth: i32,
        checks: bool,
    ) -> Pruning {
        let (params, eval) = (&self.params, &node.eval);
        let futile = Pruning::QuietsFutile(
            node.alpha
                .min(eval.corrected + params.futility_base() + params.futility_per_depth() * depth),
        );
        if is_win(node.alpha) {
            let hopeless = depth <= FUTILITY_MAX_DEPTH && !node.position.is_check();
            return if hopeless { futile } else { Pruning::Search };
        }
        let lead = match node.position.is_check() {
            true => params.lead_in_check(),
            false => (eval.corrected - node.alpha).clamp(-800, 600),
        };
        let standing = params.odds_of_lead() * lead
            + params.odds_of_small_lead() * lead.clamp(-SMALL_LEAD, SMALL_LEAD)
            + params.odds_of_table_value() * (eval.estimate - eval.corrected).clamp(-300, 300);
        let odds = params.odds_base()
            + params.odds_per_depth() * node.depth
            + params.odds_of_share() * candidate.share / 64
            - params.odds_of_lateness() * logarithm(candidate.number)
            + params.odds_of_cut_node() * i32::from(node.kind != Kind::All)
            + params.odds_of_history() * candidate.history / 1024
            + params.odds_of_improving() * i32::from(node.improving)
            - params.odds_of_table_move() * i32::from(node.hit.mv.is_some())
            - params.odds_of_lag() * self.lag(node)
            + standing / 16;
        // A check may make up for more than other moves can.
        let odds_of_check = odds - params.odds_of_check() * lead.min(0) / 16;
        if odds_of_check < 0 {
            Pruning::SkipQuiets
        } else if odds < 0 && !checks && !node.position.is_check() {
            futile
        } else {
            Pruning::Search
        }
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
        match node.position.exchange_at_least_with(
            isa,
            candidate.mv,
            &EXCHANGE_VALUES,
            -affordable.max(0),
        ) {
            true => Pruning::Search,
            false => Pruning::Skip,
        }
    }
}
