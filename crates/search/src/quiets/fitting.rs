//! Fits the weights to nodes at which every quiet move was searched.

use std::fmt::Write;

use kibitzer_board::History;
use kibitzer_eval::{Evaluator, Limits, SearchResult};

use super::{HISTORY_UNIT, STARTS, TABLES, Terms};
use crate::{Search, history::Histories};

/// The size of Adagrad's steps in each pass over the samples.
const RATES: [f32; 3] = [0.15, 0.08, 0.04];
/// What Adagrad's sums start from: it keeps a weight that few moves have near zero.
const CAUTION: f32 = 3.0;
/// A prime. Steps of this length visit the samples of different games in turn.
const STRIDE: u64 = 1_000_000_007;
const WEIGHT_COUNT: usize = STARTS[TABLES.len()];

/// A quiet move that was searched.
pub struct Trial {
    pub terms: Terms,
    pub histories: Histories,
    pub beat_alpha: bool,
}

impl Trial {
    /// The weights that count for the move, and how many times.
    fn inputs(&self) -> impl Iterator<Item = (usize, f32)> {
        let learnt = self.histories.map(|counter| f32::from(counter) / HISTORY_UNIT as f32);
        self.terms.into_iter().map(|term| (term, 1.0)).chain((WEIGHT_COUNT..).zip(learnt))
    }
}

/// Nodes to fit the order of quiet moves to.
#[doc(hidden)]
#[derive(Default)]
pub struct OrderSamples {
    nodes: Vec<Vec<Trial>>,
    /// The nodes that could have been sampled.
    seen: u64,
}

impl OrderSamples {
    /// Searches like [`Search::run`], and samples some of the nodes.
    pub fn search<E: Evaluator + Send>(
        &mut self,
        search: &mut Search<E>,
        game: &History,
        limits: &Limits,
    ) -> SearchResult {
        search.main.samples = Some(std::mem::take(self));
        let result = search.run(game, limits);
        *self = search.main.samples.take().unwrap_or_default();
        result
    }

    /// Whether to sample this node, if one in so many is wanted.
    pub(crate) fn wants(&mut self, one_in: u64) -> bool {
        self.seen += 1;
        self.seen.is_multiple_of(one_in)
    }

    /// Keeps a node if the order of its moves matters.
    pub(crate) fn add(&mut self, trials: Vec<Trial>) {
        if trials.iter().any(|trial| trial.beat_alpha != trials[0].beat_alpha) {
            self.nodes.push(trials);
        }
    }

    /// Natural logarithms, which make it likeliest that a move drawn by its odds beats alpha.
    pub(super) fn fit(&self) -> Vec<f32> {
        let mut weights = vec![0.0; WEIGHT_COUNT + Histories::default().len()];
        let mut squares = vec![CAUTION; weights.len()];
        let count = self.nodes.len() as u64;
        for (rate, turn) in RATES.into_iter().flat_map(|rate| (0..count).map(move |n| (rate, n))) {
            let trials = &self.nodes[(turn * STRIDE % count) as usize];
            let merit = |trial: &Trial| trial.inputs().map(|(at, times)| weights[at] * times).sum();
            let odds: Vec<f32> = trials.iter().map(merit).map(f32::exp).collect();
            let all: f32 = odds.iter().sum();
            let good: f32 =
                trials.iter().zip(&odds).filter(|it| it.0.beat_alpha).map(|it| it.1).sum();
            for (trial, odds) in trials.iter().zip(odds) {
                let pull = f32::from(trial.beat_alpha) * odds / good - odds / all;
                for (at, times) in trial.inputs() {
                    squares[at] += (pull * times).powi(2);
                    weights[at] += rate * pull * times / squares[at].sqrt();
                }
            }
        }
        weights
    }

    /// The text of `weights.rs`.
    pub fn to_source(&self) -> String {
        let to_merit = |weight: f32| (weight * 1024.0 / std::f32::consts::LN_2).round() as i16;
        let weights: Vec<_> = self.fit().into_iter().map(to_merit).collect();
        let (fixed, learnt) = weights.split_at(WEIGHT_COUNT);
        let mut source = format!(
            "//! Written by `benches/tools/order.rs` from {} nodes.\n\n\
             pub const HISTORY_WEIGHTS: [i16; {}] = {learnt:?};\n\n\
             #[rustfmt::skip]\npub static WEIGHTS: [i16; {WEIGHT_COUNT}] = [\n",
            self.nodes.len(),
            learnt.len(),
        );
        for ((name, _, columns), ends) in TABLES.into_iter().zip(STARTS.windows(2)) {
            let _ = writeln!(source, "    // By {name}.");
            for line in fixed[ends[0]..ends[1]].chunks(columns.min(16)) {
                let numbers: Vec<_> = line.iter().map(|weight| format!("{weight},")).collect();
                let _ = writeln!(source, "    {}", numbers.join(" "));
            }
        }
        source + "];\n"
    }
}

impl std::fmt::Debug for OrderSamples {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("OrderSamples").field("nodes", &self.nodes.len()).finish_non_exhaustive()
    }
}
