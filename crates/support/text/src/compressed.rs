//! Compressed input, which may be of any length but may not grow beyond reason.

use std::io::{self, BufRead, BufReader, Read};

use crate::Input;

/// So much may come of any input.
const FREE_BYTES: u64 = 256 << 20;
/// And so much more for each of its bytes. Real games expand about 7 times.
const EXPANSION: u64 = 1000;
/// A line counts for so many more bytes, as it takes as long to read.
const LINE_COST: usize = 100;

#[cfg(feature = "zstd")]
pub(crate) fn zstd(input: Input) -> io::Result<Input> {
    let mut decoder = zstd::Decoder::with_buffer(Counted { input, consumed: 0 })?;
    // As much as `zstd --long` may ask for.
    decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
    Ok(bounded(decoder, |decoder| decoder.get_ref().consumed))
}

#[cfg(feature = "gzip")]
pub(crate) fn gzip(input: Input) -> Input {
    let decoder = flate2::bufread::MultiGzDecoder::new(Counted { input, consumed: 0 });
    bounded(decoder, |decoder| decoder.get_ref().consumed)
}

fn bounded<D: Read + Send + 'static>(decoder: D, consumed: fn(&D) -> u64) -> Input {
    Box::new(BufReader::new(Bounded { decoder, consumed, produced: 0 }))
}

struct Bounded<D> {
    decoder: D,
    consumed: fn(&D) -> u64,
    produced: u64,
}

impl<D: Read> Read for Bounded<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let consumed = (self.consumed)(&self.decoder);
        if self.produced > consumed.saturating_mul(EXPANSION).saturating_add(FREE_BYTES) {
            let problem = format!(
                "it expands to over {EXPANSION} times its size; if that is right, decompress it first"
            );
            return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
        }
        let length = self.decoder.read(buffer)?;
        let lines = buffer[..length].iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
        self.produced += (length + lines * LINE_COST) as u64;
        Ok(length)
    }
}

struct Counted {
    input: Input,
    consumed: u64,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&length| self.consumed += length as u64)
    }
}

impl BufRead for Counted {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.input.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.consumed += length as u64;
        self.input.consume(length);
    }
}
