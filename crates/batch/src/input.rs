//! The files that a run reads.

use std::{
    io,
    path::{Path, PathBuf},
};

use kibitzer_pgn::Options;
use sha2::{Digest, Sha256};

use crate::{Error, ErrorKind, Games, Observer, Shard, is_regular};

/// PGN files, plain or compressed, whose games count as one list. `-` is standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    files: Vec<PathBuf>,
    shard: Option<Shard>,
    options: Options,
    player: Option<String>,
}

impl Input {
    /// These files, and the PGN files in these folders.
    ///
    /// # Errors
    ///
    /// If one cannot be opened: that is better found now than hours into a run.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Ok(Self {
            files: existing(paths, &["pgn"])?,
            shard: None,
            options: Options::default(),
            player: None,
        })
    }

    /// Takes only the games of a shard, if there is one.
    #[must_use]
    pub fn with_shard(self, shard: Option<Shard>) -> Self {
        Self { shard, ..self }
    }

    /// Names the files' encoding, or the language of their moves.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Analyses only the games of one [player](kibitzer_analysis::review::is_player), if one is named.
    #[must_use]
    pub fn with_player(self, player: Option<String>) -> Self {
        Self { player, ..self }
    }

    /// The player, if not all games are analysed.
    pub fn player(&self) -> Option<&str> {
        self.player.as_deref()
    }

    /// How the files are read.
    pub fn options(&self) -> Options {
        self.options
    }

    /// The files, in order.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The shard, if not all games are taken.
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// The games that can be read. `observer` hears of the others.
    pub fn games<'a>(&'a self, observer: &'a dyn Observer) -> Games<'a> {
        Games::new(self, observer)
    }

    /// The same without pipes, which can be read only once.
    #[must_use]
    pub fn rereadable(&self) -> Self {
        let mut copy = self.clone();
        copy.files.retain(|path| is_regular(path));
        copy
    }

    /// The SHA-256 of as much as can be read, uncompressed; `None` if there is a pipe.
    pub fn digest(&self) -> Option<String> {
        self.files.iter().all(|path| is_regular(path)).then(|| {
            let mut hash = Sha256::new();
            for path in &self.files {
                // Reading the games meets the same error, and reports it.
                let _ = kibitzer_text::open(path).and_then(|mut it| io::copy(&mut it, &mut hash));
            }
            format!("{:x}", hash.finalize())
        })
    }
}

pub(crate) fn existing(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    extensions: &[&str],
) -> Result<Vec<PathBuf>, Error> {
    kibitzer_text::files(paths, extensions).map_err(|error| ErrorKind::Input.saying(error))
}

/// A path for a message.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}
