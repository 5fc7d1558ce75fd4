//! How one combination of settings did.

use kibitzer_analysis::{
    Budget, Settings,
    quality::{Figure, Metric, Tally, Verdict},
};

use crate::{Record, Reference, reference::expectation};

/// How one combination of settings did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The settings.
    pub settings: Settings,
    /// The errors in each game.
    pub tallies: Vec<Tally>,
    /// The mean nodes for each position, the opening included.
    pub nodes_spent: f64,
    /// The most nodes that had to be searched one after another, as a mean over the games.
    pub longest_chain: f64,
    /// The nodes over the longest chains: the most that any number of cores speeds up one game.
    pub parallelism: f64,
    /// The [contradictions](kibitzer_analysis::Contradiction) for each 1,000 plies.
    pub contradictions: f64,
}

impl Row {
    pub(crate) fn new(settings: Settings, records: &[Record], reference: &Reference) -> Self {
        let mut tallies = Vec::new();
        for ((game, record), truth) in reference.games.iter().zip(records).zip(&reference.truths) {
            let (positions, found) = (game.history.positions(), record.opinions(&game.history));
            let found = found.expect("a record that does not fit its game is not used");
            let pair = |&(ply, truth): &(usize, Verdict)| {
                let (score, best) = found[ply];
                (Verdict { expectation: expectation(score, &positions[ply]), best }, truth)
            };
            let verdicts = truth.verdicts.iter().map(pair);
            tallies.push(Tally::of(verdicts, &game.history, &found, &truth.opinions));
        }
        let sum =
            |part: fn(&Record) -> u64| records.iter().map(|game| part(game) as f64).sum::<f64>();
        let (games, positions) = (records.len() as f64, sum(|game| game.positions.len() as u64));
        let (nodes, chains) = (sum(|game| game.nodes), sum(|game| game.longest_chain));
        Self {
            settings,
            tallies,
            nodes_spent: nodes / positions,
            longest_chain: chains / games,
            parallelism: nodes / chains.max(1.0),
            contradictions: 1000.0 * sum(|game| game.contradictions) / (positions - games),
        }
    }

    /// The positions that were scored.
    pub fn positions(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.positions).sum()
    }

    pub(crate) fn pays_extra_for_overlap(&self) -> bool {
        matches!(self.settings.budget, Budget::PerSearch(_))
    }

    /// The mean error; `None` if the reference has nothing to measure it by.
    pub fn mean(&self, metric: Metric) -> Option<Figure> {
        metric.mean(&self.tallies)
    }
}
