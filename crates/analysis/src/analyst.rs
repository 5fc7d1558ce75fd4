//! An engine, its settings and the threads that it runs on.

use std::{
    collections::VecDeque,
    fmt, io,
    num::NonZeroUsize,
    ops::ControlFlow,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver},
    },
    thread::{self, Scope},
};

use kibitzer_board::{History, Position};
use kibitzer_eval::{Analyser, Evaluator, Limits, Searcher, StopHandle, Tablebase};
use rayon::{ScopeFifo, ThreadPool, ThreadPoolBuilder};

use crate::{AnalysisError, Budget, GameAnalysis, Request, Settings, pool::Pool, session::Session};

/// Enough that one long game at the head of the queue leaves no thread idle.
const GAMES_IN_FLIGHT_PER_JOB: usize = 4;
/// Bare WebAssembly has none, and works on the calling thread.
const HAS_THREADS: bool = !cfg!(target_os = "unknown");

/// Analyses games. Keep it for as many as there are: it reuses its threads and searchers, and any
/// number of threads can share it.
pub struct Analyst<'a> {
    settings: Settings,
    pub(crate) tablebase: Option<Arc<dyn Tablebase>>,
    pub(crate) searchers: Pool<'a>,
    pub(crate) jobs: NonZeroUsize,
    threads: Mutex<Option<Arc<ThreadPool>>>,
    pub(crate) on_progress: Box<dyn Fn() + Send + Sync + 'a>,
    pub(crate) stop: StopHandle,
}

/// `None` where there are no threads.
pub(crate) fn threads(jobs: NonZeroUsize) -> Result<Option<Arc<ThreadPool>>, AnalysisError> {
    let builder = ThreadPoolBuilder::new()
        .num_threads(jobs.get())
        .thread_name(|index| format!("analysis-{index}"))
        // A search recurses with a position and a move list in each frame.
        .stack_size(16 << 20);
    let pool = HAS_THREADS.then(|| builder.build().map(Arc::new)).transpose();
    pool.map_err(|error| AnalysisError::Thread(io::Error::other(error)))
}

impl<'a> Analyst<'a> {
    /// An analyst that searches on every core, or in bare WebAssembly on the calling thread.
    ///
    /// # Errors
    ///
    /// If the engine cannot be started.
    pub fn new(analyser: impl Analyser + 'a, settings: Settings) -> Result<Self, AnalysisError> {
        Ok(Self {
            settings,
            tablebase: analyser.tablebase(),
            searchers: Pool::new(analyser, settings.effective_hash_mib())?,
            jobs: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            threads: Mutex::default(),
            on_progress: Box::new(|| {}),
            stop: StopHandle::new(),
        })
    }

    /// Makes at most `jobs` searches at a time, each with a table of its own; with `None`, as many
    /// as before. Each request with a deadline makes so many beside them.
    #[must_use]
    pub fn with_jobs(self, jobs: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { jobs: jobs.into().unwrap_or(self.jobs), threads: Mutex::default(), ..self }
    }

    /// Started under a lock, as the games in flight would each start a set, and run out of memory.
    pub(crate) fn shared_threads(&self) -> Result<Option<Arc<ThreadPool>>, AnalysisError> {
        let mut shared = self.threads.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.is_none() {
            *shared = threads(self.jobs)?;
        }
        Ok(shared.clone())
    }

    /// Requests with deadlines may have opened more searchers than are worth keeping.
    pub(crate) fn give_back(&self, searcher: Box<dyn Searcher>) {
        self.searchers.give_back(searcher, self.jobs.get());
    }

    /// Has a function called, from any thread, as the work goes on: for each game, once for
    /// each of its positions, at even steps of its work, and then for each move of its
    /// [variations](Self::analyse_variations).
    #[must_use]
    pub fn on_progress(self, step_done: impl Fn() + Send + Sync + 'a) -> Self {
        Self { on_progress: Box::new(step_done), ..self }
    }

    /// Lets another thread cancel all its work. The searches under way end at once, and their games
    /// fail with [`AnalysisError::Stopped`], as do all later ones.
    #[must_use]
    pub fn with_stop(self, stop: &StopHandle) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// Makes one short search, to see that the engine keeps to a limit on nodes. Some outside engines
    /// answer at once whatever the limit is, and a review by them is worthless.
    ///
    /// # Errors
    ///
    /// If it reports some nodes, but under a tenth of those asked for, or cannot be started.
    pub fn check_node_limit(&self) -> Result<(), AnalysisError> {
        /// A quiet middlegame that is in no book, so that no search has a reason to end early.
        const FEN: &str = "r2q1rk1/1b1nbpp1/p2ppn1p/1p6/3PP2P/P1N1BN2/1P1QBPP1/1R3RK1 w - - 0 15";
        const MOST_NODES: u64 = 20_000;

        let nodes = match self.settings.budget {
            Budget::Depth(_) | Budget::MoveTime(_) => return Ok(()),
            budget => budget.nodes().unwrap_or(MOST_NODES),
        };
        let position: Position = FEN.parse().expect("the position is legal");
        let asked = nodes.min(MOST_NODES);
        let mut searcher = self.searchers.take()?;
        // Any other fault shows in a game, where the message can say which.
        let Ok(result) = searcher.search(&position.into(), &Limits::nodes(asked)) else {
            return Ok(());
        };
        self.give_back(searcher);
        match result.nodes {
            searched @ 1.. if searched < asked / 10 => {
                Err(AnalysisError::IgnoresNodes { asked, searched })
            }
            _ => Ok(()),
        }
    }

