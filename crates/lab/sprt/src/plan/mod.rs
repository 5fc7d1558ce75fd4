//! What a test will cost, and how often it will pass, before any game is played.
//!
//! ```
//! use kibitzer_sprt::Sprt;
//! use kibitzer_sprt::plan::{Plan, Stage};
//!
//! let test = Sprt::normalized(0.0, 5.0)?;
//! let forecast = Plan::new([Stage::new(test)])?.forecast(2.0)?;
//! assert_eq!(format!("{:.3} {:.0}", forecast.pass, forecast.games), "0.357 40692");
//!
//! let short = Stage { max_pairs: Some(48_000), games_per_hour: Some(7778.0), sprt: test };
//! let long = Stage { max_pairs: Some(24_000), games_per_hour: Some(1495.0), sprt: test };
//! let forecast = Plan::new([short, long])?.forecast(5.0)?;
//! assert_eq!(forecast.hours.map(f64::round), Some(18.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The log-likelihood ratio is modelled as a walk with one normally distributed step per pair. A
//! stage without a cap is solved by Wald's formulas, one with a cap by a seeded [`Simulation`].
//! All strengths are in normalised Elo. A [`Curve`] holds forecasts over a range of strengths, and a
//! [`Mix`] totals them over many candidates.

mod curve;
mod mix;
mod normals;
mod walk;

use std::num::NonZeroU32;

use crate::{Model, Sprt};
pub use curve::Curve;
pub use mix::{Mix, MixError};
use walk::Walk;

/// One test of a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    /// The test, in normalised Elo.
    pub sprt: Sprt,
    /// After this many pairs the stage ends undecided, and the candidate is not adopted.
    pub max_pairs: Option<u64>,
    /// The throughput, if hours are wanted.
    pub games_per_hour: Option<f64>,
}

impl Stage {
    /// A stage with no cap and no known throughput.
    pub fn new(sprt: Sprt) -> Self {
        Self { sprt, max_pairs: None, games_per_hour: None }
    }
}

/// How stages with a cap are simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simulation {
    /// Tests per stage and strength. A chance has a standard error of at most `0.5 / √runs`.
    pub runs: NonZeroU32,
    /// The same seed gives the same forecast on every machine.
    pub seed: u64,
}

impl Default for Simulation {
    fn default() -> Self {
        Self { runs: const { NonZeroU32::new(10_000).unwrap() }, seed: 0 }
    }
}

/// Why there is no forecast. Stages count from 1.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The plan is empty.
    #[error("a plan needs at least one stage")]
    NoStages,
    /// The cost of a logistic test depends on the draw rate, which a plan does not know.
    #[error("stage {0}: the bounds must be in normalised Elo")]
    Logistic(usize),
    /// The cap is zero.
    #[error("stage {0}: the cap must be at least one pair")]
    Cap(usize),
    /// The throughput is not a sensible number.
    #[error("stage {0}: games per hour must be a number from 0.001 to 1e12")]
    Throughput(usize),
    /// A strength is not a number within [`Sprt::MAX_ELO`] of zero.
    #[error("a true strength must be a number within ±{max} nElo", max = Sprt::MAX_ELO)]
    Strength(f64),
    /// A candidate has no strength, or more than there are stages.
    #[error("a candidate has {given} strengths, but needs 1 to {stages}")]
    StrengthCount {
        /// How many it has.
        given: usize,
        /// How many stages the plan has.
        stages: usize,
    },
}

/// What to expect of one stage, given that it is reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageForecast {
    /// The chance of passing.
    pub pass: f64,
    /// The chance of ending undecided at the cap.
    pub capped: f64,
    /// The mean number of games.
    pub games: f64,
}

/// What to expect of one candidate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The chance of passing every stage, and so of being adopted.
    pub pass: f64,
    /// The chance of ending undecided at some stage's cap.
    pub capped: f64,
    /// The mean number of games in all stages.
    pub games: f64,
    /// The mean time, if every stage has a throughput.
    pub hours: Option<f64>,
    /// The mean nElo adopted: `pass` times the strength in the last stage.
    pub gain: f64,
    /// Each stage by itself.
    pub stages: Vec<StageForecast>,
}

impl Forecast {
    /// Adopted nElo per hour of testing.
    pub fn gain_per_hour(&self) -> Option<f64> {
        per_hour(self.gain, self.hours)
    }
}

