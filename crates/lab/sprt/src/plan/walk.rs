//! The log-likelihood ratio as a random walk between two bounds.

use std::f64::consts::SQRT_2;

use super::normals::Normals;
use super::{Simulation, StageForecast};
use crate::{NELO_SCALE, Sprt};

/// A stride keeps this many of its standard deviations from the nearer bound, so that it touches
/// a bound unseen less than once in a million times.
const CLEARANCE: f64 = 5.0;

pub(super) struct Walk {
    /// The mean of one pair's step.
    drift: f64,
    /// The standard deviation of one pair's step.
    deviation: f64,
    lower: f64,
    upper: f64,
}

impl Walk {
    pub fn new(sprt: &Sprt, nelo: f64) -> Self {
        let width = (sprt.elo1() - sprt.elo0()) / NELO_SCALE;
        Self {
            drift: width * (2.0 * nelo - sprt.elo0() - sprt.elo1()) / NELO_SCALE,
            deviation: SQRT_2 * width,
            lower: sprt.lower_llr(),
            upper: sprt.upper_llr(),
        }
    }

    /// Wald's formulas, which are exact for Brownian motion.
    pub fn solve(&self) -> StageForecast {
        let Self { drift, deviation, lower, upper } = *self;
        let variance = deviation * deviation;
        let rate = 2.0 * drift.abs() / variance;
        let span = upper - lower;
        let (pass, pairs) = if rate * span < 1e-7 {
            (-lower / span, -lower * upper / variance)
        } else {
            // The chance of ending where the drift leads, in a form that cannot overflow.
            let along = |behind: f64| libm::expm1(-rate * behind) / libm::expm1(-rate * span);
            let pass = if drift > 0.0 { along(-lower) } else { 1.0 - along(upper) };
            (pass, (lower + pass * span) / drift)
        };
        StageForecast { pass, capped: 0.0, games: 2.0 * pairs }
    }

    pub fn simulate(&self, cap: u64, simulation: Simulation, stream: [u64; 2]) -> StageForecast {
        self.simulate_with(cap, simulation, stream, |llr| self.stride(llr))
    }

    /// How many pairs may be drawn as one normal deviate because no bound is within their reach:
    /// the largest `n` with `|drift|·n + CLEARANCE·deviation·√n ≤ distance`.
    fn stride(&self, llr: f64) -> u64 {
        let distance = (self.upper - llr).min(llr - self.lower);
        let spread = CLEARANCE * self.deviation;
        let root = 2.0 * distance
            / (spread + (spread * spread + 4.0 * self.drift.abs() * distance).sqrt());
        ((root * root) as u64).max(1)
    }

    fn simulate_with(
        &self,
        cap: u64,
        simulation: Simulation,
        stream: [u64; 2],
        stride: impl Fn(f64) -> u64,
    ) -> StageForecast {
        let mut normals = Normals::new(simulation.seed, stream);
        let (mut passed, mut capped, mut games) = (0u32, 0u32, 0.0);
        for _ in 0..simulation.runs.get() {
            let (mut llr, mut pairs) = (0.0, 0);
            let open = |llr: f64| self.lower < llr && llr < self.upper;
            while open(llr) && pairs < cap {
                let step = stride(llr).min(cap - pairs);
                llr += self.drift * step as f64
                    + self.deviation * (step as f64).sqrt() * normals.sample();
                pairs += step;
            }
            passed += u32::from(llr >= self.upper);
            capped += u32::from(open(llr));
            games += 2.0 * pairs as f64;
        }
        let runs = f64::from(simulation.runs.get());
        StageForecast {
            pass: f64::from(passed) / runs,
            capped: f64::from(capped) / runs,
            games: games / runs,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strides_agree_with_single_pairs() {
        let walk = Walk::new(&Sprt::normalized(0.0, 20.0).unwrap(), 12.0);
        let simulation = Simulation::default();
        let fast = walk.simulate(1500, simulation, [0, 0]);
        let plain = walk.simulate_with(1500, simulation, [0, 1], |_| 1);
        assert!(walk.stride(0.0) > 40);
        assert!((fast.pass - plain.pass).abs() < 0.025, "{fast:?} {plain:?}");
        assert!((fast.capped - plain.capped).abs() < 0.025, "{fast:?} {plain:?}");
        assert!((fast.games / plain.games - 1.0).abs() < 0.02, "{fast:?} {plain:?}");
    }
}
