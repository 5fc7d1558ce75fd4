//! The flags that decide how games are searched.

use std::{num::NonZeroUsize, time::Duration};

use anyhow::ensure;
use clap::{builder::RangedU64ValueParser, value_parser};
use kibitzer_analysis::{Budget, SearchLimit, Settings, Strategy};

use crate::{flags::count, outcome::usage};

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// The mean nodes for each position; with --chunk or --overlap, the limit of each search
    #[arg(long, value_name = "N", default_value_t = Budget::USUAL_NODES, value_parser = count)]
    nodes: u64,

    /// Search each position to this depth instead, for an engine that does not count nodes as we do
    #[arg(long, value_name = "PLIES", conflicts_with = "nodes", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,

    /// Search each position for this long instead. The results then differ from run to run
    #[arg(long, value_name = "MS", conflicts_with_all = ["nodes", "depth"], value_parser = count)]
    movetime: Option<u64>,

    /// How to spend the nodes: adaptive, fishnet, sequential, independent or chunks:SIZE+OVERLAP
    /// [default: adaptive; with --depth or --movetime, fishnet]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["chunk", "overlap"])]
    strategy: Option<Strategy>,

    /// Give a line and a score for this many of the best moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=256))]
    multipv: usize,

    /// The size of each job's transposition table [default: to suit --nodes]
    #[arg(long, value_name = "MIB")]
    hash: Option<NonZeroUsize>,

    /// Search in chunks: so many positions in a row share a table [default with --overlap: 5]
    #[arg(long, value_name = "N|all", value_parser = parse_chunk)]
    chunk: Option<NonZeroUsize>,

    /// Search in chunks: so many later positions fill the table first [default with --chunk: 0]
    #[arg(long, value_name = "N")]
    overlap: Option<usize>,
}

impl SearchFlags {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings = match (self.chunk, self.overlap) {
            (None, None) => Settings::new(Budget::PerPosition(self.nodes))
                .with_strategy(self.strategy.unwrap_or_default()),
            (size, overlap) => {
                let (size, overlap) = (size.unwrap_or(Strategy::USUAL_CHUNK), overlap.unwrap_or(0));
                Settings::new(Budget::PerSearch(self.nodes))
                    .with_strategy(Strategy::Chunks { size, overlap })
            }
        };
        settings.hash_mib = self.hash.map(NonZeroUsize::get);
        let time = self.movetime.map(Duration::from_millis).map(SearchLimit::Time);
        settings.limit = self.depth.map(SearchLimit::Depth).or(time);
        ensure!(
            self.strategy.is_none_or(|asked| asked == settings.effective_strategy()),
            usage("adaptive shares out nodes, so it cannot search by --depth or --movetime")
        );
        Ok(settings.with_multipv(self.multipv))
    }
}

pub fn parse_chunk(text: &str) -> Result<NonZeroUsize, &'static str> {
    match text {
        "all" => Ok(NonZeroUsize::MAX),
        _ => text.parse().map_err(|_| "expected a number from 1, or \"all\""),
    }
}
