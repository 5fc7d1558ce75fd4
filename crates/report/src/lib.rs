//! Presents the analysis of a game.
//!
//! A [`Report`] joins a game and its analysis. It becomes a [table](Report::text) or a page of
//! [`html`] for people, an [annotated game](Report::annotated) for chess programs, or a line of
//! [JSON](Report::to_json), which can be [read back](Report::from_json).
//!
//! A [`Format`] presents many reports at once, and a [`Presenter`] as they come.
//! An [`ExerciseReport`] and a [`PositionReport`] present an exercise and a single search, and
//! [`insights_text`] what each player keeps getting wrong. A [`BoardReport`] is what an analysis board
//! shows, and a [`Diagram`] draws a position.
//!
//! ```
//! use kibitzer_report::{Report, Style};
//!
//! let report = Report::from_json(concat!(
//!     r#"{"version":1,"game":1,"tags":{},"moves":["e2e4"],"nodes":2000,"positions":["#,
//!     r#"{"ply":0,"fen":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","#,
//!     r#""score":{"cp":25},"wdl":[40,950,10],"best":"d2d4","pv":["d2d4","d7d5"]},"#,
//!     r#"{"ply":1,"fen":"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1","#,
//!     r#""score":{"cp":-20},"wdl":[10,955,35],"best":"c7c5","pv":["c7c5"]}]}"#,
//! ))?;
//! assert!(report.to_pgn().contains("1. e4 { [%eval 0.2] [%kibitzer 0.2] } *"));
//! assert!(report.text(Style::Plain).to_string().contains("1. d4 d5"));
//! # Ok::<(), kibitzer_report::JsonError>(())
//! ```
//!
//! # Features
//!
//! `csv`, which is on by default, adds that format.

#![forbid(unsafe_code)]

mod advice;
mod annotate;
pub mod archive;
mod board_report;
#[cfg(feature = "csv")]
mod csv;
mod diagram;
mod exercise;
mod format;
pub mod html;
mod insights;
mod json;
mod marks;
mod position;
mod provenance;
mod report;
mod score_text;
mod tags;
mod text;
mod variations;

pub use board_report::BoardReport;
pub use diagram::{Diagram, Ink, UnknownInk};
pub use exercise::ExerciseReport;
pub use format::{Format, Presenter, UnknownFormat};
pub use insights::{insights_json, insights_text};
pub use json::{JSON_VERSION, JsonError};
pub use kibitzer_analysis as analysis;
pub use kibitzer_board as board;
pub use kibitzer_eval as eval;
pub use position::{PositionReport, SuiteError, TestPosition};
pub use provenance::{Provenance, ProvenanceError};
pub use report::{Mismatch, Report};
pub use text::{Style, players_text};
pub use variations::{Hole, ReviewedNode};
