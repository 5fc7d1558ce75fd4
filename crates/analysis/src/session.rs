//! The work on one game, as a strategy sees it.
//!
//! A strategy is plain sequential code on a thread that does no searching. It describes a pass as
//! [`Run`]s, waits for them, and may plan another pass from their results.

use kibitzer_board::History;
use kibitzer_eval::{AnalyserError, Limits, Line, Score, SearchResult, Searcher, StopHandle, Wdl};

use crate::{AnalysisError, Analyst};

/// Searches that one searcher makes in turn, starting from a cleared table.
pub(crate) type Run = Vec<Search>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub ply: usize,
    pub nodes: u64,
    /// Whether the result is the position's last word. If not, it only informs later searches.
    pub reported: bool,
}

pub(crate) struct Session<'a> {
    pub analyst: &'a Analyst<'a>,
    pub game: &'a History,
    /// Set once nobody waits for the result.
    pub stop: &'a StopHandle,
}

impl Session<'_> {
    /// Makes the runs in parallel, and gives the result of each search in the order of the plan.
    pub fn pass(&self, runs: &[Run]) -> Result<Vec<Vec<SearchResult>>, AnalysisError> {
        let mut results: Vec<_> = runs.iter().map(|_| Ok(Vec::new())).collect();
        let failed = &StopHandle::new();
        // First in, first out, so that the earliest game, which the output waits for, ends first.
        self.analyst.workers.in_place_scope_fifo(|scope| {
            for (run, result) in runs.iter().zip(&mut results) {
                scope.spawn_fifo(move |_| {
                    // An engine that hangs should cost a game one time-out, not one for each run.
                    if !failed.is_stopped() {
                        *result = self.run(run).inspect_err(|_| failed.stop());
                    }
                });
            }
        });
        results.into_iter().collect()
    }

    fn run(&self, run: &Run) -> Result<Vec<SearchResult>, AnalysisError> {
        let mut searcher = None;
        let mut history = self.game.clone();
        let mut results = Vec::with_capacity(run.len());
        for &Search { ply, nodes, reported } in run {
            let fail = |source| AnalysisError::Search { ply, source };
            if self.stop.is_stopped() {
                return Err(fail(AnalyserError::other("the analysis was stopped")));
            }
            if history.moves().len() < ply {
                history.clone_from(self.game);
            }
            history.truncate(ply);
            results.push(match SearchResult::without_moves(history.position()) {
                Some(finished) => finished,
                None => {
                    let searcher = match &mut searcher {
                        Some(searcher) => searcher,
                        None => searcher.insert(self.analyst.searchers.take()?),
                    };
                    self.search(searcher.as_mut(), &history, nodes).map_err(fail)?
                }
            });
            if reported {
                (self.analyst.on_progress)();
            }
        }
        if let Some(searcher) = searcher {
            self.analyst.searchers.give_back(searcher);
        }
        Ok(results)
    }

    fn search(
        &self,
        searcher: &mut dyn Searcher,
        history: &History,
        nodes: u64,
    ) -> Result<SearchResult, AnalyserError> {
        let multipv = self.analyst.settings().multipv;
        let limits = Limits::nodes(nodes).with_multipv(multipv).with_stop(self.stop);
        let mut result = searcher.search(history, &limits)?;
        result.lines().try_for_each(|line| check_line(history, line))?;
        // A search plays on from a draw that could be claimed. So do players, but not at the end.
        if history.moves().len() == self.game.moves().len() && history.ending().is_some() {
            for line in std::iter::once(&mut result.best).chain(&mut result.alternatives) {
                *line = Line::new(Score::DRAW, Wdl::DRAW, line.pv[..1].to_vec());
            }
        }
        Ok(result)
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
