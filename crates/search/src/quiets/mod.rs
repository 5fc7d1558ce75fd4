//! How likely each quiet move is to be the one that beats alpha.
//!
//! A move's merit is a sum of weights: some for what it does on the board, the others times its
//! histories. Merits are logarithms, in 1024ths of a bit, and only their differences have meaning.

#[cfg(feature = "tune")]
pub mod fitting;
mod marks;
mod tactics;
mod weights;

use kibitzer_board::{Color, Isa, Move, Position, Role, Square};

use self::{
    tactics::Tactics,
    weights::{HISTORY_WEIGHTS, WEIGHTS},
};
use crate::{history::Histories, value::PAWN};

/// The tables of [`WEIGHTS`] in their order: what each is looked up by, its rows and its columns.
const TABLES: [(&str, usize, usize); 9] = [
    ("the piece; how safe its target is, and what it attacks from there", 6, 64),
    ("what hangs; how forcing the move is, and whether it guards", 8, 32),
    ("the evaluation against alpha; how forcing the move is", 6, 16),
    ("the piece; how safe it was", 6, 8),
    ("what it guarded or hid, and whether it has just moved; whether it goes on guarding", 8, 2),
    ("whether the move takes the last one back, and whether it is the killer", 1, 4),
    ("the piece; its origin", 6, 64),
    ("the piece, and how far it was from the other king; how far it is", 48, 8),
    ("the depth, and whether the node should fail low; how forcing the move is", 12, 16),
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

/// In king moves.
static DISTANCES: [[u8; 64]; 64] = {
    let (mut table, mut pair) = ([[0; 64]; 64], 0_usize);
    while pair < 64 * 64 {
        let (a, b) = (pair / 64, pair % 64);
        table[a][b] = Square::ALL[a].distance(Square::ALL[b]);
        pair += 1;
    }
    table
};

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
    pub depth: i32,
    pub should_fail_low: bool,
}

/// Describes the quiet moves of one node.
pub struct Quiets {
    tactics: Tactics,
    outlook: usize,
    killer: Move,
    undo: Move,
    task: usize,
    turn: Color,
    /// From each square to the other king.
    distances: &'static [u8; 64],
}

impl Quiets {
    #[inline(always)]
    pub fn new(isa: impl Isa, position: &Position, hints: Hints) -> Self {
        let Hints { lead, killer, previous, depth, should_fail_low } = hints;
        let steps = [-3 * PAWN / 4, -PAWN / 5, PAWN / 5, 3 * PAWN / 4];
        Self {
            tactics: Tactics::new(isa, position, previous),
            outlook: lead.map_or(5, |lead| steps.iter().filter(|&&step| lead > step).count()),
            killer: killer.unwrap_or(Move::NULL),
            undo: Move::normal(previous.to(), previous.from()),
            task: (depth.clamp(1, 6) - 1) as usize + 6 * usize::from(should_fail_low),
            turn: position.turn(),
            distances: &DISTANCES[position.king(!position.turn()).index()],
        }
    }

    #[inline(always)]
    pub fn mover(&self, role: Role, from: Square) -> Mover<'_> {
        let marks = self.tactics.origin(from);
        let start = |table: usize, row: usize| {
            let (_, rows, columns) = TABLES[table];
            STARTS[table] + row.min(rows - 1) * columns
        };
        let starts = [
            start(0, role.index()),
            start(1, 2 * self.tactics.peril() + marks % 2),
            start(2, self.outlook),
            start(3, role.index()) + marks % 8,
            start(4, marks >> 3),
            start(5, 0),
            start(6, role.index()) + from.relative_to(self.turn).index(),
            start(7, role.index() * 8 + usize::from(self.distances[from.index()] % 8)),
            start(8, self.task),
        ];
        Mover { quiets: self, role, starts }
    }
}

/// What the moves of one piece share.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    quiets: &'a Quiets,
    role: Role,
    starts: Terms,
}

impl Mover<'_> {
    #[inline(always)]
    pub fn terms(&self, mv: Move) -> Terms {
        let Quiets { tactics, killer, undo, distances, .. } = self.quiets;
        let marks = tactics.target(self.role, mv.to());
        let columns = [
            marks,
            marks >> 2,
            marks >> 2,
            0,
            marks >> 7,
            2 * usize::from(mv == *undo) + usize::from(mv == *killer),
            0,
            distances[mv.to().index()].into(),
            marks >> 2,
        ];
        std::array::from_fn(|table| self.starts[table] + columns[table] % TABLES[table].2)
    }

    /// Whether the piece gives check from there.
    #[inline(always)]
    pub fn is_check(&self, to: Square) -> bool {
        self.quiets.tactics.is_check(self.role, to)
    }
}

/// The part of a move's merit that is for what it does on the board.
#[inline(always)]
pub fn board_merit(terms: Terms) -> i32 {
    terms.into_iter().map(|term| i32::from(WEIGHTS[term])).sum()
}

#[inline(always)]
pub fn learnt_merit(histories: Histories) -> i32 {
    let product = |(weight, counter)| i32::from(weight) * i32::from(counter);
    HISTORY_WEIGHTS.into_iter().zip(histories).map(product).sum::<i32>() >> HISTORY_UNIT.ilog2()
}

/// The sum of the odds whose logarithms the merits are. A float's bits are such a logarithm, with
/// the powers of two joined by straight lines, and its sums are the same on every machine.
#[derive(Clone, Copy, Default)]
pub struct Total(f32);

impl Total {
    const ONE: i32 = 1.0_f32.to_bits() as i32;
    /// From 1024ths of a bit to a float's steps.
    const SHIFT: u32 = 13;

    #[inline(always)]
    pub fn add(&mut self, merit: i32) {
        self.0 += f32::from_bits((Self::ONE + (merit << Self::SHIFT)) as u32);
    }

    /// The merit of all the moves together.
    #[inline(always)]
    pub fn merit(self) -> i32 {
        (self.0.to_bits() as i32 - Self::ONE) >> Self::SHIFT
    }
}

#[cfg(test)]
mod tests;
