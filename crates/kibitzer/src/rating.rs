//! Playing at a rating, with the errors that people make.

use kibitzer_board::{History, Move, PieceValues, Position};
use kibitzer_eval::{Limits, Line, Random, Score, SearchResult};

/// How strong an engine plays, on the scale of Stockfish 15.1's `UCI_Elo`.
///
/// A weaker player calculates less, misjudges each move a little, and now and then overlooks a move of
/// its own or the reply that refutes one. It still takes what plainly hangs, and finishes a won game.
///
/// ```
/// use kibitzer::{Engine, Rating};
///
/// Engine::new().set_rating(Rating::new(1200));
/// assert_eq!([0, 5, 20].map(|level| Rating::of_skill(level).elo()), [600, 1300, 3400]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(u32);

/// What a rating does to the play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Handicap {
    nodes: u64,
    /// The best moves among which it chooses.
    candidates: u64,
    /// The most by which a move is misjudged, in centipawns.
    error: u64,
    /// How often a move or a reply is overlooked, per mille.
    oversights: u64,
}

/// Handicaps every [`STEP`] points from [`Rating::MIN`]. How they were set is in docs/performance.md.
const HANDICAPS: [[u64; 4]; 8] = [
    [1_500, 26, 420, 550],
    [2_000, 22, 230, 360],
    [4_200, 18, 118, 285],
    [14_000, 15, 44, 190],
    [60_000, 12, 20, 102],
    [90_000, 8, 9, 30],
    [170_000, 3, 3, 5],
    [1_000_000, 1, 0, 0],
];
const STEP: u32 = 400;
/// With this lead it stops erring, or it might never mate.
const WON: Score = Score::Cp(1000);
const FINISHING_NODES: u64 = 5_000;
/// A capture that wins this much is seen by anyone.
const OBVIOUS_GAIN: i32 = 500;
/// Only a best move that is better by more than this may be played in its place.
const POISONED: i64 = 300;
const REPLY_NODES: u64 = 300;

impl Rating {
    /// A beginner.
    pub const MIN: Self = Self(600);
    /// Full strength.
    pub const FULL: Self = Self(Self::MIN.0 + STEP * (HANDICAPS.len() as u32 - 1));
    /// The skill level of full strength.
    pub const FULL_SKILL: u8 = 20;

    /// The nearest rating that there is.
    pub fn new(elo: u32) -> Self {
        Self(elo).clamp(Self::MIN, Self::FULL)
    }

    /// The rating that a skill level names. Levels 0 to [`FULL_SKILL`](Self::FULL_SKILL) are evenly
    /// spaced from [`MIN`](Self::MIN) to [`FULL`](Self::FULL).
    pub fn of_skill(level: u8) -> Self {
        let per_level = (Self::FULL.0 - Self::MIN.0) / u32::from(Self::FULL_SKILL);
        Self::new(Self::MIN.0 + per_level * u32::from(level))
    }

    /// The rating as a number.
    pub const fn elo(self) -> u32 {
        self.0
    }

    fn handicap(self) -> Handicap {
        let above = self.0 - Self::MIN.0;
        let (row, part) = ((above / STEP) as usize, u64::from(above % STEP));
        let (low, high) = (HANDICAPS[row], HANDICAPS[(row + 1).min(HANDICAPS.len() - 1)]);
        let between = |a: u64, b: u64| (a * (u64::from(STEP) - part) + b * part) / u64::from(STEP);
        let [_, candidates, error, oversights] =
            std::array::from_fn(|at| between(low[at], high[at]));
        // Strength follows the logarithm of the nodes, which the mean of their roots comes close to.
        let root = |nodes: u64| (nodes << 40).isqrt().isqrt();
        Handicap {
            nodes: between(root(low[0]), root(high[0])).pow(4) >> 40,
            candidates,
            error,
            oversights,
        }
    }

    /// Chooses a move. The result has its true score and line.
    pub(crate) fn play(
        self,
        game: &History,
        limits: &Limits,
        random: &mut Random,
        search: &mut dyn FnMut(&History, &Limits) -> SearchResult,
    ) -> SearchResult {
        let handicap = self.handicap();
        let mut thinking = Thinking { limits, search, nodes: 0 };
        let lines = limits.multipv.max(handicap.candidates as usize);
        let mut result = thinking.search(game, handicap.nodes, lines, &limits.search_moves);
        if result.score() >= WON {
            let is_shallow = handicap.nodes / handicap.candidates < FINISHING_NODES;
            if is_shallow && thinking.can_afford(FINISHING_NODES) {
                result =
                    thinking.search(game, FINISHING_NODES, limits.multipv, &limits.search_moves);
            }
        } else if result.best_move().is_some() {
            let mut lines: Vec<Line> = result.lines().cloned().collect();
            let is_sound = |at: usize| value(lines[at].score) + POISONED >= value(lines[0].score);
            let candidates = match lines.iter().position(|line| is_obvious(game, line.pv[0])) {
                Some(capture) if is_sound(capture) => vec![capture],
                Some(capture) => vec![0, capture],
                None => (0..lines.len()).collect(),
            };
            let judge = |&at: &usize| handicap.judge(game, &lines[at], random, &mut thinking);
            let values: Vec<_> = candidates.iter().map(judge).collect();
            let chosen = candidates.into_iter().zip(values).rev().max_by_key(|&(_, value)| value);
            result.best = lines.remove(chosen.map_or(0, |(at, _)| at));
            result.alternatives = lines;
        }
        result.alternatives.truncate(limits.multipv.saturating_sub(1));
        result.nodes = thinking.nodes;
        result
    }
}

