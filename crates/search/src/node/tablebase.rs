//! Probing endgame tables in the tree.

use std::ops::ControlFlow::{self, Break, Continue};

use kibitzer_board::Position;
use kibitzer_eval::Evaluator;
use kibitzer_tt::Bound;

use super::{
    Query,
    table::{Finding, Hit},
};
use crate::{
    value::{MAX_DEPTH, is_loss, is_win},
    worker::Worker,
};

/// A table's result outlasts that of a search so much deeper.
const DEPTH_BONUS: i32 = 6;

impl<E: Evaluator> Worker<E> {
    /// Ends the node if the tables decide it. Otherwise narrows the window to any win or loss that
    /// they prove, and gives that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn probe_tablebase(
        &mut self,
        position: &Position,
        query: &mut Query,
        hit: &Hit,
    ) -> ControlFlow<i32, Option<i32>> {
        let Query { depth, ply, .. } = *query;
        // Only with the clock at 0 is a result sure without its distance.
        if position.pieces().occupied().count() > self.prober.pieces_in_tree
            || position.halfmove_clock() > 0
            || ply == 0
            || self.frames.at(ply).excluded.is_some()
        {
            return Continue(None);
        }
        let Some(value) = self.prober.value(position, depth, ply) else { return Continue(None) };
        let bound = if is_win(value) {
            query.alpha = query.alpha.max(value);
            Bound::Lower
        } else if is_loss(value) {
            query.beta = query.beta.min(value);
            Bound::Upper
        } else {
            Bound::Exact
        };
        if bound != Bound::Exact && query.alpha < query.beta {
            return Continue(Some(value));
        }
        let depth = (depth + DEPTH_BONUS).min(MAX_DEPTH);
        self.store(position, ply, Finding { value, bound, depth, ..*hit });
        Break(value)
    }
}
