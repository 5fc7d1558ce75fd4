//! Zstandard input, which may be of any length but may not grow beyond reason.

use std::io::{self, BufRead, Read};

/// So much may come of any input.
const FREE_BYTES: u64 = 256 << 20;
/// And so much more for each of its bytes. Real games expand about 7 times.
const EXPANSION: u64 = 1000;

pub struct Decompressed<R: BufRead> {
    decoder: zstd::Decoder<'static, Counted<R>>,
    produced: u64,
}

impl<R: BufRead> Decompressed<R> {
    pub fn new(input: R) -> io::Result<Self> {
        let mut decoder = zstd::Decoder::with_buffer(Counted { input, consumed: 0 })?;
        // As much as `zstd --long` may ask for.
        decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
        Ok(Self { decoder, produced: 0 })
    }
}

impl<R: BufRead> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let consumed = self.decoder.get_ref().consumed;
        if self.produced > consumed.saturating_mul(EXPANSION).saturating_add(FREE_BYTES) {
            let problem = format!(
                "it expands to over {EXPANSION} times its size; if that is right, decompress it first"
            );
            return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
        }
        self.decoder.read(buffer).inspect(|&length| self.produced += length as u64)
    }
}

struct Counted<R> {
    input: R,
    consumed: u64,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&length| self.consumed += length as u64)
    }
}

impl<R: BufRead> BufRead for Counted<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.input.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.consumed += length as u64;
        self.input.consume(length);
    }
}
