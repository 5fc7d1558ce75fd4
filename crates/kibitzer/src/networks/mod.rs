//! Stockfish's networks by name, in the folder that `kibitzer net fetch` fills.
//!
//! ```no_run
//! use kibitzer::{Engine, Network, networks};
//!
//! let engine = Engine::with_evaluation(Network::open(networks::resolve("sf19")?)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here downloads. To do that, read one of a [`Name`]'s [addresses](Name::addresses) with
//! any HTTP client, and hand the body to [`Folder::store`].

mod error;
mod folder;
mod import;
mod name;

use std::path::{Path, PathBuf};

pub use error::Error;
pub use folder::Folder;
pub use name::Name;

/// The file that a user means by a path or a [`Name`]. A file of that name wins, and a name is
/// looked for in the [user's folder](Folder::user). Any other path is given back as it is.
///
/// # Errors
///
/// If it is the name of a network that has not been fetched, or looks like a label and is none, or
/// if the file is called `nn-….nnue` and does not have that hash.
pub fn resolve(path_or_name: impl AsRef<Path>) -> Result<PathBuf, Error> {
    let path = path_or_name.as_ref();
    let is_file = path.symlink_metadata().is_ok() && !path.is_dir();
    match path.to_str().filter(|text| !is_file && name::resembles_one(text)) {
        Some(text) => Folder::user()?.find(&text.parse()?),
        None => folder::checked(path.to_owned()),
    }
}
