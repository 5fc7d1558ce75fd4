//! Ways to end a node before its moves are searched in full.

use std::ops::ControlFlow::{self, Break, Continue};

use kibitzer_board::{Isa, Move, Position, Role};
use kibitzer_eval::Evaluator;
use kibitzer_tt::Bound;

use super::{Kind, Node, Query, pull_towards_beta, table::Finding};
use crate::{
    picker::{EXCHANGE_VALUES, Picker, is_capture},
    value::{DRAW, NO_EVAL, is_decisive, is_win},
    worker::Worker,
};

const RAZOR_MAX_DEPTH: i32 = 4;
const REVERSE_FUTILITY_MAX_DEPTH: i32 = 13;
/// A move that worsens its side's evaluation by more than this is a slip.
const SLIP: i32 = 20;
const NULL_MIN_DEPTH: i32 = 3;
/// From this depth a null-move cut-off must be confirmed with real moves, in case of zugzwang.
const NULL_VERIFICATION_DEPTH: i32 = 14;
const PROBCUT_MIN_DEPTH: i32 = 3;
const PROBCUT_REDUCTION: i32 = 4;

/// Whether the side to move has more than king and pawns, which makes zugzwang rare.
#[inline(always)]
fn has_pieces(position: &Position) -> bool {
    let pieces = position.pieces();
    (pieces.by_color(position.turn()) & !pieces.by_role(Role::Pawn)).several()
}

