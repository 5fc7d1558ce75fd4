//! How one combination of settings did.

use kibitzer_analysis::{Budget, Settings, quality::Metric};

use crate::{Figure, Record, Reference, tally::Tally};

/// How one combination of settings did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The settings.
    pub settings: Settings,
    /// The errors in each game.
    pub(crate) tallies: Vec<Tally>,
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
        let games = reference.games.iter().zip(records).zip(&reference.truths);
        let tallies =
            games.map(|((game, record), truth)| Tally::of(&game.history, record, truth)).collect();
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

    /// The moves that were scored.
    pub fn moves(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.count(Metric::LossError) as u64).sum()
    }

    /// The nodes of its budget; 0 for a depth or a time.
    pub(crate) fn nodes(&self) -> u64 {
        self.settings.budget.nodes().unwrap_or(0)
    }

    pub(crate) fn pays_extra_for_overlap(&self) -> bool {
        matches!(self.settings.budget, Budget::PerSearch(_))
    }

    /// The mean error; `None` if the reference has nothing to measure it by.
    pub fn mean(&self, metric: Metric) -> Option<Figure> {
        Figure::of_ratio(
            metric,
            self.tallies.iter().map(|game| (game.sum(metric), game.count(metric))),
        )
    }
}
