//! What a search learns as it goes: which moves tend to work, and where the evaluation errs.

mod corrections;
mod moves;

pub use corrections::{CorrectionSlots, Corrections};
pub use moves::{Context, Histories, MoveHistory, PieceTo};

/// No counter leaves `±LIMIT`.
const LIMIT: i32 = 16_384;

/// Moves a counter by `bonus`, and by less the nearer it already is to the limit on that side.
#[inline(always)]
fn apply_bonus(counter: &mut i16, bonus: i32) {
    let (old, bonus) = (i32::from(*counter), bonus.clamp(-LIMIT, LIMIT));
    *counter = (old + bonus - old * bonus.abs() / LIMIT) as i16;
}

/// A table on the heap that was never on the stack.
fn zeroed<T: Clone, const N: usize>(zero: T) -> Box<[T; N]> {
    vec![zero; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N elements"))
}
