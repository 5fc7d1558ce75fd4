//! From plain weights to bytes.

use std::io::{self, Write};
use std::path::Path;

use super::header::Header;
use super::leb128::{self, MAGIC};
use super::{Section, Value, flat_size};
use crate::{Builder, Network};

/// How the transformer of a Stockfish network is stored. Each release reads only its own form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// Plain little-endian integers, as up to Stockfish 15.1.
    Raw,
    /// Signed LEB128, as from Stockfish 16 on.
    Leb128,
}

/// Writes a network to a file: unless told otherwise, the very bytes that it was loaded from.
/// Made by [`Network::export`].
///
/// LEB128 is always written in its shortest form, as by every known writer. A file does not say
/// whether it is [`HmB`](crate::Family::HmB): give the loader that layout to read one back.
#[derive(Clone, Debug)]
#[must_use = "nothing is written until `write` or `save` is called"]
pub struct Export<'a> {
    network: &'a Network,
    description: Option<Vec<u8>>,
    compression: Option<Compression>,
}

impl Network {
    /// Starts to write the network back.
    pub fn export(&self) -> Export<'_> {
        Export { network: self, description: None, compression: None }
    }
}

impl Export<'_> {
    /// Replaces the description.
    pub fn with_description(self, description: impl Into<Vec<u8>>) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    /// Stores the transformer in this form.
    pub fn with_compression(self, compression: Compression) -> Self {
        Self { compression: Some(compression), ..self }
    }

    /// Writes the file, in large pieces, and flushes `out`.
    ///
    /// A flat file can hold neither a description nor LEB128: asking for one is an error of kind
    /// [`InvalidInput`](io::ErrorKind::InvalidInput), and nothing is written.
    pub fn write(self, mut out: impl Write) -> io::Result<()> {
        let header = Header::of(self.network.layout());
        let extras = self.description.is_some() || self.compression == Some(Compression::Leb128);
        if header.is_none() && extras {
            return Err(invalid("a flat network's file has no description and no compression"));
        }
        let mut network = self.network.to_builder();
        network.description = self.description.unwrap_or(network.description);
        network.compressed = match self.compression {
            Some(Compression::Raw) => 0,
            Some(Compression::Leb128) => u8::MAX,
            None => network.compressed,
        };
        match header {
            Some(header) => stockfish(&network, header, &mut out),
            None => flat(&network, &mut out),
        }?;
        out.flush()
    }

    /// Writes to a path. A file there is replaced whole or not at all, so it may be the one that
    /// the network came from.
    pub fn save(self, path: impl AsRef<Path>) -> io::Result<()> {
        kibitzer_files::Output::replace(path.as_ref(), |file| self.write(file))
    }
}

fn invalid(reason: &'static str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, reason)
}

fn flat(network: &Builder, out: &mut dyn Write) -> io::Result<()> {
    raw(&network.pieces, out)?;
    raw(&network.bias, out)?;
    raw(&network.readout, out)?;
    let size = flat_size(network.layout);
    let usual = &b"bullet".repeat(11)[..size.next_multiple_of(64) - size];
    out.write_all(network.padding.as_deref().unwrap_or(usual))
}

fn stockfish(network: &Builder, header: Header, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&header.version.to_le_bytes())?;
    out.write_all(&header.file.to_le_bytes())?;
    with_length(
        &crate::description::join(&network.description, network.calibration, network.curve),
        out,
    )?;
    out.write_all(&header.transformer.to_le_bytes())?;
    for (number, section) in Section::all(network.layout).into_iter().enumerate() {
        let compress = network.compressed >> number & 1 == 1;
        match section {
            Section::Bias => either(&network.bias, compress, out),
            Section::PieceWeights => either(&network.pieces, compress, out),
            Section::Relations(range) => raw(&network.relations[range], out),
            Section::Psqt(rows) => either(network.psqt[rows].as_flattened(), compress, out),
        }?;
    }
    for stack in &network.stacks {
        out.write_all(&header.stack().to_le_bytes())?;
        for layer in stack {
            raw(&layer.bias, out)?;
            raw(&layer.weights, out)?;
        }
    }
    Ok(())
}

fn either<T: Value>(values: &[T], compress: bool, out: &mut dyn Write) -> io::Result<()> {
    if !compress {
        return raw(values, out);
    }
    let mut payload = Vec::with_capacity(values.len());
    leb128::encode(values, &mut payload);
    out.write_all(MAGIC)?;
    with_length(&payload, out)
}

fn raw<T: Value>(values: &[T], out: &mut dyn Write) -> io::Result<()> {
    values.chunks(1 << 18).try_for_each(|chunk| {
        let ordered: Vec<T> = chunk.iter().map(|value| value.little_endian()).collect();
        out.write_all(bytemuck::cast_slice(&ordered))
    })
}

fn with_length(bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(|_| invalid("a section is over 4 GiB"))?;
    out.write_all(&length.to_le_bytes())?;
    out.write_all(bytes)
}
