//! The vocabulary that Kibitzer's crates share, and a classical evaluation.
//!
//! - An [`Evaluator`] puts a number on one position without searching. Its [`Scale`] turns that
//!   number into centipawns and [`Wdl`]. [`Classical`] is one that needs no network.
//! - An [`Analyser`] opens [`Searcher`]s, which search within [`Limits`] and give a
//!   [`SearchResult`] with a [`Score`]. Analysis and matches work with any of them.
//! - A [`Tablebase`] knows the exact result of an ending.
//!
//! ```
//! use kibitzer_board::Position;
//! use kibitzer_eval::{Classical, Evaluator};
//!
//! let a_rook_up: Position = "4k3/pppp4/8/8/8/8/PPPP4/4K2R w - - 0 1".parse()?;
//! assert!(Classical.centipawns(&a_rook_up) > 300);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `serde` feature serialises scores, limits and results.

#![forbid(unsafe_code)]

mod analyser;
mod classical;
mod curve;
mod evaluator;
mod fortress;
mod limits;
mod random;
mod result;
mod scale;
mod score;
mod score_text;
mod stop;
#[cfg(feature = "serde")]
mod stored_score;
mod tablebase;
#[doc(hidden)]
pub mod time;

pub use analyser::{Analyser, AnalyserError, Searcher};
pub use classical::Classical;
pub use curve::Curve;
pub use evaluator::Evaluator;
pub use fortress::is_wrong_bishop_draw;
pub use kibitzer_board as board;
pub use limits::{Clock, Limits};
pub use random::Random;
pub use result::{Line, SearchResult, Source};
pub use scale::{Phase, PhaseMeasure, Scale, WinModel};
pub use score::{Score, Wdl};
pub use score_text::ParseScoreError;
pub use stop::StopHandle;
pub use tablebase::{TableWdl, Tablebase, TablebaseError};