impl Default for Rating {
    fn default() -> Self {
        Self::FULL
    }
}

/// The searches for one move, which share its limits.
struct Thinking<'a> {
    limits: &'a Limits,
    search: &'a mut dyn FnMut(&History, &Limits) -> SearchResult,
    nodes: u64,
}

impl Thinking<'_> {
    /// Further searches are so short that only a clock which is nearly out need refuse them.
    fn can_afford(&self, nodes: u64) -> bool {
        let clocks = self.limits.clock.iter().flat_map(|clock| clock.remaining);
        self.limits.nodes.is_none_or(|limit| self.nodes + nodes <= limit)
            && clocks.chain(self.limits.move_time).all(|time| time.as_millis() >= 50)
            && !self.limits.stop.as_ref().is_some_and(|stop| stop.is_stopped())
    }

    fn search(&mut self, game: &History, nodes: u64, lines: usize, moves: &[Move]) -> SearchResult {
        let nodes = nodes.min(self.limits.nodes.unwrap_or(u64::MAX));
        let limits = self.limits.clone().with_nodes(nodes).with_multipv(lines);
        let result = (self.search)(game, &limits.with_search_moves(moves.iter().copied()));
        self.nodes += result.nodes;
        result
    }
}

impl Handicap {
    /// What a move seems to be worth; `None` if it is not thought of.
    fn judge(
        self,
        game: &History,
        line: &Line,
        random: &mut Random,
        thinking: &mut Thinking<'_>,
    ) -> Option<i64> {
        let mut overlooks = || (random.below(1000) as u64) < self.oversights;
        let (misses_move, misses_reply) = (overlooks(), overlooks());
        if misses_move && !is_recapture(game, line.pv[0]) {
            return None;
        }
        let hoped_for = misses_reply.then(|| without_best_reply(game, line, thinking)).flatten();
        // The sum of two errors is mostly small.
        let mut error = || random.below(self.error as usize + 1) as i64;
        Some(value(hoped_for.unwrap_or(line.score)) + error() - error())
    }
}

/// On one scale, on which no error hides a mate or a table win.
fn value(score: Score) -> i64 {
    const PROVEN: i64 = 1 << 40;
    match score {
        Score::Mating(moves) => 2 * PROVEN - 1000 * i64::from(moves),
        Score::TableWin(plies) => PROVEN - i64::from(plies),
        Score::Cp(centipawns) => centipawns.into(),
        Score::TableLoss(plies) => i64::from(plies) - PROVEN,
        Score::Mated(moves) => 1000 * i64::from(moves) - 2 * PROVEN,
    }
}

/// A move's score if the opponent had to choose another reply. Nobody overlooks a recapture.
fn without_best_reply(game: &History, line: &Line, thinking: &mut Thinking<'_>) -> Option<Score> {
    let (mut next, &reply) = (game.clone(), line.pv.get(1)?);
    next.play(line.pv[0]).ok()?;
    let mut others = next.position().legal_moves();
    others.retain(|mv| mv.to() != reply.to());
    let is_hidden =
        !others.is_empty() && !is_recapture(&next, reply) && !next.position().is_check();
    let is_tactic = is_forcing(next.position(), reply);
    (is_hidden && is_tactic && thinking.can_afford(REPLY_NODES))
        .then(|| -thinking.search(&next, REPLY_NODES, 1, &others).score())
}

fn is_forcing(position: &Position, mv: Move) -> bool {
    position.captured(mv).is_some() || position.gives_check(mv)
}

fn is_recapture(game: &History, mv: Move) -> bool {
    let last = game.moves().last().zip(game.positions().iter().rev().nth(1));
    last.is_some_and(|(&last, before)| last.to() == mv.to() && before.captured(last).is_some())
}

fn is_obvious(game: &History, mv: Move) -> bool {
    game.position().exchange(mv, &PieceValues::CLASSIC) >= OBVIOUS_GAIN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_is_never_more_handicapped() {
        let all = Vec::from_iter((0..4000).map(|elo| Rating::new(elo).handicap()));
        for (low, high) in all.iter().zip(&all[1..]) {
            assert!(
                low.nodes <= high.nodes
                    && low.error >= high.error
                    && low.oversights >= high.oversights
            );
        }
    }
}
