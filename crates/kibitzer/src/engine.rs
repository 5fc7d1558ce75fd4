//! The engine: an evaluation, a search and a table.

use std::{sync::Arc, time::Duration};

use kibitzer_board::{History, Position};
use kibitzer_eval::{
    Analyser, AnalyserError, Evaluator, Limits, Line, Score, SearchResult, Searcher, Tablebase,
    TablebaseError,
};
use kibitzer_search::{
    ProbeSettings, Progress, Search, SizeError, ThreadsError, Threshold, ThresholdResult,
};

use crate::{Evaluation, Rating, evaluation::Either, style::Style};

/// A chess engine. It remembers its searches until it is [cleared](Self::clear).
///
/// Its methods search a [`Position`], or a [`History`] if repetitions matter.
/// With one thread, no limit on time and no unseeded book or rating, the same calls give the same results on every machine.
///
/// As an [`Analyser`] it opens searchers with the same evaluation, tables and threads. Only a
/// [player](Analyser::open_player) takes its rating and its book too, so a review is always at full strength.
#[derive(Debug)]
pub struct Engine {
    search: Search<Either>,
    evaluation: Evaluation,
    /// Apart from the search's, and made when it is first needed.
    evaluator: Option<Box<Either>>,
    style: Style,
}

impl Engine {
    /// The size of a new engine's table, in MiB.
    pub const DEFAULT_HASH_MIB: usize = 16;
    /// The time that a new engine keeps back from a clock.
    pub const DEFAULT_MOVE_OVERHEAD: Duration = Search::<Either>::DEFAULT_MOVE_OVERHEAD;

    /// An engine with the default network.
    pub fn new() -> Self {
        Self::with_evaluation(Evaluation::default())
    }

    /// An engine with an [`Evaluation`] or a [`Network`](crate::Network).
    ///
    /// # Panics
    ///
    /// If the system has no memory for the default table.
    pub fn with_evaluation(evaluation: impl Into<Evaluation>) -> Self {
        let mut engine =
            Self::with_hash(evaluation.into(), Self::DEFAULT_HASH_MIB).expect("out of memory");
        engine.set_tablebase(Self::default_tablebase());
        engine
    }

    fn default_tablebase() -> Option<Arc<dyn Tablebase>> {
        #[cfg(feature = "endgames")]
        return Some(Arc::new(kibitzer_endgame::Tables::new()));
        #[cfg(not(feature = "endgames"))]
        None
    }

    fn with_hash(evaluation: Evaluation, hash_mib: usize) -> Result<Self, SizeError> {
        let mut search = Search::new(Either::new(&evaluation), hash_mib)?;
        search.set_curve(evaluation.curve());
        Ok(Self { search, evaluation, evaluator: None, style: Style::FULL })
    }

    fn open_with(&self, style: Style, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        let mut engine =
            Self::with_hash(self.evaluation.clone(), hash_mib).map_err(AnalyserError::other)?;
        engine.try_set_threads(self.search.threads()).map_err(AnalyserError::other)?;
        engine.set_move_overhead(self.search.move_overhead());
        engine.style = style;
        #[cfg(feature = "tune")]
        engine.set_params(self.params());
        engine.set_tablebase(self.tablebase());
        engine.set_probe_settings(self.probe_settings());
        Ok(Box::new(Opened(engine)))
    }

    /// Finds the best move. See [`Search::run`].
    ///
    /// An empty [`Limits::search_moves`] means all moves. A pondering search returns before
    /// `ponder_hit` if it reaches a limit other than time, so hold its move back until then.
    pub fn search(&mut self, game: impl Into<History>, limits: &Limits) -> SearchResult {
        self.play(&game.into(), limits, None)
    }

    /// Like [`search`](Self::search), calling `observer` after each iteration.
    pub fn search_observed(
        &mut self,
        game: impl Into<History>,
        limits: &Limits,
        mut observer: impl FnMut(&Progress),
    ) -> SearchResult {
        self.play(&game.into(), limits, Some(&mut observer))
    }

    /// Not generic, so that the search is compiled in this crate and not again in each that uses it.
    fn play(
        &mut self,
        game: &History,
        limits: &Limits,
        observer: Option<&mut dyn FnMut(&Progress)>,
    ) -> SearchResult {
        self.style.play(&mut self.search, game, limits, observer)
    }

