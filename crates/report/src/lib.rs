//! Presents the analysis of a game.
//!
//! A [`Report`] joins a game and its analysis. It becomes a [table](Report::text) for people, an
//! [annotated game](Report::annotated) for chess programs, or a line of [JSON](Report::to_json),
//! which can be [read back](Report::from_json).
//!
//! ```
//! use kibitzer_report::Report;
//!
//! let report = Report::from_json(concat!(
//!     r#"{"version":1,"game":1,"tags":{},"moves":["e2e4"],"nodes":2000,"positions":["#,
//!     r#"{"ply":0,"fen":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","#,
//!     r#""score":{"cp":25},"wdl":[40,950,10],"best":"d2d4","pv":["d2d4","d7d5"]},"#,
//!     r#"{"ply":1,"fen":"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1","#,
//!     r#""score":{"cp":-20},"wdl":[10,955,35],"best":"c7c5","pv":["c7c5"]}]}"#,
//! ))?;
//! assert!(report.annotated().to_string().contains("1. e4 { [%eval 0.2] } *"));
//! assert!(report.text().to_string().contains("1. d4 d5"));
//! # Ok::<(), kibitzer_report::JsonError>(())
//! ```

#![forbid(unsafe_code)]

mod annotate;
mod json;
mod report;
mod text;

pub use json::{JSON_VERSION, JsonError};
pub use report::{Mismatch, Report};
