//! What a search learns as it goes: which moves tend to work, and where the evaluation errs.

mod corrections;
mod moves;

pub use corrections::{CorrectionSlots, Corrections};
pub use moves::{Context, Histories, MoveHistory, PieceTo, Sequels};

/// No counter leaves `±LIMIT`.
const LIMIT: i32 = 16_384;

/// A counter moved by `bonus`, and by less the nearer it already is to the limit on that side.
#[inline(always)]
fn with_bonus(counter: i16, bonus: i32) -> i16 {
    let (old, bonus) = (i32::from(counter), bonus.clamp(-LIMIT, LIMIT));
    (old + bonus - old * bonus.abs() / LIMIT) as i16
}

/// A hash of two words, in which every bit of either reaches the top.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    (a ^ a >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        ^ (b ^ b >> 29).wrapping_mul(0xD1B5_4A32_D192_ED03)
}
