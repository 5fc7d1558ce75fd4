//! The work on one game, as a strategy sees it.
//!
//! A strategy is plain sequential code on a thread that does no searching. It hands out a pass of
//! tasks, each of which gets a [`Worker`], waits for them, and may plan another pass from their results.

use std::sync::{Arc, Mutex, PoisonError};

use kibitzer_board::{History, Position};
use kibitzer_eval::{AnalyserError, StopHandle, TableWdl, is_wrong_bishop_draw, time::Instant};
use rayon::ThreadPool;

use crate::{
    AnalysisError, Analyst, Budget, GameAnalysis, PositionAnalysis, Request, Strategy, adaptive,
    analyst::threads,
    chunks, claims,
    draws::{Desperado, is_dead_wall},
    worker::Worker,
};

pub(crate) struct Session<'a> {
    pub analyst: &'a Analyst<'a>,
    /// The moves that are analysed.
    pub game: &'a History,
    /// The same, after any earlier ones.
    pub whole: &'a History,
    /// For each position, its result with best play, if that is known.
    exact: Vec<Option<TableWdl>>,
    pub stand_ins: Vec<Option<Position>>,
    pub desperadoes: Vec<Option<Desperado>>,
    /// Set once nobody waits for the result.
    pub cancel: &'a StopHandle,
    /// Set then too, and once the best so far is wanted.
    pub stop: StopHandle,
    /// When the work began, and when it must end.
    pub deadline: Option<(Instant, Instant)>,
    /// Work with a deadline cannot wait in a queue, so it has threads of its own.
    own_threads: Option<Arc<ThreadPool>>,
    /// Whether it runs on a searching thread, which then does all its tasks.
    is_within_task: bool,
    request: &'a Request<'a>,
    /// The part of the work that is done, and the steps of it that have been reported.
    progress: Mutex<(f64, usize)>,
    nodes: u64,
    longest_chain: u64,
}

impl<'a> Session<'a> {
    pub fn new(
        analyst: &'a Analyst<'a>,
        whole: &'a History,
        game: &'a History,
        request: &'a Request<'a>,
        cancel: &'a StopHandle,
    ) -> Result<Self, AnalysisError> {
        let own_end = match analyst.settings().budget {
            Budget::Time(time) => Instant::now().checked_add(time),
            _ => None,
        };
        let end = own_end.into_iter().chain(request.deadline).min();
        let mut session = Self {
            analyst,
            game,
            whole,
            exact: Vec::new(),
            stand_ins: claims::stand_ins(whole).split_off(whole.moves().len() - game.moves().len()),
            desperadoes: game.positions().iter().map(Desperado::find).collect(),
            cancel,
            stop: StopHandle::child_of(request.stop.iter().chain([cancel])),
            deadline: end.map(|end| (Instant::now(), end)),
            own_threads: if end.is_some() { threads(analyst.jobs)? } else { None },
            is_within_task: false,
            request,
            progress: Mutex::default(),
            nodes: 0,
            longest_chain: 0,
        };
        session.exact =
            (0..game.positions().len()).map(|ply| session.probe(ply)).collect::<Result<_, _>>()?;
        Ok(session)
    }

    /// For a session that runs on a searching thread.
    pub fn within_task(self) -> Self {
        Self { own_threads: None, is_within_task: true, ..self }
    }

    /// Runs the analyst's strategy.
    pub fn analyse(mut self) -> Result<GameAnalysis, AnalysisError> {
        let positions = match self.analyst.settings().effective_strategy() {
            Strategy::Adaptive => adaptive::analyse(&mut self),
            Strategy::Fishnet => chunks::fishnet(&mut self),
            Strategy::Chunks { size, overlap } => chunks::plain(&mut self, size, overlap),
        }?;
        Ok(self.finish(positions))
    }

    /// How many moves of the whole game come before the first position.
    pub fn first_ply(&self) -> usize {
        self.whole.moves().len() - self.game.moves().len()
    }

    /// The mean nodes for a position. Time alone sets them no limit.
    pub fn nodes_per_position(&self) -> f64 {
        self.analyst.settings().budget.nodes().unwrap_or(u64::MAX).max(1) as f64
    }

    /// With a deadline, how many tasks can all run until then.
    pub fn lanes(&self) -> Option<usize> {
        let threads = self.own_threads.as_deref().map_or(1, ThreadPool::current_num_threads);
        self.deadline.map(|_| threads.min(self.game.positions().len().div_ceil(3)))
    }

    /// The part of the time that has gone; 0 with no deadline.
    pub fn time_spent(&self) -> f64 {
        self.deadline.map_or(0.0, |(start, end)| {
            start.elapsed().as_secs_f64()
                / end.saturating_duration_since(start).as_secs_f64().max(1e-12)
        })
    }

    /// Counts a part of the work as done. It is reported in as many steps as there are positions.
    pub fn advance(&self, part: f64) {
        let (done, reported) = &mut *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        *done += part;
        let steps = self.game.positions().len();
        while *reported < steps.min((done.max(self.time_spent()) * steps as f64) as usize) {
            *reported += 1;
            (self.analyst.on_progress)();
            if let Some(report) = &self.request.on_progress {
                report(*reported as f64 / steps as f64);
            }
        }
    }

    /// For each position, whether tables or the rules give its result.
    pub fn settled(&self) -> Vec<bool> {
        self.exact
            .iter()
            .enumerate()
            .map(|(ply, exact)| exact.is_some() || self.ends_in_draw(ply))
            .collect()
    }

    fn probe(&self, ply: usize) -> Result<Option<TableWdl>, AnalysisError> {
        let position = &self.stand_ins[ply].unwrap_or(self.game.positions()[ply]);
        if is_dead_wall(position) && position.count_moves() > 0 {
            return Ok(Some(TableWdl::Draw));
        }
        let Some(tables) = self.analyst.tablebase.as_ref().filter(|_| position.count_moves() > 0)
        else {
            return Ok(None);
        };
        let fail = |error| AnalysisError::Search {
            ply: self.first_ply() + ply,
            source: AnalyserError::other(error),
        };
        let pieces = position.pieces();
        let is_dead = pieces.is_insufficient_material() || is_wrong_bishop_draw(pieces);
        let result = tables.result(position).map_err(fail)?.or(is_dead.then_some(TableWdl::Draw));
        Ok(result.map(|result| if self.ends_in_draw(ply) { TableWdl::Draw } else { result }))
    }

    /// A search plays on from a draw that could be claimed. So do players, but not at the end.
    pub fn ends_in_draw(&self, ply: usize) -> bool {
        ply == self.game.moves().len() && self.whole.ending().is_some()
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
        let shared = || self.analyst.shared_threads();
        let workers = if self.deadline.is_some() || self.is_within_task {
            self.own_threads.clone()
        } else {
            shared()?
        };
        match workers {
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

    fn finish(self, mut positions: Vec<PositionAnalysis>) -> GameAnalysis {
        self.advance(1.0);
        positions.iter_mut().zip(self.exact).for_each(|(position, exact)| position.exact = exact);
        let moves = self.game.positions().iter().zip(self.game.moves());
        for (found, (position, &mv)) in positions.iter_mut().zip(moves) {
            found.is_book = kibitzer_book::is_known_move(position, mv);
        }
        let is_hurried = self.request.deadline.is_some() || self.stop.is_stopped();
        GameAnalysis {
            positions,
            nodes: self.nodes,
            longest_chain: Some(self.longest_chain),
            is_hurried,
        }
    }
}
