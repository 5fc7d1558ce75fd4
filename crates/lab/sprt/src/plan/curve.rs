//! Forecasts over a range of true strengths.

use super::{Forecast, Plan, PlanError};
use crate::Sprt;

/// One plan's forecasts by true strength, from [`Plan::curve`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The plan.
    pub plan: Plan,
    /// Each strength with its forecast.
    pub points: Vec<(f64, Forecast)>,
}

impl Plan {
    /// The [`forecast`](Self::forecast) at each of `strengths`.
    pub fn curve(&self, strengths: &[f64]) -> Result<Curve, PlanError> {
        let point = |&nelo: &f64| Ok((nelo, self.forecast(nelo)?));
        let points = strengths.iter().map(point).collect::<Result<_, _>>()?;
        Ok(Curve { plan: self.clone(), points })
    }

    /// Up to nine strengths around the first stage's bounds, for the rows of a table.
    pub fn table_strengths(&self) -> Vec<f64> {
        self.strengths([-10, 0, 2, 4, 5, 6, 8, 10, 16])
    }

    /// Evenly spaced strengths around the first stage's bounds, enough for a smooth line.
    pub fn plot_strengths(&self) -> Vec<f64> {
        self.strengths(-10..=20)
    }

    /// Strengths at so many tenths of the way from `elo0` to `elo1`.
    fn strengths(&self, tenths: impl IntoIterator<Item = i32>) -> Vec<f64> {
        let test = self.stages[0].sprt;
        let strength = |tenths| {
            let nelo = test.elo0() + (test.elo1() - test.elo0()) * f64::from(tenths) / 10.0;
            (nelo * 1e6).round() / 1e6 + 0.0
        };
        tenths.into_iter().map(strength).filter(|nelo| nelo.abs() <= Sprt::MAX_ELO).collect()
    }
}
