//! From games to labelled samples, in parallel and in order.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use kibitzer_board::{Game, History, Outcome, Position};
use kibitzer_eval::{Analyser, Evaluator, Limits, Score, SearchResult, Searcher};

use crate::memory::reserve;
use crate::parallel::share;
use crate::sampler::SAMPLES_PURPOSE;
use crate::self_play::{Played, Player};
use crate::{DataError, Mover, PositionSource, Recipe, Sampling, SelfPlay, Split, check_memory};

/// Games in hand for each thread: enough that the last to end keeps the others waiting little.
const GAMES_PER_JOB: usize = 16;
/// About what a thread's stack, its two evaluators and its games take.
const BYTES_PER_JOB: usize = 8 << 20;
/// The last release that changed the data of runs without a search. Any release may change a search.
const UNSEARCHED_VERSION: &str = "0.1.0";

/// A labelled position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The position.
    pub position: Position,
    /// Its score for the side to move, within [`MATE`](Self::MATE).
    pub centipawns: i16,
}

impl Sample {
    /// The score of a mate on the board. Each move until then takes one off.
    pub const MATE: i16 = 10_000;

    /// Labels a position.
    pub fn new(position: Position, score: Score) -> Self {
        let mate = |moves: u32| Self::MATE - moves.min(999) as i16;
        let centipawns = match score {
            Score::Mating(moves) => mate(moves),
            Score::Mated(moves) => -mate(moves),
            other => other.clamped(9000) as i16,
        };
        Self { position, centipawns }
    }
}

/// What one game gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SampledGame {
    /// The set that all of its samples belong to.
    pub split: Split,
    /// How it ended.
    pub outcome: Outcome,
    /// Its labelled positions.
    pub samples: Vec<Sample>,
}

/// Samples and labels the positions of games.
///
/// The teacher plays the self-play games, and its static value is the label unless
/// [`with_search_labels`](Self::with_search_labels) names an engine.
pub struct Generator {
    new_teacher: Box<dyn Fn() -> Teacher + Send + Sync>,
    sampling: Sampling,
    engine: Option<(Arc<dyn Analyser>, u64)>,
    jobs: usize,
}

/// Boxed, so that self-play and its search are compiled once, in this crate.
pub(crate) type Teacher = Box<dyn Evaluator + Send>;

/// What one thread needs.
struct Worker {
    teacher: Teacher,
    player: Option<Player>,
    searcher: Option<Box<dyn Searcher>>,
}

impl Generator {
    /// The default sampling, on one thread.
    pub fn new(teacher: impl Evaluator + Clone + Send + Sync + 'static) -> Self {
        let new_teacher = Box::new(move || Box::new(teacher.clone()) as Teacher);
        Self { new_teacher, sampling: Sampling::default(), engine: None, jobs: 1 }
    }

    /// Sets which positions are kept.
    #[must_use]
    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    /// Labels each position by a search of so many nodes. A game's searches share a table.
    #[must_use]
    pub fn with_search_labels(self, engine: impl Analyser + 'static, nodes: u64) -> Self {
        Self { engine: Some((Arc::new(engine), nodes)), ..self }
    }

    /// Sets the number of threads, which changes nothing in the result.
    #[must_use]
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// The settings that decide the data. Add to it what names the teacher and any given games.
    pub fn recipe(&self, play: Option<&SelfPlay>) -> Recipe {
        let labels = match &self.engine {
            Some((engine, nodes)) => format!("{} at {nodes} nodes", engine.name()),
            None => "static".into(),
        };
        let searches = play.is_some_and(|play| matches!(play.mover, Mover::Search(_)));
        let version = if searches { env!("CARGO_PKG_VERSION") } else { UNSEARCHED_VERSION };
        let recipe = Recipe::default().with("generator", version);
        let recipe = self.sampling.describe(recipe.with("labels", labels));
        play.iter().fold(recipe, |recipe, play| play.describe(recipe))
    }

    /// Plays the games of these numbers, and gives each to `sink` in turn.
    pub fn play<F: From<DataError>>(
        &self,
        rules: &SelfPlay,
        numbers: impl IntoIterator<Item = u64>,
        sink: impl FnMut(SampledGame) -> Result<(), F>,
    ) -> Result<(), F> {
        let play = |worker: &mut Worker, number| self.play_one(worker, rules, number);
        self.in_order(numbers.into_iter(), play, sink)
    }

