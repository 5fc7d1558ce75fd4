//! Singular extensions: a move that is much better than all others is searched deeper.

use std::ops::ControlFlow::{self, Break, Continue};

use kibitzer_board::{Isa, Move};
use kibitzer_eval::Evaluator;

use super::{Kind, Node, Query};
use crate::{
    picker::is_capture,
    value::{DRAW, is_decisive},
    worker::Worker,
};

/// How much shallower than the node the table's search may be.
const TABLE_DEPTH_SLACK: i32 = 3;

impl<E: Evaluator> Worker<E> {
    /// The plies to add to a move's depth. Ends the node if several moves beat beta.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn extension(
        &mut self,
        isa: impl Isa,
        node: &Node<'_>,
        mv: Move,
    ) -> ControlFlow<i32, i32> {
        if !self.may_be_singular(node, mv) {
            return Continue(0);
        }
        // A former main line is reduced less already, so it needs a wider lead.
        let plies = node.depth << u32::from(node.was_pv && node.kind != Kind::Pv);
        let bar = node.hit.value - self.params.singular_margin_per_depth() * plies / 16;
        let kind = if node.kind == Kind::Cut { Kind::Cut } else { Kind::All };
        self.frames.at(node.ply).excluded = Some(mv);
        let others = self.search(
            isa,
            node.position,
            Query::at_least(bar, kind, (node.depth - 1) / 2, node.ply),
        );
        self.frames.at(node.ply).excluded = None;

        if self.stopped {
            Break(DRAW)
        } else if others < bar {
            Continue(self.singular_plies(node, mv, bar - others))
        } else if others >= node.beta && !is_decisive(others) && node.kind != Kind::Pv {
            Break(others)
        } else if node.hit.value >= node.beta || node.kind == Kind::Cut {
            // Other moves are about as good, so little hangs on this one.
            Continue(-2)
        } else {
            Continue(0)
        }
    }

    #[inline(always)]
    fn may_be_singular(&self, node: &Node<'_>, mv: Move) -> bool {
        let hit = &node.hit;
        Some(mv) == hit.mv
            && node.depth >= self.params.singular_min_depth()
            && hit.depth >= node.depth - TABLE_DEPTH_SLACK
            && hit.bound.at_least()
            && !is_decisive(hit.value)
            && node.ply > 0
            // Without this, extensions could feed on each other to the end of the stack.
            && (node.ply as i32) < 2 * self.root.depth
    }

    #[inline(always)]
    fn singular_plies(&self, node: &Node<'_>, mv: Move, lead: i32) -> i32 {
        if node.kind == Kind::Pv || lead <= self.params.double_extension_margin() {
            1
        } else if is_capture(node.position, mv) || lead <= self.params.triple_extension_margin() {
            2
        } else {
            3
        }
    }
}
