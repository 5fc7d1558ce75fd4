//! The public face of the search.

use std::{fmt, sync::Arc, time::Duration};

use kibitzer_board::History;
use kibitzer_eval::{
    AnalyserError, Curve, Evaluator, Limits, Line, SearchResult, Searcher, Tablebase,
    TablebaseError,
};
use kibitzer_tt::{SizeError, Table};

use crate::{
    budget::{Budget, CloseOnDrop},
    deepening::Goal,
    history::Corrections,
    params::Params,
    tablebase::ProbeSettings,
    threads::{ThreadsError, check_room, with_helpers},
    time::{Stopwatch, Timekeeper},
    worker::Worker,
};

const MOST_THREADS: usize = 1024;

/// A search with all that it learns: a transposition table, move histories and an evaluator.
pub struct Search<E> {
    pub(crate) main: Worker<E>,
    helpers: Vec<Worker<E>>,
    timekeeper: Timekeeper,
}

/// The state of a search after one iteration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What the search would return if it ended now.
    pub result: SearchResult,
    /// How much of the table this search has written, per mille.
    pub table_usage: u16,
}

impl<E: Evaluator> Search<E> {
    /// The time kept back from a clock, unless [set](Self::set_move_overhead).
    pub const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(10);

    /// A search on one thread with a table of `hash_mib` MiB.
    ///
    /// # Errors
    ///
    /// If there can be no table of that size.
    pub fn new(evaluator: E, hash_mib: usize) -> Result<Self, SizeError> {
        let table = Arc::new(Table::new(hash_mib)?);
        let main = Worker::new(evaluator, table, Corrections::new(), Params::DEFAULT);
        Ok(Self {
            main,
            helpers: Vec::new(),
            timekeeper: Timekeeper::new(Self::DEFAULT_MOVE_OVERHEAD),
        })
    }

    fn workers(&mut self) -> impl Iterator<Item = &mut Worker<E>> {
        std::iter::once(&mut self.main).chain(&mut self.helpers)
    }

    /// Forgets every earlier search. It takes microseconds, whatever the table's size.
    pub fn clear(&mut self) {
        self.main.table.clear();
        self.timekeeper = Timekeeper::new(self.timekeeper.overhead);
        // New ones are zeroed in bulk, and shared ones only one by one.
        let corrections = Corrections::new();
        for worker in self.workers() {
            worker.history.clear();
            worker.corrections = corrections.clone();
        }
    }

    /// Replaces the table with an empty one of this size.
    ///
    /// # Errors
    ///
    /// If there can be no table of that size. The old one is then kept.
    pub fn set_hash_mib(&mut self, hash_mib: usize) -> Result<(), SizeError> {
        // A GUI sends the size at each start, changed or not.
        if hash_mib == self.main.table.mib() {
            self.main.table.clear();
            return Ok(());
        }
        let table = Arc::new(Table::new(hash_mib)?);
        self.workers().for_each(|worker| worker.table = Arc::clone(&table));
        Ok(())
    }

    /// How much of the table the last search wrote, per mille.
    pub fn table_usage(&self) -> u16 {
        self.main.table.usage()
    }

    /// The time kept back from a clock.
    pub fn move_overhead(&self) -> Duration {
        self.timekeeper.overhead
    }

    /// Sets the time to keep back from a clock for delays outside the search.
    pub fn set_move_overhead(&mut self, overhead: Duration) {
        self.timekeeper.overhead = overhead;
    }

    /// The curve that scores are reported through.
    pub fn curve(&self) -> Option<Curve> {
        self.main.units.curve
    }

    /// Sets it. It changes no move. A new search has none, and a new evaluator takes it away.
    pub fn set_curve(&mut self, curve: Option<Curve>) {
        self.main.units.curve = curve;
    }

    /// The endgame tables.
    pub fn tablebase(&self) -> Option<&Arc<dyn Tablebase>> {
        self.main.prober.tables.as_ref()
    }

    /// Sets the endgame tables, and forgets every earlier search. A new search has none.
    pub fn set_tablebase(&mut self, tables: Option<Arc<dyn Tablebase>>) {
        self.workers().for_each(|worker| worker.prober.tables = tables.clone());
        self.clear();
    }

    /// How the endgame tables are used.
    pub fn probe_settings(&self) -> ProbeSettings {
        self.main.prober.settings
    }

    /// Sets how the endgame tables are used, and forgets every earlier search.
    pub fn set_probe_settings(&mut self, settings: ProbeSettings) {
        self.workers().for_each(|worker| worker.prober.settings = settings);
        self.clear();
    }

    /// The first damaged table that the last search met. It went on as though that were missing.
    pub fn tablebase_error(&self) -> Option<&TablebaseError> {
        std::iter::once(&self.main).chain(&self.helpers).find_map(|it| it.prober.error.as_ref())
    }

    /// Sets the margins and weights.
    #[cfg(feature = "tune")]
    pub fn set_params(&mut self, params: &Params) {
        self.workers().for_each(|worker| worker.params = params.clone());
    }

    /// The margins and weights.
    #[cfg(feature = "tune")]
    pub fn params(&self) -> &Params {
        &self.main.params
    }

    /// The number of threads that search.
    pub fn threads(&self) -> usize {
        self.helpers.len() + 1
    }

    /// Gets every thread ready for a game's last position.
    pub(crate) fn prepare(&mut self, game: &History, limits: &Limits) -> Arc<Budget> {
        let deadlines =
            self.timekeeper.deadlines(limits, game.position().turn(), &self.main.params);
        let budget = Arc::new(Budget::new(limits, deadlines));
        self.main.table.start_search();
        self.workers().for_each(|worker| worker.prepare(game, limits, &budget));
        self.main.root.rank(game, &mut self.main.prober);
        for helper in &mut self.helpers {
            helper.root.clone_from(&self.main.root);
            helper.prober.pieces_in_tree = self.main.prober.pieces_in_tree;
        }
        self.main.allowance = budget.first_grant();
        budget
    }
}

