//! From bytes to plain weights.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;

use super::cursor::Cursor;
use super::header::Header;
use super::leb128;
use super::{Section, flat_size};
use crate::{Builder, Cause, Family, Layout, LoadError, description};

const DESCRIPTION_OFFSET: usize = 12;

/// Reads a whole file, of the given layout or else of the one that its header names.
pub(crate) fn read(bytes: &[u8], layout: Option<Layout>) -> Result<Builder, LoadError> {
    Cursor::new(&mut io::Cursor::new(bytes), bytes.len()).network(layout)
}

/// [`read`] for a file, which is never in memory as a whole unless it is a pipe.
pub(crate) fn read_file(file: File, layout: Option<Layout>) -> Result<Builder, LoadError> {
    /// Enough to decode on two threads, and little enough to stay in the cache.
    const BUFFER: usize = 2 << 20;
    let about = file.metadata().map_err(LoadError::io)?;
    match usize::try_from(about.len()) {
        Ok(size @ 1..) if about.is_file() => {
            Cursor::new(&mut BufReader::with_capacity(BUFFER, file), size).network(layout)
        }
        _ => read_stream(file, layout),
    }
}

/// [`read`] for a stream, which is given up on as soon as it cannot be a network.
pub(crate) fn read_stream(
    mut stream: impl Read,
    layout: Option<Layout>,
) -> Result<Builder, LoadError> {
    let mut bytes = Vec::new();
    let mut fetch = |bytes: &mut _, count| {
        stream.by_ref().take(count).read_to_end(bytes).map_err(LoadError::io)
    };
    let limit = match layout {
        Some(layout) if layout.quantisation().is_some() => flat_size(layout) as u64 + 64,
        _ => loop {
            let header = Cursor::new(&mut io::Cursor::new(&bytes), bytes.len()).header();
            let header = header.map(|(header, _)| header.layout());
            match header.as_ref().map_err(LoadError::cause) {
                // No value takes more than five bytes, and the rest is small beside that.
                Ok(Some(layout)) => break 5 * layout.parameters() + (1 << 20),
                Err(&Cause::Truncated { missing, .. }) if fetch(&mut bytes, missing)? > 0 => {}
                _ => break 0,
            }
        },
    };
    fetch(&mut bytes, limit)?;
    read(&bytes, layout)
}

impl Cursor<'_> {
    fn network(&mut self, layout: Option<Layout>) -> Result<Builder, LoadError> {
        match layout {
            _ if self.left() == 0 => Err(LoadError::at(0, Cause::Empty)),
            Some(layout) if layout.quantisation().is_some() => self.flat(layout),
            _ => self.stockfish(layout),
        }
    }

    fn flat(&mut self, layout: Layout) -> Result<Builder, LoadError> {
        let (size, expected) = (self.left(), flat_size(layout));
        if size != expected && size != expected.next_multiple_of(64) {
            return Err(LoadError::at(size.min(expected), Cause::WrongSize { layout, expected }));
        }
        let mut network = Builder::new(layout);
        self.raw(&mut network.pieces, "piece weights")?;
        self.raw(&mut network.bias, "bias")?;
        self.raw(&mut network.readout, "output weights")?;
        network.padding = Some(self.take(self.left(), "padding")?);
        Ok(network)
    }

    fn stockfish(&mut self, expected: Option<Layout>) -> Result<Builder, LoadError> {
        let (header, description) = self.header()?;
        let Header { file, transformer, .. } = header;
        let found =
            header.layout().ok_or(LoadError::at(4, Cause::UnknownLayout { file, transformer }))?;
        if let Some(expected) = expected.filter(|&expected| Header::of(expected) != Some(header)) {
            return Err(LoadError::at(4, Cause::WrongLayout { expected, found }));
        }
        // No value takes less than a byte, so the file's size bounds what is allocated.
        self.need(found.parameters(), "weights")?;

        let (description, calibration, curve) = description::split(&description)
            .map_err(|cause| LoadError::at(DESCRIPTION_OFFSET, cause))?;
        let mut network = Builder::new(expected.unwrap_or(found));
        (network.description, network.calibration) = (description.to_vec(), calibration);
        network.curve = curve;
        self.transformer(&mut network)?;
        for stack in &mut network.stacks {
            let (start, found) = (self.at(), self.word("stack hash")?);
            if found != header.stack() {
                return Err(LoadError::at(
                    start,
                    Cause::StackHash { expected: header.stack(), found },
                ));
            }
            for layer in stack {
                self.raw(&mut layer.bias, "dense bias")?;
                self.raw(&mut layer.weights, "dense weights")?;
            }
        }
        if self.left() > 0 {
            return Err(LoadError::at(self.at(), Cause::TrailingBytes(self.left())));
        }
        if expected.is_none() {
            network.layout = older_twin(&network).unwrap_or(found);
        }
        Ok(network)
    }

    fn header(&mut self) -> Result<(Header, Vec<u8>), LoadError> {
        let version = self.word("version")?;
        if !Header::is_known_version(version) {
            return Err(LoadError::at(0, Cause::UnknownVersion(version)));
        }
        let file = self.word("file hash")?;
        let length = self.word("description length")?;
        let description = self.take(length as usize, "description")?;
        Ok((Header { version, file, transformer: self.word("transformer hash")? }, description))
    }

    fn transformer(&mut self, network: &mut Builder) -> Result<(), LoadError> {
        network.compressed = 0;
        for (number, section) in Section::all(network.layout).into_iter().enumerate() {
            network.compressed |= u8::from(self.is_compressed()?) << number;
            match section {
                Section::Bias => self.either(&mut network.bias, "bias", leb128::decode_weights),
                Section::PieceWeights => {
                    self.either(&mut network.pieces, "piece weights", leb128::decode_weights)
                }
                Section::Relations(range) => {
                    self.raw(&mut network.relations[range], "threat weights")
                }
                Section::Psqt(rows) => {
                    let values = network.psqt[rows].as_flattened_mut();
                    self.either(values, "PSQT weights", |payload, values| {
                        leb128::decode(payload, 0, values)
                    })
                }
            }?;
        }
        Ok(())
    }
}

/// `HmB` and `HmC` share their header and size, but `HmB` leaves columns 15 to 29 of the second
/// layer empty. If the columns before those are empty too, the two compute the same. Only one
/// width of `HmB` was released, so at any other the file is taken as Stockfish would take it.
fn older_twin(network: &Builder) -> Option<Layout> {
    let uses = |columns: Range<usize>| {
        let mut rows = network.stacks.iter().flat_map(|stack| stack[1].weights.chunks(32));
        rows.any(|row| row[columns.clone()].iter().any(|&weight| weight != 0))
    };
    let older = network.layout.family() == Family::HmC
        && network.layout.width() == 1024
        && uses(0..15)
        && !uses(15..30);
    Layout::new(Family::HmB, network.layout.width()).ok().filter(|_| older)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_columns_point_to_the_older_twin() {
        let mut weights = Builder::new("HM-1024c".parse().unwrap());
        weights.layer_mut(0, 1).weights[0] = 1;
        assert_eq!(older_twin(&weights), "HM-1024b".parse().ok());
        weights.layer_mut(7, 1).weights[29] = 1;
        assert_eq!(older_twin(&weights), None);
    }
}
