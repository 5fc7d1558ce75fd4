//! Between centipawns and the numbers that a model learns.

use std::{fmt, str::FromStr};

use kibitzer_data::Sample;
use serde::{Deserialize, Serialize};

use crate::Error;

/// How a score becomes a model's target.
///
/// A score is for the side to move, and a target is for the side that has just moved.
///
/// ```
/// use kibitzer_gnn::Scaling;
///
/// assert_eq!(Scaling::Linear.target(250.0), -2.5);
/// assert_eq!(Scaling::Log.centipawns(Scaling::Log.target(250.0)).round(), 250.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scaling {
    /// The logarithm of one more than the centipawns, with their sign.
    #[default]
    Log,
    /// Pawns.
    Linear,
}

impl Scaling {
    /// The target for a score.
    pub fn target(self, centipawns: f32) -> f32 {
        match self {
            Self::Log => -libm::log1pf(centipawns.abs()).copysign(centipawns),
            Self::Linear => -centipawns / 100.0,
        }
    }

    /// The score that a target or an output stands for, at most that of a mate.
    pub fn centipawns(self, target: f32) -> f32 {
        let centipawns = match self {
            Self::Log => -libm::expm1f(target.abs()).copysign(target),
            Self::Linear => -100.0 * target,
        };
        centipawns.clamp((-Sample::MATE).into(), Sample::MATE.into())
    }
}

impl fmt::Display for Scaling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Log { "log" } else { "linear" })
    }
}

impl FromStr for Scaling {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = [Self::Log, Self::Linear].into_iter().find(|it| it.to_string() == name);
        found.ok_or_else(|| Error::Setting(format!("the scaling is log or linear, not {name:?}")))
    }
}
