//! The search of one node. This file holds the outline; each technique has its own function.
//!
//! All of them are inlined into [`Worker::search`] or [`Worker::quiesce`], and so are compiled for
//! the instruction set that those were given. Debug builds leave the large ones out of line: without
//! optimisation their locals would add up to 48 KiB a ply, and overflow a thread's stack.

mod evaluation;
mod extensions;
mod learning;
mod move_pruning;
mod node_pruning;
mod quiescence;
mod reductions;
#[cfg(feature = "tune")]
mod sampling;
mod table;
mod tablebase;

use std::ops::{
    ControlFlow::{self, Break, Continue},
    Range,
};

use arrayvec::ArrayVec;
use kibitzer_board::{Bitboard, Isa, Move, Position};
use kibitzer_eval::{Evaluator, is_wrong_bishop_draw};
use kibitzer_tt::Bound;

use self::{evaluation::StaticEval, move_pruning::Pruning, table::Hit};
use crate::{
    history::{Context, PieceTo, Sequels},
    ordering::Ordering,
    picker::{Picker, is_capture},
    quiets::Hints,
    threats::threatened,
    value::{DRAW, INFINITE, MAX_DEPTH, MAX_EVAL, MAX_PLY, is_decisive, mated_at},
    worker::Worker,
};

/// The depths at which a move that raises alpha shortens the search of the others.
const SHORTENED_DEPTHS: Range<i32> = 3..13;

/// What a node is expected to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Lie on the principal variation: its exact value is wanted.
    Pv,
    /// Fail high.
    Cut,
    /// Fail low.
    All,
}

impl Kind {
    /// The kind of a child that is searched with a null window and no reduction.
    #[inline(always)]
    fn child(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

/// The question put to a node: its value within `alpha..beta`, at some depth.
#[derive(Clone, Copy)]
pub struct Query {
    pub kind: Kind,
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: usize,
}

impl Query {
    /// Asks only whether the value is at least `bound`.
    #[inline(always)]
    pub fn at_least(bound: i32, kind: Kind, depth: i32, ply: usize) -> Self {
        Self { kind, alpha: bound - 1, beta: bound, depth, ply }
    }

    /// The same question, put to the opponent one ply down.
    #[inline(always)]
    fn for_child(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, ply: self.ply + 1, ..self }
    }
}

/// What is known about a node before its moves are searched.
struct Node<'a> {
    position: &'a Position,
    kind: Kind,
    alpha: i32,
    beta: i32,
    depth: i32,
    ply: usize,
    excluded: Option<Move>,
    hit: Hit,
    /// Whether the position is or has been on a principal variation.
    was_pv: bool,
    eval: StaticEval,
    /// Whether the side to move stands better than at its last turn.
    improving: bool,
    /// A table win or loss, which only a mate can improve on.
    proven: Option<i32>,
}

impl Node<'_> {
    /// The question as it stands now.
    #[inline(always)]
    fn query(&self) -> Query {
        let &Self { kind, alpha, beta, depth, ply, .. } = self;
        Query { kind, alpha, beta, depth, ply }
    }

    /// Whether the table's move takes or promotes.
    #[inline(always)]
    fn table_captures(&self) -> bool {
        self.hit.mv.is_some_and(|mv| is_capture(self.position, mv))
    }
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    quiet: bool,
    /// Whether it is known as a [quiet check](Picker::quiet_checks).
    quiet_check: bool,
    /// Its place in the order, from 1.
    number: i32,
    /// Its [share](Picker::share) of the odds.
    share: i32,
    history: i32,
}

/// What the moves searched so far came to.
struct Outcome {
    value: i32,
    /// The last move to raise alpha.
    best: Option<Move>,
    /// Its [share](Candidate::share) of the odds.
    best_share: i32,
    /// The first few of the others.
    failed: ArrayVec<Move, 32>,
}

impl<E: Evaluator> Worker<E> {
    /// Principal-variation search. Fails soft.
    #[inline(always)]
    pub fn search(&mut self, isa: impl Isa, position: &Position, query: Query) -> i32 {
        if query.depth <= 0 {
            self.quiesce(isa, position, query)
        } else {
            self.search_deeper(isa, position, query)
        }
    }

    #[inline(never)]
    fn search_deeper(&mut self, isa: impl Isa, position: &Position, query: Query) -> i32 {
        isa.run(
            #[inline(always)]
            move || match self.visit(isa, position, query) {
                Break(value) | Continue(value) => value,
            },
        )
    }