    /// The engine's own [evaluation](Analyser::evaluator), for static values.
    pub fn evaluator(&self) -> Option<Box<dyn Evaluator>> {
        self.searchers.analyser.evaluator()
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Analyses every position of a [`History`], or of the main line of a
    /// [`Game`](kibitzer_board::Game).
    ///
    /// Each search knows the earlier moves, so repetitions count. If the rules draw the game in its
    /// last position, that position is scored as a draw. Where the players went on past a draw that
    /// they could have claimed, positions are scored as though nobody will claim.
    ///
    /// # Errors
    ///
    /// If the engine fails, or gives a line that is not legal.
    pub fn analyse(&self, game: &impl AsRef<History>) -> Result<GameAnalysis, AnalysisError> {
        self.analyse_with(game, &Request::new())
    }

    /// Like [`analyse`](Self::analyse), with a deadline, a stop handle or a report of progress.
    ///
    /// # Errors
    ///
    /// If the engine fails, or gives a line that is not legal.
    pub fn analyse_with(
        &self,
        game: &impl AsRef<History>,
        request: &Request<'_>,
    ) -> Result<GameAnalysis, AnalysisError> {
        Session::new(self, game.as_ref(), game.as_ref(), request, &self.stop)?.analyse()
    }

    /// Analyses a stream of games, several at a time, and hands each to `sink` in the order given.
    ///
    /// Only a few games for each job are held at once, so the stream may be endless. Both `games`
    /// and `sink` are called on this thread. If `sink` breaks, the searches under way are stopped.
    /// Once the analyst is [stopped](Self::with_stop), no further game is taken.
    ///
    /// ```
    /// # use std::ops::ControlFlow;
    /// # fn count(analyst: &kibitzer_analysis::Analyst, games: Vec<kibitzer_board::Game>) {
    /// let mut nodes = 0;
    /// let flow = analyst.analyse_all(games, |_game, analysis| match analysis {
    ///     Ok(analysis) => ControlFlow::Continue(nodes += analysis.nodes),
    ///     Err(error) => ControlFlow::Break(error),
    /// });
    /// # }
    /// ```
    pub fn analyse_all<G: AsRef<History>, B>(
        &self,
        games: impl IntoIterator<Item = G>,
        mut sink: impl FnMut(G, Result<GameAnalysis, AnalysisError>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        // A game that is given a time gets every job for it.
        let is_timed = matches!(self.settings.budget, Budget::Time(_));
        let Some(Ok(Some(workers))) = (!is_timed).then(|| self.shared_threads()) else {
            let mut games = games.into_iter().take_while(|_| !self.stop.is_stopped());
            return games.try_for_each(|game| {
                let analysis = self.analyse(&game);
                sink(game, analysis)
            });
        };
        let window = GAMES_IN_FLIGHT_PER_JOB * self.jobs.get();
        let stop = &self.stop.child();
        thread::scope(|threads| {
            workers.in_place_scope_fifo(|tasks| {
                let _stop_on_leaving = StopGuard(stop);
                let mut queue = VecDeque::new();
                for game in games.into_iter().take_while(|_| !stop.is_stopped()) {
                    let pending = self.start(game.as_ref().clone(), stop, threads, tasks);
                    queue.push_back((game, pending));
                    loop {
                        let is_full = queue.len() >= window;
                        match queue.pop_front_if(|(_, pending)| is_full || pending.is_ready()) {
                            Some((game, pending)) => sink(game, pending.wait())?,
                            None => break,
                        }
                    }
                }
                queue.into_iter().try_for_each(|(game, pending)| sink(game, pending.wait()))
            })
        })
    }

    /// A game gets a thread to steer its searches. A lone position is a task for a searching thread,
    /// as starting another would take as long as a short search.
    fn start<'scope>(
        &'scope self,
        game: History,
        stop: &'scope StopHandle,
        threads: &'scope Scope<'scope, '_>,
        tasks: &ScopeFifo<'scope>,
    ) -> Pending {
        let ((sender, receiver), is_lone) = (mpsc::sync_channel(1), game.moves().is_empty());
        let work = move || {
            let request = Request::new();
            let analyse = || {
                let session = Session::new(self, &game, &game, &request, stop)?;
                if is_lone { session.within_task().analyse() } else { session.analyse() }
            };
            // Nobody listens once the sink has broken.
            let _ = sender.send(catch_unwind(AssertUnwindSafe(analyse)));
        };
        let failure = if is_lone {
            tasks.spawn_fifo(move |_| work());
            None
        } else {
            thread::Builder::new().spawn_scoped(threads, work).err()
        };
        Pending { receiver, outcome: failure.map(|error| Ok(Err(AnalysisError::Thread(error)))) }
    }
}

/// The analysis of a game, or the panic that ended it.
type Outcome = thread::Result<Result<GameAnalysis, AnalysisError>>;

/// A game that is under way.
struct Pending {
    receiver: Receiver<Outcome>,
    outcome: Option<Outcome>,
}

impl Pending {
    fn is_ready(&mut self) -> bool {
        self.outcome = self.outcome.take().or_else(|| self.receiver.try_recv().ok());
        self.outcome.is_some()
    }

    fn wait(self) -> Result<GameAnalysis, AnalysisError> {
        let outcome = self.outcome.or_else(|| self.receiver.recv().ok());
        outcome.expect("the work always answers").unwrap_or_else(|panic| resume_unwind(panic))
    }
}

struct StopGuard<'a>(&'a StopHandle);

impl Drop for StopGuard<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl fmt::Debug for Analyst<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyst")
            .field("settings", &self.settings)
            .field("jobs", &self.jobs)
            .finish_non_exhaustive()
    }
}
