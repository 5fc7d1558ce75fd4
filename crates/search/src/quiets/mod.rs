//! How likely each quiet move is to be the one that beats alpha.
//!
//! A move's merit is a sum of weights: some for what it does on the board, the others times its
//! histories. Merits are logarithms, in 1024ths of a bit, and only their differences have meaning.

#[cfg(feature = "tune")]
pub mod fitting;
mod marks;
mod tactics;
mod weights;

use kibitzer_board::{Isa, Move, Position, Role};

use self::{
    tactics::Tactics,
    weights::{HISTORY_WEIGHTS, WEIGHTS},
};
use crate::{history::Histories, value::PAWN};

/// The tables of [`WEIGHTS`] in their order: what each is looked up by, its rows and its columns.
const TABLES: [(&str, usize, usize); 6] = [
    ("the piece; how safe its target is, and what it attacks from there", 6, 64),
    ("what hangs; how forcing the move is, and whether it guards", 8, 32),
    ("the evaluation against alpha; how forcing the move is", 6, 16),
    ("the piece; how safe it was", 6, 8),
    ("whether it goes on guarding; what it guarded or hid, and whether it has just moved", 2, 8),
    ("whether the move takes the last one back; whether it is the killer", 2, 2),
];

/// Where each table starts, and where the last ends.
const STARTS: [usize; TABLES.len() + 1] = {
    let (mut starts, mut table) = ([0; TABLES.len() + 1], 0);
    while table < TABLES.len() {
        starts[table + 1] = starts[table] + TABLES[table].1 * TABLES[table].2;
        table += 1;
    }
    starts
};

/// A history counter of this size adds its weight once.
const HISTORY_UNIT: i32 = 8192;
/// No merit is further from zero.
const LARGEST_MERIT: i32 = 20 << 10;

/// A move's place in each table of [`WEIGHTS`].
pub type Terms = [usize; TABLES.len()];

/// What a node knows of its quiet moves besides the board.
#[derive(Clone, Copy)]
pub struct Hints {
    /// How far the static evaluation is above alpha. In check there is none.
    pub lead: Option<i32>,
    pub killer: Option<Move>,
    /// The last move of the side to move.
    pub previous: Move,
}

/// Describes the quiet moves of one node.
pub struct Quiets {
    tactics: Tactics,
    outlook: usize,
    killer: Option<Move>,
    undo: Move,
}

impl Quiets {
    #[inline(always)]
    pub fn new(isa: impl Isa, position: &Position, hints: Hints) -> Self {
        let Hints { lead, killer, previous } = hints;
        let steps = [-3 * PAWN / 4, -PAWN / 5, PAWN / 5, 3 * PAWN / 4];
        Self {
            tactics: Tactics::new(isa, position, previous),
            outlook: lead.map_or(5, |lead| steps.iter().filter(|&&step| lead > step).count()),
            killer,
            undo: Move::normal(previous.to(), previous.from()),
        }
    }

    #[inline(always)]
    pub fn terms(&self, role: Role, mv: Move) -> Terms {
        let (from, to) = (self.tactics.origin(mv.from()), self.tactics.target(role, mv.to()));
        let at = |table: usize, row: usize, column: usize| {
            let columns = TABLES[table].2;
            STARTS[table] + row * columns + column % columns
        };
        [
            at(0, role.index(), to),
            at(1, 2 * self.tactics.peril() + from % 2, to >> 2),
            at(2, self.outlook, to >> 2),
            at(3, role.index(), from),
            at(4, to >> 7, from >> 3),
            at(5, usize::from(mv == self.undo), usize::from(Some(mv) == self.killer)),
        ]
    }
}

#[inline(always)]
pub fn merit(terms: Terms, histories: Histories) -> i32 {
    let mut learnt = 0;
    for (weight, counter) in HISTORY_WEIGHTS.into_iter().zip(histories) {
        learnt += i32::from(weight) * i32::from(counter);
    }
    let mut merit = learnt >> HISTORY_UNIT.ilog2();
    for term in terms {
        merit += i32::from(WEIGHTS[term]);
    }
    merit.clamp(-LARGEST_MERIT, LARGEST_MERIT)
}

/// The sum of the odds whose logarithms the merits are. Powers of two are joined by straight lines.
#[derive(Clone, Copy, Default)]
pub struct Total(u64);

impl Total {
    #[inline(always)]
    pub fn add(&mut self, merit: i32) {
        let raised = (merit + LARGEST_MERIT) as u64;
        self.0 += (1024 + raised % 1024) << (raised / 1024);
    }

    /// The merit of all the moves together.
    #[inline(always)]
    pub fn merit(self) -> i32 {
        let total = self.0.max(1024);
        let whole = total.ilog2() - 10;
        1024 * whole as i32 + (total >> whole) as i32 - 1024 - LARGEST_MERIT
    }
}

#[cfg(test)]
mod tests;
