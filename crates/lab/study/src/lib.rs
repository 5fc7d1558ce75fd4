//! Scores ways of analysing games against a deep reference, as `kibitzer study` does.
//!
//! A [`Study`] holds an engine. A [`Reference`] comes from games with `[%eval]` comments, as
//! Lichess exports them, or from the study's own deep searches of some [`Game`]s. The study scores any
//! [`Settings`](analysis::Settings) against one in a [`Table`]. A [`Grid`] lists combinations of
//! settings. Finished games can be kept on disk, as [`Runs`], and are then used again.
//!
//! ```no_run
//! use std::fs::File;
//!
//! use kibitzer_study::{Grid, Reference, Study, eval::Analyser, pgn::Reader};
//!
//! fn compare(engine: impl Analyser) -> Result<(), Box<dyn std::error::Error>> {
//!     let games = Reader::new(File::open("games.pgn")?);
//!     let reference = Reference::read(File::open("reference.tsv")?, games, usize::MAX)?;
//!     println!("{}", Study::new(engine).score(&reference, Grid::new([10_000]).settings())?);
//!     Ok(())
//! }
//! ```
//!
//! With the feature `svg`, a table can be drawn.

#![forbid(unsafe_code)]

mod curve;
mod error;
mod games;
mod grid;
#[cfg(feature = "svg")]
mod plot;
mod reference;
mod row;
mod runs;
mod study;
mod table;
mod tally;

pub use curve::fit_curve;
pub use error::StudyError;
pub use games::{Game, games};
pub use grid::Grid;
pub use kibitzer_analysis as analysis;
pub use kibitzer_board as board;
#[cfg(feature = "svg")]
pub use kibitzer_chart::DrawError;
pub use kibitzer_eval as eval;
pub use kibitzer_pgn as pgn;
pub use reference::Reference;
pub use row::Row;
pub use runs::{Record, Runs};
pub use study::{Progress, Study};
pub use table::Table;
pub use tally::Figure;
