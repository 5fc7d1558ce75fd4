//! The root: iterative deepening, aspiration windows and several lines.

use std::cmp::Reverse;

use kibitzer_board::{History, Move, Position, with_isa};
use kibitzer_eval::{Evaluator, Limits, TableWdl};

use crate::{
    node::{Kind, Query},
    tablebase::{Prober, Ranking},
    time::{Iteration, Trend},
    value::{DRAW, INFINITE, MATE, MAX_DEPTH, PAWN, is_decisive, is_loss, is_mate, is_win},
    worker::Worker,
};

const ASPIRATION_MIN_DEPTH: i32 = 4;
/// How much shallower a search may get while it keeps failing high.
const FAIL_HIGH_REDUCTION: i32 = 4;

#[derive(Clone)]
struct RootMove {
    mv: Move,
    /// The nodes spent on it.
    effort: u64,
    /// False while it heads an earlier line of this iteration, or the tables prefer another.
    open: bool,
    ranking: Option<Ranking>,
}

/// What the root node and the loop around it tell each other.
#[derive(Clone, Default)]
pub struct Root {
    moves: Vec<RootMove>,
    legal_moves: usize,
    /// The present iteration.
    pub depth: i32,
    /// The move to try first.
    pub first: Option<Move>,
    /// How often a later move has overtaken the first in this iteration.
    pub changes: u32,
    /// The last move to raise alpha in the present window. Its search was complete, so it holds
    /// even if the window's search is cut short.
    pub best: Option<(Move, i32)>,
}

impl Root {
    pub fn reset(&mut self, position: &Position, wanted: &[Move]) {
        let legal = position.legal_moves();
        let unrestricted = !legal.iter().any(|mv| wanted.contains(mv));
        let chosen = legal.iter().filter(|mv| unrestricted || wanted.contains(mv));
        self.moves.clear();
        self.moves.extend(chosen.map(|&mv| RootMove { mv, effort: 0, open: true, ranking: None }));
        (self.legal_moves, self.depth, self.first, self.best) = (legal.len(), 0, None, None);
    }

    /// Asks the tables about every move, and puts the best first.
    pub fn rank(&mut self, game: &History, prober: &mut Prober) {
        let moves: Vec<_> = self.moves.iter().map(|root| root.mv).collect();
        for (root, ranking) in
            self.moves.iter_mut().zip(prober.rank(game, &moves).unwrap_or_default())
        {
            root.ranking = Some(ranking);
        }
        self.moves.sort_by_key(|root| Reverse(root.ranking));
        self.close_heads_of(&[]);
    }

    pub fn ranking(&self, mv: Move) -> Option<Ranking> {
        self.moves.iter().find(|root| root.mv == mv)?.ranking
    }

    /// The move that the tables like best, if they know its result.
    pub fn best_ranked(&self) -> Option<(Move, TableWdl)> {
        self.moves.first().and_then(|root| Some((root.mv, root.ranking?.result?)))
    }

    fn sort(&self, lines: &mut [RootLine]) {
        lines.sort_by_key(|line| Reverse((self.ranking(line.pv[0]), line.value)));
    }

    pub fn is_open(&self, mv: Move) -> bool {
        self.moves.iter().any(|root| root.mv == mv && root.open)
    }

    /// Whether some legal move is left out, so that the value found is not the position's.
    pub fn is_restricted(&self) -> bool {
        self.moves.iter().filter(|root| root.open).count() < self.legal_moves
    }

    pub fn record_effort(&mut self, mv: Move, nodes: u64) {
        self.moves.iter_mut().filter(|root| root.mv == mv).for_each(|root| root.effort += nodes);
    }

    fn effort(&self, mv: Move) -> u64 {
        self.moves.iter().find(|root| root.mv == mv).map_or(0, |root| root.effort)
    }

    fn close_heads_of(&mut self, lines: &[RootLine]) {
        let is_free = |mv| lines.iter().all(|line| line.pv[0] != mv);
        let best = self.moves.iter().find(|root| is_free(root.mv)).and_then(|root| root.ranking);
        for root in &mut self.moves {
            root.open = is_free(root.mv) && root.ranking == best;
        }
    }
}

