//! Analyses whole games with any [`Analyser`](kibitzer_eval::Analyser).
//!
//! An [`Analyst`] joins an engine, [`Settings`] and some threads. It gives a [`GameAnalysis`] with
//! a score and a best line for every position of a game:
//!
//! ```
//! use kibitzer_analysis::{Analyst, Budget, Settings};
//! use kibitzer_board::History;
//! # use kibitzer_eval::*;
//! # struct Engine;
//! # impl Analyser for Engine {
//! #     fn name(&self) -> String { "First move".into() }
//! #     fn open(&self, _: usize) -> Result<Box<dyn Searcher>, AnalyserError> { Ok(Box::new(Engine)) }
//! # }
//! # impl Searcher for Engine {
//! #     fn reset(&mut self) -> Result<(), AnalyserError> { Ok(()) }
//! #     fn search(&mut self, h: &History, _: &Limits) -> Result<SearchResult, AnalyserError> {
//! #         Ok(SearchResult::new(Line::new(Score::DRAW, Wdl::DRAW, vec![h.position().legal_moves()[0]])))
//! #     }
//! # }
//! # let engine = Engine;
//!
//! let mut game = History::default();
//! for text in ["f3", "e5", "g4", "Qh4#"] {
//!     game.play(game.position().parse_san(text)?)?;
//! }
//!
//! let analyst = Analyst::new(engine, Settings::new(Budget::PerPosition(10_000)))?;
//! let analysis = analyst.analyse(&game)?;
//! assert_eq!(analysis.positions.len(), 5);
//! assert_eq!(analysis.positions[4].score().to_string(), "#-0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Games are searched from the last position to the first, because what a search leaves in the
//! transposition table helps the one before it. A [`Strategy`] says which searches share a table.
//! Those that share none run in parallel, within a game and, in [`Analyst::analyse_all`], across
//! games. The results never depend on the number of threads or on which games came before.
//!
//! It also [judges one move](Analyst::judge), finds a [threat](Analyst::threat), and analyses a game's
//! [variations](Analyst::analyse_variations).
//!
//! The `serde` feature serialises settings and results.

#![forbid(unsafe_code)]

pub mod adaptive;
mod analyst;
mod chunks;
mod claims;
mod contradiction;
mod draws;
mod error;
mod exercise;
pub mod insights;
mod lines;
mod moves;
mod pool;
pub mod quality;
mod request;
mod result;
pub mod review;
mod session;
mod settings;
mod strategy;
mod variations;
mod worker;

pub use analyst::Analyst;
pub use contradiction::Contradiction;
pub use error::AnalysisError;
pub use exercise::Exercise;
pub use kibitzer_board as board;
pub use kibitzer_book as book;
pub use kibitzer_eval as eval;
pub use moves::Threat;
pub use request::Request;
pub use result::{GameAnalysis, PositionAnalysis};
pub use settings::{Budget, Settings};
pub use strategy::{ParseStrategyError, Strategy};
