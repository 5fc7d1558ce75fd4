//! What can go wrong with data.

use std::io;
use std::path::{Path, PathBuf};

use kibitzer_eval::AnalyserError;

use crate::{Record, RecordError};

/// Why data could not be made, stored or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// The system refused.
    #[error("{}: {error}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// Why.
        error: io::Error,
    },
    /// A record is damaged.
    #[error("{}: record {} at byte {}: {error}", path.display(), index + 1, index * Record::BYTES as u64)]
    Record {
        /// The file.
        path: PathBuf,
        /// The record's place, from 0.
        index: u64,
        /// What is wrong with it.
        error: RecordError,
    },
    /// A file ends within a record, or before the last that its manifest counts.
    #[error("{}: the file ends at byte {length}, not at {expected}", path.display())]
    Truncated {
        /// The file.
        path: PathBuf,
        /// Its length in bytes.
        length: u64,
        /// The length that it should have.
        expected: u64,
    },
    /// A manifest is damaged, or of a later version.
    #[error("{}: {problem}", path.display())]
    Manifest {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where.
        problem: String,
    },
    /// New data would replace other files.
    #[error("{} is not empty", .0.display())]
    NotEmpty(PathBuf),
    /// A file ends in something that going on would drop.
    #[error("{}: something was added at byte {offset}; move it to a file of its own", path.display())]
    Added {
        /// The file.
        path: PathBuf,
        /// Where the folder's own records end.
        offset: u64,
    },
    /// The data to go on with was made in another way.
    #[error("{}: the data was made with {setting} {stored:?}, not {given:?}", path.display())]
    OtherRecipe {
        /// The folder.
        path: PathBuf,
        /// The first setting that differs.
        setting: String,
        /// Its value then.
        stored: String,
        /// Its value now.
        given: String,
    },
    /// The engine that gives the labels failed.
    #[error("cannot label {fen}: {error}")]
    Label {
        /// The position.
        fen: String,
        /// Why.
        error: AnalyserError,
    },
    /// The system has no memory for a search.
    #[error(transparent)]
    Memory(#[from] kibitzer_search::SizeError),
    /// The system has no memory for something else that the settings ask for.
    #[error("the system refuses {mib} MiB of memory for {purpose}")]
    OutOfMemory {
        /// About how much was asked for.
        mib: usize,
        /// What for.
        purpose: &'static str,
    },
}

impl DataError {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        |error| Self::Io { path: path.to_owned(), error }
    }
}
