//! Threshold search: any move that is good enough, which is cheaper to find than the best.

use kibitzer_board::{History, Move, Position};
use kibitzer_eval::{Evaluator, Limits, Score};

use crate::{
    Search,
    deepening::last_depth,
    node::{Kind, Query},
    value::{MATE, PAWN},
    worker::Worker,
};

/// The best score is estimated by a full search that is this much shallower.
const ESTIMATE_SHORTFALL: i32 = 4;

/// What makes a move good enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Threshold {
    /// It scores at least this.
    AtLeast(Score),
    /// It scores within so many centipawns of the best move. Proving that would cost a full search,
    /// so the best score is estimated at a lower depth, and lowered until some move is near it.
    WithinOfBest(u32),
}

/// What a [threshold search](Search::threshold) found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ThresholdResult {
    /// The first move that was good enough, if any was.
    pub found: Option<Move>,
    /// The score that the move had to reach.
    pub bar: Score,
    /// How many moves were tried at the last depth, the one found included.
    pub moves_tried: usize,
    /// The depth that the answer comes from: less than asked for if another limit came first.
    pub depth: u32,
    /// The nodes searched at all depths.
    pub nodes: u64,
}

impl<E: Evaluator> Search<E> {
    /// Finds any move that is good enough at the depth of `limits`, and stops at the first. It
    /// uses one thread.
    ///
    /// ```
    /// use kibitzer_board::History;
    /// use kibitzer_eval::{Classical, Limits, Score};
    /// use kibitzer_search::{Search, Threshold};
    ///
    /// let mut search = Search::new(Classical, 1)?;
    /// let mut at_least = |cp| {
    ///     search.threshold(&History::default(), Threshold::AtLeast(Score::Cp(cp)), &Limits::depth(8))
    /// };
    /// assert!(at_least(-50).found.is_some());
    /// assert_eq!(at_least(300).moves_tried, 20);
    /// # Ok::<(), kibitzer_search::SizeError>(())
    /// ```
    pub fn threshold(
        &mut self,
        game: &History,
        threshold: Threshold,
        limits: &Limits,
    ) -> ThresholdResult {
        let position = game.position();
        let bar = if let Threshold::AtLeast(score) = threshold { score } else { Score::DRAW };
        let mut result = ThresholdResult { found: None, bar, moves_tried: 0, depth: 0, nodes: 0 };
        if position.count_moves() == 0 {
            return result;
        }
        self.prepare(game, limits);
        let worker = &mut self.main;
        let last_depth = last_depth(limits);
        // The tables know any result but the length of a mate.
        if let Some((mv, known)) = worker.root.best_ranked().filter(|_| bar.signed_mate().is_none())
        {
            let score = known.score();
            result.bar = if let Threshold::AtLeast(_) = threshold { bar } else { score };
            return ThresholdResult {
                found: (score >= result.bar).then_some(mv),
                moves_tried: 1,
                ..result
            };
        }
        match threshold {
            Threshold::AtLeast(score) => {
                let bar = worker.units.lowest_value_for(score, position);
                for depth in 1..=last_depth {
                    if worker.try_bar(position, bar, depth, &mut result).is_none() {
                        break;
                    }
                }
            }
            Threshold::WithinOfBest(margin) => {
                worker.approach_best(position, margin, last_depth, &mut result)
            }
        }
        ThresholdResult { nodes: worker.nodes, ..result }
    }
}

impl<E: Evaluator> Worker<E> {
    /// Tries moves until one reaches `bar`. Returns a bound on the value; `None` if cut short.
    fn try_bar(
        &mut self,
        position: &Position,
        bar: i32,
        depth: i32,
        result: &mut ThresholdResult,
    ) -> Option<i32> {
        (self.root.depth, self.root.first) = (depth, result.found);
        let value = self.search_root(position, Query::at_least(bar, Kind::Pv, depth, 0));
        if self.stopped {
            return None;
        }
        result.found = self.root.best.map(|(mv, _)| mv);
        result.moves_tried = self.frames.at(0).moves_tried as usize;
        result.depth = depth as u32;
        Some(value)
    }

    fn approach_best(
        &mut self,
        position: &Position,
        margin: u32,
        last_depth: i32,
        result: &mut ThresholdResult,
    ) {
        let units = self.units;
        let below = |value| match units.report(value, position).0 {
            Score::Cp(cp) => Score::Cp(cp.saturating_sub_unsigned(margin)),
            proven => proven,
        };
        let mut estimate = Vec::new();
        for depth in 1..=last_depth {
            if depth == 1 || depth > ESTIMATE_SHORTFALL + 1 {
                self.root.depth = (depth - ESTIMATE_SHORTFALL).max(1);
                self.aspiration_search(position, &mut estimate, 0);
            }
            let Some(best) = estimate.first().filter(|_| !self.stopped) else { return };
            let mut attempt = ThresholdResult { bar: below(best.value), ..*result };
            for failures in 0.. {
                attempt.found = Some(best.pv[0]);
                let bar = units.lowest_value_for(attempt.bar, position);
                let Some(at_most) = self.try_bar(position, bar, depth, &mut attempt) else {
                    return;
                };
                if attempt.found.is_some() {
                    break;
                }
                // Ever larger steps keep a collapsing score from taking many rounds.
                let step = (PAWN << failures.min(12)) / 32;
                attempt.bar =
                    below(at_most).min(units.report((bar - step).max(1 - MATE), position).0);
            }
            *result = attempt;
        }
    }
}
