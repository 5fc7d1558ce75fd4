//! How one combination of settings did.

use anyhow::{Context, Result};
use kibitzer_analysis::{
    Budget, Settings,
    quality::{Figure, Metric, Tally, Verdict},
};

use super::{
    reference::{Reference, expectation},
    store::Record,
};

pub struct Row {
    pub settings: Settings,
    tallies: Vec<Tally>,
    /// The mean for each position, the opening included.
    pub nodes_spent: f64,
    /// The mean over the games, in nodes.
    pub longest_chain: f64,
    /// The nodes over the longest chains: the most that any number of cores speeds up one game.
    pub parallelism: f64,
    /// For each 1,000 plies.
    pub contradictions: f64,
}

impl Row {
    pub fn new(settings: Settings, records: &[Record], reference: &Reference) -> Result<Self> {
        let mut tallies = Vec::new();
        for ((game, record), truths) in reference.games.iter().zip(records).zip(&reference.verdicts)
        {
            let pair = |&(ply, truth): &(usize, Verdict)| {
                let (position, found) = (&game.history.positions()[ply], &record.positions[ply]);
                let best = found.best.as_ref().map(|best| position.parse_uci(best)).transpose();
                let best = best.with_context(|| format!("the kept run of game {}", game.number))?;
                Ok((Verdict { expectation: expectation(found.score(), position), best }, truth))
            };
            tallies.push(Tally::of(truths.iter().map(pair).collect::<Result<Vec<_>>>()?));
        }
        let sum =
            |part: fn(&Record) -> u64| records.iter().map(|game| part(game) as f64).sum::<f64>();
        let (games, positions) = (records.len() as f64, sum(|game| game.positions.len() as u64));
        let (nodes, chains) = (sum(|game| game.nodes), sum(|game| game.longest_chain));
        Ok(Self {
            settings,
            tallies,
            nodes_spent: nodes / positions,
            longest_chain: chains / games,
            parallelism: nodes / chains.max(1.0),
            contradictions: 1000.0 * sum(|game| game.contradictions) / (positions - games),
        })
    }

    pub fn games(&self) -> usize {
        self.tallies.len()
    }

    /// The positions that were scored.
    pub fn positions(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.positions).sum()
    }

    pub fn pays_extra_for_overlap(&self) -> bool {
        matches!(self.settings.budget, Budget::PerSearch(_))
    }

    pub fn mean(&self, metric: Metric) -> Figure {
        metric.mean(&self.tallies).expect("each game of a reference has a position")
    }

    /// Beside the first of `rows` that has the same nodes, unless that is this one.
    pub fn relative(&self, metric: Metric, rows: &[Self]) -> Option<Figure> {
        let nodes = self.settings.budget.nodes();
        let baseline = rows.iter().find(|row| row.settings.budget.nodes() == nodes);
        let baseline = baseline.filter(|row| row.settings != self.settings)?;
        metric.relative(&self.tallies, &baseline.tallies)
    }
}
