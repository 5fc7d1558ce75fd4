//! Many candidates of known strengths.

use std::str::FromStr;

use super::{Plan, PlanError, Totals};
use crate::{ParseError, parse_numbers};

/// Candidates read from text. Each line has one's true nElo, or a value for each stage, and `#`
/// starts a comment.
///
/// ```
/// use kibitzer_sprt::{Sprt, plan::{Mix, Plan, Stage}};
///
/// let mix: Mix = "0  # no gain\n5\n".parse()?;
/// let totals = mix.totals(&Plan::new([Stage::new(Sprt::normalized(0.0, 5.0)?)])?)?;
/// assert_eq!(format!("{:.2} of {}", totals.adopted, totals.candidates), "1.00 of 2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mix {
    /// Each one's line, and its strengths.
    candidates: Vec<(usize, Vec<f64>)>,
}

/// What is wrong with a [`Mix`]. Lines count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MixError {
    /// No line has a number.
    #[error("there are no candidates")]
    Empty,
    /// A line holds something else than numbers.
    #[error("line {0}: {1}")]
    Parse(usize, ParseError),
    /// A line's strengths do not suit the plan.
    #[error("line {0}: {1}")]
    Plan(usize, PlanError),
}

impl FromStr for Mix {
    type Err = MixError;

    fn from_str(text: &str) -> Result<Self, MixError> {
        let mut candidates = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let strengths = parse_numbers(line.split('#').next().unwrap_or_default())
                .map_err(|error| MixError::Parse(number, error))?;
            if !strengths.is_empty() {
                candidates.push((number, strengths));
            }
        }
        if candidates.is_empty() { Err(MixError::Empty) } else { Ok(Self { candidates }) }
    }
}

impl Mix {
    /// What to expect if every candidate is tested by `plan`.
    pub fn totals(&self, plan: &Plan) -> Result<Totals, MixError> {
        let forecasts = self.candidates.iter().map(|(line, strengths)| {
            plan.forecast_by_stage(strengths).map_err(|error| MixError::Plan(*line, error))
        });
        Ok(forecasts.collect::<Result<Vec<_>, _>>()?.iter().collect())
    }
}
