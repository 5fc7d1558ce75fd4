//! Labelled positions: making, storing and reading them.
//!
//! A [`Generator`] takes positions from self-play or from given games, as its [`Sampling`] says, and
//! labels them. A [`Folder`] stores them as [`Record`]s, and a [`DataSet`] reads those back.

mod error;
mod folder;
mod generator;
mod glance;
mod harvester;
mod manifest;
mod record;
mod referee;
mod sampling;
mod seen;
mod self_play;
mod set;
mod shuffle;
mod stop;
mod variation;

pub use error::DataError;
pub use folder::Folder;
pub use generator::{Generator, Sample, SampledGame};
pub use manifest::{Counts, Recipe};
pub use record::{GameResult, Record, RecordError};
pub use sampling::{Sampling, Split};
pub use self_play::{Harvest, Mover, SelfPlay};
pub use set::DataSet;
pub(crate) use shuffle::Shuffled;
pub use stop::{Drought, Stop};
