//! An engine, its settings and the threads that it runs on.

use std::{
    collections::VecDeque,
    fmt, io,
    num::NonZeroUsize,
    ops::ControlFlow,
    panic::resume_unwind,
    thread::{self, ScopedJoinHandle},
};

use kibitzer_board::History;
use kibitzer_eval::{Analyser, Scale, StopHandle};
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
    pub(crate) searchers: Pool<'a>,
    pub(crate) workers: ThreadPool,
    pub(crate) on_progress: Box<dyn Fn() + Send + Sync + 'a>,
}

impl<'a> Analyst<'a> {
    /// An analyst that searches on every core.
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
        let scale = analyser.scale();
        let searchers = Pool::new(analyser, settings.effective_hash_mib())?;
        let workers = ThreadPoolBuilder::new()
            .num_threads(jobs.get())
            .thread_name(|index| format!("analysis-{index}"))
            // A search recurses with a position and a move list in each frame.
            .stack_size(16 << 20)
            .build()
            .map_err(|error| AnalysisError::Thread(io::Error::other(error)))?;
        Ok(Self { settings, scale, searchers, workers, on_progress: Box::new(|| {}) })
    }

    /// Has a function called, from any thread, each time that a position is finished.
    #[must_use]
    pub fn on_progress(self, position_done: impl Fn() + Send + Sync + 'a) -> Self {
        Self { on_progress: Box::new(position_done), ..self }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Analyses every position of a [`History`], or of the main line of a
    /// [`Game`](kibitzer_board::Game).
    ///
    /// Each search knows the earlier moves, so repetitions count. If the rules draw the game in its
    /// last position, that position is scored as a draw.
    ///
    /// # Errors
    ///
    /// If the engine fails, or gives a line that is not legal.
    pub fn analyse(&self, game: &impl AsRef<History>) -> Result<GameAnalysis, AnalysisError> {
        self.analyse_until(game.as_ref(), &StopHandle::new())
    }

    fn analyse_until(
        &self,
        game: &History,
        stop: &StopHandle,
    ) -> Result<GameAnalysis, AnalysisError> {
        let mut session = Session::new(self, game, stop);
        let positions = match self.settings.strategy {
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
        let window = GAMES_IN_FLIGHT_PER_JOB * self.workers.current_num_threads();
        let stop = &StopHandle::new();
        thread::scope(|scope| {
            let _stop_on_leaving = StopGuard(stop);
            let mut queue = VecDeque::new();
            for game in games {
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
            .field("jobs", &self.workers.current_num_threads())
            .finish_non_exhaustive()
    }
}
