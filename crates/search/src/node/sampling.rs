//! Searches every quiet move at a few nodes, to learn which of them should come first.

use kibitzer_board::{Isa, Move};
use kibitzer_eval::Evaluator;

use super::{Kind, Node, Query};
use crate::{
    history::PieceTo,
    picker::is_capture,
    quiets::{Quiets, fitting::Trial},
    value::PAWN,
    worker::Worker,
};

/// No sampled move is searched deeper.
const DEEPEST: i32 = 4;
/// Games are decided beyond this.
const LARGEST_VALUE: i32 = 5 * PAWN;

impl<E: Evaluator> Worker<E> {
    /// For a node that has come to its quiet moves. What is searched here is not counted.
    #[inline(never)]
    pub(super) fn sample(&mut self, isa: impl Isa, node: &Node<'_>) {
        let &Node { position, alpha, ply, .. } = node;
        // Most nodes that were expected to fail low do, and teach nothing.
        let one_in = if node.kind == Kind::All { 150 } else { 50 };
        let plain = ply > 0 && node.excluded.is_none() && alpha.abs() < LARGEST_VALUE;
        let Some(mut samples) = self.samples.take_if(|samples| plain && samples.wants(one_in))
        else {
            return;
        };
        let (nodes, allowance) = (self.nodes, std::mem::replace(&mut self.allowance, u64::MAX));
        let ordering = self.ordering(position, &node.query());
        let quiets = Quiets::new(isa, position, ordering.hints);
        let describe = |&mv: &Move| {
            let piece = position.piece_at(mv.from())?;
            let histories =
                self.history.quiets(ordering.context).parts(mv, PieceTo::new(piece, mv.to()));
            let trial = Trial {
                terms: quiets.mover(piece.role(), mv.from()).terms(mv),
                histories,
                beat_alpha: false,
            };
            (!is_capture(position, mv) && Some(mv) != node.hit.mv).then_some((mv, trial))
        };
        let (moves, mut trials): (Vec<_>, Vec<_>) =
            position.legal_moves().iter().filter_map(describe).unzip();
        let query = Query::at_least(alpha + 1, Kind::Cut, (node.depth - 1).min(DEEPEST), ply);
        for (mv, trial) in moves.into_iter().zip(&mut trials) {
            let child = self.step(isa, position, ply, mv);
            trial.beat_alpha = -self.search(isa, &child, query.for_child()) > alpha;
            self.step_back();
        }
        (self.nodes, self.allowance) = (nodes, allowance);
        samples.add(trials);
        self.samples = Some(samples);
    }
}
