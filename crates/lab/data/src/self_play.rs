//! Seeded games of an evaluator against itself.

use std::sync::{Arc, Mutex, PoisonError};

use kibitzer_board::{History, Move, Outcome, Position, with_isa};
use kibitzer_eval::{Evaluator, Limits, Random, Score};
use kibitzer_search::{Search, SizeError};

use crate::adjudicator::{Adjudicator, BLUNDER_PLIES, LEAD};
use crate::generator::Teacher;
use crate::memory::reserve;
use crate::sampler::{PositionSampler, SAMPLES_PURPOSE, Samples};
use crate::variation::vary;
use crate::{DataError, Recipe, Sample, Sampling, Variation, one_ply};

const LONGEST_GAME: usize = 400;
/// A side that has the [`LEAD`] moves at random so many times as often. Weak play would otherwise
/// settle nearly every game before an even endgame.
const LEADER_FACTOR: f64 = 10.0;
/// A take-back undoes the blunder, and up to so many plies more.
const FURTHER_BACK: usize = 4;
/// Only a position within this score is varied: its variations spread widely enough.
const UNDECIDED: Score = Score::Cp(250);

/// How games are played. A game follows from the seed and its number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SelfPlay {
    /// Decides the openings and the random moves.
    pub seed: u64,
    /// How moves are chosen.
    pub mover: Mover,
    /// The random plies that start a game; half the games get one more.
    pub random_plies: usize,
    /// The chance that a later move is random. It is ten times that for a side two pawns ahead, and
    /// blunders are taken back, so results mean little unless this is 0.
    pub random_moves: f64,
    /// Which positions are offered for sampling.
    pub source: PositionSource,
    /// So many random variations of each undecided position on the board, taken back or not, are
    /// offered too: copies with some pieces moved or traded. The game's result says little of them.
    pub variations: usize,
    /// How many pieces a variation tries to move or trade, on average.
    pub edits: usize,
    /// The share of games that start from a Chess960 position, with a rank of its own for each side.
    pub chess960: f64,
}

/// How self-play chooses its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mover {
    /// A search of so many nodes.
    Search(u64),
    /// The best of about so many random moves, by the evaluation after any exchange. The play is
    /// weak, but a game takes a millisecond or two, and a network needs many games more than good ones.
    /// The first dozen blunders are taken back, so results mean little.
    OnePly(usize),
}

/// Which positions of a self-play game are offered for sampling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionSource {
    /// Those on the board.
    Played,
    /// All that are evaluated: far more, and more like what a network meets in a search.
    Evaluated,
}

/// Many quick and varied games.
impl Default for SelfPlay {
    fn default() -> Self {
        Self {
            seed: 0,
            mover: Mover::OnePly(5),
            random_plies: 4,
            random_moves: 0.03,
            source: PositionSource::Evaluated,
            variations: 0,
            edits: Variation::USUAL_EDITS,
            chess960: 0.0,
        }
    }
}

impl SelfPlay {
    pub(crate) fn describe(&self, recipe: Recipe) -> Recipe {
        let mover = match self.mover {
            // Stored folders have these words.
            Mover::OnePly(candidates) => {
                format!("a glance at {candidates} moves")
            }
            Mover::Search(nodes) => format!("a search of {nodes} nodes"),
        };
        // Folders from before these settings do not name them.
        let is_usual = self.edits == Self::default().edits;
        let recipe = if is_usual { recipe } else { recipe.with("edits", self.edits) };
        let recipe =
            if self.chess960 > 0.0 { recipe.with("chess960", self.chess960) } else { recipe };
        recipe
            .with("variations", self.variations)
            .with("seed", self.seed)
            .with("mover", mover)
            .with("random plies", self.random_plies)
            .with("random moves", self.random_moves)
            .with(
                "harvest",
                if self.source == PositionSource::Played { "played" } else { "evaluated" },
            )
    }
}

/// A [`Mover`] with what it works in.
enum MoveChooser {
    OnePly { evaluator: PositionSampler, candidates: usize, last_value: i32 },
    Search(Box<Search<PositionSampler>>, Limits),
}

impl MoveChooser {
    fn reset(&mut self) {
        match self {
            Self::OnePly { last_value, .. } => *last_value = 0,
            Self::Search(search, _) => search.clear(),
        }
    }

