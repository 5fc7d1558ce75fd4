//! Values from a file of known size, with the offset of any fault.

use std::io::{BufRead, Seek};

use super::Value;
use super::leb128::{self, Fault, MAGIC};
use crate::{Cause, LoadError};

pub(super) trait Source: BufRead + Seek {}

impl<S: BufRead + Seek> Source for S {}

pub(super) struct Cursor<'a> {
    input: &'a mut dyn Source,
    size: usize,
    at: usize,
}

/// Fills the values with exactly what the bytes hold.
type Decode<T> = fn(&[u8], &mut [T]) -> Result<(), Fault>;

impl<'a> Cursor<'a> {
    pub fn new(input: &'a mut dyn Source, size: usize) -> Self {
        Self { input, size, at: 0 }
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn left(&self) -> usize {
        self.size - self.at
    }

    pub fn is_compressed(&mut self) -> Result<bool, LoadError> {
        if self.left() < MAGIC.len() {
            return Ok(false);
        }
        let mut start = [0; MAGIC.len()];
        self.input.read_exact(&mut start).map_err(LoadError::io)?;
        self.input.seek_relative(-(MAGIC.len() as i64)).map_err(LoadError::io)?;
        Ok(start == MAGIC)
    }

    /// A section that may be raw or compressed.
    pub fn either<T: Value>(
        &mut self,
        mut values: &mut [T],
        section: &'static str,
        decode: Decode<T>,
    ) -> Result<(), LoadError> {
        if !self.is_compressed()? {
            return self.raw(values, section);
        }
        self.take(MAGIC.len(), section)?;
        let length = self.word(section)?;
        self.need(length.into(), section)?;
        let end = self.at + length as usize;
        loop {
            let (start, rest) = (self.at, end - self.at);
            let mut decode_piece = |piece: &[u8]| {
                let count = match piece.len() == rest {
                    true => values.len(),
                    false => leb128::count(piece).clamp(1.min(values.len()), values.len()),
                };
                let these = values.split_off_mut(..count).unwrap_or_default();
                decode(piece, these).map_err(|fault| match fault {
                    Fault::OutOfRange(at) => {
                        LoadError::at(start + at, Cause::ValueOutOfRange(section))
                    }
                    Fault::Length(at) => LoadError::at(start + at, Cause::BlockLength(section)),
                })
            };
            let buffered = self.input.fill_buf().map_err(LoadError::io)?;
            let piece = buffered.get(..rest).unwrap_or_else(|| leb128::whole_values(buffered));
            if piece.is_empty() {
                decode_piece(&self.one_value(end, section)?)?;
            } else {
                decode_piece(piece)?;
                let length = piece.len();
                self.input.consume(length);
                self.at += length;
            }
            if self.at == end {
                return Ok(());
            }
        }
    }

    /// The bytes of a compressed value that the buffer holds only the start of.
    fn one_value(&mut self, end: usize, section: &'static str) -> Result<Vec<u8>, LoadError> {
        let mut bytes = Vec::new();
        while self.at < end && bytes.len() < leb128::LONGEST && leb128::count(&bytes) == 0 {
            bytes.extend(self.take(1, section)?);
        }
        Ok(bytes)
    }

    pub fn raw<T: Value>(
        &mut self,
        values: &mut [T],
        section: &'static str,
    ) -> Result<(), LoadError> {
        self.fill(bytemuck::cast_slice_mut(values), section)?;
        if cfg!(target_endian = "big") {
            values.iter_mut().for_each(|value| *value = value.little_endian());
        }
        Ok(())
    }

    pub fn word(&mut self, section: &'static str) -> Result<u32, LoadError> {
        let mut bytes = [0; 4];
        self.fill(&mut bytes, section).map(|()| u32::from_le_bytes(bytes))
    }

    pub fn take(&mut self, length: usize, section: &'static str) -> Result<Vec<u8>, LoadError> {
        self.need(length as u64, section)?;
        let mut bytes = vec![0; length];
        self.fill(&mut bytes, section).map(|()| bytes)
    }

    fn fill(&mut self, bytes: &mut [u8], section: &'static str) -> Result<(), LoadError> {
        self.need(bytes.len() as u64, section)?;
        self.at += bytes.len();
        self.input.read_exact(bytes).map_err(LoadError::io)
    }

    pub fn need(&self, length: u64, section: &'static str) -> Result<(), LoadError> {
        match length.saturating_sub(self.left() as u64) {
            0 => Ok(()),
            missing => Err(LoadError::at(self.size, Cause::Truncated { section, missing })),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufReader};

    use kibitzer_eval::Random;

    use super::*;

    fn decoded(file: &[u8], size: usize, buffer: usize) -> Result<Vec<i16>, String> {
        let mut input = BufReader::with_capacity(buffer, io::Cursor::new(file));
        let mut values = vec![0; 50];
        let read =
            Cursor::new(&mut input, size).either(&mut values, "bias", leb128::decode_weights);
        read.map(|()| values).map_err(|error| error.to_string())
    }

    #[test]
    fn the_size_of_the_buffer_changes_neither_values_nor_faults() {
        let mut random = Random::new(1);
        for round in 0..300 {
            let values: Vec<i16> =
                (0..50).map(|_| random.bits() as i16 >> random.below(16)).collect();
            let mut payload = Vec::new();
            leb128::encode(&values, &mut payload);
            for _ in 0..round % 4 {
                let at = random.below(payload.len());
                payload[at] ^= 0x80;
            }
            let file = [MAGIC, &(payload.len() as u32).to_le_bytes(), &payload].concat();
            let whole = decoded(&file, file.len(), file.len());
            assert!(round % 4 > 0 || whole == Ok(values));
            for buffer in 1..20 {
                assert_eq!(decoded(&file, file.len(), buffer), whole);
            }
            // A file that shrinks while it is read.
            assert!(decoded(&file[..file.len() - 9], file.len(), 16).is_err());
        }
    }
}
