//! Why a network did not load.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::Layout;

/// A network could not be loaded. It reads as `FILE: at byte OFFSET: CAUSE`.
#[derive(Debug)]
pub struct LoadError {
    path: Option<PathBuf>,
    offset: Option<usize>,
    cause: Cause,
}

/// What was wrong with a network file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file could not be opened or read.
    #[error("{0}")]
    Io(io::Error),
    /// There are no bytes at all.
    #[error("the file is empty")]
    Empty,
    /// The file ends early.
    #[error("the file is truncated: the {section} would need at least {missing} more byte(s)")]
    Truncated {
        /// What was being read.
        section: &'static str,
        /// A lower bound on what is missing.
        missing: u64,
    },
    /// Something follows the network.
    #[error("{0} extra byte(s) follow the end of the network")]
    TrailingBytes(usize),
    /// The first four bytes are those of no Stockfish or Kibitzer network.
    #[error(
        "not a Stockfish or KZ network (version {0:08X}); a flat network needs its layout given"
    )]
    UnknownVersion(u32),
    /// The hashes describe no known shape.
    #[error("unknown layout (file hash {file:08X}, transformer hash {transformer:08X})")]
    UnknownLayout {
        /// The hash of the whole shape.
        file: u32,
        /// The hash of the feature set and width.
        transformer: u32,
    },
    /// The layout that the caller gave is not the file's.
    #[error("the layout is {found}, not {expected}")]
    WrongLayout {
        /// What the caller gave.
        expected: Layout,
        /// What the header says.
        found: Layout,
    },
    /// A flat file has the wrong size for the layout that the caller gave.
    #[error("a {layout} network has {expected} bytes, or that padded to a multiple of 64")]
    WrongSize {
        /// What the caller gave.
        layout: Layout,
        /// The size without padding.
        expected: usize,
    },
    /// A stack does not start with the layout's hash.
    #[error("a stack's hash is {found:08X}, not {expected:08X}")]
    StackHash {
        /// The layout's hash.
        expected: u32,
        /// What the file has.
        found: u32,
    },
    /// A compressed value does not fit its type.
    #[error("a compressed value of the {0} is out of range")]
    ValueOutOfRange(&'static str),
    /// A compressed block ends before its last value, or goes on after it.
    #[error("the compressed block of the {0} has the wrong number of values")]
    BlockLength(&'static str),
    /// The description ends in what looks like a [`Calibration`](crate::Calibration) or a curve.
    #[error("the scale at the end of the description is damaged")]
    Calibration,
    /// The calibration or the curve is from a later release.
    #[error("the network's scale has version {0:?}, which this release cannot read")]
    CalibrationVersion(String),
}

impl LoadError {
    pub(crate) fn at(offset: usize, cause: Cause) -> Self {
        Self { path: None, offset: Some(offset), cause }
    }

    pub(crate) fn io(error: io::Error) -> Self {
        Self { path: None, offset: None, cause: Cause::Io(error) }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// The file, if the network came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Where the fault was noticed, in bytes from the start. `None` if reading itself failed.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }

    /// What was wrong.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(offset) = self.offset {
            write!(f, "at byte {offset}: ")?;
        }
        self.cause.fmt(f)
    }
}

/// The message holds the [`Cause`] already, so the source is the [`io::Error`] where reading failed.
impl std::error::Error for LoadError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.cause {
            Cause::Io(error) => Some(error),
            _ => None,
        }
    }
}