/// What to expect of a mix of candidates in all. Collect it from their [`Forecast`]s.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// The number of candidates.
    pub candidates: usize,
    /// How many are adopted on average.
    pub adopted: f64,
    /// How many end undecided on average.
    pub capped: f64,
    /// The mean number of games.
    pub games: f64,
    /// The mean time, if every stage has a throughput.
    pub hours: Option<f64>,
    /// The mean nElo adopted.
    pub gain: f64,
}

impl Totals {
    /// Adopted nElo per hour of testing.
    pub fn gain_per_hour(&self) -> Option<f64> {
        per_hour(self.gain, self.hours)
    }
}

impl<'a> FromIterator<&'a Forecast> for Totals {
    fn from_iter<I: IntoIterator<Item = &'a Forecast>>(forecasts: I) -> Self {
        let empty = Self {
            candidates: 0,
            adopted: 0.0,
            capped: 0.0,
            games: 0.0,
            hours: Some(0.0),
            gain: 0.0,
        };
        forecasts.into_iter().fold(empty, |sum, one| Self {
            candidates: sum.candidates + 1,
            adopted: sum.adopted + one.pass,
            capped: sum.capped + one.capped,
            games: sum.games + one.games,
            hours: sum.hours.zip(one.hours).map(|(sum, one)| sum + one),
            gain: sum.gain + one.gain,
        })
    }
}

fn per_hour(gain: f64, hours: Option<f64>) -> Option<f64> {
    hours.filter(|&hours| hours > 0.0).map(|hours| gain / hours)
}

/// Stages that a candidate must pass in turn to be adopted.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    stages: Vec<Stage>,
    simulation: Simulation,
}

impl Plan {
    /// Checks the stages.
    pub fn new(stages: impl IntoIterator<Item = Stage>) -> Result<Self, PlanError> {
        let stages: Vec<Stage> = stages.into_iter().collect();
        if stages.is_empty() {
            return Err(PlanError::NoStages);
        }
        for (number, stage) in (1..).zip(&stages) {
            if stage.sprt.model() != Model::Normalized {
                return Err(PlanError::Logistic(number));
            }
            if stage.max_pairs == Some(0) {
                return Err(PlanError::Cap(number));
            }
            if stage.games_per_hour.is_some_and(|rate| !(0.001..=1e12).contains(&rate)) {
                return Err(PlanError::Throughput(number));
            }
        }
        Ok(Self { stages, simulation: Simulation::default() })
    }

    /// Replaces the default of 10,000 runs with seed 0.
    #[must_use]
    pub fn with_simulation(self, simulation: Simulation) -> Self {
        Self { simulation, ..self }
    }

    /// The stages, in order.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// The forecast for a candidate that is equally strong in every stage.
    pub fn forecast(&self, nelo: f64) -> Result<Forecast, PlanError> {
        self.forecast_by_stage(&[nelo])
    }

    /// The forecast for a candidate with a strength for each stage. The last strength given also
    /// stands for any later stage.
    pub fn forecast_by_stage(&self, strengths: &[f64]) -> Result<Forecast, PlanError> {
        let (given, stages) = (strengths.len(), self.stages.len());
        if !(1..=stages).contains(&given) {
            return Err(PlanError::StrengthCount { given, stages });
        }
        let in_range = |nelo: &f64| nelo.abs() <= Sprt::MAX_ELO;
        if let Some(&nelo) = strengths.iter().find(|nelo| !in_range(nelo)) {
            return Err(PlanError::Strength(nelo));
        }

        let mut all = Forecast {
            pass: 1.0,
            capped: 0.0,
            games: 0.0,
            hours: Some(0.0),
            gain: 0.0,
            stages: Vec::new(),
        };
        for (index, stage) in self.stages.iter().enumerate() {
            let nelo = strengths[index.min(given - 1)];
            let walk = Walk::new(&stage.sprt, nelo);
            let one = match stage.max_pairs {
                None => walk.solve(),
                Some(cap) => walk.simulate(cap, self.simulation, [index as u64, nelo.to_bits()]),
            };
            let reached = all.pass;
            all.pass *= one.pass;
            all.capped += reached * one.capped;
            all.games += reached * one.games;
            all.hours = all
                .hours
                .zip(stage.games_per_hour)
                .map(|(hours, rate)| hours + reached * one.games / rate);
            // Adding zero turns −0 into 0.
            all.gain = all.pass * nelo + 0.0;
            all.stages.push(one);
        }
        Ok(all)
    }
}