pub struct RootLine {
    /// Never empty.
    pub pv: Vec<Move>,
    pub value: i32,
    pub depth: i32,
    /// Of the values that the line in this place has had, the later ones counting most.
    average: i32,
}

impl RootLine {
    pub fn new(pv: Vec<Move>, value: i32, depth: i32) -> Self {
        Self { pv, value, depth, average: value }
    }

    /// Takes the value of a finished search into the average.
    fn settle(&mut self) {
        let is_estimate = !is_decisive(self.average) && !is_decisive(self.value);
        self.average = if is_estimate { (self.average + self.value) / 2 } else { self.value };
    }
}

/// What iterative deepening is asked for.
pub struct Goal<'a> {
    pub game: &'a History,
    pub limits: &'a Limits,
    /// Whether the first iteration is finished whatever the budget, so that each line has a value.
    pub finish_first_iteration: bool,
}

pub fn last_depth(limits: &Limits) -> i32 {
    // There is no mate in 0 to wait for.
    let depth = if limits.mate == Some(0) { Some(0) } else { limits.depth };
    depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH as u32) as i32)
}

/// For an iteration that was cut short at `reached`. The lines after that one are older, and were
/// since found to be no better than it, unless they win.
fn cap_unfinished(lines: &mut [RootLine], reached: usize) {
    if let Some((last_seen, older)) = lines[reached..].split_first_mut() {
        for line in older.iter_mut().filter(|line| !is_win(line.value)) {
            line.value = line.value.min(last_seen.value);
        }
    }
}

/// A bound of a window around `value`, or else `open`. A bound between the estimates and the proven
/// wins would come back as an absurd value, as the search may return its bounds.
fn near(value: i32, bound: i32, open: i32) -> i32 {
    let band = |value: i32| (is_win(value), is_loss(value), is_mate(value));
    if band(bound) == band(value) { bound.clamp(-INFINITE, INFINITE) } else { open }
}

impl<E: Evaluator> Worker<E> {
    /// Searches the root once. A move that raised alpha is left in [`Root::best`].
    pub fn search_root(&mut self, position: &Position, query: Query) -> i32 {
        self.root.best = None;
        with_isa!(|isa| self.search(isa, position, query))
    }

    /// Deepens until a limit is reached, calling `report` after each whole iteration. Returns the
    /// lines, best first: none if not even one move could be searched.
    pub fn deepen(
        &mut self,
        goal: &Goal<'_>,
        mut report: impl FnMut(&Self, &[RootLine]),
    ) -> Vec<RootLine> {
        let Goal { game, limits, .. } = goal;
        let wanted = limits.multipv.clamp(1, self.root.moves.len());

        let mut lines = Vec::with_capacity(wanted + 1);
        let mut trend = Trend::default();
        let granted = self.allowance;
        if goal.finish_first_iteration {
            self.allowance = u64::MAX;
        }
        if limits.is_incremental && wanted == 1 {
            lines.extend(self.stored_line(game.position()));
        }
        let known = lines.first().map_or(0, |line| line.depth);
        for depth in known + 1..=last_depth(limits) {
            (self.root.depth, self.root.changes) = (depth, 0);
            for index in 0..wanted {
                self.aspiration_search(game.position(), &mut lines, index);
                lines.truncate(wanted);
                if self.stopped {
                    cap_unfinished(&mut lines, index);
                    self.root.sort(&mut lines);
                    return lines;
                }
            }
            if self.allowance == u64::MAX {
                self.budget.charge(self.nodes.saturating_sub(granted));
                self.allowance = self.nodes.max(granted);
            }
            self.root.sort(&mut lines);
            report(self, &lines);
            if self.is_finished(limits, &lines[0], &mut trend) {
                break;
            }
        }
        lines
    }

