//! The sequential test and its parameters.

use std::fmt;

use crate::{Pentanomial, likelihood};

/// The scale in which the bounds of a test are given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Model {
    /// Normalised Elo (nElo), as fishtest and OpenBench use: a test's length does not depend on
    /// the draw rate.
    #[default]
    Normalized,
    /// Ordinary Elo.
    Logistic,
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Verdict {
    /// H1 is accepted: the candidate's strength is `elo1` rather than `elo0`.
    Pass,
    /// H0 is accepted: the candidate's strength is `elo0` rather than `elo1`.
    Fail,
}

/// Why parameters make no test.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SprtError {
    /// A bound is not a number within [`Sprt::MAX_ELO`] of zero.
    #[error("a bound must be a number within ±{max}", max = Sprt::MAX_ELO)]
    BoundOutOfRange(f64),
    /// The bounds are swapped, or closer than [`Sprt::MIN_WIDTH`].
    #[error("elo0 ({0}) must be below elo1 ({1}), by at least {width}", width = Sprt::MIN_WIDTH)]
    BoundsOrder(f64, f64),
    /// The error rates are no probabilities, or so large that guessing would meet them.
    #[error("alpha and beta must be above 0 and add up to less than 1")]
    ErrorRates(f64, f64),
}

/// A sequential probability ratio test of `elo0` (H0) against `elo1` (H1).
///
/// Ask for the [`verdict`](Self::verdict) after every pair, and stop at the first.
///
/// ```
/// use kibitzer_sprt::{Model, Pentanomial, Sprt};
///
/// let test = Sprt::new(Model::Logistic, 0.0, 5.0)?.with_error_rates(0.05, 0.1)?;
/// let pairs = Pentanomial::new([0, 40, 120, 55, 0]);
/// assert!((test.llr(&pairs) - 0.777).abs() < 0.001);
/// assert_eq!(test.verdict(&pairs), None);
/// # Ok::<(), kibitzer_sprt::SprtError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked"))]
pub struct Sprt {
    model: Model,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    model: Model,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for Sprt {
    type Error = SprtError;

    fn try_from(read: Unchecked) -> Result<Self, SprtError> {
        Self::new(read.model, read.elo0, read.elo1)?.with_error_rates(read.alpha, read.beta)
    }
}

impl Sprt {
    /// The largest size of a bound.
    pub const MAX_ELO: f64 = 1000.0;
    /// The least distance between the bounds. Such a test already takes a million million games.
    pub const MIN_WIDTH: f64 = 0.001;

    /// A test with both error rates at 5%.
    pub fn new(model: Model, elo0: f64, elo1: f64) -> Result<Self, SprtError> {
        let in_range = |elo: &f64| elo.abs() <= Self::MAX_ELO;
        if let Some(elo) = [elo0, elo1].into_iter().find(|elo| !in_range(elo)) {
            return Err(SprtError::BoundOutOfRange(elo));
        }
        if elo1 - elo0 < Self::MIN_WIDTH {
            return Err(SprtError::BoundsOrder(elo0, elo1));
        }
        Ok(Self { model, elo0, elo1, alpha: 0.05, beta: 0.05 })
    }

    /// A test in normalised Elo with both error rates at 5%.
    pub fn normalized(elo0: f64, elo1: f64) -> Result<Self, SprtError> {
        Self::new(Model::Normalized, elo0, elo1)
    }

    /// Sets the chance `alpha` of passing at `elo0` and the chance `beta` of failing at `elo1`.
    pub fn with_error_rates(self, alpha: f64, beta: f64) -> Result<Self, SprtError> {
        if alpha >= f64::MIN_POSITIVE && beta >= f64::MIN_POSITIVE && alpha + beta < 1.0 {
            Ok(Self { alpha, beta, ..self })
        } else {
            Err(SprtError::ErrorRates(alpha, beta))
        }
    }

    /// The scale of the bounds.
    pub fn model(&self) -> Model {
        self.model
    }

    /// The strength under H0.
    pub fn elo0(&self) -> f64 {
        self.elo0
    }

    /// The strength under H1.
    pub fn elo1(&self) -> f64 {
        self.elo1
    }

    /// The chance of passing at `elo0`.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// The chance of failing at `elo1`.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// The log-likelihood ratio at or below which the test fails.
    pub fn lower_llr(&self) -> f64 {
        libm::log(self.beta / (1.0 - self.alpha))
    }

    /// The log-likelihood ratio at or above which the test passes.
    pub fn upper_llr(&self) -> f64 {
        libm::log((1.0 - self.beta) / self.alpha)
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        likelihood::log_ratio(pairs, self.model, self.elo0, self.elo1)
    }

    /// The decision, or `None` if more pairs are needed.
    pub fn verdict(&self, pairs: &Pentanomial) -> Option<Verdict> {
        match self.llr(pairs) {
            llr if llr >= self.upper_llr() => Some(Verdict::Pass),
            llr if llr <= self.lower_llr() => Some(Verdict::Fail),
            _ => None,
        }
    }
}
