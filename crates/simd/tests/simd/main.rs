//! One seeded property suite: every back end that runs here gives the bits of the scalar one.
//!
//! `.ci/emulate` runs it on the processors that this one is not.

mod cases;
mod choice;
#[cfg(panic = "unwind")]
mod guards;
mod layers;
mod sums;
