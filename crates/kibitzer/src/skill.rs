//! Playing below full strength.

use kibitzer_board::Position;
use kibitzer_eval::{Limits, Line, Score, SearchResult};

/// How well an engine plays, from level 0 to 20.
///
/// Below 20 it searches less deeply, and misjudges each of its best few moves by a random amount.
/// The errors follow from the position and the seed, so a game can be replayed.
///
/// ```
/// use kibitzer::{Engine, Skill};
///
/// Engine::new().set_skill(Skill::new(5).with_seed(2024));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill {
    level: u8,
    seed: u64,
}

/// The largest error, in centipawns, for each level below the top.
const ERROR_PER_LEVEL: u64 = 14;
/// Far beyond any error: mates that the search sees are always taken, and avoided.
const MATE_CENTIPAWNS: i64 = 1 << 40;

impl Skill {
    /// Full strength: level 20.
    pub const FULL: Self = Self { level: 20, seed: 0 };

    /// A level. Those above 20 count as 20.
    pub fn new(level: u8) -> Self {
        Self { level: level.min(Self::FULL.level), seed: 0 }
    }

    /// The same level with other errors. Change the seed between games for variety.
    #[must_use]
    pub const fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The level, from 0 to 20.
    pub const fn level(self) -> u8 {
        self.level
    }

    pub(crate) fn is_full(self) -> bool {
        self.handicap() == 0
    }

    fn handicap(self) -> u8 {
        Self::FULL.level - self.level
    }

    /// Limits that keep the search shallow and give several moves to choose from.
    pub(crate) fn restrict(self, limits: &Limits) -> Limits {
        let depth = limits.depth.unwrap_or(u32::MAX).min(1 + u32::from(self.level) * 2 / 3);
        let candidates = limits.multipv.max(3 + usize::from(self.handicap()) / 4);
        limits.clone().with_depth(depth).with_multipv(candidates)
    }

    /// Puts the line that looks best through the errors first, and keeps `multipv` lines.
    pub(crate) fn choose(
        self,
        position: &Position,
        mut result: SearchResult,
        multipv: usize,
    ) -> SearchResult {
        let mut lines: Vec<_> = result.lines().cloned().collect();
        let chosen =
            (0..lines.len()).max_by_key(|&index| self.noisy_score(position, &lines[index]));
        result.best = lines.remove(chosen.unwrap_or(0));
        lines.truncate(multipv.saturating_sub(1));
        result.alternatives = lines;
        result
    }

    fn noisy_score(self, position: &Position, line: &Line) -> i64 {
        let scramble = |x: u64| (x ^ x >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mv = line.pv.first().map_or(0, |mv| mv.to_bits().into());
        let random = scramble(scramble(position.key() ^ scramble(self.seed)) ^ mv) >> 48;
        let error = (random * ERROR_PER_LEVEL * u64::from(self.handicap())) >> 16;
        match line.score {
            Score::Mating(moves) => MATE_CENTIPAWNS - i64::from(moves),
            Score::Mated(moves) => i64::from(moves) - MATE_CENTIPAWNS,
            other => i64::from(other.uci_centipawns().unwrap_or(0)) + error as i64,
        }
    }
}

impl Default for Skill {
    fn default() -> Self {
        Self::FULL
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::*;

    fn choices(level: u8, position: &Position) -> HashSet<String> {
        let mut engine = Engine::new();
        let choose = |seed| {
            engine.clear();
            engine.set_skill(Skill::new(level).with_seed(seed));
            engine.search(position, &Limits::nodes(3000)).best_move().unwrap().to_string()
        };
        (0..20).map(choose).collect()
    }

    #[test]
    fn only_lower_levels_vary_their_moves() {
        assert_eq!(choices(20, &Position::start()).len(), 1);
        assert!(choices(0, &Position::start()).len() > 3);
    }

    #[test]
    fn the_observer_sees_each_iteration_and_the_chosen_move() {
        let (mut engine, mut seen) = (Engine::new(), Vec::new());
        engine.set_skill(Skill::new(6));
        let result = engine.search_observed(Position::start(), &Limits::none(), |progress| {
            seen.push(progress.result.clone());
        });
        assert_eq!(seen.iter().map(|result| result.depth).collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
        assert_eq!((seen.last(), result.lines().count()), (Some(&result), 1));
    }

    #[test]
    fn the_lowest_level_still_mates_in_one() {
        let position = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1".parse().unwrap();
        assert_eq!(choices(0, &position), HashSet::from(["b1b8".to_owned()]));
    }
}
