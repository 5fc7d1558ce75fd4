//! The settings to try.

use std::num::NonZeroUsize;

use clap::value_parser;
use kibitzer_analysis::{Budget, Settings, Strategy};

use crate::commands::analyse::search::parse_chunk;

#[derive(clap::Args)]
#[command(next_help_heading = "Grid (lists with commas; every combination is run)")]
#[group(id = "grid")]
pub struct GridFlags {
    /// The mean nodes for each position; for --chunk and --overlap, the limit of each search
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "10000", value_parser = value_parser!(u64).range(1..))]
    nodes: Vec<u64>,

    /// Strategies. The others are compared with the first [default: all that have a name, unless
    /// there is --chunk or --overlap]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    strategy: Vec<Strategy>,

    /// Sizes of the transposition table [default: to suit the nodes]
    #[arg(long, value_name = "MIB", value_delimiter = ',')]
    hash: Vec<NonZeroUsize>,

    /// Sizes of chunks [default with --overlap: 5]
    #[arg(long, value_name = "N|all", value_delimiter = ',', value_parser = parse_chunk)]
    chunk: Vec<NonZeroUsize>,

    /// Overlaps of chunks [default with --chunk: 0]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    overlap: Vec<usize>,

    /// Run chunks with an overlap at equal total nodes too
    #[arg(long, requires = "overlap")]
    equal_nodes: bool,
}

impl GridFlags {
    /// Each combination once, with those of the same nodes together.
    pub fn settings(&self) -> Vec<Settings> {
        let hashes = Vec::from_iter(self.hash.iter().map(|mib| Some(mib.get())));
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
        if self.chunk.is_empty() && self.overlap.is_empty() {
            let named = Vec::from_iter(Strategy::NAMED.iter().map(|&(_, named)| named));
            return or(&self.strategy, &named).iter().map(mean).collect();
        }
        let mut plans: Vec<_> = self.strategy.iter().map(mean).collect();
        for &size in or(&self.chunk, &[Strategy::USUAL_CHUNK]) {
            for &overlap in or(&self.overlap, &[0]) {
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
