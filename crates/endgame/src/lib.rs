//! Exact results of chess endings: a Syzygy prober, and built-in tables of up to four pieces.
//!
//! ```
//! use kibitzer_endgame::{TableWdl, Tablebase, Tables, board::Position};
//!
//! let tables = Tables::new();
//! let opposition: Position = "8/8/4k3/8/4K3/4P3/8/8 b - - 0 1".parse()?;
//! assert_eq!(tables.wdl(&opposition)?, Some(TableWdl::Loss));
//! assert_eq!(tables.wdl(&Position::start())?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Tables::add_folder`] adds Syzygy files of 3 to 7 pieces, WDL and DTZ. Each is opened when it is
//! first needed. One [`Tables`] serves any number of threads, and a search takes it as a
//! [`Tablebase`].
//!
//! A missing table gives `None`, and a damaged one an error that names it. Files are read, never
//! mapped, so nothing that another process does to them can crash this one.
//!
//! # Features
//!
//! - `built-in`, on by default, embeds every ending of up to four pieces.
//! - `generator` adds `generate`, which makes that data anew.

#![forbid(unsafe_code)]

#[cfg(feature = "built-in")]
mod built_in;
#[cfg(feature = "generator")]
mod generator;
mod material;
mod probe;
mod syzygy;
mod tables;

#[cfg(feature = "built-in")]
pub use built_in::built_in_files;
#[cfg(feature = "generator")]
pub use generator::generate;
pub use kibitzer_board as board;
pub use kibitzer_eval as eval;
pub use kibitzer_eval::{TableWdl, Tablebase, TablebaseError};
#[cfg(feature = "generator")]
pub use syzygy::Kind;
pub use tables::Tables;
