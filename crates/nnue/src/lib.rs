//! Read, evaluate incrementally and export NNUE chess networks: those of Stockfish 12 to 19 bit
//! for bit, and flat ones such as the `bullet` trainer writes.
//!
//! ```
//! use kibitzer_nnue::{Network, Position};
//!
//! # let file = tempfile::NamedTempFile::new()?;
//! # let path = file.path();
//! # kibitzer_nnue::Builder::new("HM-16".parse()?).build().export().write(&file)?;
//! let network = Network::open(path)?; // such as "nn-5af11540bbfe.nnue"
//! let mut evaluator = network.evaluator();
//!
//! let position: Position = "4k3/8/8/8/8/8/4P3/4K2R w K - 0 1".parse()?;
//! let value = evaluator.value(&position);
//! println!("{} centipawns", network.scale().centipawns(value, &position));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A [`Network`] holds the weights, once for all threads. Its [`Layout`] is detected from the
//!   file and its SIMD [`Backend`] from the processor; a [`Loader`] overrides them.
//! - An [`NnueEvaluator`] follows one thread's search and updates only what changed.
//! - A [`Snapshot`] is all that either needs of a position, so any board will do.
//! - [`Network::export`] writes a network back, and a [`Builder`] makes one from plain weights.
//!
//! # Features
//!
//! - `cozy-chess`: `Snapshot::try_from(&cozy_chess::Board)`.
//! - `id`: `NetworkId`, the hash that a network's file is named after.
//! - `shakmaty`: `Snapshot::try_from(&shakmaty::Chess)`. shakmaty is GPL-3.0-or-later.

mod adapters;
mod builder;
mod calibration;
mod cost;
mod description;
mod error;
mod evaluator;
mod features;
mod format;
#[cfg(feature = "id")]
mod id;
mod layout;
mod loader;
mod mark_rows;
mod model;
mod network;
mod order;
mod release;
mod snapshot;
#[cfg(feature = "id")]
mod summary;

pub use builder::{Builder, LayerMut};
pub use calibration::Calibration;
pub use cost::Cost;
pub use error::{Cause, LoadError};
pub use evaluator::NnueEvaluator;
pub use format::{Compression, Export};
#[cfg(feature = "id")]
pub use id::NetworkId;
pub use kibitzer_board as board;
pub use kibitzer_board::{Color, Pieces, Position, Square};
pub use kibitzer_eval as eval;
pub use kibitzer_eval::{Evaluator, Phase, Scale, Wdl};
pub use kibitzer_simd::{Backend, BackendError, InstructionSet, Rectifier};
pub use layout::{Family, Layout, LayoutError, Quantisation};
pub use loader::Loader;
pub use mark_rows::MarkRows;
pub use network::{Network, Output};
pub use release::Release;
pub use snapshot::{Snapshot, SnapshotError};
