//! A folder of networks, each under the name that its hash gives it.

use std::{
    env,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use kibitzer_nnue::NetworkId;

use super::{Error, Name};

/// A folder of networks, each in the file that its [`Name`] gives. It is made when it is needed.
///
/// ```
/// use kibitzer::{net::BYTES, networks::{Folder, Name}, nnue::NetworkId};
///
/// # let scratch = tempfile::tempdir()?;
/// let (folder, name) = (Folder::new(scratch.path()), Name::from(NetworkId::of_bytes(BYTES)));
/// assert!(folder.store(&name, &BYTES[1..]).is_err() && folder.list()?.is_empty());
/// assert_eq!(folder.store(&name, BYTES)?, folder.find(&name)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    path: PathBuf,
}

impl Folder {
    /// The environment variable that replaces the [user's](Self::user) folder.
    pub const VARIABLE: &str = "KIBITZER_NETS";

    /// The most bytes that [`store`](Self::store) takes, well above any of Stockfish's networks.
    pub const LARGEST: u64 = 256 << 20;

    /// The folder at a path.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// The one that the `kibitzer` program uses: `$KIBITZER_NETS`, or else `kibitzer/networks` in
    /// `$XDG_DATA_HOME`, `~/.local/share` or, on Windows, `%APPDATA%`.
    ///
    /// # Errors
    ///
    /// If the variable is not set and the user has no home folder.
    pub fn user() -> Result<Self, Error> {
        if let Some(path) = env::var_os(Self::VARIABLE).filter(|path| !path.is_empty()) {
            return Ok(Self::new(path));
        }
        let home = etcetera::choose_base_strategy().map_err(|_| Error::NoFolder)?;
        Ok(Self::new(home.data_dir().join("kibitzer").join("networks")))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file of a network.
    ///
    /// # Errors
    ///
    /// If it is not there, or does not have the hash that its name holds.
    pub fn find(&self, name: &Name) -> Result<PathBuf, Error> {
        let path = self.path.join(name.file_name());
        if !path.is_file() {
            return Err(Error::NotFetched { name: name.clone(), folder: self.path.clone() });
        }
        checked(path)
    }

    /// The networks that are there: those with a label from the oldest, then the others.
    ///
    /// # Errors
    ///
    /// If the folder exists and cannot be read.
    pub fn list(&self) -> Result<Vec<Name>, Error> {
        let entries = match fs::read_dir(&self.path).and_then(Iterator::collect) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries.map_err(in_file(&self.path))?,
        };
        let mut names = Vec::from_iter(entries.iter().filter_map(|entry| name_of(&entry.path())));
        names.sort_by_key(|name| (name.label().is_none(), name.to_string()));
        Ok(names)
    }

    /// Stores all that `reader` yields if it is the network of this name, and returns its file.
    ///
    /// # Errors
    ///
    /// If the reader fails or gives anything else, or the file cannot be written. A file that was
    /// there is then unchanged, and no other is left.
    pub fn store(&self, name: &Name, reader: impl Read) -> Result<PathBuf, Error> {
        // Before the reading, which may be a long download.
        fs::create_dir_all(&self.path).map_err(in_file(&self.path))?;
        let mut bytes = Vec::new();
        reader.take(Self::LARGEST + 1).read_to_end(&mut bytes).map_err(Error::Read)?;
        if bytes.len() as u64 > Self::LARGEST {
            return Err(Error::TooLarge);
        }
        let found = NetworkId::of_bytes(&bytes);
        if !name.matches(found) {
            return Err(Error::WrongHash { name: name.clone(), found });
        }
        let path = self.path.join(name.file_name());
        kibitzer_files::Output::replace(&path, |file| file.write_all(&bytes))
            .map_err(in_file(&path))?;
        Ok(path)
    }
}

/// The network that a regular file is named after, if it is called `nn-….nnue`.
fn name_of(path: &Path) -> Option<Name> {
    let file_name = path.file_name()?.to_str()?;
    file_name.parse().ok().filter(|name: &Name| name.file_name() == file_name && path.is_file())
}

/// Refuses a file whose name holds a hash that its content does not have.
pub(super) fn checked(path: PathBuf) -> Result<PathBuf, Error> {
    let Some(name) = name_of(&path) else { return Ok(path) };
    let found = File::open(&path).and_then(NetworkId::of_reader).map_err(in_file(&path))?;
    if name.matches(found) { Ok(path) } else { Err(Error::Damaged { path, name, found }) }
}

pub(super) fn in_file(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::File { path: path.to_owned(), source }
}