impl<E: Evaluator> Worker<E> {
    /// For nodes off the principal variation and not in check.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn prune_node(&mut self, isa: impl Isa, node: &Node<'_>) -> ControlFlow<i32> {
        // Guesses from the evaluation cannot tell one mate from another.
        if is_decisive(node.beta) || is_decisive(node.alpha) {
            return Continue(());
        }
        self.reverse_futility(node)?;
        self.razor(isa, node)?;
        self.null_move(isa, node)?;
        self.probcut(isa, node)
    }

    /// So far above beta that the few plies left will not bring it down.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node<'_>) -> ControlFlow<i32> {
        let (params, gain) = (&self.params, self.gain_by_last_move(node.ply, node.eval.corrected));
        let opponent_slipped = gain.is_some_and(|gain| gain > SLIP);
        // The table knows the positions that an earlier search could not dismiss.
        let per_depth = params.reverse_futility_per_depth()
            + params.reverse_futility_per_depth_squared() * node.depth
            - params.reverse_futility_unseen() * i32::from(node.hit.bound == Bound::None);
        let margin = params.reverse_futility_base() + per_depth * node.depth
            - params.reverse_futility_table_capture() * i32::from(node.table_captures())
            - params.reverse_futility_improving() * i32::from(node.improving)
            - params.reverse_futility_after_slip() * i32::from(opponent_slipped)
            + params.reverse_futility_uncertainty() * node.eval.uncertainty / 64;
        if !node.was_pv
            && node.depth <= REVERSE_FUTILITY_MAX_DEPTH
            && node.eval.estimate - margin.max(0) >= node.beta
        {
            return Break(pull_towards_beta(node.eval.estimate, node.beta, 1));
        }
        Continue(())
    }

    /// So far below alpha that only a capture could help.
    #[inline(always)]
    fn razor(&mut self, isa: impl Isa, node: &Node<'_>) -> ControlFlow<i32> {
        let margin = self.params.razor_base()
            + self.params.razor_per_depth_squared() * node.depth * node.depth;
        // Material given up with check may be followed by a quiet mate, which quiescence would miss.
        let attacking = self.frames.before(node.ply, 1).eval == NO_EVAL;
        if node.depth <= RAZOR_MAX_DEPTH && !attacking && node.eval.estimate + margin < node.alpha {
            let value = self.quiesce(
                isa,
                node.position,
                Query::at_least(node.beta, node.kind, 0, node.ply),
            );
            if value <= node.alpha {
                return Break(value);
            }
        }
        Continue(())
    }

    /// Still above beta after letting the opponent move twice.
    #[inline(always)]
    fn null_move(&mut self, isa: impl Isa, node: &Node<'_>) -> ControlFlow<i32> {
        let (params, &Node { position, beta, depth, ply, .. }) = (&self.params, node);
        let promising = node.kind == Kind::Cut
            && depth >= NULL_MIN_DEPTH
            && node.eval.estimate >= beta
            && node.eval.corrected
                >= beta + params.null_margin_base() - params.null_margin_per_depth() * depth
            && ply >= self.null_moves_from
            && self.frames.before(ply, 1).mv != Move::NULL
            && has_pieces(position);
        if !promising {
            return Continue(());
        }
        let Some(child) = position.pass() else { return Continue(()) };
        let surplus =
            ((node.eval.estimate - beta) * params.null_reduction_per_surplus()).min(3 * 1024);
        let reduction =
            (params.null_reduction_base() + params.null_reduction_per_depth() * depth + surplus)
                / 1024;
        let query = Query::at_least(beta, Kind::All, depth - reduction, ply);

        self.step_null(&child, ply);
        let value = -self.search(isa, &child, query.for_child());
        self.step_back();
        if self.stopped {
            return Break(DRAW);
        }
        if value < beta || (depth >= NULL_VERIFICATION_DEPTH && !self.verify(isa, position, query))
        {
            return Continue(());
        }
        // A mate that needed a pass is no mate.
        Break(if is_win(value) { beta } else { value })
    }

    #[inline(always)]
    fn verify(&mut self, isa: impl Isa, position: &Position, query: Query) -> bool {
        let outer = self.null_moves_from;
        self.null_moves_from = query.ply + query.depth.max(0) as usize * 2 / 3 + 1;
        let value = self.search(isa, position, query);
        self.null_moves_from = outer;
        value >= query.beta
    }

    /// A capture that clears beta by a wide margin at low depth will clear beta at full depth.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn probcut(&mut self, isa: impl Isa, node: &Node<'_>) -> ControlFlow<i32> {
        let &Node { position, ply, hit, .. } = node;
        let margin = self.params.probcut_margin()
            - self.params.probcut_improving() * i32::from(node.improving);
        let target = node.beta + margin.max(1);
        if node.depth < PROBCUT_MIN_DEPTH
            || is_decisive(target)
            || (hit.bound != Bound::None && hit.value < target)
        {
            return Continue(());
        }
        let depth = (node.depth - PROBCUT_REDUCTION).max(0);
        let needed = (target - node.eval.corrected) / 2;
        let mut picker = Picker::new(hit.mv.filter(|&mv| is_capture(position, mv)));
        picker.keep_captures_together();
        picker.skip_quiets();
        while let Some(mv) = picker.next(isa, &self.ordering(position, &node.query())) {
            if !position.exchange_at_least_with(isa, mv, &EXCHANGE_VALUES, needed) {
                continue;
            }
            if !self.may_continue() {
                return Break(DRAW);
            }
            let query = Query::at_least(target, node.kind.child(), depth, ply).for_child();
            let child = self.step(isa, position, ply, mv);
            let mut value = -self.quiesce(isa, &child, query);
            if value >= target && depth > 0 {
                value = -self.search(isa, &child, query);
            }
            self.step_back();
            if self.stopped {
                return Break(DRAW);
            }
            if value >= target {
                let (eval, was_pv) = (node.eval.raw, node.was_pv);
                let finding = Finding {
                    mv: Some(mv),
                    value,
                    bound: Bound::Lower,
                    depth: depth + 1,
                    eval,
                    was_pv,
                };
                self.store(position, ply, finding);
                return Break(if is_decisive(value) {
                    value
                } else {
                    value - (target - node.beta)
                });
            }
        }
        Continue(())
    }
}
