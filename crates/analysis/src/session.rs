//! The work on one game, as a strategy sees it.
//!
//! A strategy is plain sequential code on a thread that does no searching. It hands out a pass of
//! tasks, each of which gets a [`Worker`], waits for them, and may plan another pass from their results.

use kibitzer_board::{History, Move, Position};
use kibitzer_eval::{
    AnalyserError, Limits, Line, Score, SearchResult, Searcher, StopHandle, TableWdl, Wdl,
    is_wrong_bishop_draw,
};

use crate::{AnalysisError, Analyst, GameAnalysis, PositionAnalysis, SearchLimit, claims};

pub(crate) struct Session<'a> {
    pub analyst: &'a Analyst<'a>,
    pub game: &'a History,
    /// For each position, its result with best play, if that is known.
    pub exact: Vec<Option<TableWdl>>,
    stand_ins: Vec<Option<Position>>,
    /// Set once nobody waits for the result.
    stop: &'a StopHandle,
    nodes: u64,
    longest_chain: u64,
}

impl<'a> Session<'a> {
    pub fn new(
        analyst: &'a Analyst<'a>,
        game: &'a History,
        stop: &'a StopHandle,
    ) -> Result<Self, AnalysisError> {
        let stand_ins = claims::stand_ins(game);
        let mut session =
            Self { analyst, game, exact: Vec::new(), stand_ins, stop, nodes: 0, longest_chain: 0 };
        session.exact =
            (0..game.positions().len()).map(|ply| session.probe(ply)).collect::<Result<_, _>>()?;
        Ok(session)
    }

    fn probe(&self, ply: usize) -> Result<Option<TableWdl>, AnalysisError> {
        let position = &self.stand_ins[ply].unwrap_or(self.game.positions()[ply]);
        let Some(tables) = self.analyst.tablebase.as_ref().filter(|_| position.count_moves() > 0)
        else {
            return Ok(None);
        };
        let fail = |error| AnalysisError::Search { ply, source: AnalyserError::other(error) };
        let pieces = position.pieces();
        let is_dead = pieces.is_insufficient_material() || is_wrong_bishop_draw(pieces);
        let result = tables.result(position).map_err(fail)?.or(is_dead.then_some(TableWdl::Draw));
        Ok(result.map(|result| if self.ends_in_draw(ply) { TableWdl::Draw } else { result }))
    }

    /// A search plays on from a draw that could be claimed. So do players, but not at the end.
    pub fn ends_in_draw(&self, ply: usize) -> bool {
        ply == self.game.moves().len() && self.game.ending().is_some()
    }

    /// Does the tasks in parallel, each with a cleared table, and gives their results in order.
    pub fn pass<T: Sync, R: Send>(
        &mut self,
        tasks: &[T],
        work: impl Fn(&mut Worker<'_>, &T) -> Result<R, AnalysisError> + Sync,
    ) -> Result<Vec<R>, AnalysisError> {
        let mut outcomes: Vec<_> = tasks.iter().map(|_| None).collect();
        let (session, failed) = (&*self, StopHandle::new());
        let run = &|task, outcome: &mut Option<_>| {
            // An engine that hangs should cost a game one time-out, not one for each task.
            if !failed.is_stopped() {
                let mut worker = Worker::new(session);
                let result = work(&mut worker, task).inspect_err(|_| failed.stop());
                *outcome = Some(result.map(|result| (result, worker.finish())));
            }
        };
        let tasks = tasks.iter().zip(&mut outcomes);
        match &self.analyst.workers {
            // First in, first out, so that the earliest game, which the output waits for, ends first.
            Some(workers) => workers.in_place_scope_fifo(|scope| {
                tasks.for_each(|(task, outcome)| scope.spawn_fifo(move |_| run(task, outcome)));
            }),
            None => tasks.for_each(|(task, outcome)| run(task, outcome)),
        }
        let (results, costs): (Vec<R>, Vec<u64>) =
            outcomes.into_iter().flatten().collect::<Result<_, _>>()?;
        let longest = costs.iter().copied().max().unwrap_or(0);
        self.longest_chain = self.longest_chain.saturating_add(longest);
        self.nodes = costs.into_iter().fold(self.nodes, u64::saturating_add);
        Ok(results)
    }

    pub fn finish(self, mut positions: Vec<PositionAnalysis>) -> GameAnalysis {
        positions.iter_mut().zip(self.exact).for_each(|(position, exact)| position.exact = exact);
        let moves = self.game.positions().iter().zip(self.game.moves());
        for (found, (position, &mv)) in positions.iter_mut().zip(moves) {
            found.is_book = kibitzer_book::is_known_move(position, mv);
        }
        GameAnalysis { positions, nodes: self.nodes, longest_chain: Some(self.longest_chain) }
    }
}

/// Where one task searches. Its searches share a table.
pub(crate) struct Worker<'a> {
    session: &'a Session<'a>,
    searcher: Option<Box<dyn Searcher>>,
    history: History,
    /// How many of the game's moves `history` starts with, if it starts where the game does.
    game_plies: Option<usize>,
    nodes: u64,
}

