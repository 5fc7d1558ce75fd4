//! The engine.

use std::{
    num::{NonZeroU64, NonZeroUsize},
    path::PathBuf,
    sync::{Mutex, MutexGuard, TryLockError},
    thread,
    time::Duration,
};

use kibitzer::{
    Bench, Clock, Evaluation, Limits, Network, Rating, StopHandle,
    analysis::{Analyst, Budget, Settings},
    board::Color,
    networks,
};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    batch,
    errors::{EngineError, MoveError, NetworkError, raise},
    games::collect_games,
    interrupt::interruptibly,
    positions::{history, legal_moves, texts},
    results::{SearchResult, Threat},
    review::{MoveReview, Review, review_all},
};

/// A chess engine. It remembers its searches until it is cleared.
#[pyclass(module = "kibitzer", frozen)]
pub struct Engine {
    player: Mutex<Box<kibitzer::Engine>>,
    /// At full strength and on one thread. It is shared, as it only opens searchers.
    reviewer: Box<kibitzer::Engine>,
}

impl Engine {
    /// One that works on one position at a time, with so many nodes for each.
    fn analyst(&self, nodes: Option<NonZeroU64>, stop: &StopHandle) -> PyResult<Analyst<'_>> {
        let budget = nodes.map_or(Budget::default(), |nodes| Budget::PerPosition(nodes.get()));
        let analyst =
            Analyst::new(&*self.reviewer, Settings::new(budget)).map_err(raise::<EngineError>)?;
        Ok(analyst.with_jobs(NonZeroUsize::MIN).with_stop(stop))
    }

    /// Waits for another thread's search, unless Ctrl-C comes first.
    fn player(&self, stop: &StopHandle) -> PyResult<MutexGuard<'_, Box<kibitzer::Engine>>> {
        while !stop.is_stopped() {
            match self.player.try_lock() {
                Ok(player) => return Ok(player),
                Err(TryLockError::Poisoned(error)) => return Ok(error.into_inner()),
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
            }
        }
        Err(EngineError::new_err("interrupted"))
    }
}

fn load(network: PathBuf) -> PyResult<Evaluation> {
    let path = networks::resolve(network).map_err(raise::<NetworkError>)?;
    Ok(Network::open(path).map_err(raise::<NetworkError>)?.into())
}