    /// Finds the line at `index` in a window around its last value, widened until it fits.
    pub fn aspiration_search(
        &mut self,
        position: &Position,
        lines: &mut Vec<RootLine>,
        index: usize,
    ) {
        self.root.close_heads_of(&lines[..index]);
        let (mut alpha, mut beta, mut width) =
            (-INFINITE, INFINITE, self.params.aspiration_window());
        if let Some(line) = lines.get(index).filter(|_| self.root.depth >= ASPIRATION_MIN_DEPTH) {
            let value = line.average;
            width += if is_decisive(value) { PAWN / 4 } else { value.abs() / 32 };
            (alpha, beta) = (near(value, value - width, alpha), near(value, value + width, beta));
        }
        let mut reduction = 0;
        loop {
            self.root.first = lines.get(index).map(|line| line.pv[0]);
            let depth = (self.root.depth - reduction).max(1);
            let value =
                self.search_root(position, Query { kind: Kind::Pv, alpha, beta, depth, ply: 0 });
            self.keep_best(lines, index, beta);
            if self.stopped {
                return;
            } else if value <= alpha {
                if let Some(line) = lines
                    .get_mut(index)
                    .filter(|line| !is_decisive(value) && !is_decisive(line.value))
                {
                    line.value = value;
                }
                if !is_decisive(alpha) && !is_decisive(beta) {
                    beta = (alpha + beta + 1) >> 1;
                }
                (alpha, reduction) = (near(value, value - width, -INFINITE), 0);
            } else if value >= beta {
                beta = near(value, value + width, INFINITE);
                reduction =
                    if is_decisive(value) { 0 } else { (reduction + 1).min(FAIL_HIGH_REDUCTION) };
            } else {
                return lines.get_mut(index).map_or((), RootLine::settle);
            }
            width += (width * self.params.aspiration_growth() / 100).max(1);
        }
    }

    /// Puts the move that raised alpha at `index`, even from an unfinished search.
    fn keep_best(&self, lines: &mut Vec<RootLine>, index: usize, beta: i32) {
        let Some((mv, value)) = self.root.best else { return };
        // Moves that were not reached may escape a mate, and the line to a mate that failed high
        // is not known in full. A mate already found is not given up for a longer one.
        let unproven = is_decisive(value) && (value >= beta || (self.stopped && is_loss(value)));
        let old = lines.get(index).map(|line| line.value);
        let value = match old {
            Some(old)
                if is_decisive(old) && (unproven || (self.stopped && old > value.max(DRAW))) =>
            {
                return;
            }
            Some(old) if unproven => old,
            None if unproven => return,
            _ => value,
        };
        let average = lines.get(index).map_or(value, |line| line.average);
        let pv = self.variations[0].to_vec();
        lines.retain(|line| line.pv[0] != mv);
        lines.insert(index, RootLine { pv, value, depth: self.root.depth, average });
    }

    fn is_finished(&self, limits: &Limits, best: &RootLine, trend: &mut Trend) -> bool {
        let iteration = Iteration {
            best: best.pv[0],
            changes: self.root.changes,
            effort: self.root.effort(best.pv[0]) as f64 / self.nodes.max(1) as f64,
            fall: f64::from(best.average - best.value) / f64::from(PAWN),
            is_forced: self.root.moves.len() == 1,
        };
        let need = trend.need_after(&iteration, &self.params);
        let mate_found = limits.mate.is_some_and(|moves| {
            i64::from(MATE - best.value) < 2 * i64::from(moves) && is_mate(best.value)
        });
        // The next iteration would take nearly as long as all before it.
        let is_enough =
            limits.is_incremental && limits.nodes.is_some_and(|nodes| self.nodes >= nodes / 5 * 3);
        mate_found || is_enough || self.budget.has_had_time_for(need)
    }

    /// A line for a search that had no nodes to spend: some move, and the static evaluation.
    pub fn unsearched_line(&mut self, position: &Position) -> RootLine {
        RootLine::new(vec![self.root.moves[0].mv], self.raw_eval(position), 0)
    }
}
