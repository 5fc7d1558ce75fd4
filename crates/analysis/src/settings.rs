//! Everything, besides the engine, that decides the result.

use std::time::Duration;

use crate::Strategy;

/// How much to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Budget {
    /// The mean nodes for each reported position. Searches that only fill the table are paid out of
    /// it, so strategies compare at equal cost.
    PerPosition(u64),
    /// The nodes of every search, so an overlap costs extra.
    PerSearch(u64),
    /// The time for each game, on the wall clock. The results then differ from run to run.
    Time(Duration),
    /// The plies of every search, for an engine that does not count nodes as we do.
    Depth(u32),
    /// The time of every search. The results then differ from run to run.
    MoveTime(Duration),
}

impl Budget {
    /// The default for each position, which comes to a second or two a game.
    pub const USUAL_NODES: u64 = 48_000;

    /// The nodes, whichever their meaning; `None` for a depth or a time.
    pub const fn nodes(self) -> Option<u64> {
        match self {
            Self::PerPosition(nodes) | Self::PerSearch(nodes) => Some(nodes),
            _ => None,
        }
    }

    /// Whether the results depend on the machine's speed.
    pub const fn is_timed(self) -> bool {
        matches!(self, Self::Time(_) | Self::MoveTime(_))
    }

    /// The nodes of each search, if all get the same.
    pub(crate) fn share(self, positions: usize, searches: usize) -> u64 {
        let Self::PerPosition(nodes) = self else { return self.nodes().unwrap_or(u64::MAX) };
        let share = u128::from(nodes) * positions as u128 / searches.max(1) as u128;
        share.try_into().unwrap_or(u64::MAX)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::PerPosition(Self::USUAL_NODES)
    }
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
    /// How much to search.
    pub budget: Budget,
    /// How to spend that.
    pub strategy: Strategy,
    /// How many of the best moves get a line and a score. They share the budget.
    pub multipv: usize,
    /// The size of each searcher's table; `None` to have it follow from the budget.
    pub hash_mib: Option<usize>,
    /// Whether a report on a game [covers its variations](crate::Analyst::analyse_variations) too.
    pub variations: bool,
}

impl Settings {
    /// The default strategy with one line a position.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            strategy: Strategy::default(),
            multipv: 1,
            hash_mib: None,
            variations: false,
        }
    }

    /// The strategy that is used. Only [`Strategy::Adaptive`] can share out a game's time. It cannot
    /// share out the depth or the time of each search, and gives way to [`Strategy::Fishnet`].
    pub fn effective_strategy(&self) -> Strategy {
        match (self.strategy, self.budget) {
            (_, Budget::Time(_)) => Strategy::Adaptive,
            (Strategy::Adaptive, Budget::Depth(_) | Budget::MoveTime(_)) => Strategy::Fishnet,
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

    /// Sets whether reports cover variations.
    #[must_use]
    pub fn with_variations(self, variations: bool) -> Self {
        Self { variations, ..self }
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

        let searches = self.effective_strategy().searches_per_table() as u64;
        let nodes = self.budget.nodes().unwrap_or(100_000);
        let mib = nodes.saturating_mul(searches * BYTES_PER_NODE).div_ceil(1 << 20);
        self.hash_mib.unwrap_or(mib.min(128).next_power_of_two() as usize)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}
