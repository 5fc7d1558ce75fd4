//! Numbered lines of bounded length.

use std::{
    fmt,
    io::{self, BufRead, BufReader, Read},
};

use crate::encoding::{Decoded, runs};

/// The most bytes in a line, unless [`Lines::with_limit`] says otherwise.
pub const LINE_BYTES: usize = 1 << 16;

/// One line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its number, from 1.
    pub number: u64,
    /// Its text, without its end.
    pub text: String,
}

/// Why there is no [`Line`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading failed, and no more lines follow.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The line is too long. Reading can go on with the next.
    #[error("line {}: longer than {limit} bytes", start.number)]
    #[non_exhaustive]
    TooLong {
        /// As much of it as was read.
        start: Line,
        /// The most bytes in a line.
        limit: usize,
    },
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error) => error,
            other => Self::new(io::ErrorKind::InvalidData, other),
        }
    }
}

/// An iterator over the lines of some input, which it buffers.
pub struct Lines<R> {
    input: BufReader<Decoded<R>>,
    limit: usize,
    number: u64,
    bytes: Vec<u8>,
    after_cr: bool,
    /// Whether `bytes` stops short of its line's end.
    unfinished: bool,
    has_failed: bool,
}

impl<R: Read> Lines<R> {
    /// Reads lines of up to [`LINE_BYTES`].
    pub fn new(input: R) -> Self {
        Self::with_limit(input, LINE_BYTES)
    }

    /// Reads lines of up to so many bytes.
    pub fn with_limit(input: R, limit: usize) -> Self {
        Self {
            input: BufReader::with_capacity(1 << 16, Decoded::new(input, None)),
            limit,
            number: 0,
            bytes: Vec::new(),
            after_cr: false,
            unfinished: false,
            has_failed: false,
        }
    }

    fn next_line(&mut self) -> Result<Option<Line>, Error> {
        while self.unfinished {
            self.read_bytes()?;
        }
        if !self.read_bytes()? {
            return Ok(None);
        }
        self.number += 1;
        // Files that were joined have a byte-order mark at the start of each.
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        let line = Line { number: self.number, text: runs(bytes).map(|(_, text)| text).collect() };
        match self.unfinished {
            true => Err(Error::TooLong { start: line, limit: self.limit }),
            false => Ok(Some(line)),
        }
    }

    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        self.unfinished = false;
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            let Some(&first) = buffer.first() else {
                return Ok(!self.bytes.is_empty());
            };
            if std::mem::take(&mut self.after_cr) && first == b'\n' {
                self.input.consume(1);
                continue;
            }
            let room = self.limit.saturating_add(1) - self.bytes.len();
            let buffer = &buffer[..buffer.len().min(room)];
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..length]);
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            self.unfinished = self.bytes.len() > self.limit;
            if end.is_some() || self.unfinished {
                return Ok(true);
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<Line, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let line = self.next_line();
        self.has_failed = matches!(line, Err(Error::Io(_)));
        line.transpose()
    }
}

impl<R> fmt::Debug for Lines<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").field("number", &self.number).finish_non_exhaustive()
    }
}

/// All of some input, with each line ending in LF.
///
/// # Errors
///
/// If reading fails, or a line is longer than [`LINE_BYTES`].
pub fn read_to_string(input: impl Read) -> Result<String, Error> {
    Lines::new(input).map(|line| Ok(line?.text + "\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Vec<String> {
        let show = |line: Result<Line, Error>| line.map_or_else(|e| e.to_string(), |it| it.text);
        Lines::with_limit(bytes, 5).map(show).collect()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        let units = || "\u{feff}a\r\n\r\né\r\n".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        for bytes in [&little[..], &big, b"a\r\r\xe9", "a\n\n\u{feff}é\n".as_bytes()] {
            assert_eq!(texts(bytes), ["a", "", "é"], "{bytes:?}");
        }
    }

    #[test]
    fn a_long_line_is_refused_before_its_end_and_passed_over() {
        assert_eq!(
            texts(b"12345\n1234567890123\nb"),
            ["12345", "line 2: longer than 5 bytes", "b"]
        );
        assert!(matches!(Lines::new(io::repeat(b'x')).next(), Some(Err(Error::TooLong { .. }))));
    }
}
