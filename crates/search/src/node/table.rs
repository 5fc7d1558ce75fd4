//! Reading and writing the transposition table.

use kibitzer_board::{Isa, Move, Position, with_isa};
use kibitzer_eval::Evaluator;
use kibitzer_tt::{Bound, Entry};

use super::{Kind, Query};
use crate::{
    deepening::RootLine,
    value::{INFINITE, NO_EVAL, from_table, is_decisive, to_table},
    worker::Worker,
};

/// Near the fifty-move rule a stored value says little, as keys leave the clock out.
const TRUSTED_CLOCK: u32 = 90;

/// What the table knows about a position. A miss has [`Bound::None`] and [`NO_EVAL`].
#[derive(Clone, Copy)]
pub struct Hit {
    /// Always legal.
    pub mv: Option<Move>,
    pub value: i32,
    pub bound: Bound,
    pub depth: i32,
    pub eval: i32,
    pub was_pv: bool,
}

/// What a search found out about a position.
pub type Finding = Hit;

impl Hit {
    pub const MISS: Self =
        Self { mv: None, value: 0, bound: Bound::None, depth: 0, eval: NO_EVAL, was_pv: false };

    /// Whether the true value is on the same side of `threshold` as the stored one.
    #[inline(always)]
    pub fn decides(&self, threshold: i32) -> bool {
        if self.value >= threshold { self.bound.at_least() } else { self.bound.at_most() }
    }

    /// Whether the stored search makes a new one needless.
    #[inline(always)]
    pub fn answers(&self, position: &Position, query: &Query) -> bool {
        query.kind != Kind::Pv
            && self.depth >= query.depth
            && self.decides(query.beta)
            && position.halfmove_clock() < TRUSTED_CLOCK
    }

    /// Whether an incremental search may take the stored value on its PV. A mate is searched again, so
    /// that its line is whole.
    #[inline(always)]
    pub fn settles(&self, position: &Position, query: &Query) -> bool {
        self.depth >= query.depth
            && self.decides(query.beta)
            && self.decides(query.alpha + 1)
            && !is_decisive(self.value)
            && position.halfmove_clock() < TRUSTED_CLOCK
    }
}

impl<E: Evaluator> Worker<E> {
    /// The line that an earlier search of the root ended with, if the table still has it.
    pub(crate) fn stored_line(&self, position: &Position) -> Option<RootLine> {
        let hit = with_isa!(|isa| self.probe(isa, position, 0));
        let mv = hit.mv.filter(|&mv| self.root.is_open(mv) && !self.root.is_restricted())?;
        let query = Query { kind: Kind::Pv, alpha: -INFINITE, beta: INFINITE, depth: 1, ply: 0 };
        let line = || RootLine::new(vec![mv], hit.value, hit.depth);
        hit.settles(position, &query).then(line)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn probe(&self, isa: impl Isa, position: &Position, ply: usize) -> Hit {
        let mut hit = Hit::MISS;
        if let Some(entry) = self.table.probe(position.key()) {
            hit = Hit {
                mv: Move::from_bits(entry.best_move),
                value: from_table(entry.value, ply, position.halfmove_clock()),
                bound: entry.bound,
                depth: entry.depth.into(),
                eval: entry.eval.into(),
                was_pv: entry.pv,
            };
        }
        if ply == 0 {
            hit.mv = self.root.first.or(hit.mv);
        }
        if let Some(mv) = hit.mv
            && !position.is_legal_with(isa, mv)
        {
            return Hit::MISS;
        }
        hit
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store(&self, position: &Position, ply: usize, finding: Finding) {
        let entry = Entry {
            best_move: finding.mv.map_or(0, Move::to_bits),
            value: to_table(finding.value, ply),
            eval: finding.eval as i16,
            depth: finding.depth as u8,
            bound: finding.bound,
            pv: finding.was_pv,
        };
        self.table.store(position.key(), entry);
    }
}
