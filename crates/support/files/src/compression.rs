//! Compression, as a file's name asks for it.

use std::{
    io::{self, BufRead, Read},
    path::Path,
};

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

    /// Adds the content of the next frame to `bytes`, or its first `limit` bytes. The error for a frame
    /// that is cut short is [`UnexpectedEof`](io::ErrorKind::UnexpectedEof).
    pub fn read_frame(
        self,
        input: &mut impl BufRead,
        limit: u64,
        bytes: &mut Vec<u8>,
    ) -> io::Result<()> {
        let magic: &[u8] = if self == Self::Gzip { b"\x1f\x8b" } else { b"\x28\xb5\x2f\xfd" };
        let decoder: Option<Box<dyn Read>> = match self {
            _ if input.fill_buf()?.iter().zip(magic).any(|(found, due)| found != due) => None,
            #[cfg(feature = "gzip")]
            Self::Gzip => Some(Box::new(flate2::bufread::GzDecoder::new(input))),
            #[cfg(feature = "zstd")]
            Self::Zstd => Some(Box::new(zstd::Decoder::with_buffer(input)?.single_frame())),
            #[cfg(not(all(feature = "gzip", feature = "zstd")))]
            _ => None,
        };
        let decoder = decoder.ok_or_else(|| io::Error::other("a frame cannot be read"))?;
        decoder.take(limit).read_to_end(bytes).map(drop)
    }

    /// Some bytes as a frame of their own, with a checksum. Frames may follow one another in a file.
    #[cfg_attr(not(any(feature = "gzip", feature = "zstd")), expect(unused_variables))]
    pub fn frame(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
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
