//! The searches of one task.

use kibitzer_board::{History, Move};
use kibitzer_eval::{AnalyserError, Limits, Line, Score, SearchResult, Searcher, Wdl};

use crate::{AnalysisError, Budget, draws::is_dead_wall, session::Session};

/// The part of a review's time that is kept for what follows the main searches.
const TIME_KEPT: f64 = 0.03;

/// Where one task searches. Its searches share a table.
pub(crate) struct Worker<'a> {
    pub session: &'a Session<'a>,
    searcher: Option<Box<dyn Searcher>>,
    history: History,
    /// How many of the game's moves `history` starts with, after any earlier ones. `None` for a stand-in.
    game_plies: Option<usize>,
    pub nodes: u64,
}

impl<'a> Worker<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Self { session, searcher: None, history: History::default(), game_plies: None, nodes: 0 }
    }

    /// Searches the position after `ply` moves.
    pub fn search(&mut self, ply: usize, nodes: u64) -> Result<SearchResult, AnalysisError> {
        self.report_on(ply, Limits::nodes(nodes))
    }

    /// Searches it on from where earlier searches ended, with about so many more nodes.
    pub fn deepen(&mut self, ply: usize, nodes: u64) -> Result<SearchResult, AnalysisError> {
        let mut limits = Limits::nodes(nodes);
        limits.is_incremental = true;
        let mut result = self.report_on(ply, limits)?;
        // An engine that hides its nodes, or finds no use for them, must not be asked for ever.
        if result.nodes < nodes / 2 || result.nodes == 0 {
            result.nodes = nodes;
        }
        Ok(result)
    }

    fn report_on(&mut self, ply: usize, limits: Limits) -> Result<SearchResult, AnalysisError> {
        self.go_to(ply);
        let mut result =
            self.run(ply, limits.with_multipv(self.session.analyst.settings().multipv))?;
        self.keep_to_draw(ply, &mut result, |_| true);
        Ok(result)
    }

    /// Corrects the lines where a rule knows of a draw that the search does not.
    fn keep_to_draw(
        &self,
        ply: usize,
        result: &mut SearchResult,
        is_allowed: impl Fn(&Move) -> bool,
    ) {
        if result.best_move().is_none() {
            return;
        }
        let (position, desperado) =
            (self.history.position(), self.session.desperadoes[ply].as_ref());
        let draw = |mv| Line::new(Score::DRAW, Wdl::DRAW, vec![mv]);
        if let Some(check) = desperado
            .and_then(|it| it.checks.iter().copied().find(is_allowed))
            .filter(|_| result.score() < Score::DRAW)
        {
            let old = std::mem::replace(&mut result.best, draw(check));
            let lines = result.alternatives.len();
            result.alternatives.insert(0, old);
            result.alternatives.retain(|line| line.pv[0] != check);
            result.alternatives.truncate(lines);
        }
        let is_drawn = self.session.ends_in_draw(ply) || is_dead_wall(position);
        let cannot_win = desperado.is_some_and(|it| it.side != position.turn());
        for line in std::iter::once(&mut result.best).chain(&mut result.alternatives) {
            if is_drawn || (cannot_win && line.score > Score::DRAW) {
                *line = draw(line.pv[0]);
            }
        }
    }

    /// Searches only some moves there. An outside engine may ignore the list.
    pub fn search_among(
        &mut self,
        ply: usize,
        nodes: u64,
        moves: &[Move],
    ) -> Result<SearchResult, AnalysisError> {
        self.go_to(ply);
        let mut result =
            self.run(ply, Limits::nodes(nodes).with_search_moves(moves.iter().copied()))?;
        self.keep_to_draw(ply, &mut result, |mv| moves.contains(mv));
        Ok(result)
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
        line.iter()
            .all(goes_on)
            .then(|| self.run(ply, Limits::nodes(nodes).with_multipv(lines)))
            .transpose()
    }

    fn go_to(&mut self, ply: usize) {
        match self.session.stand_ins[ply] {
            Some(position) => (self.history, self.game_plies) = (position.into(), None),
            None => {
                // The usual step is backwards, which needs no copy of a long game.
                if self.game_plies.is_none_or(|held| held < ply) {
                    self.history.clone_from(self.session.whole);
                }
                self.history.truncate(self.session.first_ply() + ply);
                self.game_plies = Some(ply);
            }
        }
    }

    fn run(&mut self, ply: usize, mut limits: Limits) -> Result<SearchResult, AnalysisError> {
        let Session { analyst, cancel, stop, deadline, .. } = self.session;
        let fail = |source| AnalysisError::Search { ply: self.session.first_ply() + ply, source };
        let go_on = || if cancel.is_stopped() { Err(AnalysisError::Stopped) } else { Ok(()) };
        go_on()?;
        if let Some(finished) = SearchResult::without_moves(self.history.position()) {
            return Ok(finished);
        }
        let searcher = match &mut self.searcher {
            Some(searcher) => searcher,
            None => self.searcher.insert(analyst.searchers.take()?),
        };
        match analyst.settings().budget {
            Budget::Depth(depth) => (limits.nodes, limits.depth) = (None, Some(depth)),
            Budget::MoveTime(time) => (limits.nodes, limits.move_time) = (None, Some(time)),
            _ => {}
        }
        let part = if limits.is_incremental { 1.0 - TIME_KEPT } else { 1.0 };
        let time_left = deadline.map(|(start, end)| {
            end.saturating_duration_since(start).mul_f64(part).saturating_sub(start.elapsed())
        });
        limits.move_time = limits.move_time.into_iter().chain(time_left).min();
        let result = searcher.search(&self.history, &limits.with_stop(stop));
        // A search that was cancelled must not pass for a whole one.
        go_on()?;
        let result = result.map_err(fail)?;
        result.lines().try_for_each(|line| check_line(&self.history, line)).map_err(fail)?;
        self.nodes = self.nodes.saturating_add(result.nodes);
        Ok(result)
    }

    /// The part of the time for the main searches that has gone: 0 with no deadline, and 1 or more
    /// once they are to end.
    pub fn time_spent(&self) -> f64 {
        if self.session.stop.is_stopped() {
            1.0
        } else {
            self.session.time_spent() / (1.0 - TIME_KEPT)
        }
    }

    pub fn is_over(&self) -> bool {
        self.time_spent() >= 1.0
    }

    pub fn is_stopped(&self) -> bool {
        self.session.stop.is_stopped() || self.session.time_spent() >= 1.0
    }

    /// Counts a part of the game's work as done.
    pub fn advance(&self, part: f64) {
        self.session.advance(part);
    }

    /// Keeps the searcher for others, and gives the nodes that were spent.
    pub fn finish(self) -> u64 {
        if let Some(searcher) = self.searcher {
            self.session.analyst.give_back(searcher);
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
