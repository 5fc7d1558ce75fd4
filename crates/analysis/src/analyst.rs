//! An engine, its settings and the threads that it runs on.

use std::{
    collections::VecDeque,
    fmt, io,
    num::NonZeroUsize,
    ops::ControlFlow,
    panic::resume_unwind,
    sync::Arc,
    thread::{self, ScopedJoinHandle},
};

use kibitzer_board::{History, Position};
use kibitzer_eval::{Analyser, Limits, Scale, StopHandle, Tablebase};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    AnalysisError, GameAnalysis, Settings, Strategy, adaptive, chunks, pool::Pool, session::Session,
};

/// Enough that one long game at the head of the queue leaves no thread idle.
const GAMES_IN_FLIGHT_PER_JOB: usize = 4;

/// Analyses games. Keep it for as many as there are: it reuses its threads and searchers.
pub struct Analyst<'a> {
    settings: Settings,
    pub(crate) scale: Option<Scale>,
    pub(crate) tablebase: Option<Arc<dyn Tablebase>>,
    pub(crate) searchers: Pool<'a>,
    /// `None` to search on the calling thread.
    pub(crate) workers: Option<ThreadPool>,
    pub(crate) on_progress: Box<dyn Fn() + Send + Sync + 'a>,
    pub(crate) stop: StopHandle,
}

impl<'a> Analyst<'a> {
    /// An analyst that searches on every core, or in bare WebAssembly on the calling thread.
    ///
    /// # Errors
    ///
    /// If the engine or the threads cannot be started.
    pub fn new(analyser: impl Analyser + 'a, settings: Settings) -> Result<Self, AnalysisError> {
        let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self::new_with_jobs(analyser, settings, cores)
    }

    /// An analyst that makes at most `jobs` searches at a time, each with a table of its own.
    ///
    /// # Errors
    ///
    /// If the engine or the threads cannot be started.
    pub fn new_with_jobs(
        analyser: impl Analyser + 'a,
        settings: Settings,
        jobs: NonZeroUsize,
    ) -> Result<Self, AnalysisError> {
        let alone = Self::without_threads(analyser, settings)?;
        if cfg!(target_os = "unknown") {
            return Ok(alone);
        }
        let workers = ThreadPoolBuilder::new()
            .num_threads(jobs.get())
            .thread_name(|index| format!("analysis-{index}"))
            // A search recurses with a position and a move list in each frame.
            .stack_size(16 << 20)
            .build()
            .map_err(|error| AnalysisError::Thread(io::Error::other(error)))?;
        Ok(Self { workers: Some(workers), ..alone })
    }

    /// An analyst that does all its work on the calling thread, with the same results.
    ///
    /// # Errors
    ///
    /// If the engine cannot be started.
    pub fn without_threads(
        analyser: impl Analyser + 'a,
        settings: Settings,
    ) -> Result<Self, AnalysisError> {
        Ok(Self {
            settings,
            scale: analyser.scale(),
            tablebase: analyser.tablebase(),
            searchers: Pool::new(analyser, settings.effective_hash_mib())?,
            workers: None,
            on_progress: Box::new(|| {}),
            stop: StopHandle::new(),
        })
    }

    /// Has a function called, from any thread, each time that a position is finished.
    #[must_use]
    pub fn on_progress(self, position_done: impl Fn() + Send + Sync + 'a) -> Self {
        Self { on_progress: Box::new(position_done), ..self }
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

        if self.settings.limit.is_some() {
            return Ok(());
        }
        let position: Position = FEN.parse().expect("the position is legal");
        let asked = self.settings.budget.nodes().min(MOST_NODES);
        let mut searcher = self.searchers.take()?;
        // Any other fault shows in a game, where the message can say which.
        let Ok(result) = searcher.search(&position.into(), &Limits::nodes(asked)) else {
            return Ok(());
        };
        self.searchers.give_back(searcher);
        match result.nodes {
            searched @ 1.. if searched < asked / 10 => {
                Err(AnalysisError::IgnoresNodes { asked, searched })
            }
            _ => Ok(()),
        }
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
        self.analyse_until(game.as_ref(), &self.stop)
    }

    fn analyse_until(
        &self,
        game: &History,
        stop: &StopHandle,
    ) -> Result<GameAnalysis, AnalysisError> {
        let mut session = Session::new(self, game, stop)?;
        let positions = match self.settings.effective_strategy() {
            Strategy::Adaptive => adaptive::analyse(&mut session),
            Strategy::Fishnet => chunks::fishnet(&mut session),
            Strategy::Chunks { size, overlap } => chunks::plain(&mut session, size, overlap),
        }?;
        Ok(session.finish(positions))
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
        let Some(workers) = &self.workers else {
            let mut games = games.into_iter().take_while(|_| !self.stop.is_stopped());
            return games.try_for_each(|game| {
                let analysis = self.analyse(&game);
                sink(game, analysis)
            });
        };
        let window = GAMES_IN_FLIGHT_PER_JOB * workers.current_num_threads();
        let stop = &self.stop.child();
        thread::scope(|scope| {
            let _stop_on_leaving = StopGuard(stop);
            let mut queue = VecDeque::new();
            for game in games.into_iter().take_while(|_| !stop.is_stopped()) {
                let history = game.as_ref().clone();
                let analyse = move || self.analyse_until(&history, stop);
                queue.push_back((
                    game,
                    Pending(thread::Builder::new().spawn_scoped(scope, analyse)),
                ));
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
    }
}

/// The thread that steers one game's searches.
struct Pending<'scope>(io::Result<ScopedJoinHandle<'scope, Result<GameAnalysis, AnalysisError>>>);

impl Pending<'_> {
    fn is_ready(&self) -> bool {
        self.0.as_ref().map_or(true, ScopedJoinHandle::is_finished)
    }

    fn wait(self) -> Result<GameAnalysis, AnalysisError> {
        self.0.map_err(AnalysisError::Thread)?.join().unwrap_or_else(|panic| resume_unwind(panic))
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
            .field("jobs", &self.workers.as_ref().map_or(1, ThreadPool::current_num_threads))
            .finish_non_exhaustive()
    }
}
