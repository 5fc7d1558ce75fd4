//! The flags that decide how games are searched.

use std::{num::NonZeroUsize, time::Duration};

use anyhow::ensure;
use clap::{builder::RangedU64ValueParser, value_parser};
use kibitzer_analysis::{Budget, Settings, Strategy};

use crate::{flags::count, outcome::usage};

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct LimitFlags {
    /// The nodes for each position. In games they are a mean, unless there is --chunk or --overlap
    /// [default: 48000, or 100000 for `search`]
    #[arg(long, value_name = "N", value_parser = count)]
    nodes: Option<u64>,

    /// Search each position to this depth instead, for an engine that does not count nodes as we do
    #[arg(long, value_name = "PLIES", conflicts_with = "nodes", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,

    /// Search each position for this long instead. The results then differ from run to run
    #[arg(long, value_name = "MS", conflicts_with_all = ["nodes", "depth"], value_parser = count)]
    movetime: Option<u64>,

    /// Give a line and a score for this many of the best moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=256))]
    multipv: usize,

    /// The size of each job's transposition table [default: to suit --nodes]
    #[arg(long, value_name = "MIB")]
    hash: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    #[command(flatten)]
    limits: LimitFlags,

    /// Give each game this long on the wall clock instead, with every job. The results then differ from run to run
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    #[arg(conflicts_with_all = ["nodes", "depth", "movetime", "strategy", "chunk", "overlap"])]
    time: Option<Duration>,

    /// How to spend the nodes: adaptive, fishnet, sequential, independent or chunks:SIZE+OVERLAP
    /// [default: adaptive; with --depth or --movetime, fishnet]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["chunk", "overlap"])]
    strategy: Option<Strategy>,

    /// Search in chunks: so many positions in a row share a table [default with --overlap: 5]
    #[arg(long, value_name = "N|all", value_parser = parse_chunk)]
    chunk: Option<NonZeroUsize>,

    /// Search in chunks: so many later positions fill the table first [default with --chunk: 0]
    #[arg(long, value_name = "N")]
    overlap: Option<usize>,

    /// Judge the moves of variations too, and list the holes in a repertoire
    #[arg(long, conflicts_with = "time")]
    variations: bool,
}

impl LimitFlags {
    pub fn settings(&self, budget: fn(u64) -> Budget, usual: u64, strategy: Strategy) -> Settings {
        let nodes = self.nodes.unwrap_or(usual);
        let time = self.movetime.map(Duration::from_millis).map(Budget::MoveTime);
        let budget = self.depth.map(Budget::Depth).or(time).unwrap_or(budget(nodes));
        let mut settings = Settings::new(budget).with_strategy(strategy).with_multipv(self.multipv);
        settings.hash_mib = self.hash.map(NonZeroUsize::get);
        settings
    }
}

impl SearchFlags {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings = match (self.chunk, self.overlap) {
            (None, None) => self.limits.settings(
                Budget::PerPosition,
                Budget::USUAL_NODES,
                self.strategy.unwrap_or_default(),
            ),
            (size, overlap) => {
                let (size, overlap) = (size.unwrap_or(Strategy::USUAL_CHUNK), overlap.unwrap_or(0));
                self.limits.settings(
                    Budget::PerSearch,
                    Budget::USUAL_NODES,
                    Strategy::Chunks { size, overlap },
                )
            }
        };
        settings.budget = self.time.map_or(settings.budget, Budget::Time);
        ensure!(
            self.strategy.is_none_or(|asked| asked == settings.effective_strategy()),
            usage("adaptive shares out nodes, so it cannot search by --depth or --movetime")
        );
        Ok(settings.with_variations(self.variations))
    }
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds >= 0.001);
    seconds
        .and_then(|it| Duration::try_from_secs_f64(it).ok())
        .ok_or("expected seconds, from 0.001")
}

pub fn parse_chunk(text: &str) -> Result<NonZeroUsize, &'static str> {
    match text {
        "all" => Ok(NonZeroUsize::MAX),
        _ => text.parse().map_err(|_| "expected a number from 1, or \"all\""),
    }
}
