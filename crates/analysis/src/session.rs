//! The work on one game, as a strategy sees it.
//!
//! A strategy is plain sequential code on a thread that does no searching. It hands out a pass of
//! tasks, each of which gets a [`Worker`], waits for them, and may plan another pass from their results.

use kibitzer_board::History;
use kibitzer_eval::{AnalyserError, Limits, Line, Score, SearchResult, Searcher, StopHandle, Wdl};

use crate::{AnalysisError, Analyst, GameAnalysis, PositionAnalysis, SearchLimit};

pub(crate) struct Session<'a> {
    pub analyst: &'a Analyst<'a>,
    pub game: &'a History,
    /// Set once nobody waits for the result.
    stop: &'a StopHandle,
    nodes: u64,
    longest_chain: u64,
}

impl<'a> Session<'a> {
    pub fn new(analyst: &'a Analyst<'a>, game: &'a History, stop: &'a StopHandle) -> Self {
        Self { analyst, game, stop, nodes: 0, longest_chain: 0 }
    }

    /// Does the tasks in parallel, each with a cleared table, and gives their results in order.
    pub fn pass<T: Sync, R: Send>(
        &mut self,
        tasks: &[T],
        work: impl Fn(&mut Worker<'_>, &T) -> Result<R, AnalysisError> + Sync,
    ) -> Result<Vec<R>, AnalysisError> {
        let mut outcomes: Vec<_> = tasks.iter().map(|_| None).collect();
        let (session, work, failed) = (&*self, &work, &StopHandle::new());
        // First in, first out, so that the earliest game, which the output waits for, ends first.
        self.analyst.workers.in_place_scope_fifo(|scope| {
            for (task, outcome) in tasks.iter().zip(&mut outcomes) {
                scope.spawn_fifo(move |_| {
                    // An engine that hangs should cost a game one time-out, not one for each task.
                    if !failed.is_stopped() {
                        let mut worker = Worker::new(session);
                        let result = work(&mut worker, task).inspect_err(|_| failed.stop());
                        *outcome = Some(result.map(|result| (result, worker.finish())));
                    }
                });
            }
        });
        let (results, costs): (Vec<R>, Vec<u64>) =
            outcomes.into_iter().flatten().collect::<Result<_, _>>()?;
        let longest = costs.iter().copied().max().unwrap_or(0);
        self.longest_chain = self.longest_chain.saturating_add(longest);
        self.nodes = costs.into_iter().fold(self.nodes, u64::saturating_add);
        Ok(results)
    }

    pub fn finish(self, positions: Vec<PositionAnalysis>) -> GameAnalysis {
        GameAnalysis { positions, nodes: self.nodes, longest_chain: Some(self.longest_chain) }
    }
}

/// Where one task searches. Its searches share a table.
pub(crate) struct Worker<'a> {
    session: &'a Session<'a>,
    searcher: Option<Box<dyn Searcher>>,
    history: History,
    nodes: u64,
}

impl<'a> Worker<'a> {
    fn new(session: &'a Session<'a>) -> Self {
        Self { session, searcher: None, history: session.game.clone(), nodes: 0 }
    }

    /// Searches the position after `ply` moves.
    pub fn search(&mut self, ply: usize, nodes: u64) -> Result<SearchResult, AnalysisError> {
        let Session { analyst, game, stop, .. } = *self.session;
        let fail = |source| AnalysisError::Search { ply, source };
        let go_on = || if stop.is_stopped() { Err(AnalysisError::Stopped) } else { Ok(()) };
        go_on()?;
        if self.history.moves().len() < ply {
            self.history.clone_from(game);
        }
        self.history.truncate(ply);
        if let Some(finished) = SearchResult::without_moves(self.history.position()) {
            return Ok(finished);
        }
        let searcher = match &mut self.searcher {
            Some(searcher) => searcher,
            None => self.searcher.insert(analyst.searchers.take()?),
        };
        let limits = match analyst.settings().limit {
            None => Limits::nodes(nodes),
            Some(SearchLimit::Depth(depth)) => Limits::depth(depth),
            Some(SearchLimit::Time(time)) => Limits::move_time(time),
        };
        let limits = limits.with_multipv(analyst.settings().multipv).with_stop(stop);
        let result = searcher.search(&self.history, &limits);
        // A search that was cut short must not pass for a whole one.
        go_on()?;
        let mut result = result.map_err(fail)?;
        result.lines().try_for_each(|line| check_line(&self.history, line)).map_err(fail)?;
        // A search plays on from a draw that could be claimed. So do players, but not at the end.
        if ply == game.moves().len() && game.ending().is_some() {
            for line in std::iter::once(&mut result.best).chain(&mut result.alternatives) {
                *line = Line::new(Score::DRAW, Wdl::DRAW, line.pv[..1].to_vec());
            }
        }
        self.nodes = self.nodes.saturating_add(result.nodes);
        Ok(result)
    }

    /// Counts one position as done.
    pub fn report_progress(&self) {
        (self.session.analyst.on_progress)();
    }

    /// Keeps the searcher for others, and gives the nodes that were spent.
    fn finish(self) -> u64 {
        if let Some(searcher) = self.searcher {
            self.session.analyst.searchers.give_back(searcher);
        }
        self.nodes
    }
}

/// Any engine may be behind a searcher, and all that follows relies on legal lines.
fn check_line(history: &History, line: &Line) -> Result<(), AnalyserError> {
    if line.pv.is_empty() {
        return Err(AnalyserError::other("no move was given, but one is legal"));
    }
    let end = line.pv.iter().try_fold(*history.position(), |position, &mv| position.play(mv));
    end.map(drop).map_err(|illegal| AnalyserError::IllegalMove(illegal.mv.to_string()))
}
