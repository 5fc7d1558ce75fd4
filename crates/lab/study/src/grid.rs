//! The settings to try.

use std::num::NonZeroUsize;

use kibitzer_analysis::{Budget, Settings, Strategy};

/// Lists of settings, of which every combination is tried.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grid {
    /// The mean nodes for each position; for chunks with an overlap, the limit of each search.
    pub nodes: Vec<u64>,
    /// Strategies. With none, and no chunks or overlaps, all that have a name.
    pub strategies: Vec<Strategy>,
    /// Sizes of the transposition table in MiB. With none, one to suit the nodes.
    pub hashes: Vec<NonZeroUsize>,
    /// Sizes of chunks. With overlaps alone, [`Strategy::USUAL_CHUNK`].
    pub chunks: Vec<NonZeroUsize>,
    /// Overlaps of chunks. With chunks alone, 0.
    pub overlaps: Vec<usize>,
    /// Whether chunks with an overlap are tried at equal total nodes too.
    pub equal_nodes: bool,
}

impl Grid {
    /// The named strategies at each of these budgets.
    pub fn new(nodes: impl IntoIterator<Item = u64>) -> Self {
        Self { nodes: nodes.into_iter().collect(), ..Self::default() }
    }

    /// Each combination once, with those of the same nodes together.
    pub fn settings(&self) -> Vec<Settings> {
        let hashes = Vec::from_iter(self.hashes.iter().map(|mib| Some(mib.get())));
        let mut all = Vec::new();
        for &nodes in &self.nodes {
            for (strategy, budget) in self.plans(nodes) {
                for &hash_mib in or(&hashes, &[None]) {
                    let mut settings = Settings::new(budget).with_strategy(strategy);
                    settings.hash_mib = hash_mib;
                    if !all.contains(&settings) {
                        all.push(settings);
                    }
                }
            }
        }
        all
    }

    fn plans(&self, nodes: u64) -> Vec<(Strategy, Budget)> {
        let mean = |&strategy: &Strategy| (strategy, Budget::PerPosition(nodes));
        if self.chunks.is_empty() && self.overlaps.is_empty() {
            let named = Vec::from_iter(Strategy::NAMED.iter().map(|&(_, named)| named));
            return or(&self.strategies, &named).iter().map(mean).collect();
        }
        let mut plans: Vec<_> = self.strategies.iter().map(mean).collect();
        for &size in or(&self.chunks, &[Strategy::USUAL_CHUNK]) {
            for &overlap in or(&self.overlaps, &[0]) {
                // Nothing follows a chunk that is the whole game.
                let overlap = if size == NonZeroUsize::MAX { 0 } else { overlap };
                let chunks = Strategy::Chunks { size, overlap };
                if overlap > 0 {
                    plans.push((chunks, Budget::PerSearch(nodes)));
                }
                if overlap == 0 || self.equal_nodes {
                    plans.push(mean(&chunks));
                }
            }
        }
        plans
    }
}

fn or<'a, T>(given: &'a [T], default: &'a [T]) -> &'a [T] {
    if given.is_empty() { default } else { given }
}
