//! Alpha-beta search over any [`Evaluator`](kibitzer_eval::Evaluator).
//!
//! ```
//! use kibitzer_board::Position;
//! use kibitzer_eval::{Classical, Limits, Score};
//! use kibitzer_search::Search;
//!
//! let mut search = Search::new(Classical, 16)?;
//! let position: Position = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1".parse()?;
//! let result = search.run(&position.into(), &Limits::nodes(10_000));
//! assert_eq!(result.score(), Score::Mating(1));
//! assert_eq!(result.best_move().unwrap().to_string(), "b1b8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Search`] owns a transposition table and move histories, so each search profits from the ones
//! before it until [`clear`](Search::clear). Besides the best move it can
//! [score every move](Search::score_moves), or find [any move that is good enough](Search::threshold).
//!
//! With one thread and no limit on time, results are the same on every machine.
//!
//! # Features
//!
//! `tune` adds `Params`, which sets the margins and weights of the search at run time.
//!
//! The `serde` feature serialises thresholds and results.

#![forbid(unsafe_code)]

mod budget;
mod deepening;
mod history;
mod node;
mod ordering;
mod params;
mod path;
mod picker;
mod quiets;
mod result;
mod search;
mod tablebase;
mod threads;
mod threats;
mod threshold;
mod time;
mod value;
mod worker;

pub use kibitzer_board as board;
pub use kibitzer_eval as eval;
pub use kibitzer_tt::SizeError;
#[cfg(feature = "tune")]
pub use params::{ParamInfo, Params, UnknownParam};
#[cfg(feature = "tune")]
pub use quiets::fitting::OrderSamples;
pub use search::{Progress, Search};
pub use tablebase::ProbeSettings;
pub use threads::ThreadsError;
pub use threshold::{Threshold, ThresholdResult};
