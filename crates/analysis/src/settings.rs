//! Everything, besides the engine, that decides the result.

use std::time::Duration;

use crate::Strategy;

/// How many nodes to spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Budget {
    /// The mean for each reported position. Searches that only fill the table are paid out of it,
    /// so strategies compare at equal cost.
    PerPosition(u64),
    /// The limit of every search, so an overlap costs extra.
    PerSearch(u64),
}

impl Budget {
    /// The default for each position, which comes to a few seconds a game.
    pub const USUAL_NODES: u64 = 100_000;

    /// The number, whichever its meaning.
    pub const fn nodes(self) -> u64 {
        let (Self::PerPosition(nodes) | Self::PerSearch(nodes)) = self;
        nodes
    }

    /// The limit of each search, if all get the same.
    pub(crate) fn share(self, positions: usize, searches: usize) -> u64 {
        match self {
            Self::PerSearch(nodes) => nodes,
            Self::PerPosition(nodes) => {
                let share = u128::from(nodes) * positions as u128 / searches.max(1) as u128;
                share.try_into().unwrap_or(u64::MAX)
            }
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::PerPosition(Self::USUAL_NODES)
    }
}

/// A limit for each search in place of nodes, for an engine that does not count them as we do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum SearchLimit {
    /// So many plies.
    Depth(u32),
    /// So much time. The results then differ from run to run.
    Time(Duration),
}

/// Everything, besides the engine, that decides the result of an analysis.
///
/// ```
/// use kibitzer_analysis::{Budget, Settings, Strategy};
///
/// let settings = Settings::new(Budget::PerSearch(1_000_000)).with_strategy(Strategy::INDEPENDENT);
/// assert_eq!(settings.effective_hash_mib(), 8);
/// assert_eq!(settings.with_hash_mib(64).effective_hash_mib(), 64);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Settings {
    /// How many nodes to spend.
    pub budget: Budget,
    /// How to spend them.
    pub strategy: Strategy,
    /// How many of the best moves get a line and a score. They share the budget.
    pub multipv: usize,
    /// The size of each searcher's table; `None` to have it follow from the budget.
    pub hash_mib: Option<usize>,
    /// What ends each search, if not its share of the budget.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub limit: Option<SearchLimit>,
}

impl Settings {
    /// The default strategy with one line a position.
    pub fn new(budget: Budget) -> Self {
        Self { budget, strategy: Strategy::default(), multipv: 1, hash_mib: None, limit: None }
    }

    /// Searches by depth or time. The budget then only sets the size of the table.
    pub fn by_limit(limit: SearchLimit) -> Self {
        Self { limit: Some(limit), ..Self::default().with_strategy(Strategy::Fishnet) }
    }

    /// The strategy that is used. [`Strategy::Adaptive`] shares out nodes, so with another
    /// [`limit`](Self::limit) it gives way to [`Strategy::Fishnet`].
    pub fn effective_strategy(&self) -> Strategy {
        match (self.strategy, self.limit) {
            (Strategy::Adaptive, Some(_)) => Strategy::Fishnet,
            (strategy, _) => strategy,
        }
    }

    /// Sets the strategy.
    #[must_use]
    pub fn with_strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// Sets how many moves get a line.
    #[must_use]
    pub fn with_multipv(self, multipv: usize) -> Self {
        Self { multipv, ..self }
    }

    /// Sets the size of each searcher's table.
    #[must_use]
    pub fn with_hash_mib(self, hash_mib: usize) -> Self {
        Self { hash_mib: Some(hash_mib), ..self }
    }

    /// The size of each searcher's table in MiB. Unless it is set, it is a power of two from 1 to
    /// 128 that holds the searches which share it. A larger one would only be slower to clear.
    pub fn effective_hash_mib(&self) -> usize {
        const BYTES_PER_NODE: u64 = 8;
        // Searches further back than this have little left to give.
        const USEFUL_SEARCHES: usize = 16;

        let searches = self.strategy.searches_per_table().min(USEFUL_SEARCHES) as u64;
        let mib = self.budget.nodes().saturating_mul(searches * BYTES_PER_NODE).div_ceil(1 << 20);
        self.hash_mib.unwrap_or(mib.min(128).next_power_of_two() as usize)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}