    /// Each step may end the node early with `Break(value)`.
    #[inline(always)]
    fn visit(
        &mut self,
        isa: impl Isa,
        position: &Position,
        mut query: Query,
    ) -> ControlFlow<i32, i32> {
        self.apply_rules(isa, position, &mut query)?;
        let Query { kind, depth, ply, .. } = query;
        let excluded = self.frames.at(ply).excluded;
        let hit = self.probe(isa, position, ply);
        if ply > 0 && excluded.is_none() && hit.answers(position, &query) {
            self.learn_from_table_cutoff(position, &query, &hit);
            return Break(hit.value);
        }
        if kind == Kind::Pv && ply > 0 && self.is_incremental && hit.settles(position, &query) {
            return Break(hit.value);
        }
        let was_pv = kind == Kind::Pv || hit.was_pv;
        let proven = self.probe_tablebase(position, &mut query, &hit)?;
        let Query { alpha, beta, .. } = query;
        let eval = self.static_eval(position, ply, &hit, was_pv);
        let improving = self.is_improving(ply, eval.corrected);
        let depth = depth.min(MAX_DEPTH);
        let mut node = Node {
            position,
            kind,
            alpha,
            beta,
            depth,
            ply,
            excluded,
            hit,
            was_pv,
            eval,
            improving,
            proven,
        };
        self.frames.at(ply + 1).killer = None;
        self.frames.at(ply + 2).cutoffs = 0;

        if ply > 0 && excluded.is_none() && !position.is_check() {
            self.learn_from_eval_swing(&node);
            node.depth += self.correct_reduction(&node);
            if kind != Kind::Pv {
                self.prune_node(isa, &node)?;
            }
        }
        node.depth -= reductions::internal(&node);

        self.set_context(position, ply, threatened(isa, position));
        let outcome = self.search_moves(isa, &mut node)?;
        Continue(self.conclude(&node, &outcome))
    }

