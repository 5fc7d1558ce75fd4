//! The hash that a network's file is named after.

use std::fmt;
use std::io::{self, Read};

use sha2::{Digest, Sha256};

use crate::{LoadError, Loader, Network};

/// The SHA-256 of a network's file. It is displayed as Stockfish names its networks: `nn-` and the
/// first twelve digits.
///
/// ```
/// use kibitzer_nnue::{Builder, NetworkId};
///
/// let network = Builder::new("HM-16".parse()?).build();
/// let mut file = Vec::new();
/// network.export().write(&mut file)?;
/// assert_eq!(network.id(), NetworkId::of_bytes(&file));
/// assert_eq!(NetworkId::of_bytes(b"abc").file_name(), "nn-ba7816bf8f01.nnue");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NetworkId {
    sha256: [u8; 32],
    size: u64,
}

impl NetworkId {
    /// That of a file's bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self { sha256: Sha256::digest(bytes).into(), size: bytes.len() as u64 }
    }

    /// That of all that `reader` yields.
    pub fn of_reader(reader: impl Read) -> io::Result<Self> {
        let mut hashing = Hashing::new(reader);
        io::copy(&mut hashing, &mut io::sink())?;
        Ok(hashing.finish())
    }

    /// The whole hash, in 64 hexadecimal digits.
    pub fn sha256(&self) -> String {
        self.sha256.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// The file's size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The name that the file is published under.
    pub fn file_name(&self) -> String {
        format!("{self}.nnue")
    }
}

impl fmt::Display for NetworkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("nn-{}", &self.sha256()[..12]))
    }
}

impl Network {
    /// The id of the file that [`export`](Self::export) writes. That takes several times as long
    /// as loading: [`Loader::from_reader_with_id`] is quicker.
    pub fn id(&self) -> NetworkId {
        let mut bytes = Vec::new();
        self.export().write(&mut bytes).expect("a plain export to memory cannot fail");
        NetworkId::of_bytes(&bytes)
    }
}

impl Loader {
    /// Like [`from_reader`](Self::from_reader), with the id of the bytes.
    pub fn from_reader_with_id(self, reader: impl Read) -> Result<(Network, NetworkId), LoadError> {
        let mut hashing = Hashing::new(reader);
        Ok((self.from_reader(&mut hashing)?, hashing.finish()))
    }
}

/// Hashes and counts what passes, so that a pipe is read once.
struct Hashing<R> {
    input: R,
    hash: Sha256,
    size: u64,
}

impl<R> Hashing<R> {
    fn new(input: R) -> Self {
        Self { input, hash: Sha256::new(), size: 0 }
    }

    fn finish(self) -> NetworkId {
        NetworkId { sha256: self.hash.finalize().into(), size: self.size }
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.hash.update(&buffer[..length]);
        self.size += length as u64;
        Ok(length)
    }
}
