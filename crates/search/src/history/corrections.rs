//! How far searches have differed from the static evaluation in positions that look alike.

use std::sync::{
    Arc,
    atomic::{AtomicI16, Ordering::Relaxed},
};

use kibitzer_board::{Color, Position, Role};

use super::{LIMIT, PieceTo, mix, with_bonus};
use crate::params::Params;

const SLOT_BITS: u32 = 14;
const TABLES: usize = 6;
const COUNTERS: usize = TABLES << SLOT_BITS;

/// Where a position's counters are: by pawns, by each side's pieces, and by the last move with
/// each of the three before it.
#[derive(Clone, Copy, Default)]
pub struct CorrectionSlots([u16; TABLES]);

impl CorrectionSlots {
    #[inline(always)]
    pub fn new(position: &Position, last_moves: [PieceTo; 4]) -> Self {
        let pieces = position.pieces();
        let pawns = pieces.by_role(Role::Pawn);
        let slot = |a, b| (mix(a, b) >> (65 - SLOT_BITS)) as u16 * 2 + position.turn() as u16;
        let with_last =
            |back: usize| slot(last_moves[0].index() as u64, last_moves[back].index() as u64);
        let pieces_of = |color| {
            let own = pieces.by_color(color) & !pawns;
            slot(own.0, (own & pieces.diagonal_sliders()).0)
        };
        Self([
            slot(pawns.0, (pawns & pieces.by_color(Color::White)).0),
            pieces_of(Color::White),
            pieces_of(Color::Black),
            with_last(1),
            with_last(2),
            with_last(3),
        ])
    }

    #[inline(always)]
    fn indices(self) -> [usize; TABLES] {
        std::array::from_fn(|table| {
            table << SLOT_BITS | usize::from(self.0[table] % (1 << SLOT_BITS))
        })
    }
}

/// Clones share the counters. An update that another thread overwrites is no loss.
#[derive(Clone)]
pub struct Corrections(Arc<[AtomicI16]>);

impl Corrections {
    pub fn new() -> Self {
        Self((0..COUNTERS).map(|_| AtomicI16::new(0)).collect())
    }

    #[inline(always)]
    fn counters(&self, slots: CorrectionSlots) -> [&AtomicI16; TABLES] {
        let counters = &self.0[..COUNTERS];
        slots.indices().map(|index| &counters[index])
    }

    #[inline(always)]
    pub fn prefetch(&self, slots: CorrectionSlots) {
        for index in slots.indices() {
            kibitzer_simd::prefetch(&self.0, index);
        }
    }

    /// What to add to the static evaluation.
    #[inline(always)]
    pub fn get(&self, slots: CorrectionSlots, params: &Params) -> i32 {
        let [pawns, white, black, second, third, fourth] =
            self.counters(slots).map(|counter| i32::from(counter.load(Relaxed)));
        let sum = pawns * params.pawn_correction()
            + (white + black) * params.piece_correction()
            + second * params.move_correction()
            + (third + fourth) * params.earlier_move_correction();
        sum / (LIMIT / 2)
    }

    #[inline(always)]
    pub fn update(&self, slots: CorrectionSlots, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        for counter in self.counters(slots) {
            counter.store(with_bonus(counter.load(Relaxed), bonus), Relaxed);
        }
    }
}
