//! What can go wrong in training.

use std::io;
use std::path::PathBuf;

use kibitzer_nnue::Layout;

use crate::data::DataError;

/// Why training cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A setting is out of range.
    #[error("{0}")]
    Settings(&'static str),
    /// The data is damaged or cannot be read.
    #[error(transparent)]
    Data(#[from] DataError),
    /// There is nothing to learn from.
    #[error("the data has no training records")]
    NoData,
    /// The network to start from has another shape.
    #[error("the network to start from is {found}, not {expected}")]
    Layout {
        /// What is being trained.
        expected: Layout,
        /// What was given.
        found: Layout,
    },
    /// The system refused to read a checkpoint.
    #[error("{}: {error}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// Why.
        error: io::Error,
    },
    /// A checkpoint is damaged, or of a later version.
    #[error("{}: at byte {offset}: {problem}", path.display())]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// Where the faulty part starts.
        offset: u64,
        /// What is wrong with it.
        problem: String,
    },
    /// A checkpoint belongs to another run.
    #[error("{}: the checkpoint was made with {setting} {stored:?}, not {given:?}", path.display())]
    OtherRun {
        /// The file.
        path: PathBuf,
        /// The first setting that differs.
        setting: String,
        /// Its value then.
        stored: String,
        /// Its value now.
        given: String,
    },
    /// The network or a checkpoint cannot be written.
    #[error(transparent)]
    Output(#[from] io::Error),
}
