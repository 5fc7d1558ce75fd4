//! The state of one searching thread, and the steps up and down the tree.

use std::sync::Arc;

use arrayvec::ArrayVec;
use kibitzer_board::{History, Isa, Move, Position, Square};
use kibitzer_eval::{Evaluator, Limits};
use kibitzer_tt::Table;

use crate::{
    budget::Budget,
    deepening::Root,
    history::{Context, Corrections, MoveHistory, PieceTo},
    params::Params,
    path::Path,
    picker::is_capture,
    tablebase::Prober,
    value::{MAX_PLY, NO_EVAL, Units},
};

/// What the nodes above and below need to know about one ply of the present line.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The corrected static evaluation, or [`NO_EVAL`].
    pub eval: i32,
    pub context: Context,
    /// The move being searched.
    pub mv: Move,
    pub moved: PieceTo,
    pub quiet: bool,
    /// How many moves have been tried here, the one being searched included.
    pub moves_tried: i32,
    /// By how many plies the move being searched is reduced.
    pub reduction: i32,
    /// A move to leave out, to see whether any other is nearly as good.
    pub excluded: Option<Move>,
    /// The quiet move that last caused a cut-off at this ply.
    pub killer: Option<Move>,
    /// The cut-offs at this ply under the present grandparent.
    pub cutoffs: i32,
}

impl Frame {
    const BLANK: Self = Self {
        eval: NO_EVAL,
        context: Context::NONE,
        mv: Move::NULL,
        moved: PieceTo::NONE,
        quiet: false,
        moves_tried: 0,
        reduction: 0,
        excluded: None,
        killer: None,
        cutoffs: 0,
    };

    /// Whether the move being searched takes or promotes on this square.
    #[inline(always)]
    pub fn is_capture_on(&self, square: Square) -> bool {
        !self.quiet && self.mv != Move::NULL && self.mv.to() == square
    }
}

/// Blank frames before the root, so that looking back needs no check.
const LOOK_BACK: usize = 4;
const FRAMES: usize = LOOK_BACK + MAX_PLY + 3;

pub struct Frames(Box<[Frame; FRAMES]>);

impl Frames {
    #[inline(always)]
    pub fn at(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply + LOOK_BACK]
    }

    /// The frame `back` plies above `ply`.
    #[inline(always)]
    pub fn before(&self, ply: usize, back: usize) -> &Frame {
        &self.0[ply + LOOK_BACK - back]
    }
}

pub type Variation = ArrayVec<Move, MAX_PLY>;

pub struct Worker<E> {
    pub evaluator: E,
    pub units: Units,
    pub params: Params,
    pub table: Arc<Table>,
    pub prober: Prober,
    pub history: MoveHistory,
    pub corrections: Corrections,
    pub frames: Frames,
    /// The best line from each ply on.
    pub variations: Vec<Variation>,
    pub path: Path,
    pub root: Root,
    pub budget: Arc<Budget>,
    pub nodes: u64,
    /// The node count at which to ask the budget for more.
    pub allowance: u64,
    /// Set once the budget is spent. Every value returned after that means nothing.
    pub stopped: bool,
    pub selective_depth: usize,
    /// See [`Limits::is_incremental`].
    pub is_incremental: bool,
    /// Null moves are off above this ply while a null-move cut-off is being verified.
    pub null_moves_from: usize,
    #[cfg(feature = "tune")]
    pub samples: Option<crate::OrderSamples>,
}

impl<E: Evaluator> Worker<E> {
    pub fn new(evaluator: E, table: Arc<Table>, corrections: Corrections, params: Params) -> Self {
        Self {
            units: Units::new(evaluator.scale()),
            evaluator,
            params,
            table,
            prober: Prober::default(),
            history: MoveHistory::new(),
            corrections,
            frames: Frames(Box::new([Frame::BLANK; FRAMES])),
            variations: vec![Variation::new(); MAX_PLY + 1],
            path: Path::new(),
            root: Root::default(),
            budget: Arc::new(Budget::new(&Limits::none(), None)),
            nodes: 0,
            allowance: 0,
            stopped: false,
            selective_depth: 0,
            is_incremental: false,
            null_moves_from: 0,
            #[cfg(feature = "tune")]
            samples: None,
        }
    }

    pub fn set_evaluator(&mut self, evaluator: E) {
        (self.units, self.evaluator) = (Units::new(evaluator.scale()), evaluator);
    }

    /// Gets ready to search a game's last position.
    pub fn prepare(&mut self, game: &History, limits: &Limits, budget: &Arc<Budget>) {
        self.evaluator.reset(game.position());
        self.history.fade();
        self.path.reset(game.positions());
        self.root.reset(game.position(), &limits.search_moves);
        self.prober.prepare();
        self.frames.0.fill(Frame::BLANK);
        let recent = game.positions().iter().zip(game.moves()).rev();
        for (frame, (position, &mv)) in self.frames.0[..LOOK_BACK].iter_mut().rev().zip(recent) {
            frame.moved = if mv == Move::NULL { PieceTo::NONE } else { PieceTo::of(position, mv) };
        }
        self.budget = Arc::clone(budget);
        (self.nodes, self.allowance, self.stopped) = (0, 0, false);
        (self.selective_depth, self.null_moves_from) = (0, 0);
        (self.is_incremental, self.units.is_raw) = (limits.is_incremental, limits.is_raw);
    }

    /// Whether another node may be searched. If not, the search is [`stopped`](Self::stopped).
    #[inline(always)]
    pub fn may_continue(&mut self) -> bool {
        self.nodes < self.allowance || self.renew_allowance()
    }

    #[cold]
    fn renew_allowance(&mut self) -> bool {
        if !self.stopped {
            self.allowance = self.nodes + self.budget.grant();
            self.stopped = self.allowance == self.nodes;
        }
        !self.stopped
    }

    /// Plays a move, which counts as a node. [`step_back`](Self::step_back) must follow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(&mut self, isa: impl Isa, position: &Position, ply: usize, mv: Move) -> Position {
        let child = position.play_unchecked_with(isa, mv);
        self.nodes += 1;
        let frame = self.frames.at(ply);
        (frame.mv, frame.moved, frame.quiet) =
            (mv, PieceTo::of(position, mv), !is_capture(position, mv));
        self.path.push(&child, false);
        self.evaluator.push(&child);
        child
    }

    /// Like [`step`](Self::step), to the position after a null move.
    #[inline(always)]
    pub fn step_null(&mut self, child: &Position, ply: usize) {
        self.table.prefetch(child.key());
        let frame = self.frames.at(ply);
        (frame.mv, frame.moved, frame.quiet) = (Move::NULL, PieceTo::NONE, false);
        self.path.push(child, true);
        self.evaluator.push(child);
    }

    #[inline(always)]
    pub fn step_back(&mut self) {
        self.path.pop();
        self.evaluator.pop();
    }

    /// Makes `mv` and the line below it the best line from `ply`.
    pub fn extend_variation(&mut self, ply: usize, mv: Move) {
        if let [line, below, ..] = &mut self.variations[ply..] {
            line.clear();
            line.push(mv);
            line.extend(below.iter().copied());
        }
    }
}
