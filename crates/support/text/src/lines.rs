//! Numbered lines of bounded length.

use std::{
    fmt,
    io::{self, Read},
};

use crate::{Growth, Window};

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
    window: Window<R>,
    /// Where the next line starts in the window.
    next: usize,
    limit: usize,
    number: u64,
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
            window: Window::new(input, None, limit),
            next: 0,
            limit,
            number: 0,
            has_failed: false,
        }
    }

    /// Whether every line that has been read has been given.
    pub(crate) fn must_read(&self) -> bool {
        self.next == self.window.text().len()
    }

    fn next_line(&mut self) -> Result<Option<Line>, Error> {
        self.number += 1;
        if self.must_read() {
            self.window.discard(std::mem::take(&mut self.next));
            match self.window.grow()? {
                Growth::Lines => {}
                Growth::End => return Ok(None),
                Growth::LongLine => {
                    let start = Line { number: self.number, text: self.window.skip_long_line() };
                    return Err(Error::TooLong { start, limit: self.limit });
                }
            }
        }
        let (text, length) = first_line(&self.window.text()[self.next..]);
        self.next += length;
        // Files that were joined have a byte-order mark at the start of each.
        Ok(Some(Line { number: self.number, text: text.trim_start_matches('\u{feff}').into() }))
    }
}

/// The first line of some text, and its length with its end.
#[inline]
pub fn first_line(text: &str) -> (&str, usize) {
    let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) else {
        return (text, text.len());
    };
    (&text[..end], end + 1 + usize::from(text[end..].starts_with("\r\n")))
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
