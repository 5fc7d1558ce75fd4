//! The settings to try.

use std::num::NonZeroUsize;

use kibitzer_analysis::Strategy;
use kibitzer_study::Grid;

use crate::{commands::analyse::search::parse_chunk, flags::count};

#[derive(clap::Args)]
#[command(next_help_heading = "Grid (lists with commas; every combination is run)")]
#[group(id = "grid")]
pub struct GridFlags {
    /// The mean nodes for each position; for --chunk and --overlap, the limit of each search
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "10000", value_parser = count)]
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
    pub fn grid(self) -> Grid {
        let mut grid = Grid::new(self.nodes);
        (grid.strategies, grid.hashes) = (self.strategy, self.hash);
        (grid.chunks, grid.overlaps, grid.equal_nodes) =
            (self.chunk, self.overlap, self.equal_nodes);
        grid
    }
}