    /// The static value for the side to move, with no search, as `kibitzer eval` gives it. It is the
    /// evaluation's own, without the [curve](Evaluation::curve) of a search's scores.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        self.evaluator
            .get_or_insert_with(|| Either::new(&self.evaluation).into())
            .static_score(position)
    }

    /// A line and a score for every legal move, best first. See [`Search::score_moves`].
    pub fn score_moves(&mut self, game: impl Into<History>, limits: &Limits) -> Vec<Line> {
        fn compiled_here(engine: &mut Engine, game: &History, limits: &Limits) -> Vec<Line> {
            engine.search.score_moves(game, limits)
        }
        compiled_here(self, &game.into(), limits)
    }

    /// Finds any move that is good enough. See [`Search::threshold`].
    pub fn threshold(
        &mut self,
        game: impl Into<History>,
        threshold: Threshold,
        limits: &Limits,
    ) -> ThresholdResult {
        fn compiled_here(
            engine: &mut Engine,
            game: &History,
            threshold: Threshold,
            limits: &Limits,
        ) -> ThresholdResult {
            engine.search.threshold(game, threshold, limits)
        }
        compiled_here(self, &game.into(), threshold, limits)
    }

    /// Forgets every earlier search, as before a new game.
    pub fn clear(&mut self) {
        self.search.clear();
    }

    /// What positions are judged with.
    pub fn evaluation(&self) -> &Evaluation {
        &self.evaluation
    }

    /// Replaces the evaluation, and forgets every earlier search.
    pub fn set_evaluation(&mut self, evaluation: impl Into<Evaluation>) {
        (self.evaluation, self.evaluator) = (evaluation.into(), None);
        self.search.set_evaluator(Either::new(&self.evaluation));
        self.search.set_curve(self.evaluation.curve());
    }

    /// Replaces the table with an empty one of so many MiB.
    ///
    /// # Errors
    ///
    /// If there can be no table of that size. The old one is then kept.
    pub fn set_hash_mib(&mut self, hash_mib: usize) -> Result<(), SizeError> {
        self.search.set_hash_mib(hash_mib)
    }

    /// How much of the table the last search wrote, per mille.
    pub fn table_usage(&self) -> u16 {
        self.search.table_usage()
    }

    /// Sets the number of threads, from 1 to 1,024. With more, results differ from run to run.
    ///
    /// # Errors
    ///
    /// If the system lacks the memory or the threads. The number then stays as it was.
    pub fn try_set_threads(&mut self, threads: usize) -> Result<(), ThreadsError> {
        self.search.try_set_threads(threads)
    }

    /// Sets the time to keep back from a clock for delays outside the engine.
    pub fn set_move_overhead(&mut self, overhead: Duration) {
        self.search.set_move_overhead(overhead);
    }

    /// Replaces the endgame tables, and forgets every earlier search. With the feature `endgames`,
    /// a new engine knows every ending of up to four pieces.
    pub fn set_tablebase(&mut self, tables: Option<Arc<dyn Tablebase>>) {
        self.search.set_tablebase(tables);
    }

    /// Uses the built-in tables and the Syzygy files in these folders, and says how many files
    /// there are.
    ///
    /// # Errors
    ///
    /// If a folder cannot be listed. The tables then stay as they were.
    #[cfg(feature = "endgames")]
    pub fn set_syzygy_folders(
        &mut self,
        folders: impl IntoIterator<Item = impl AsRef<std::path::Path>>,
    ) -> Result<usize, TablebaseError> {
        let mut tables = kibitzer_endgame::Tables::new();
        let files =
            folders.into_iter().map(|folder| tables.add_folder(folder)).sum::<Result<_, _>>()?;
        self.set_tablebase(Some(Arc::new(tables)));
        Ok(files)
    }

    /// How the endgame tables are used.
    pub fn probe_settings(&self) -> ProbeSettings {
        self.search.probe_settings()
    }

    /// Sets how the endgame tables are used, and forgets every earlier search.
    pub fn set_probe_settings(&mut self, settings: ProbeSettings) {
        self.search.set_probe_settings(settings);
    }

    /// The first damaged table that the last search met. It went on as though that were missing.
    /// A [`Searcher`] fails instead.
    pub fn tablebase_error(&self) -> Option<&TablebaseError> {
        self.search.tablebase_error()
    }

    /// Sets the rating that [`search`](Self::search) plays at. Below [`Rating::FULL`] an observer sees
    /// no iterations.
    pub fn set_rating(&mut self, rating: Rating) {
        self.style.rating = rating;
    }

    /// Sets a book that [`search`](Self::search) plays from, by the moves' weights, in the first `plies` of
    /// a game. A search without any limit, of several lines or of given moves passes it over.
    #[cfg(feature = "book")]
    pub fn set_book(&mut self, book: Option<Arc<kibitzer_book::Book>>, plies: u32) {
        self.style.book = book.map(|book| (book, plies));
    }

    /// Makes the book's choices and a rating's errors repeatable. Without a seed, games vary.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.style.seed = seed;
    }

    /// The margins and weights of the search.
    #[cfg(feature = "tune")]
    pub fn params(&self) -> &kibitzer_search::Params {
        self.search.params()
    }

    /// Sets the margins and weights of the search.
    #[cfg(feature = "tune")]
    pub fn set_params(&mut self, params: &kibitzer_search::Params) {
        self.search.set_params(params);
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Analyser for Engine {
    fn name(&self) -> String {
        concat!("Kibitzer ", env!("CARGO_PKG_VERSION")).to_owned()
    }

    fn tablebase(&self) -> Option<Arc<dyn Tablebase>> {
        self.search.tablebase().cloned()
    }

    fn evaluator(&self) -> Option<Box<dyn Evaluator>> {
        Some(Box::new(Either::new(&self.evaluation)))
    }

    fn open(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        self.open_with(Style::FULL, hash_mib)
    }

    fn open_player(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        self.open_with(self.style.clone(), hash_mib)
    }
}

/// A wrapper, as `Searcher::search` would otherwise compete with [`Engine::search`].
struct Opened(Engine);

impl Searcher for Opened {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        self.0.clear();
        Ok(())
    }

    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
    ) -> Result<SearchResult, AnalyserError> {
        let result = self.0.play(history, limits, None);
        self.0
            .tablebase_error()
            .map_or(Ok(result), |error| Err(AnalyserError::other(error.clone())))
    }
}
