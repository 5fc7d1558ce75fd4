//! What can go wrong.

use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

use kibitzer_board::MoveError;

/// Why something could not be read, written or computed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One of the others, in a file.
    #[error("{}: {error}", path.display())]
    InFile {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        error: Box<Error>,
    },
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Stored weights or data are damaged, or are something else. Holds what is wrong, and where.
    #[error("{0}")]
    Malformed(String),
    /// A tensor does not fit the others.
    #[error("tensor {name} has the shape {found:?}, where the model needs {expected:?}")]
    Shape {
        /// Its name.
        name: String,
        /// Its shape.
        found: Vec<usize>,
        /// The shape that follows from the model's sizes.
        expected: Vec<usize>,
    },
    /// A setting cannot be used. Holds which, and why.
    #[error("{0}")]
    Setting(String),
    /// The move to score is no move, or is not legal.
    #[error("{error} in {fen}")]
    Move {
        /// The position.
        fen: String,
        /// What is wrong with the move.
        error: MoveError,
    },
    /// The text is not a game.
    #[cfg(feature = "pgn")]
    #[error(transparent)]
    Pgn(#[from] kibitzer_pgn::Error),
    /// Positions could not be labelled.
    #[error(transparent)]
    Labelling(#[from] kibitzer_data::DataError),
    /// The device failed, or training left the range of numbers.
    #[error(transparent)]
    Computation(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    pub(crate) fn malformed(problem: impl Display) -> Self {
        Self::Malformed(problem.to_string())
    }

    /// Does `work`, and names the file in its error.
    pub(crate) fn within<T>(
        path: &Path,
        work: impl FnOnce() -> Result<T, Self>,
    ) -> Result<T, Self> {
        work().map_err(|error| Self::InFile { path: path.to_owned(), error: error.into() })
    }
}

#[cfg(feature = "candle")]
impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Computation(error.into())
    }
}
