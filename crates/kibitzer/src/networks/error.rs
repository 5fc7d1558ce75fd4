//! What can go wrong with a network's name, its file or its import.

use std::{io, path::PathBuf};

use kibitzer_nnue::{LoadError, NetworkId};

use super::{Folder, Name, name::LABELS};

/// Why a network cannot be found, stored or imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This text is no [`Name`].
    #[error(
        "no network is called {0:?}; the names are {labels}, and any nn-<12 digits>.nnue",
        labels = LABELS.map(|(label, _)| label).join(", ")
    )]
    UnknownName(String),
    /// The folder does not hold the network.
    #[error("{name} is no file, and is not in {}: run `kibitzer net fetch {name}`", folder.display())]
    #[non_exhaustive]
    NotFetched {
        /// The network.
        name: Name,
        /// Where it was looked for.
        folder: PathBuf,
    },
    /// A file is not the network that its name says.
    #[error(
        "{} is damaged: its SHA-256 starts with {:.12}, and not as its name says. \
         Run `kibitzer net fetch {name}`, or rename it if you changed it on purpose",
        path.display(), found.sha256()
    )]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What it should be.
        name: Name,
        /// What it is.
        found: NetworkId,
    },
    /// The user has no home folder.
    #[error("there is no home folder to keep networks in: set {}", Folder::VARIABLE)]
    NoFolder,
    /// The folder, or a file in it, cannot be read or written.
    #[error("cannot use {}", path.display())]
    #[non_exhaustive]
    File {
        /// Which.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The reader that was to give a network failed.
    #[error("the network did not arrive whole")]
    Read(#[source] io::Error),
    /// The reader gave more than any network holds.
    #[error("it is over {} MiB, which no network is", Folder::LARGEST >> 20)]
    TooLarge,
    /// The reader gave another file.
    #[error("it is not {name}: its {} bytes have the SHA-256 {}", found.size(), found.sha256())]
    #[non_exhaustive]
    WrongHash {
        /// What was expected.
        name: Name,
        /// What came.
        found: NetworkId,
    },
    /// The program to import from cannot be run, or does not end in time.
    #[error("cannot run the program")]
    Program(#[source] io::Error),
    /// The program wrote no file.
    #[error("the program wrote no network; Stockfish has `export_net` from version 14 on")]
    NothingExported,
    /// The program wrote something that does not load.
    #[error("what the program wrote is no network")]
    BadExport(#[source] LoadError),
}
