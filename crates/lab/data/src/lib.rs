//! Labelled chess positions for training: making, storing and reading them.
//!
//! ```
//! use kibitzer_data::eval::Classical;
//! use kibitzer_data::{Amount, DataSet, Folder, Generator, SelfPlay, Split};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let path = scratch.path().join("data");
//! // Self-play, with the positions that the players look at labelled by their evaluator.
//! let (generator, rules) = (Generator::new(Classical), SelfPlay::default());
//! let mut folder = Folder::open(&path, generator.recipe(Some(&rules)))?;
//! generator.play_into(&mut folder, &rules, 0.., Amount::new(None, Some(1000)), |_counts| ())?;
//! assert!(DataSet::open([&path])?.count(Split::Training) >= 1000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Generator`] takes positions from self-play or from given games, as its [`Sampling`] says, and
//! labels them. A [`Folder`] stores them as [`Record`]s, and a [`DataSet`] reads those back. The
//! same settings give the same data, whatever the processor and the number of threads.

#![forbid(unsafe_code)]

mod adjudicator;
mod duplicates;
mod error;
mod fill;
mod folder;
mod generator;
mod manifest;
mod memory;
mod one_ply;
#[doc(hidden)]
pub mod parallel;
mod record;
mod sampler;
mod sampling;
mod self_play;
mod set;
mod shuffle;
mod spearman;
mod stop;
mod variation;

pub use error::DataError;
pub use fill::Amount;
pub use folder::Folder;
pub use generator::{Generator, Sample, SampledGame};
pub use kibitzer_board as board;
pub use kibitzer_eval as eval;
pub use kibitzer_nnue as nnue;
pub use manifest::{Counts, Recipe};
#[doc(hidden)]
pub use memory::check_memory;
pub use record::{GameResult, Record, RecordError};
pub use sampling::{Sampling, Split};
pub use self_play::{Mover, PositionSource, SelfPlay};
pub use set::DataSet;
pub use shuffle::Shuffled;
pub use spearman::spearman;
pub use stop::{EmptyGames, Stop};
pub use variation::Variation;
