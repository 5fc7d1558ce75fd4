//! A fixed piece of work, to time an engine and to tell one version's search from another's.

use std::{fmt, time::Duration};

use kibitzer_board::Position;
use kibitzer_eval::{Limits, time::Instant};

use crate::Engine;

/// What searching a fixed set of positions took. `Display` writes `<n> nodes <m> nps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bench {
    /// The nodes searched. With one thread this is a signature of the search and the evaluation.
    pub nodes: u64,
    /// The time that they took.
    pub elapsed: Duration,
}

impl Bench {
    /// The depth that gives the signature.
    pub const DEFAULT_DEPTH: u32 = 13;

    /// The positions, from all phases of engine games.
    pub fn positions() -> impl Iterator<Item = Position> {
        include_str!("bench.epd").lines().map(|fen| fen.parse().expect("the list is tested"))
    }

    /// Searches each position within `limits`, clearing the engine before each.
    pub fn run(engine: &mut Engine, limits: &Limits) -> Self {
        let start = Instant::now();
        let search = |position| {
            engine.clear();
            engine.search(position, limits).nodes
        };
        Self { nodes: Self::positions().map(search).sum(), elapsed: start.elapsed() }
    }

    /// The speed.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-9)) as u64
    }
}

impl fmt::Display for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} nodes {} nps", self.nodes, self.nodes_per_second())
    }
}
