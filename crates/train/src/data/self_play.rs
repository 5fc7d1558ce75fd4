//! Seeded games of the search against itself.

use std::sync::{Arc, Mutex};

use kibitzer_board::{History, Outcome, Position};
use kibitzer_eval::{Evaluator, Limits, Random, Scale, Score};
use kibitzer_search::{Search, SizeError};

use super::{Recipe, Sample, Sampling};

const LONGEST_GAME: usize = 400;
/// A side that leads by this much moves at random [`LEADER_FACTOR`] times as often. Weak play
/// would otherwise settle nearly every game before an even endgame.
const LEAD: Score = Score::Cp(200);
const LEADER_FACTOR: f64 = 10.0;
/// A game ends after so many plies in a row with a score of at least [`WON`], for the same side.
const WON_PLIES: i32 = 12;
const WON: Score = Score::Cp(700);
/// And, from [`DRAWN_FROM_PLY`] on, after so many with a score within [`DRAWN`].
const DRAWN_PLIES: u32 = 20;
const DRAWN_FROM_PLY: usize = 80;
const DRAWN: Score = Score::Cp(8);

/// How games are played. A game follows from the seed and its number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SelfPlay {
    /// Decides the openings and the random moves.
    pub seed: u64,
    /// The nodes for each move.
    pub nodes: u64,
    /// The random plies that start a game; half the games get one more.
    pub random_plies: usize,
    /// The chance that a later move is random. It is ten times that for a side two pawns ahead, so
    /// results mean little unless this is 0.
    pub random_moves: f64,
    /// Which positions are offered for sampling.
    pub harvest: Harvest,
}

/// Which positions of a self-play game are offered for sampling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harvest {
    /// Those on the board.
    Played,
    /// All that the searches evaluate: far more, and what a network will meet in a search.
    Evaluated,
}

/// Very short searches, for many varied games.
impl Default for SelfPlay {
    fn default() -> Self {
        Self {
            seed: 0,
            nodes: 150,
            random_plies: 4,
            random_moves: 0.02,
            harvest: Harvest::Evaluated,
        }
    }
}

impl SelfPlay {
    pub(super) fn describe(&self, recipe: Recipe) -> Recipe {
        recipe
            .with("seed", self.seed)
            .with("nodes", self.nodes)
            .with("random plies", self.random_plies)
            .with("random moves", self.random_moves)
            .with("harvest", if self.harvest == Harvest::Played { "played" } else { "evaluated" })
    }
}

/// Plays one game at a time.
pub(super) struct Player<E> {
    search: Search<Harvester<E>>,
    crop: Arc<Mutex<Vec<Sample>>>,
    rules: SelfPlay,
}

impl<E: Evaluator + Send> Player<E> {
    pub fn new(evaluator: E, rules: SelfPlay, sampling: Sampling) -> Result<Self, SizeError> {
        let crop = Arc::default();
        let sampling = (rules.harvest == Harvest::Evaluated).then_some(sampling);
        let (scale, hash_mib) = (evaluator.scale(), (rules.nodes >> 15).clamp(1, 64) as usize);
        let harvester = Harvester { evaluator, scale, sampling, crop: Arc::clone(&crop) };
        Ok(Self { search: Search::new(harvester, hash_mib)?, crop, rules })
    }

    /// The game, how it ended, and what its searches evaluated if that was asked for.
    pub fn play(&mut self, number: u64) -> (History, Outcome, Vec<Sample>) {
        let mut game = History::default();
        self.search.clear();
        let outcome = self.play_out(&mut game, &mut Random::stream(self.rules.seed, number));
        let crop = self.crop.lock().map(|mut crop| std::mem::take(&mut *crop));
        (game, outcome, crop.unwrap_or_default())
    }

    fn play_out(&mut self, game: &mut History, random: &mut Random) -> Outcome {
        let opening = self.rules.random_plies.saturating_add(random.below(2));
        let (limits, mut referee) = (Limits::nodes(self.rules.nodes), Referee::default());
        while game.moves().len() < LONGEST_GAME {
            if let Some(ending) = game.ending() {
                return Outcome::from_winner(ending.winner());
            }
            let mut choice = None;
            if game.moves().len() >= opening {
                let found = self.search.run(game, &limits);
                if let Some(outcome) = referee.judge(game, found.score()) {
                    return outcome;
                }
                let factor = if found.score() >= LEAD { LEADER_FACTOR } else { 1.0 };
                let chance = factor * self.rules.random_moves;
                choice = found.best_move().filter(|_| random.fraction() >= chance);
            }
            let mv = choice.or_else(|| random.legal_move(game.position()));
            mv.and_then(|mv| game.play(mv).ok()).expect("a game that goes on has a legal move");
        }
        Outcome::Draw
    }
}

/// Ends games that have nothing left to teach.
#[derive(Default)]
struct Referee {
    /// The plies in a row that the side to move has been winning; negative for losing.
    winning: i32,
    level: u32,
}

impl Referee {
    fn judge(&mut self, game: &History, score: Score) -> Option<Outcome> {
        let sign = i32::from(score >= WON) - i32::from(score <= -WON);
        self.winning = if sign * self.winning < 0 { sign - self.winning } else { sign };
        self.level = if (-DRAWN..=DRAWN).contains(&score) { self.level + 1 } else { 0 };
        let turn = game.position().turn();
        if self.winning.abs() >= WON_PLIES {
            return Some(Outcome::from_winner(Some(if sign > 0 { turn } else { !turn })));
        }
        (self.level >= DRAWN_PLIES && game.moves().len() >= DRAWN_FROM_PLY).then_some(Outcome::Draw)
    }
}

/// An evaluator that keeps a sample of what it is asked. The labels cost nothing extra.
struct Harvester<E> {
    evaluator: E,
    scale: Scale,
    sampling: Option<Sampling>,
    crop: Arc<Mutex<Vec<Sample>>>,
}

impl<E: Evaluator> Evaluator for Harvester<E> {
    #[inline(never)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        let value = self.evaluator.evaluate(position);
        if self.sampling.is_some_and(|sampling| sampling.keeps(position))
            && let Ok(mut crop) = self.crop.lock()
        {
            crop.push(Sample::new(*position, Score::Cp(self.scale.centipawns(value, position))));
        }
        value
    }

    fn scale(&self) -> Scale {
        self.scale
    }

    fn reset(&mut self, root: &Position) {
        self.evaluator.reset(root);
    }

    #[inline]
    fn push(&mut self, position: &Position) {
        self.evaluator.push(position);
    }

    #[inline]
    fn pop(&mut self) {
        self.evaluator.pop();
    }
}
