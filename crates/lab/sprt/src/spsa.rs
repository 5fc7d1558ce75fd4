//! Tuning by simultaneous perturbation (SPSA), with OpenBench's parameters and schedule.
//!
//! Each round plays the values moved one way against the values moved the other, and then steps towards the winner.
//!
//! ```
//! use kibitzer_sprt::spsa::Spsa;
//!
//! let mut spsa = Spsa::new(vec!["Margin, int, 90, 0, 200, 10, 0.02".parse()?], 1000, 0);
//! while let Some([first, second]) = spsa.trial() {
//!     // In place of games: the side that is nearer to 40 wins one more.
//!     spsa.record(if (first[0] - 40.0).abs() < (second[0] - 40.0).abs() { 1 } else { -1 });
//! }
//! assert!((spsa.parameters()[0].value - 40.0).abs() < 3.0);
//! # Ok::<(), kibitzer_sprt::spsa::ParameterError>(())
//! ```

use std::{fmt, str::FromStr};

use rand_xoshiro::{
    SplitMix64,
    rand_core::{RngCore, SeedableRng},
};

/// How fast the steps and the perturbations shrink, and the share of the rounds that the first step acts as if done.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const STABILITY: f64 = 0.1;

/// One number to tune. It parses from and displays as `name, int, value, min, max, c_end, r_end`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The name of the engine's option.
    pub name: String,
    /// Whether it is `int` rather than `float`.
    pub is_integer: bool,
    /// Its value, which is not rounded between rounds.
    pub value: f64,
    /// The least value.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// How far it is perturbed in the last round.
    pub c_end: f64,
    /// How far one more won game then moves it, as a share of `c_end`.
    pub r_end: f64,
}

/// Why a line is not a [`Parameter`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParameterError(String);

impl FromStr for Parameter {
    type Err = ParameterError;

    fn from_str(text: &str) -> Result<Self, ParameterError> {
        let require = |holds: bool, problem: &str| {
            holds.then_some(()).ok_or_else(|| ParameterError(problem.into()))
        };
        let [name, kind, value, min, max, c_end, r_end] =
            Vec::from_iter(text.split(',').map(str::trim))[..]
        else {
            return Err(ParameterError(
                "expected: name, int or float, value, min, max, c_end, r_end".into(),
            ));
        };
        let number = |text: &str| {
            text.parse()
                .ok()
                .filter(|it: &f64| it.abs() < 1e15)
                .ok_or_else(|| ParameterError(format!("{text:?} is not a number")))
        };
        let is_integer = kind.eq_ignore_ascii_case("int");
        let (value, min, max, c_end, r_end) =
            (number(value)?, number(min)?, number(max)?, number(c_end)?, number(r_end)?);
        require(!name.is_empty(), "the name is missing")?;
        require(is_integer || kind.eq_ignore_ascii_case("float"), "the type must be int or float")?;
        require((min..=max).contains(&value), "the value must lie between min and max")?;
        require(
            !is_integer || (min.fract() == 0.0 && max.fract() == 0.0),
            "an int needs a whole min and max",
        )?;
        require(c_end > 0.0 && r_end > 0.0, "c_end and r_end must be above zero")?;
        Ok(Self { name: name.into(), is_integer, value, min, max, c_end, r_end })
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, min, max, c_end, r_end, .. } = self;
        let (kind, value) =
            if self.is_integer { ("int", self.value.round() + 0.0) } else { ("float", self.value) };
        write!(f, "{name}, {kind}, {value}, {min}, {max}, {c_end}, {r_end}")
    }
}

/// A run of SPSA. Its trials follow from the seed and the results so far, so replaying those resumes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spsa {
    parameters: Vec<Parameter>,
    rounds: u64,
    played: u64,
    seed: u64,
}

impl Spsa {
    /// A run of so many rounds.
    pub fn new(parameters: Vec<Parameter>, rounds: u64, seed: u64) -> Self {
        Self { parameters, rounds, played: 0, seed }
    }

    /// The parameters with their present values.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// What decides the perturbations.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The rounds that have been recorded, and all of them.
    pub fn progress(&self) -> (u64, u64) {
        (self.played, self.rounds)
    }

    /// The values of the next round's two sides; `None` after the last round.
    pub fn trial(&self) -> Option<[Vec<f64>; 2]> {
        let side = |sign: f64| {
            let value = |(it, (offset, dither)): (&Parameter, (f64, f64))| {
                let moved = it.value + sign * offset;
                (if it.is_integer { (moved + dither).floor() } else { moved }).clamp(it.min, it.max)
                    + 0.0
            };
            self.parameters.iter().zip(self.perturbations()).map(value).collect()
        };
        (self.played < self.rounds).then(|| [1.0, -1.0].map(side))
    }

    /// Takes the first side's wins less its losses in the [trial](Self::trial).
    pub fn record(&mut self, lead: i64) {
        let stability = STABILITY * self.rounds as f64;
        let decay = libm::pow(
            (stability + self.rounds as f64) / (stability + (self.played + 1) as f64),
            ALPHA,
        );
        let perturbations = self.perturbations();
        for (it, (offset, _)) in self.parameters.iter_mut().zip(perturbations) {
            let step = it.r_end * it.c_end * it.c_end * decay * lead as f64 / offset;
            it.value = (it.value + step).clamp(it.min, it.max);
        }
        self.played += 1;
    }

    /// Each parameter's offset, and a fraction that rounds an integer up as often as it should be.
    fn perturbations(&self) -> Vec<(f64, f64)> {
        let round_seed = SplitMix64::seed_from_u64(self.seed).next_u64() ^ self.played;
        let mut random = SplitMix64::seed_from_u64(round_seed);
        let width = libm::pow(self.rounds.max(1) as f64 / (self.played + 1) as f64, GAMMA);
        let perturbation = |it: &Parameter| {
            let (bits, size) =
                (random.next_u64(), (it.c_end * width).max(if it.is_integer { 0.5 } else { 0.0 }));
            (if bits & 1 == 0 { size } else { -size }, (bits >> 32) as f64 / 4_294_967_296.0)
        };
        self.parameters.iter().map(perturbation).collect()
    }
}