    fn choose(&mut self, game: &History, random: &mut Random) -> Option<(Move, Score)> {
        match self {
            Self::OnePly { evaluator, candidates, last_value } => {
                let (position, aim) = (game.position(), (*candidates, last_value.saturating_neg()));
                let (mv, value) = one_ply::choose(evaluator, position, aim, random)?;
                *last_value = value;
                Some((mv, Score::Cp(evaluator.scale().centipawns(value, position))))
            }
            Self::Search(search, limits) => {
                let found = search.run(game, limits);
                Some((found.best_move()?, found.score()))
            }
        }
    }
}

/// Plays one game at a time.
pub(crate) struct Player {
    chooser: MoveChooser,
    samples: Samples,
    rules: SelfPlay,
    sampling: Sampling,
}

/// A game, and what it offers besides the positions on the board.
pub(crate) struct Played {
    pub game: History,
    pub outcome: Outcome,
    /// A sample of what was evaluated, if that was asked for.
    pub evaluated: Vec<Sample>,
    /// A sample of the variations.
    pub variations: Vec<Position>,
}

impl Player {
    pub fn new(evaluator: Teacher, rules: SelfPlay, sampling: Sampling) -> Result<Self, SizeError> {
        let (samples, samples_evaluated) =
            (Arc::new(Mutex::new(Ok(Vec::new()))), rules.source == PositionSource::Evaluated);
        let evaluator =
            PositionSampler::new(evaluator, samples_evaluated.then_some(sampling), &samples);
        let chooser = match rules.mover {
            Mover::OnePly(candidates) => {
                MoveChooser::OnePly { evaluator, candidates, last_value: 0 }
            }
            Mover::Search(nodes) => {
                let search = Search::new(evaluator, (nodes >> 15).clamp(1, 64) as usize)?;
                MoveChooser::Search(Box::new(search), Limits::nodes(nodes))
            }
        };
        Ok(Self { chooser, samples, rules, sampling })
    }

    pub fn play(&mut self, number: u64) -> Result<Played, DataError> {
        let mut random = Random::stream(self.rules.seed, number);
        let (mut game, mut open) = (History::new(self.start(&mut random)), Vec::new());
        self.chooser.reset();
        let outcome = self.play_out(&mut game, &mut open, &mut random);
        let mut samples = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        let evaluated = std::mem::replace(&mut *samples, Ok(Vec::new()))?;
        let mut variations = Vec::new();
        reserve(
            &mut variations,
            open.len().saturating_mul(self.rules.variations),
            SAMPLES_PURPOSE,
        )?;
        let how = Variation::new(self.rules.edits);
        with_isa!(|_isa| for position in &open {
            for _ in 0..self.rules.variations {
                let varied = vary(position, how, &mut random);
                variations.extend(varied.filter(|it| self.sampling.keeps(it)));
            }
        });
        Ok(Played { game, outcome, evaluated, variations })
    }

    fn start(&self, random: &mut Random) -> Position {
        if self.rules.chess960 == 0.0 || random.fraction() >= self.rules.chess960 {
            return Position::start();
        }
        let [white, black] = [(); 2].map(|()| random.below(960) as u32);
        Position::double_chess960(white, black).expect("both numbers are below 960")
    }

    /// Notes in `open` the positions in which the game was undecided.
    fn play_out(
        &mut self,
        game: &mut History,
        open: &mut Vec<Position>,
        random: &mut Random,
    ) -> Outcome {
        let opening = self.rules.random_plies.saturating_add(random.below(2));
        let mut adjudicator = Adjudicator::new(&self.rules);
        while game.moves().len() < LONGEST_GAME {
            if let Some(ending) = game.ending() {
                return Outcome::from_winner(ending.winner());
            }
            let mut choice = None;
            if game.moves().len() >= opening
                && let Some((best, score)) = self.chooser.choose(game, random)
            {
                if adjudicator.takes_back(game.moves().len() - opening, score) {
                    game.truncate(
                        game.moves().len() - BLUNDER_PLIES - 1 - random.below(FURTHER_BACK),
                    );
                    // A search keeps its table, and so knows better this time.
                    if let MoveChooser::OnePly { last_value, .. } = &mut self.chooser {
                        *last_value = 0;
                    }
                    continue;
                }
                if let Some(outcome) = adjudicator.judge(game, score) {
                    return outcome;
                }
                if (-UNDECIDED..=UNDECIDED).contains(&score) {
                    open.push(*game.position());
                }
                let factor = if score >= LEAD { LEADER_FACTOR } else { 1.0 };
                choice = (random.fraction() >= factor * self.rules.random_moves).then_some(best);
            }
            let mv = choice.or_else(|| random.legal_move(game.position()));
            mv.and_then(|mv| game.play(mv).ok()).expect("a game that goes on has a legal move");
        }
        Outcome::Draw
    }
}