    /// Draws, the end of the stack, and what the distance to the root says about mates.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_rules(
        &mut self,
        isa: impl Isa,
        position: &Position,
        query: &mut Query,
    ) -> ControlFlow<i32> {
        let ply = query.ply;
        if query.kind == Kind::Pv {
            self.variations[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if ply == 0 {
            return Continue(());
        }
        if self.path.is_repetition(position)
            || position.is_fifty_move_draw()
            || is_dead_draw(position)
            || ply >= MAX_PLY
        {
            return Break(DRAW);
        }
        if query.alpha < DRAW && self.path.can_repeat(isa, position) {
            query.alpha = DRAW;
        }
        query.alpha = query.alpha.max(mated_at(ply));
        query.beta = query.beta.min(-mated_at(ply + 1));
        if query.alpha >= query.beta { Break(query.alpha) } else { Continue(()) }
    }

    #[inline(always)]
    fn set_context(&mut self, position: &Position, ply: usize, threatened: Bitboard) {
        self.frames.at(ply).context =
            Context::new(position, threatened, self.sequels(position, ply));
    }

    #[inline(always)]
    fn sequels(&self, position: &Position, ply: usize) -> Sequels {
        let moved = |back| self.frames.before(ply, back).moved;
        Sequels::new(position.turn(), [moved(1), moved(2), moved(4)])
    }

    #[inline(always)]
    fn ordering<'a>(&'a self, position: &'a Position, query: &Query) -> Ordering<'a> {
        let frame = self.frames.before(query.ply, 0);
        let hints = Hints {
            lead: (!position.is_check()).then_some(frame.eval - query.alpha),
            killer: frame.killer,
            previous: self.frames.before(query.ply, 2).mv,
            depth: query.depth,
            should_fail_low: query.kind == Kind::All,
        };
        let Self { history, params, .. } = self;
        Ordering { position, history, params, context: &frame.context, hints }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn history_of(&self, node: &Node<'_>, mv: Move, quiet: bool) -> i32 {
        let moved = PieceTo::of(node.position, mv);
        match quiet {
            true => self.history.quiets(&self.frames.before(node.ply, 0).context).sum(mv, moved),
            false => self.history.capture(moved, node.position.captured(mv)),
        }
    }

    #[inline(always)]
    fn search_moves(&mut self, isa: impl Isa, node: &mut Node<'_>) -> ControlFlow<i32, Outcome> {
        let (position, ply) = (node.position, node.ply);
        let mut outcome =
            Outcome { value: -INFINITE, best: None, best_share: 0, failed: ArrayVec::new() };
        let mut picker = Picker::new(node.hit.mv);
        let mut number = 0;
        while let Some(mv) = picker.next(isa, &self.ordering(position, &node.query())) {
            #[cfg(feature = "tune")]
            if picker.quiets_given() == 1 && !is_capture(position, mv) {
                self.sample(isa, node);
            }
            if Some(mv) == node.excluded || (ply == 0 && !self.root.is_open(mv)) {
                continue;
            }
            self.table.prefetch(position.likely_key_after(mv));
            number += 1;
            let quiet = !is_capture(position, mv);
            let history = self.history_of(node, mv, quiet);
            let (share, quiet_check) = (picker.share(), picker.quiet_checks());
            let candidate = Candidate { mv, quiet, quiet_check, number, share, history };
            match self.prune_move(isa, node, &candidate, outcome.value) {
                Pruning::Search => {}
                Pruning::Skip => continue,
                Pruning::QuietsFutile(at_most) => {
                    outcome.value = outcome.value.max(at_most.min(MAX_EVAL));
                    picker.skip_quiets_but_checks();
                    continue;
                }
                Pruning::SkipQuiets => {
                    picker.skip_quiets();
                    continue;
                }
            }
            let extension = self.extension(isa, node, mv)?;
            if !self.may_continue() {
                return Break(DRAW);
            }
            // Asked for only when its turn comes, a move's entry would be late.
            if let Some(upcoming) = picker.upcoming() {
                self.table.prefetch(position.likely_key_after(upcoming));
            }
            let nodes_before = self.nodes;
            self.frames.at(ply).moves_tried = number;
            let child = self.step(isa, position, ply, mv);
            let value = self.search_child(isa, node, &child, &candidate, extension, outcome.value);
            self.step_back();
            if self.stopped {
                return Break(DRAW);
            }
            if ply == 0 {
                self.root.record_effort(mv, self.nodes - nodes_before);
            }
            self.record(node, &mut outcome, &candidate, value);
            if value >= node.beta {
                break;
            }
        }
        match number {
            0 if node.excluded.is_some() => Break(node.alpha),
            0 => Break(if position.is_check() { mated_at(ply) } else { DRAW }),
            _ => Continue(outcome),
        }
    }

    /// Takes in the value of one move.
    #[inline(always)]
    fn record(
        &mut self,
        node: &mut Node<'_>,
        outcome: &mut Outcome,
        candidate: &Candidate,
        value: i32,
    ) {
        let mv = candidate.mv;
        outcome.value = outcome.value.max(value);
        if value <= node.alpha {
            // A full list only means that the latest moves are not blamed.
            let _ = outcome.failed.try_push(mv);
            return;
        }
        (outcome.best, outcome.best_share) = (Some(mv), candidate.share);
        node.alpha = value;
        if node.kind == Kind::Pv {
            self.extend_variation(node.ply, mv);
        }
        if node.ply == 0 {
            self.root.best = Some((mv, value));
            self.root.changes += u32::from(candidate.number > 1);
        } else if value < node.beta && SHORTENED_DEPTHS.contains(&node.depth) && !is_decisive(value)
        {
            // With one good move in hand, a second that is better still is unlikely.
            node.depth -= 2;
        }
    }

    /// How much of the root's depth the line to a node has lost to reductions, beyond the usual.
    #[inline(always)]
    fn lag(&self, node: &Node<'_>) -> i32 {
        (self.root.depth - node.ply as i32 - node.depth - 3).clamp(0, 9)
    }

    /// Learns from the outcome, stores it and returns the node's value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn conclude(&mut self, node: &Node<'_>, outcome: &Outcome) -> i32 {
        let bound = match outcome.best {
            None => Bound::Upper,
            Some(_) if outcome.value >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let mut value = match node.proven {
            Some(win) if win > DRAW => outcome.value.max(win),
            Some(loss) => outcome.value.min(loss),
            None => outcome.value,
        };
        if bound == Bound::Lower {
            self.frames.at(node.ply).cutoffs += 1;
            if node.ply > 0 {
                value = pull_towards_beta(value, node.beta, node.depth);
            }
        }
        self.learn_from_moves(node, outcome);
        let some_moves_left_out =
            node.excluded.is_some() || (node.ply == 0 && self.root.is_restricted());
        if !some_moves_left_out {
            self.store(
                node.position,
                node.ply,
                table::Finding {
                    mv: outcome.best,
                    value,
                    bound,
                    depth: node.depth,
                    eval: node.eval.raw,
                    was_pv: node.was_pv,
                },
            );
            self.learn_from_value(node, outcome.best, value, bound);
        }
        value
    }
}

/// Whether the pieces alone show that nobody can force a win.
#[inline(always)]
pub fn is_dead_draw(position: &Position) -> bool {
    position.pieces().is_insufficient_material() || is_wrong_bishop_draw(position.pieces())
}

/// Pulls a value that failed high towards `beta`: the less `trust`, the further.
#[inline(always)]
fn pull_towards_beta(value: i32, beta: i32, trust: i32) -> i32 {
    if is_decisive(value) || is_decisive(beta) {
        value
    } else {
        (value * trust + beta) / (trust + 1)
    }
}
