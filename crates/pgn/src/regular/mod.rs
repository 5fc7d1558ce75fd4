//! The fast path: a game as programs write it, read in place.
//!
//! It gives up at anything else, and at every error. The [`tolerant`](crate::tolerant) reader then
//! takes the game from its start, so what is accepted and each message are decided in one place.

mod layout;
mod moves;

pub(crate) use layout::{Layout, Unfit, split_result};
pub(crate) use moves::{Branch, decode};
