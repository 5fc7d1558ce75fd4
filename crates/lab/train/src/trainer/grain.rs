//! Rounding the first layer's rare rows coarsely, so that the file compresses better.
//!
//! For a given size, the error is least if a row's step is inverse to the root of its use.

use super::Settings;
use super::adam::SQUARE_DECAY;
use super::numbers::nearest;
use super::row_descent::TYPICAL_SLOPE;

/// Even the rarest row keeps its largest weights.
const LARGEST_STEP: i32 = 32;

/// Knows a row's use by its mean squared slope, which also counts how much the row can mend.
#[derive(Clone, Copy)]
pub struct Grain {
    /// Rows with a smaller mean squared slope are rare.
    rare_square: f32,
}

impl Grain {
    pub const FINE: Self = Self { rare_square: 0.0 };

    /// That of a run after so many steps.
    pub fn new(settings: &Settings, steps: u64) -> Self {
        let views = settings.rare_below * 2.0 * settings.batch as f32;
        // The means start at zero.
        let settled = 1.0 - libm::powf(SQUARE_DECAY, steps as f32);
        Self { rare_square: views * TYPICAL_SLOPE * TYPICAL_SLOPE * settled }
    }

    /// Rounds the weights of a row with this mean squared slope, for an integer type with this largest value.
    pub fn rounder(self, square: f32, largest: i32) -> impl Fn(f32) -> i32 {
        let (mut step, mut rare_square) = (1, self.rare_square);
        while square < rare_square && step < LARGEST_STEP {
            (step, rare_square) = (2 * step, rare_square / 4.0);
        }
        let (least, most) = ((-largest - 1) / step, largest / step);
        move |weight| nearest(weight / step as f32).clamp(least, most) * step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_doubles_for_a_quarter_of_the_use() {
        let grain = Grain { rare_square: 64.0 };
        let round =
            |weight| [64.0, 63.0, 15.0, 3.0, 0.0].map(|square| grain.rounder(square, 127)(weight));
        assert_eq!(round(-13.2), [-13, -14, -12, -16, 0]);
        assert_eq!(round(127.0), [127, 126, 124, 120, 96]);
        assert_eq!(Grain::FINE.rounder(0.0, 127)(-128.0), -128);
    }
}