impl<'a> Worker<'a> {
    fn new(session: &'a Session<'a>) -> Self {
        Self { session, searcher: None, history: History::default(), game_plies: None, nodes: 0 }
    }

    /// Searches the position after `ply` moves.
    pub fn search(&mut self, ply: usize, nodes: u64) -> Result<SearchResult, AnalysisError> {
        self.go_to(ply);
        let multipv = self.session.analyst.settings().multipv;
        let mut result = self.run(ply, nodes, multipv, &[])?;
        if self.session.ends_in_draw(ply) && result.best_move().is_some() {
            for line in std::iter::once(&mut result.best).chain(&mut result.alternatives) {
                *line = Line::new(Score::DRAW, Wdl::DRAW, line.pv[..1].to_vec());
            }
        }
        Ok(result)
    }

    /// Searches only some moves there, and gives so many of them a line. An outside engine may
    /// ignore the list.
    pub fn search_among(
        &mut self,
        ply: usize,
        nodes: u64,
        moves: &[Move],
        lines: usize,
    ) -> Result<SearchResult, AnalysisError> {
        self.go_to(ply);
        self.run(ply, nodes, lines, moves)
    }

    /// Searches the position at the end of a legal line from there, unless the game ends on the way.
    pub fn search_after(
        &mut self,
        ply: usize,
        line: &[Move],
        nodes: u64,
        lines: usize,
    ) -> Result<Option<SearchResult>, AnalysisError> {
        self.go_to(ply);
        let goes_on = |&mv: &Move| self.history.play(mv).is_ok() && self.history.ending().is_none();
        line.iter().all(goes_on).then(|| self.run(ply, nodes, lines, &[])).transpose()
    }

    fn go_to(&mut self, ply: usize) {
        match self.session.stand_ins[ply] {
            Some(position) => (self.history, self.game_plies) = (position.into(), None),
            None => {
                // The usual step is backwards, which needs no copy of a long game.
                if self.game_plies.is_none_or(|held| held < ply) {
                    self.history.clone_from(self.session.game);
                }
                self.history.truncate(ply);
                self.game_plies = Some(ply);
            }
        }
    }

    fn run(
        &mut self,
        ply: usize,
        nodes: u64,
        lines: usize,
        moves: &[Move],
    ) -> Result<SearchResult, AnalysisError> {
        let Session { analyst, stop, .. } = *self.session;
        let fail = |source| AnalysisError::Search { ply, source };
        let go_on = || if stop.is_stopped() { Err(AnalysisError::Stopped) } else { Ok(()) };
        go_on()?;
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
        let limits =
            limits.with_multipv(lines).with_search_moves(moves.iter().copied()).with_stop(stop);
        let result = searcher.search(&self.history, &limits);
        // A search that was cut short must not pass for a whole one.
        go_on()?;
        let result = result.map_err(fail)?;
        result.lines().try_for_each(|line| check_line(&self.history, line)).map_err(fail)?;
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
