//! Labelled positions: in memory, as EPD, and as HDF5 files of graphs.
//!
//! A [`Generator`] samples and labels games, and a hash of each game decides its set. A
//! [`DataSet`] collects the result.
//!
//! ```
//! use kibitzer_eval::Classical;
//! use kibitzer_gnn::Error;
//! use kibitzer_gnn::data::{DataSet, Format, Generator, SelfPlay};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().join("data");
//! let mut data = DataSet::default();
//! Generator::new(Classical).play(&SelfPlay::default(), 0..3, |game| {
//!     data.add(&game);
//!     Ok::<(), Error>(())
//! })?;
//! data.save(&folder, Format::Epd)?;
//! assert_eq!(DataSet::open([&folder])?.training().len(), data.training().len());
//! # Ok::<(), Error>(())
//! ```

mod epd;
#[cfg(feature = "hdf5")]
mod hdf5;

use std::{collections::HashSet, fmt, fs, path::Path};

use kibitzer_board::Position;
pub use kibitzer_data::{
    Generator, Mover, PositionSource, Sample, SampledGame, Sampling, SelfPlay, Split,
};
use kibitzer_eval::Score;

use crate::Error;

const NAMES: [(Split, &str); 2] =
    [(Split::Training, "training"), (Split::Validation, "validation")];

/// How a [`DataSet`] is stored in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `training.epd` and `validation.epd`, with each score as a `ce` operation. It takes about 60
    /// bytes for a position.
    Epd,
    /// The folders `training` and `validation`, of HDF5 files and an `inventory.txt`. A position is
    /// a group `data_<i>` with `x`, `edge_index`, `edge_attr`, `y` and `fen`, and takes about 10 kB.
    #[cfg(feature = "hdf5")]
    Hdf5(crate::Scaling),
}

/// A training set and a validation set, in the order that their positions came. No position is in
/// both, or twice in one.
#[derive(Clone, Default)]
pub struct DataSet {
    pub(crate) training: Vec<Sample>,
    pub(crate) validation: Vec<Sample>,
    seen: HashSet<u64>,
}

impl DataSet {
    /// Reads folders of either [`Format`], one after the other.
    ///
    /// # Errors
    ///
    /// If a file is missing or damaged.
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut data = Self::default();
        for folder in folders {
            for (split, name) in NAMES {
                let (path, add) = (folder.as_ref().join(name), |sample| data.insert(split, sample));
                #[cfg(feature = "hdf5")]
                if path.is_dir() {
                    hdf5::read(&path, add)?;
                    continue;
                }
                epd::read(&path.with_extension("epd"), add)?;
            }
        }
        Ok(data)
    }

    /// Adds a game's new positions to the game's set.
    pub fn add(&mut self, game: &SampledGame) {
        game.samples.iter().for_each(|&sample| self.insert(game.split, sample));
    }

    /// Adds one position, unless it is in either set already.
    pub fn insert(&mut self, split: Split, sample: Sample) {
        if self.seen.insert(sample.position.key()) {
            let set =
                if split == Split::Training { &mut self.training } else { &mut self.validation };
            set.push(sample);
        }
    }

    /// The positions to learn from.
    pub fn training(&self) -> &[Sample] {
        &self.training
    }

    /// The positions to measure with.
    pub fn validation(&self) -> &[Sample] {
        &self.validation
    }

    /// Makes a folder for [`save`](Self::save), so as to fail before the work of labelling.
    ///
    /// # Errors
    ///
    /// If the system refuses, or the folder holds data already.
    pub fn prepare(folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        Error::within(folder, || {
            fs::create_dir_all(folder)?;
            let taken =
                NAMES.iter().flat_map(|(_, name)| [name.to_string(), format!("{name}.epd")]);
            match { taken }.find(|name| folder.join(name).exists()) {
                Some(name) => Err(Error::Setting(format!("the folder holds {name} already"))),
                None => Ok(()),
            }
        })
    }

    /// Writes both sets into a folder.
    ///
    /// # Errors
    ///
    /// If the system refuses, or the folder holds data already.
    pub fn save(&self, folder: impl AsRef<Path>, format: Format) -> Result<(), Error> {
        Self::prepare(&folder)?;
        for ((_, name), samples) in NAMES.into_iter().zip([&self.training, &self.validation]) {
            let path = folder.as_ref().join(name);
            match format {
                Format::Epd => epd::write(&path.with_extension("epd"), samples)?,
                #[cfg(feature = "hdf5")]
                Format::Hdf5(scaling) => hdf5::write(&path, samples, scaling)?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for DataSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DataSet({} + {} positions)", self.training.len(), self.validation.len())
    }
}

/// A FEN without its counters.
fn four_fields(position: &Position) -> String {
    position.to_string().split(' ').take(4).collect::<Vec<_>>().join(" ")
}

/// A sample as it was stored, where a score near [`Sample::MATE`] is a mate.
fn stored_sample(position: Position, centipawns: i16) -> Sample {
    let mut sample = Sample::new(position, Score::DRAW);
    sample.centipawns = centipawns.clamp(-Sample::MATE, Sample::MATE);
    sample
}