/// A clock may stand a little below zero.
fn duration(seconds: f64) -> PyResult<Duration> {
    let seconds = if seconds < 0.0 { 0.0 } else { seconds };
    Duration::try_from_secs_f64(seconds).map_err(raise::<PyValueError>)
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (network=None, *, hash=16, threads=1, syzygy=Vec::new(), elo=None, seed=None))]
    fn new(
        py: Python<'_>,
        network: Option<PathBuf>,
        hash: usize,
        threads: usize,
        syzygy: Vec<PathBuf>,
        elo: Option<u32>,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        py.detach(|| {
            let evaluation = network.map(load).transpose()?.unwrap_or_default();
            let mut reviewer = kibitzer::Engine::with_evaluation(evaluation.clone());
            reviewer.set_syzygy_folders(&syzygy).map_err(raise::<EngineError>)?;
            let mut player = kibitzer::Engine::with_evaluation(evaluation);
            player.set_tablebase(kibitzer::Analyser::tablebase(&reviewer));
            player.set_hash_mib(hash).map_err(raise::<EngineError>)?;
            player.try_set_threads(threads).map_err(raise::<EngineError>)?;
            player.set_rating(elo.map_or(Rating::FULL, Rating::new));
            player.set_seed(seed);
            Ok(Self { player: Mutex::new(player.into()), reviewer: reviewer.into() })
        })
    }

    /// Finds the best move. It ends at the first limit that is reached.
    #[pyo3(signature = (position, *, moves=None, chess960=false, nodes=None, depth=None, seconds=None,
        clock=None, increment=(0.0, 0.0), moves_to_go=None, multipv=1, among=None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn search(
        &self,
        position: &Bound<'_, PyAny>,
        moves: Option<&Bound<'_, PyAny>>,
        chess960: bool,
        nodes: Option<u64>,
        depth: Option<u32>,
        seconds: Option<f64>,
        clock: Option<(f64, f64)>,
        increment: (f64, f64),
        moves_to_go: Option<u32>,
        multipv: usize,
        among: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<SearchResult> {
        let game = history(position, texts(moves)?, chess960)?;
        let allowed = legal_moves(game.position(), &texts(among)?)?;
        if among.is_some() && allowed.is_empty() {
            return Err(PyValueError::new_err("among names no move"));
        }
        let mut limits = Limits::none().with_multipv(multipv).with_search_moves(allowed);
        (limits.nodes, limits.depth) = (nodes, depth);
        limits.move_time = seconds.map(duration).transpose()?;
        if let Some((white, black)) = clock {
            let mut both = Clock::new(duration(white)?, duration(increment.0)?);
            both.moves_to_go = moves_to_go;
            limits.clock =
                Some(both.with_side(Color::Black, duration(black)?, duration(increment.1)?));
        } else if nodes.is_none() && depth.is_none() && seconds.is_none() {
            return Err(PyValueError::new_err("give nodes, depth, seconds or clock"));
        }
        let start = *game.position();
        interruptibly(position.py(), |stop| {
            let mut player = self.player(stop)?;
            let result = player.search(game, &limits.with_stop(stop));
            let value = player.evaluate(&start);
            match player.tablebase_error() {
                Some(error) => Err(raise::<EngineError>(error)),
                None => Ok(SearchResult::new(&result, &start, value)),
            }
        })
    }

    /// The static value of each position, in centipawns for the side to move.
    fn evaluate<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        batch::evaluate(self.reviewer.evaluation(), positions)
    }

    /// Judges one move by the rules of a review.
    #[pyo3(signature = (position, mv, /, *, moves=None, chess960=false, nodes=None))]
    fn judge(
        &self,
        position: &Bound<'_, PyAny>,
        mv: &Bound<'_, PyAny>,
        moves: Option<&Bound<'_, PyAny>>,
        chess960: bool,
        nodes: Option<NonZeroU64>,
    ) -> PyResult<MoveReview> {
        let game = history(position, texts(moves)?, chess960)?;
        let mv = game.position().parse_move(mv.str()?.to_str()?).map_err(raise::<MoveError>)?;
        interruptibly(position.py(), |stop| {
            let verdict =
                self.analyst(nodes, stop)?.judge(&game, mv).map_err(raise::<EngineError>)?;
            Ok(MoveReview::new(game.moves().len() + 1, game.position(), mv, &verdict))
        })
    }

    /// What the opponent would win if they could move.
    #[pyo3(signature = (position, *, moves=None, chess960=false, nodes=None))]
    fn threat(
        &self,
        position: &Bound<'_, PyAny>,
        moves: Option<&Bound<'_, PyAny>>,
        chess960: bool,
        nodes: Option<NonZeroU64>,
    ) -> PyResult<Option<Threat>> {
        let game = history(position, texts(moves)?, chess960)?;
        interruptibly(position.py(), |stop| {
            let threat = self.analyst(nodes, stop)?.threat(&game).map_err(raise::<EngineError>)?;
            Ok(threat.zip(game.position().pass()).map(|(it, passed)| Threat::new(it, &passed)))
        })
    }

    /// Judges every move of some games, at full strength.
    #[pyo3(signature = (games, *, nodes=None, seconds=None, multipv=None, jobs=None, variations=false))]
    fn review(
        &self,
        games: &Bound<'_, PyAny>,
        nodes: Option<NonZeroU64>,
        seconds: Option<f64>,
        multipv: Option<NonZeroUsize>,
        jobs: Option<NonZeroUsize>,
        variations: bool,
    ) -> PyResult<Vec<Review>> {
        let budget = match (nodes, seconds.map(duration).transpose()?) {
            (Some(_), Some(_)) => {
                return Err(PyValueError::new_err("give nodes or seconds, not both"));
            }
            (Some(nodes), None) => Budget::PerPosition(nodes.get()),
            (None, Some(time)) => Budget::Time(time),
            (None, None) => Budget::default(),
        };
        let settings = Settings::new(budget)
            .with_multipv(multipv.map_or(1, NonZeroUsize::get))
            .with_variations(variations);
        let (py, games) = (games.py(), collect_games(games)?);
        interruptibly(py, |stop| review_all(&self.reviewer, games, settings, jobs, stop))
    }

    /// Forgets every earlier search, as before a new game.
    fn clear(&self, py: Python<'_>) -> PyResult<()> {
        interruptibly(py, |stop| self.player(stop).map(|mut player| player.clear()))
    }

    /// The nodes that `kibitzer bench` counts. They are the same on every machine.
    #[pyo3(signature = (depth=Bench::DEFAULT_DEPTH))]
    fn signature(&self, py: Python<'_>, depth: u32) -> PyResult<u64> {
        let mut engine = kibitzer::Engine::with_evaluation(self.reviewer.evaluation().clone());
        let limits = Limits::depth(depth);
        interruptibly(py, |stop| Ok(Bench::run(&mut engine, &limits.with_stop(stop)).nodes))
    }
}