    fn play_one(
        &self,
        worker: &mut Worker,
        rules: &SelfPlay,
        number: u64,
    ) -> Result<SampledGame, DataError> {
        let player = match &mut worker.player {
            Some(player) => player,
            none => none.insert(Player::new((self.new_teacher)(), *rules, self.sampling)?),
        };
        let Played { game, outcome, mut evaluated, mut variations } = player.play(number)?;
        self.sampling.limit(&mut evaluated, |sample| &sample.position);
        self.sampling.limit(&mut variations, |position| position);
        let mut samples = match (rules.source, &self.engine) {
            (PositionSource::Played, _) => self.label_played(worker, &game)?,
            (PositionSource::Evaluated, None) => evaluated,
            _ => self.label_alone(worker, evaluated.iter().map(|sample| &sample.position))?,
        };
        reserve(&mut samples, variations.len(), SAMPLES_PURPOSE)?;
        samples.append(&mut self.label_alone(worker, variations.iter())?);
        self.sampling.limit(&mut samples, |sample| &sample.position);
        Ok(SampledGame { split: self.sampling.split(&game), outcome, samples })
    }

    /// Samples the main lines of given games, and gives each to `sink` in turn.
    pub fn sample<F: From<DataError>>(
        &self,
        games: impl IntoIterator<Item = impl Borrow<Game> + Send>,
        sink: impl FnMut(SampledGame) -> Result<(), F>,
    ) -> Result<(), F> {
        self.in_order(
            games.into_iter(),
            |worker, game| {
                let (outcome, game) = (game.borrow().result, game.borrow().history());
                let samples = self.label_played(worker, game)?;
                Ok(SampledGame { split: self.sampling.split(game), outcome, samples })
            },
            sink,
        )
    }

    fn in_order<T: Send, F: From<DataError>>(
        &self,
        mut games: impl Iterator<Item = T>,
        sample: impl Fn(&mut Worker, T) -> Result<SampledGame, DataError> + Sync,
        mut sink: impl FnMut(SampledGame) -> Result<(), F>,
    ) -> Result<(), F> {
        check_memory(self.jobs.saturating_mul(BYTES_PER_JOB), "the threads")?;
        let worker = |_| Worker { teacher: (self.new_teacher)(), player: None, searcher: None };
        let mut workers: Vec<_> = (0..self.jobs).map(worker).collect();
        loop {
            let batch: Vec<T> = games.by_ref().take(GAMES_PER_JOB * self.jobs).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let mut results: Vec<_> = batch.iter().map(|_| None).collect();
            share(&mut workers, batch.into_iter().zip(&mut results), |worker, (game, result)| {
                *result = Some(sample(worker, game));
            });
            results.into_iter().flatten().try_for_each(|game| sink(game?))?;
        }
    }

    /// Samples and labels the positions on the board.
    fn label_played(&self, worker: &mut Worker, game: &History) -> Result<Vec<Sample>, DataError> {
        let mut kept: Vec<_> = game.positions().iter().enumerate().collect();
        kept.retain(|(_, position)| self.sampling.keeps(position) && position.count_moves() > 0);
        self.sampling.limit(&mut kept, |(_, position)| position);
        // In the order of play, so that no search knows from its table how the game went on.
        kept.sort_by_key(|&(ply, _)| ply);
        let Some(engine) = &self.engine else {
            return self.label_alone(worker, kept.into_iter().map(|(_, position)| position));
        };
        let so_far = |(ply, _)| {
            let mut history = game.clone();
            history.truncate(ply);
            history
        };
        worker.search(engine, kept.into_iter().map(so_far))
    }

    /// Labels positions that have no moves before them.
    fn label_alone<'a>(
        &self,
        worker: &mut Worker,
        positions: impl Iterator<Item = &'a Position>,
    ) -> Result<Vec<Sample>, DataError> {
        match &self.engine {
            Some(engine) => worker.search(engine, positions.copied().map(History::new)),
            None => {
                let label = |&it| Sample::new(it, Score::Cp(worker.teacher.centipawns(&it)));
                let mut samples = Vec::new();
                reserve(&mut samples, positions.size_hint().0, SAMPLES_PURPOSE)?;
                samples.extend(positions.map(label));
                Ok(samples)
            }
        }
    }
}

impl Worker {
    /// Labels the last position of each history.
    fn search(
        &mut self,
        (engine, nodes): &(Arc<dyn Analyser>, u64),
        histories: impl Iterator<Item = History>,
    ) -> Result<Vec<Sample>, DataError> {
        let mut is_fresh = false;
        let mut score = |history: &History| {
            if let Some(finished) = SearchResult::without_moves(history.position()) {
                return Ok(finished.score());
            }
            let searcher = match &mut self.searcher {
                Some(searcher) => searcher,
                none => none.insert(engine.open(16)?),
            };
            if !std::mem::replace(&mut is_fresh, true) {
                searcher.reset()?;
            }
            let mut limits = Limits::nodes(*nodes);
            limits.is_raw = true;
            Ok(searcher.search(history, &limits)?.score())
        };
        let sample = |history: History| match score(&history) {
            Ok(score) => Ok(Sample::new(*history.position(), score)),
            Err(error) => Err(DataError::Label { fen: history.position().to_string(), error }),
        };
        histories.map(sample).collect()
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator").field("sampling", &self.sampling).finish_non_exhaustive()
    }
}
