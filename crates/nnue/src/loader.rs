//! Loading networks, with options.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use kibitzer_simd::Backend;

use crate::{Builder, Layout, LoadError, Network, Release, format};

/// Loads networks with other than the default options.
///
/// ```no_run
/// use kibitzer_nnue::{Backend, Loader};
///
/// let network = Loader::new().with_backend(Backend::SCALAR).with_layout("bullet-128".parse()?).open("quantised.bin")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Loader {
    backend: Backend,
    layout: Option<Layout>,
    release: Option<Release>,
}

impl Loader {
    /// The best back end, with the layout and the release detected from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Evaluates with this back end. All give the same results.
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Gives the layout. Flat files need it, as they have no header. For any other file it must
    /// match the header, and so only settles `HM-1024b` against `HM-1024c`.
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// Scales values as this Stockfish release does, not as the file or its layout suggests.
    /// Flat networks take no notice: they give centipawns.
    pub fn with_release(self, release: Release) -> Self {
        Self { release: Some(release), ..self }
    }

    /// Loads a file, or a pipe. Afterwards the network does not depend on it.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Network, LoadError> {
        with_file(path.as_ref(), |file| {
            format::read_file(file, self.layout).map(|weights| self.build(weights))
        })
    }

    /// Like [`open`](Self::open), but maps a regular file into memory while it is read.
    ///
    /// # Safety
    ///
    /// No process may change or shorten the file until this returns.
    #[allow(unsafe_code)]
    pub unsafe fn open_mapped(self, path: impl AsRef<Path>) -> Result<Network, LoadError> {
        with_file(path.as_ref(), |file| {
            // SAFETY: the caller keeps the file as it is, and the map is dropped before we return.
            let bytes = unsafe { memmap2::Mmap::map(&file) }.map_err(LoadError::io)?;
            self.from_bytes(&bytes)
        })
    }

    /// Loads the bytes of a file, at any alignment.
    pub fn from_bytes(self, bytes: &[u8]) -> Result<Network, LoadError> {
        format::read(bytes, self.layout).map(|weights| self.build(weights))
    }

    /// Loads all that `reader` yields. It needs no buffering.
    pub fn from_reader(self, reader: impl Read) -> Result<Network, LoadError> {
        format::read_stream(reader, self.layout).map(|weights| self.build(weights))
    }

    /// Makes a network of plain weights, which have their own layout.
    pub fn build(self, weights: Builder) -> Network {
        Network::new(weights, self.backend, self.release)
    }
}

fn with_file<T>(
    path: &Path,
    load: impl FnOnce(File) -> Result<T, LoadError>,
) -> Result<T, LoadError> {
    File::open(path).map_err(LoadError::io).and_then(load).map_err(|error| error.in_file(path))
}

impl Builder {
    /// The network, on the best back end. [`Loader::build`] takes options.
    pub fn build(self) -> Network {
        Loader::new().build(self)
    }
}
