//! How far searches have differed from the static evaluation in positions that look alike.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use kibitzer_board::{Color, Position, Role};

use super::{LIMIT, PieceTo, with_bonus};
use crate::params::Params;

const SLOT_BITS: u32 = 14;
const TABLES: usize = 4;

/// Where a position's counters are: by pawns, by each side's pieces, and by the last two moves.
#[derive(Clone, Copy, Default)]
pub struct CorrectionSlots([u16; TABLES]);

impl CorrectionSlots {
    #[inline(always)]
    pub fn new(position: &Position, last_moves: [PieceTo; 2]) -> Self {
        let pieces = position.pieces();
        let pawns = pieces.by_role(Role::Pawn);
        let slot = |a: u64, b: u64| {
            let hash = mix(a, 0x9E37_79B9_7F4A_7C15) ^ mix(b, 0xD1B5_4A32_D192_ED03);
            (hash >> (65 - SLOT_BITS)) as u16 * 2 + position.turn() as u16
        };
        let pieces_of = |color| {
            let own = pieces.by_color(color) & !pawns;
            slot(own.0, (own & pieces.diagonal_sliders()).0)
        };
        Self([
            slot(pawns.0, (pawns & pieces.by_color(Color::White)).0),
            pieces_of(Color::White),
            pieces_of(Color::Black),
            slot(last_moves[0].index() as u64, last_moves[1].index() as u64),
        ])
    }

    #[inline(always)]
    fn get(self, table: usize) -> usize {
        usize::from(self.0[table]) % (1 << SLOT_BITS)
    }
}

/// Lets every bit of `bits` reach the top of the result.
#[inline(always)]
fn mix(bits: u64, multiplier: u64) -> u64 {
    (bits ^ bits >> 29).wrapping_mul(multiplier)
}

/// All threads share them. An update that another thread overwrites is no loss.
pub struct Corrections([[AtomicI16; 1 << SLOT_BITS]; TABLES]);

impl Corrections {
    pub fn new() -> Self {
        Self([const { [const { AtomicI16::new(0) }; _] }; _])
    }

    pub fn clear(&self) {
        self.0.as_flattened().iter().for_each(|counter| counter.store(0, Relaxed));
    }

    #[inline(always)]
    pub fn prefetch(&self, slots: CorrectionSlots) {
        for (table, counters) in self.0.iter().enumerate() {
            kibitzer_cpu::prefetch(&raw const counters[slots.get(table)]);
        }
    }

    /// What to add to the static evaluation.
    #[inline(always)]
    pub fn get(&self, slots: CorrectionSlots, params: &Params) -> i32 {
        let counter = |table: usize| i32::from(self.0[table][slots.get(table)].load(Relaxed));
        let sum = counter(0) * params.pawn_correction()
            + (counter(1) + counter(2)) * params.piece_correction()
            + counter(3) * params.move_correction();
        sum / (LIMIT / 2)
    }

    #[inline(always)]
    pub fn update(&self, slots: CorrectionSlots, bonus: i32) {
        for (table, counters) in self.0.iter().enumerate() {
            let (counter, bonus) =
                (&counters[slots.get(table)], bonus.clamp(-LIMIT / 4, LIMIT / 4));
            counter.store(with_bonus(counter.load(Relaxed), bonus), Relaxed);
        }
    }
}
