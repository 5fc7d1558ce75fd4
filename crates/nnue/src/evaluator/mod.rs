//! Lazy incremental evaluation along a line of play.

mod accumulators;
mod refresh;
mod updater;

use std::fmt;

use kibitzer_board::{Isa, Position, with_isa};
use kibitzer_eval::{Evaluator, Scale};

use self::updater::{Known, Updater};
use crate::{Network, Output, Snapshot};

/// Deeper than searches go; a longer line makes the list grow.
const PLIES: usize = 256;

/// How many skipped ancestors are computed on the way to a position, as their other children are
/// likely to be asked for too.
const CATCH_UP: usize = 8;

/// Evaluates positions along a line of play, each from the nearest one already evaluated.
///
/// [`push`](Self::push) only takes a snapshot. The work is done when a value is asked for, from the
/// difference between two snapshots, so no move needs describing, and a line in which nothing is
/// evaluated costs nothing. A value depends on the position alone: pushing and popping wrongly, or
/// not at all, only costs speed.
///
/// ```
/// use kibitzer_board::Position;
/// use kibitzer_nnue::Builder;
///
/// let network = Builder::new("bullet-32".parse()?).build();
/// let mut evaluator = network.evaluator();
/// let root = Position::start();
/// evaluator.reset(&root);
/// for &mv in root.legal_moves().iter() {
///     let child = root.play(mv)?;
///     evaluator.push(&child);
///     assert_eq!(evaluator.output(&child), network.output(&child));
///     evaluator.pop();
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct NnueEvaluator {
    network: Network,
    /// From the root to the current position; never empty.
    line: Vec<Ply>,
    /// The position in slot 0, which may be an earlier root.
    base: Option<Snapshot>,
    updater: Box<Updater>,
}

#[derive(Clone, Copy)]
struct Ply {
    snapshot: Snapshot,
    /// Where its accumulators are, once computed: the slot of its own number, or of an earlier ply
    /// with the same features.
    slot: Option<u32>,
}

impl Ply {
    #[inline(always)]
    fn new(position: impl Into<Snapshot>) -> Self {
        Self { snapshot: position.into(), slot: None }
    }

    #[inline(always)]
    fn known(&self) -> Option<Known<'_>> {
        self.slot.map(|slot| Known { snapshot: &self.snapshot, slot: slot as usize })
    }
}

impl NnueEvaluator {
    pub(crate) fn new(network: Network) -> Self {
        let mut line = Vec::with_capacity(PLIES);
        line.push(Ply::new(&Position::start()));
        Self { line, base: None, updater: Box::new(Updater::new(&network.model)), network }
    }

    /// Starts a new line. This costs no more than a push.
    #[inline]
    pub fn reset(&mut self, root: impl Into<Snapshot>) {
        self.line.clear();
        self.line.push(Ply::new(root));
    }

    /// Steps to the position after a move or a null move.
    #[inline(always)]
    pub fn push(&mut self, position: impl Into<Snapshot>) {
        self.line.push(Ply::new(position));
    }

    /// Undoes the last push. At the root it does nothing.
    #[inline]
    pub fn pop(&mut self) {
        if self.line.len() > 1 {
            self.line.pop();
        }
    }

    /// The raw outputs for `position`, which takes the place of the current one if they differ.
    #[inline]
    pub fn output(&mut self, position: impl Into<Snapshot>) -> Output {
        let snapshot = position.into();
        if let Some(current) = self.line.last_mut().filter(|current| current.snapshot != snapshot) {
            *current = Ply::new(snapshot);
        }
        self.current_output()
    }

    /// [`output`](Self::output) as one number: see [`Network::value`].
    #[inline]
    pub fn value(&mut self, position: impl Into<Snapshot>) -> i32 {
        let output = self.output(position);
        self.network.value(output)
    }

    fn current_output(&mut self) -> Output {
        with_isa!(|isa| {
            let current = self.line.len() - 1;
            let slot = self.compute(isa, current);
            self.updater
                .output(&self.network.model, Known { snapshot: &self.line[current].snapshot, slot })
        })
    }

    /// The slot with the accumulators of `ply`.
    #[inline(always)]
    fn compute(&mut self, isa: impl Isa, ply: usize) -> usize {
        loop {
            if let Some(slot) = self.line[ply].slot {
                return slot as usize;
            }
            // With nothing computed yet the root comes first, as every later line starts there.
            let (old, next) = match self.line[..ply].iter().rposition(|ply| ply.slot.is_some()) {
                Some(ancestor) => {
                    (self.line[ancestor].known(), (ancestor + 1).max(ply.saturating_sub(CATCH_UP)))
                }
                None => (self.base.as_ref().map(|snapshot| Known { snapshot, slot: 0 }), 0),
            };
            let slot = self.updater.advance(
                isa,
                &self.network.model,
                old,
                &self.line[next].snapshot,
                next,
            );
            self.line[next].slot = Some(slot as u32);
            if next == 0 {
                self.base = Some(self.line[0].snapshot);
            }
        }
    }
}

impl Evaluator for NnueEvaluator {
    #[inline]
    fn evaluate(&mut self, position: &Position) -> i32 {
        self.value(position)
    }

    fn scale(&self) -> Scale {
        self.network.scale()
    }

    #[inline]
    fn reset(&mut self, root: &Position) {
        Self::reset(self, root);
    }

    #[inline(always)]
    fn push(&mut self, position: &Position) {
        Self::push(self, position);
    }

    #[inline]
    fn pop(&mut self) {
        Self::pop(self);
    }
}

impl fmt::Debug for NnueEvaluator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NnueEvaluator")
            .field("network", &self.network)
            .field("ply", &(self.line.len() - 1))
            .finish_non_exhaustive()
    }
}
