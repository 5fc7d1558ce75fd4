//! Compression, as a file's name asks for it.

use std::{io, path::Path};

/// How a file is compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// The name ends in `.gz`.
    Gzip,
    /// The name ends in `.zst`.
    Zstd,
}

impl Compression {
    /// The one that a name asks for, in either case.
    pub fn of_path(path: &Path) -> Option<Self> {
        match &*extension(path)? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Some bytes as a frame of their own, with a checksum. Frames may follow one another in a file.
    #[cfg_attr(not(any(feature = "gzip", feature = "zstd")), expect(unused_variables))]
    pub(crate) fn frame(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            #[cfg(feature = "gzip")]
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
                io::Write::write_all(&mut encoder, bytes)?;
                encoder.finish()
            }
            #[cfg(feature = "zstd")]
            Self::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                compressor.include_checksum(true)?;
                compressor.compress(bytes)
            }
            #[cfg(not(all(feature = "gzip", feature = "zstd")))]
            _ => Err(io::Error::new(io::ErrorKind::Unsupported, "this build cannot compress it")),
        }
    }
}

/// A name's extension before any `.gz` or `.zst`, in lower case.
pub fn plain_extension(path: &Path) -> Option<String> {
    match Compression::of_path(path) {
        Some(_) => extension(path.file_stem()?.as_ref()),
        None => extension(path),
    }
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_lowercase())
}
