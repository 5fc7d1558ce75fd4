//! Moving a row of the first layer.
//!
//! The columns are scaled alike already, so one mean square for each row does what Adam needs two
//! numbers a weight for, at a third of the memory traffic.

use super::adam::{Pace, SQUARE_DECAY};
use super::numbers::{mean_square, within};

/// The size that each column's gradients are scaled to.
pub const TYPICAL_SLOPE: f32 = 40.0;
/// A row that is seen less often than this in a step moves by less than the full rate.
const FEW_VIEWS: f32 = 4.0;

/// A row that no view had has no slopes, and stays as it is.
#[inline(always)]
pub fn descend(row: &mut [f32], square: &mut f32, slopes: Option<&[i32]>, pace: Pace) {
    let Some(slopes) = slopes else {
        *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY);
        return;
    };
    *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * mean_square(slopes);
    let size = *square * pace.square_gain + FEW_VIEWS * TYPICAL_SLOPE * TYPICAL_SLOPE;
    let rate = pace.rate / size.sqrt();
    for (weight, &slope) in row.iter_mut().zip(slopes) {
        *weight = within(*weight * pace.keep - rate * slope as f32, -pace.limit, pace.limit);
    }
}
