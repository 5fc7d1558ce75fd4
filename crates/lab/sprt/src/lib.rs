//! Elo estimates, sequential probability ratio tests (SPRT) and what such tests cost.
//!
//! ```
//! use kibitzer_sprt::{Pentanomial, Sprt, Verdict};
//!
//! // Pairs of games in which the candidate scored 0, ½, 1, 1½ and 2 points.
//! let pairs = Pentanomial::new([90, 950, 2400, 1100, 150]);
//! let estimate = pairs.estimate().expect("some pairs were played");
//! assert_eq!(format!("{:.1} ± {:.1}", estimate.elo, estimate.elo_error), "10.0 ± 4.0");
//!
//! let test = Sprt::normalized(0.0, 5.0)?;
//! assert_eq!(test.verdict(&pairs), Some(Verdict::Pass));
//! # Ok::<(), kibitzer_sprt::SprtError>(())
//! ```
//!
//! A [`Pentanomial`] counts pairs of games played from one opening with sides swapped. It gives an
//! [`Estimate`] of the difference in strength, and an [`Sprt`] says when there are enough pairs to
//! decide. [`plan`] says how many that will be before any is played, and [`report`] presents both.
//! [`fit_ratings`] rates the players of a tournament, and [`spsa`] tunes an engine.
//!
//! The crate knows nothing of chess. No result is NaN or infinite, and every result has the same
//! bits on every platform, because no function of the system's maths library is used.
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | serialising counts, estimates and tests |
//! | `json` | results and forecasts as the JSON that `kibitzer sprt` writes |
//! | `table` | forecasts as aligned text |
//! | `svg` | forecasts as a picture |

#![forbid(unsafe_code)]

mod estimate;
mod likelihood;
mod parse;
mod pentanomial;
pub mod plan;
mod ratings;
pub mod report;
mod sequential;
pub mod spsa;

pub use estimate::Estimate;
pub use parse::{ParseError, parse_numbers};
pub use pentanomial::Pentanomial;
pub use ratings::{Rating, fit_ratings};
pub use sequential::{Model, Sprt, SprtError, Verdict};

/// Normalised Elo per unit of (mean score − ½) / (standard deviation of one game).
const NELO_SCALE: f64 = 800.0 / std::f64::consts::LN_10;
