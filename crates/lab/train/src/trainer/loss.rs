//! What training lowers, and which examples are learnt from.

use kibitzer_eval::Random;

use super::Settings;
use crate::data::Record;
use crate::metrics::{CENTIPAWNS_PER_LOGIT, expectation};

/// So many times as many centipawns make a logit of the flat curve.
pub const FLATTER: f32 = 3.0;

/// The expected results to aim for, by the usual curve and by the flat one.
#[derive(Clone, Copy, Default)]
pub struct Target {
    pub usual: f32,
    flat: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Loss {
    result_weight: f32,
    lopsided_weight: f32,
    skip_below: f32,
    /// Whether a quicker curve stands in for the library's exponential.
    is_quick: bool,
}

impl Loss {
    pub fn new(settings: &Settings) -> Self {
        let Settings { result_weight, lopsided_weight, skip_below, kings, .. } = *settings;
        let is_quick = kings.mark_rows() > 0;
        Self { result_weight, lopsided_weight, skip_below, is_quick }
    }

    #[inline(always)]
    fn expectation(self, centipawns: f32) -> f32 {
        if !self.is_quick {
            return expectation(centipawns);
        }
        // The exponential of a 256th is nearly a parabola, and eight squarings give the whole.
        let small = -centipawns / CENTIPAWNS_PER_LOGIT / 256.0;
        1.0 / (1.0 + (0..8).fold(1.0 + (small + small * small / 2.0), |power, _| power * power))
    }

    #[inline(always)]
    pub fn target(self, record: &Record) -> Target {
        let (centipawns, result) =
            (record.centipawns().into(), f32::from(record.result() as u8) / 2.0);
        let score = self.expectation(centipawns);
        Target {
            usual: score + self.result_weight * (result - score),
            flat: if self.lopsided_weight > 0.0 {
                self.expectation(centipawns / FLATTER)
            } else {
                0.0
            },
        }
    }

    /// The squared error by the usual curve, and the slope of the whole loss by that curve's logit.
    #[inline(always)]
    pub fn measure(self, centipawns: f32, target: Target) -> (f32, f32) {
        let expected = self.expectation(centipawns);
        let error = expected - target.usual;
        let mut slope = 2.0 * error * expected * (1.0 - expected);
        if self.lopsided_weight > 0.0 {
            let flat = self.expectation(centipawns / FLATTER);
            slope +=
                self.lopsided_weight * 2.0 / FLATTER * (flat - target.flat) * flat * (1.0 - flat);
        }
        (error * error, slope)
    }

    /// Drops a small slope at random, or else makes it so much larger that the mean stays the same.
    #[inline(always)]
    pub fn sample(self, slope: f32) -> Option<f32> {
        // In a level position, the slope is half the error.
        let least = self.skip_below / 2.0;
        let chance = Random::new(slope.to_bits().into()).fraction() as f32;
        (slope.abs() >= least * chance).then(|| slope.abs().max(least).copysign(slope))
    }
}

#[cfg(test)]
mod tests {
    use kibitzer_board::{Outcome, Position};

    use super::*;

    #[test]
    fn the_slope_is_that_of_both_losses() {
        let loss = Loss { lopsided_weight: 2.0, ..Loss::default() };
        let target = loss.target(&Record::new(&Position::start(), 700, Outcome::Draw));
        let error = |x: f32, by: f32| expectation(x / by) - expectation(700.0 / by);
        let whole = |x| error(x, 1.0).powi(2) + 2.0 * error(x, FLATTER).powi(2);
        for x in [-100.0, 300.0, 1200.0] {
            let expected = (whole(x + 5.0) - whole(x - 5.0)) / 10.0 * CENTIPAWNS_PER_LOGIT;
            assert!((loss.measure(x, target).1 / expected - 1.0).abs() < 0.01, "{x}");
        }
    }

    #[test]
    fn the_quick_curve_is_the_usual_one() {
        let loss = Loss { is_quick: true, ..Loss::default() };
        for centipawns in (-32_768..32_768).map(|it| it as f32) {
            assert!((loss.expectation(centipawns) - expectation(centipawns)).abs() < 2e-5);
        }
    }

    #[test]
    fn skipping_keeps_the_mean_slope() {
        let loss = Loss { skip_below: 0.1, ..Loss::default() };
        let slopes = (0..20_000).map(|it| -0.01 - it as f32 * 1e-8);
        let kept: Vec<f32> = slopes.clone().filter_map(|slope| loss.sample(slope)).collect();
        assert!((3800..4300).contains(&kept.len()), "{}", kept.len());
        assert!((kept.iter().sum::<f32>() / slopes.sum::<f32>() - 1.0).abs() < 0.05);
        assert_eq!(loss.sample(0.06), Some(0.06));
    }
}
