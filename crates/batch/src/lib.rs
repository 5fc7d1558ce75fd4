//! Analyses files of games, as `kibitzer analyse`, `merge` and `verify` do.
//!
//! A [`Run`] takes the games of an [`Input`] through an [`Analyst`](analysis::Analyst) to an
//! [`Output`], and goes on from one that was stopped. [`Shards`] joins the parts of a
//! run, and a [`Verifier`] analyses a sample of it again. What is wrong with one game or file does
//! not end a run: it goes to an [`Observer`], which may be a closure.
//!
//! A [`Selection`] counts or converts the games that pass a [`Filter`], as `kibitzer games` does.
//! [`Reports`] presents finished analyses again or finds exercises in them, and [`Positions`] searches
//! lists of FEN or EPD. [`answer_positions`] writes a line for each of those, as `kibitzer eval` does.
//!
//! ```no_run
//! use kibitzer_batch::analysis::{Analyst, Settings};
//! use kibitzer_batch::report::{Provenance, archive::Form};
//! use kibitzer_batch::{Error, Input, Output, Run, eval::Analyser};
//!
//! fn annotate(engine: impl Analyser) -> Result<(), Box<dyn std::error::Error>> {
//!     let provenance = Provenance::new(&engine.name(), Settings::default());
//!     let analyst = Analyst::new(engine, Settings::default())?;
//!     let input = Input::new(["games.pgn.zst"])?;
//!     let complain = |problem: Error| eprintln!("{problem}");
//!     let run = Run::new(&analyst, provenance, &input, &complain);
//!     Ok(run.resume(Output::open("annotated.pgn")?, Form::Pgn)?)
//! }
//! ```
//!
//! Zstandard is built from C, so this crate needs a C compiler.

#![forbid(unsafe_code)]

mod answers;
mod archive;
mod error;
mod filter;
mod games;
mod input;
mod journal;
mod merge;
mod note;
mod observer;
mod positions;
mod reports;
mod rest;
mod resume;
mod run;
mod selection;
mod studies;
mod verify;
mod walk;

pub use answers::{answer_positions, parse_position};
pub use archive::{ParseShardError, Shard};
pub use error::{Error, ErrorKind};
pub use filter::{Date, Filter, FilterError, Openings};
pub use games::{Games, NumberedGame};
pub use input::Input;
pub use kibitzer_analysis as analysis;
pub use kibitzer_board as board;
pub use kibitzer_book as book;
pub use kibitzer_eval as eval;
pub use kibitzer_files::{Output, is_regular};
pub use kibitzer_pgn as pgn;
pub use kibitzer_report as report;
pub use kibitzer_report::Format;
pub use merge::Shards;
pub use observer::Observer;
pub use positions::{PositionFormat, Positions, SuiteScore};
pub use reports::Reports;
pub use run::Run;
pub use selection::{Counts, Selection};
pub use studies::split_into_studies;
pub use verify::{Verified, Verifier};
