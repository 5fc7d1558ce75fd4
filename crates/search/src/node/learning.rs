//! When the histories are updated, and by how much.

use kibitzer_board::{Move, Position};
use kibitzer_eval::Evaluator;
use kibitzer_tt::Bound;

use super::{Candidate, Kind, Node, Outcome, Query, table::Hit};
use crate::{history::PieceTo, picker::is_capture, value::is_decisive, worker::Worker};

/// Swings of the evaluation count up to this size.
const LARGEST_SWING: i32 = 150;
/// The share of the odds that a best move has had, and how far below that still counts.
const USUAL_SHARE: i32 = -1500;
const LARGEST_SURPRISE: i32 = 3500;

impl<E: Evaluator> Worker<E> {
    #[inline(always)]
    fn bonus(&self, depth: i32) -> i32 {
        (self.params.bonus_per_depth() * depth - self.params.bonus_offset())
            .min(self.params.bonus_max())
    }

    #[inline(always)]
    fn malus(&self, depth: i32) -> i32 {
        -(self.params.malus_per_depth() * depth - self.params.malus_offset())
            .min(self.params.malus_max())
    }

    #[inline(always)]
    fn update_move(&mut self, node: &Node<'_>, mv: Move, bonus: i32) {
        let moved = PieceTo::of(node.position, mv);
        if is_capture(node.position, mv) {
            let bonus = bonus * self.params.capture_rate() / 16;
            self.history.update_capture(moved, node.position.captured(mv), bonus);
        } else {
            let context = &self.frames.before(node.ply, 0).context;
            self.history.update_quiet(context, mv, moved, bonus, &self.params);
            self.history.update_continuations(
                context.sequels,
                moved,
                bonus * self.params.continuation_rate() / 64,
            );
        }
    }

    /// Rewards the best move and blames those tried before it. With no best move, the credit goes
    /// to the opponent's last one.
    #[inline(always)]
    pub(super) fn learn_from_moves(&mut self, node: &Node<'_>, outcome: &Outcome) {
        let Some(best) = outcome.best else { return self.reward_parent(node, outcome.value) };
        if outcome.value >= node.beta {
            self.blame_parent(node);
        }
        let best_is_quiet = !is_capture(node.position, best);
        if best_is_quiet {
            self.frames.at(node.ply).killer = Some(best);
        }
        let lateness = outcome.failed.len().min(10) as i32 * self.params.bonus_per_failed_move();
        // A move that was expected to be best teaches less.
        let surprise = (USUAL_SHARE - outcome.best_share).min(LARGEST_SURPRISE);
        let weight = 64 + self.params.bonus_surprise() * surprise / 1024;
        let depth = node.depth + i32::from(node.eval.corrected < node.beta);
        self.update_move(node, best, (self.bonus(depth) + lateness) * weight / 64);
        // The later a move was tried, the less was expected of it.
        for (&mv, place) in outcome.failed.iter().zip(0..) {
            if best_is_quiet || is_capture(node.position, mv) {
                self.update_move(node, mv, self.malus(node.depth) * 8 / (8 + place));
            }
        }
    }

    /// A quiet move that came early and was refuted should have come later.
    #[inline(always)]
    fn blame_parent(&mut self, node: &Node<'_>) {
        let parent = self.frames.before(node.ply, 1);
        if parent.quiet && parent.moves_tried <= 2 {
            let malus = self.malus(node.depth) * self.params.refuted_malus() / 16;
            self.history.update_continuations(parent.context.sequels, parent.moved, malus);
        }
    }

    #[inline(always)]
    fn reward_parent(&mut self, node: &Node<'_>, value: i32) {
        let parent = self.frames.before(node.ply, 1);
        if parent.quiet && node.excluded.is_none() {
            // The less it was expected, the more there is to learn.
            let surprise = i32::from(parent.moves_tried > 4)
                + i32::from(node.kind != Kind::All)
                + i32::from(value < node.eval.corrected - LARGEST_SWING / 2);
            let bonus = self.bonus(node.depth) * surprise * self.params.fail_low_bonus() / 64;
            self.history.update_quiet(
                &parent.context,
                parent.mv,
                parent.moved,
                bonus,
                &self.params,
            );
            self.history.update_continuations(parent.context.sequels, parent.moved, bonus);
        }
    }

    /// A cut-off from the table counts for a quiet move as a sequel to the moves before it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn learn_from_table_cutoff(
        &mut self,
        position: &Position,
        query: &Query,
        hit: &Hit,
    ) {
        if let Some(mv) = hit.mv
            && hit.value >= query.beta
            && !is_capture(position, mv)
        {
            let bonus = self.bonus(query.depth) * self.params.table_cutoff_bonus() / 64;
            let sequels = self.sequels(position, query.ply);
            self.history.update_continuations(sequels, PieceTo::of(position, mv), bonus);
        }
    }

    /// A quiet move that passed its reduced search is judged by the full one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn learn_from_re_search(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        value: i32,
    ) {
        if candidate.quiet && !self.stopped {
            let bonus =
                if value > node.alpha { self.bonus(node.depth) } else { self.malus(node.depth) };
            let frame = self.frames.before(node.ply, 0);
            self.history.update_continuations(frame.context.sequels, frame.moved, bonus);
        }
    }

    /// What the opponent's quiet move did to the evaluation is a first hint of its worth.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn learn_from_eval_swing(&mut self, node: &Node<'_>) {
        let parent = self.frames.before(node.ply, 1);
        if parent.quiet
            && let Some(our_gain) = self.gain_by_last_move(node.ply, node.eval.corrected)
        {
            let gain = (self.params.tempo() - our_gain).clamp(-LARGEST_SWING, LARGEST_SWING);
            self.history.update_quiet(
                &parent.context,
                parent.mv,
                parent.moved,
                gain * self.params.eval_swing_bonus(),
                &self.params,
            );
        }
    }

    /// Corrects the evaluation of similar positions, unless a capture or the bound explains the gap.
    #[inline(always)]
    pub(super) fn learn_from_value(
        &mut self,
        node: &Node<'_>,
        best: Option<Move>,
        value: i32,
        bound: Bound,
    ) {
        let error = value - node.eval.corrected;
        let proven = if error > 0 { bound.at_least() } else { bound.at_most() };
        if proven
            && !node.position.is_check()
            && !is_decisive(value)
            && best.is_none_or(|mv| !is_capture(node.position, mv))
        {
            self.corrections
                .update(node.eval.slots, error * node.depth * self.params.correction_rate() / 16);
        }
    }
}
