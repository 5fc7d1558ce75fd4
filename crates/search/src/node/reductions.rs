//! Searching unlikely moves less deeply, and again if they surprise.

use kibitzer_board::{Isa, Position};
use kibitzer_eval::Evaluator;
use kibitzer_tt::Bound;

use super::{Candidate, Kind, Node, Query};
use crate::worker::Worker;

const INTERNAL_MIN_DEPTH: i32 = 5;
/// The share of a typical late move: a sixteenth of the odds.
const LATE_SHARE: i32 = -4 << 10;

/// 32 ln n, in integers so that no platform's logarithm steers the search.
static LOGARITHM: [u8; 128] = {
    let mut table = [0; 128];
    let (mut n, mut sum) = (2, 0);
    while n < table.len() {
        // ln n − ln (n − 1) = 2 (x + x³/3 + …), where x = 1 / (2n − 1).
        let odd = 2 * n as u64 - 1;
        sum += (64 << 16) / odd + (64 << 16) / (3 * odd * odd * odd);
        table[n] = ((sum + (1 << 15)) >> 16) as u8;
        n += 1;
    }
    table
};

#[inline(always)]
pub(super) fn logarithm(n: i32) -> i32 {
    LOGARITHM[(n as usize).min(LOGARITHM.len() - 1)].into()
}

/// With no move from the table the ordering is poor, and a shallower search finds one cheaply.
#[inline(always)]
pub(super) fn internal(node: &Node<'_>) -> i32 {
    i32::from(
        node.ply > 0
            && node.depth >= INTERNAL_MIN_DEPTH
            && node.kind != Kind::All
            && node.hit.mv.is_none(),
    )
}

impl<E: Evaluator> Worker<E> {
    /// Corrects the parent's reduction, now that the evaluation shows what its move did.
    #[inline(always)]
    pub(super) fn correct_reduction(&self, node: &Node<'_>) -> i32 {
        let Some(our_gain) = self.gain_by_last_move(node.ply, node.eval.corrected) else {
            return 0;
        };
        let parent = self.frames.before(node.ply, 1);
        if parent.reduction >= 2 && our_gain < 0 {
            1
        } else {
            -i32::from(
                parent.reduction >= 1
                    && node.depth >= 2
                    && our_gain > self.params.hindsight_margin(),
            )
        }
    }

    /// The part of a reduction that grows with depth and lateness, in 1024ths of a ply.
    #[inline(always)]
    pub(super) fn base_reduction(&self, node: &Node<'_>, candidate: &Candidate) -> i32 {
        let params = &self.params;
        params.reduction_base()
            + params.reduction_growth() * logarithm(node.depth) * logarithm(candidate.number) / 1024
            - params.reduction_capture() * i32::from(!candidate.quiet)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reduction(&self, node: &Node<'_>, child: &Position, candidate: &Candidate) -> i32 {
        let params = &self.params;
        let siblings_refuted = self.frames.before(node.ply + 1, 0).cutoffs > 2;
        let (hit, in_check) = (&node.hit, node.position.is_check());
        let has_failed_low = hit.bound != Bound::None && hit.value <= node.alpha;
        let of_node = params.reduction_cut_node() * i32::from(node.kind == Kind::Cut)
            + params.reduction_no_table_move()
                * i32::from(node.kind == Kind::Cut && hit.mv.is_none())
            + params.reduction_failed_low() * i32::from(has_failed_low)
            + params.reduction_not_improving() * i32::from(!node.improving)
            + params.reduction_child_cutoffs() * i32::from(siblings_refuted)
            + params.reduction_lag() * self.lag(node)
            - params.reduction_root() * i32::from(node.ply == 0)
            - params.reduction_pv() * i32::from(node.kind == Kind::Pv)
            - params.reduction_was_pv() * i32::from(node.was_pv)
            - params.reduction_in_check() * i32::from(in_check)
            - params.reduction_uncertainty() * node.eval.uncertainty;
        let of_move = if candidate.quiet {
            let deficit = if in_check { 0 } else { node.alpha - node.eval.corrected };
            params.reduction_table_capture() * i32::from(node.table_captures())
                + params.reduction_deficit() * deficit.clamp(-100, 200)
                - params.reduction_share() * (candidate.share - LATE_SHARE) / 64
                - params.reduction_quiet_history() * candidate.history / 1024
        } else {
            -params.reduction_capture_history() * candidate.history / 1024
        };
        let reduction = self.base_reduction(node, candidate) + of_node + of_move
            - params.reduction_check() * i32::from(child.is_check());
        reduction / 1024
    }

    /// The value of the move that led to `child`: first with a null window, reduced if the move is
    /// late, and then more fully for as long as it beats alpha.
    #[inline(always)]
    pub(super) fn search_child(
        &mut self,
        isa: impl Isa,
        node: &Node<'_>,
        child: &Position,
        candidate: &Candidate,
        extension: i32,
        best_value: i32,
    ) -> i32 {
        let &Node { kind, alpha, beta, ply, .. } = node;
        let beats_alpha = |kind, depth| Query::at_least(alpha + 1, kind, depth, ply).for_child();
        let mut depth = node.depth - 1 + extension;
        let mut value = alpha + 1;

        if candidate.number > 1 && node.depth >= 2 {
            let reduced = (depth - self.reduction(node, child, candidate))
                .clamp(1, depth + i32::from(kind == Kind::Pv));
            self.frames.at(ply).reduction = depth - reduced;
            value = -self.search(isa, child, beats_alpha(Kind::Cut, reduced));
            self.frames.at(ply).reduction = 0;
            if value > alpha && reduced < depth {
                depth += i32::from(value > best_value + self.params.deeper_margin() + 2 * depth);
                depth -= i32::from(value < best_value + self.params.shallower_margin());
                if reduced < depth {
                    value = -self.search(isa, child, beats_alpha(kind.child(), depth));
                }
                self.learn_from_re_search(node, candidate, value);
            }
        } else if candidate.number > 1 || kind != Kind::Pv {
            value = -self.search(isa, child, beats_alpha(kind.child(), depth));
        }
        if kind == Kind::Pv && value > alpha {
            value = -self.search(isa, child, Query { kind, alpha, beta, depth, ply }.for_child());
        }
        value
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_integer_logarithm_is_close() {
        for n in 1..128 {
            assert!((f64::from(super::logarithm(n)) - 32.0 * f64::from(n).ln()).abs() < 0.6);
        }
    }
}