impl<E: Evaluator + Clone> Search<E> {
    /// Sets the number of threads, from 1 to 1,024. They search the same position and share the
    /// table and the corrections of the evaluation. With more than one, results differ from run to run.
    ///
    /// # Errors
    ///
    /// If the system lacks the memory or the threads. The number then stays as it was.
    pub fn try_set_threads(&mut self, threads: usize) -> Result<(), ThreadsError> {
        let helpers = threads.clamp(1, MOST_THREADS) - 1;
        if helpers > self.helpers.len() {
            check_room(helpers)?;
        }
        let Worker { evaluator, table, params, prober, corrections, .. } = &self.main;
        let helper = || Worker {
            prober: prober.clone(),
            ..Worker::new(evaluator.clone(), Arc::clone(table), corrections.clone(), params.clone())
        };
        self.helpers.resize_with(helpers, helper);
        Ok(())
    }

    /// Replaces the evaluator, and forgets every earlier search.
    pub fn set_evaluator(&mut self, evaluator: E) {
        self.workers().for_each(|worker| worker.set_evaluator(evaluator.clone()));
        self.clear();
    }
}

impl<E: Evaluator + Send> Search<E> {
    /// Searches the last position of `game`; the earlier ones count for repetitions.
    ///
    /// A limit on nodes is never exceeded, unless the search is
    /// [incremental](Limits::is_incremental). When it ends an iteration early, the moves that were
    /// searched in full still count. A very small one may give fewer lines than were asked for.
    ///
    /// - An empty [`Limits::search_moves`], or one with no legal move, means **all** moves. If you
    ///   build the list by filtering, check that something is left.
    /// - [Pondering](kibitzer_eval::StopHandle::pondering) suspends only the limits on time. The
    ///   search **returns before `ponder_hit`** if it reaches another limit or its greatest depth,
    ///   so hold the move back until the opponent has played.
    pub fn run(&mut self, game: &History, limits: &Limits) -> SearchResult {
        self.run_goal(&Goal { game, limits, finish_first_iteration: false }, None)
    }

    /// Like [`run`](Self::run), calling `observer` after each iteration.
    pub fn run_observed(
        &mut self,
        game: &History,
        limits: &Limits,
        mut observer: impl FnMut(&Progress),
    ) -> SearchResult {
        self.run_goal(&Goal { game, limits, finish_first_iteration: false }, Some(&mut observer))
    }

    /// A line and a score for every legal move, or each of [`Limits::search_moves`], best first.
    /// Each is searched to depth 1 at least, even if that exceeds the limits.
    ///
    /// ```
    /// use kibitzer_board::History;
    /// use kibitzer_eval::{Classical, Limits};
    /// use kibitzer_search::Search;
    ///
    /// let lines = Search::new(Classical, 1)?.score_moves(&History::default(), &Limits::depth(4));
    /// assert_eq!(lines.len(), 20);
    /// assert!(lines[0].score > lines[19].score);
    /// # Ok::<(), kibitzer_search::SizeError>(())
    /// ```
    pub fn score_moves(&mut self, game: &History, limits: &Limits) -> Vec<Line> {
        let limits = &limits.clone().with_multipv(usize::MAX);
        let result = self.run_goal(&Goal { game, limits, finish_first_iteration: true }, None);
        std::iter::once(result.best)
            .chain(result.alternatives)
            .filter(|line| !line.pv.is_empty())
            .collect()
    }

    fn run_goal(
        &mut self,
        goal: &Goal<'_>,
        mut observer: Option<&mut dyn FnMut(&Progress)>,
    ) -> SearchResult {
        let position = goal.game.position();
        if let Some(result) = SearchResult::without_moves(position) {
            return result;
        }
        let stopwatch = Stopwatch::start();
        let budget = self.prepare(goal.game, goal.limits);
        let Self { main, helpers, timekeeper } = self;
        let mut deepen = || {
            let _close = CloseOnDrop(&budget);
            main.deepen(goal, |worker, lines| {
                if let Some(observer) = &mut observer {
                    let unspent = worker.allowance - worker.nodes;
                    let nodes = budget.granted().saturating_sub(unspent).max(worker.nodes);
                    observer(&Progress {
                        result: worker.result(goal.game, lines, nodes, stopwatch.elapsed()),
                        table_usage: worker.table.usage(),
                    });
                }
            })
        };
        let mut lines =
            if helpers.is_empty() { deepen() } else { with_helpers(helpers, goal, deepen) };
        if lines.is_empty() {
            lines.push(main.unsearched_line(position));
        }
        let nodes = main.nodes + helpers.iter().map(|helper| helper.nodes).sum::<u64>();
        timekeeper.charge(goal.limits, position.turn(), nodes, &main.params);
        let mut result = main.result(goal.game, &lines, nodes, stopwatch.elapsed());
        result.tablebase_hits += helpers.iter().map(|helper| helper.prober.hits).sum::<u64>();
        result
    }
}

impl<E: Evaluator + Send> Searcher for Search<E> {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        self.clear();
        Ok(())
    }

    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
    ) -> Result<SearchResult, AnalyserError> {
        let result = self.run(history, limits);
        self.tablebase_error().map_or(Ok(result), |error| Err(AnalyserError::other(error.clone())))
    }
}

impl<E> fmt::Debug for Search<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("table", &self.main.table)
            .field("helpers", &self.helpers.len())
            .finish_non_exhaustive()
    }
}
