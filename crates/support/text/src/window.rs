//! Many whole lines at once.

use std::{
    fmt,
    io::{self, Read},
};

use memchr::{memchr2, memrchr2};

use crate::encoding::{Decoded, Encoding, ends_line};

const READ_BYTES: usize = 1 << 16;

/// A stretch of whole lines that slides over some input, for a parser that copies none of them.
///
/// It leaves line ends and byte-order marks of UTF-8 in place. A last line without an end gets an LF.
///
/// ```
/// use kibitzer_text::{Growth, Window};
///
/// let mut window = Window::new(&b"R\xe9ti\r\nTal"[..], None, 100);
/// while window.grow()? == Growth::Lines {}
/// window.discard("Réti\r\n".len());
/// assert_eq!((window.text(), window.offset(0)), ("Tal\n", 6));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Window<R> {
    input: Decoded<R>,
    limit: usize,
    /// Its first `filled` bytes are read, and not yet in the text.
    bytes: Vec<u8>,
    filled: usize,
    /// How much of the input came before `bytes`.
    taken: u64,
    text: String,
    /// Indices into the text, from 0 up, each with the input's offset there. From one to the next,
    /// the two advance in step.
    offsets: Vec<(usize, u64)>,
    in_long_line: bool,
    has_ended: bool,
}

/// What [`Window::grow`] met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// One or more lines, which are now at the end of the text.
    Lines,
    /// A line that is too long. It stays in the way until [`Window::skip_long_line`].
    LongLine,
    /// The end of the input.
    End,
}

impl<R> Window<R> {
    /// The lines that were read and not discarded.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Drops the text ahead of an index.
    ///
    /// # Panics
    ///
    /// If no character starts there, and it is not the end.
    pub fn discard(&mut self, index: usize) {
        let first = (index, self.offset(index));
        self.offsets.retain(|&(at, _)| at > index);
        self.offsets.insert(0, first);
        self.offsets.iter_mut().for_each(|(at, _)| *at -= index);
        self.text.drain(..index);
    }

    /// How many bytes of the input come before the word at an index into the text. For UTF-16 and
    /// named encodings they are counted after conversion to UTF-8.
    pub fn offset(&self, index: usize) -> u64 {
        let (at, offset) = self.offsets[self.offsets.partition_point(|&(at, _)| at <= index) - 1];
        offset + (index - at) as u64
    }
}

impl<R: Read> Window<R> {
    /// An empty window at the start of the input, for lines of up to `limit` bytes.
    pub fn new(input: R, encoding: Option<Encoding>, limit: usize) -> Self {
        Self {
            input: Decoded::new(input, encoding),
            limit,
            bytes: Vec::new(),
            filled: 0,
            taken: 0,
            text: String::new(),
            offsets: vec![(0, 0)],
            in_long_line: false,
            has_ended: false,
        }
    }

    /// Adds lines at the end. It waits for no more input than that takes.
    ///
    /// # Errors
    ///
    /// If reading fails.
    pub fn grow(&mut self) -> io::Result<Growth> {
        let mut searched = 0;
        loop {
            // A CR at the end may be half of a CRLF.
            let is_split = !self.has_ended && self.bytes[..self.filled].ends_with(b"\r");
            let settled = &self.bytes[..self.filled - usize::from(is_split)];
            let first_end = memchr2(b'\n', b'\r', &settled[searched..]).map(|at| searched + at);
            searched = settled.len();
            match first_end {
                Some(end) if self.in_long_line => {
                    self.drop_bytes(end + 1 + usize::from(settled[end..].starts_with(b"\r\n")));
                    self.offsets.push((self.text.len(), self.taken));
                    (self.in_long_line, searched) = (false, 0);
                    continue;
                }
                None if self.in_long_line => self.drop_bytes(std::mem::take(&mut searched)),
                _ if first_end.unwrap_or(searched) > self.limit => return Ok(Growth::LongLine),
                Some(end) => {
                    // Lines that lie within so few bytes cannot be too long.
                    let within = &settled[..searched.min(self.limit.saturating_add(end + 2))];
                    let last = memrchr2(b'\n', b'\r', within).unwrap_or(end);
                    self.take(last + 1 + usize::from(settled[last..].starts_with(b"\r\n")));
                    return Ok(Growth::Lines);
                }
                None if self.has_ended && self.filled > 0 => {
                    self.bytes.insert(self.filled, b'\n');
                    self.filled += 1;
                    continue;
                }
                None => {}
            }
            if self.has_ended {
                return Ok(Growth::End);
            }
            self.read()?;
        }
    }

    /// Passes over the line that gave [`Growth::LongLine`], and returns as much of it as was read.
    pub fn skip_long_line(&mut self) -> String {
        self.in_long_line = true;
        String::from_utf8_lossy(&self.bytes[..self.filled.min(self.limit)]).into()
    }

    fn read(&mut self) -> io::Result<()> {
        if self.bytes.len() < self.filled + READ_BYTES / 2 {
            self.bytes.resize(self.filled + READ_BYTES, 0);
        }
        let end = self.bytes.len().min(self.filled + READ_BYTES);
        match self.input.read(&mut self.bytes[self.filled..end]) {
            Ok(0) => self.has_ended = true,
            Ok(length) => self.filled += length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn take(&mut self, length: usize) {
        let bytes = &self.bytes[..length];
        if let Ok(text) = str::from_utf8(bytes) {
            self.text.push_str(text);
        } else {
            let guess = self.input.guess(&self.bytes[..self.filled]).expect("a line is not UTF-8");
            let mut offset = self.taken;
            for line in bytes.split_inclusive(ends_line) {
                let encoding = str::from_utf8(line).map_or(guess.known, |_| encoding_rs::UTF_8);
                // Word by word, as a game may start in the middle of a line.
                for word in line.split_inclusive(u8::is_ascii_whitespace) {
                    let text = encoding.decode_without_bom_handling(word).0;
                    self.text.push_str(&text);
                    offset += word.len() as u64;
                    self.offsets
                        .extend((word.len() != text.len()).then_some((self.text.len(), offset)));
                }
            }
        }
        self.drop_bytes(length);
    }

    fn drop_bytes(&mut self, length: usize) {
        self.bytes.copy_within(length..self.filled, 0);
        self.filled -= length;
        self.taken += length as u64;
    }
}

impl<R> fmt::Debug for Window<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window").field("offset", &self.offset(0)).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_offsets_do_not_depend_on_how_the_input_arrives() {
        let bytes = b"\xef\xbb\xbfa\r\n\xe9\x93\r123456\r\n12345\r\n\n1234567\nz";
        for split in 0..bytes.len() {
            let mut window = Window::new(bytes[..split].chain(&bytes[split..]), None, 5);
            let mut long_lines = Vec::new();
            loop {
                match window.grow().unwrap() {
                    Growth::Lines => {}
                    Growth::LongLine => long_lines.push(window.skip_long_line()),
                    Growth::End => break,
                }
            }
            assert_eq!(window.text(), "\u{feff}a\r\né“\r12345\r\n\nz\n", "{split}");
            assert_eq!(long_lines, ["12345", "12345"]);
            window.discard(window.text().find('é').unwrap());
            let offsets = ['é', '1', 'z'].map(|c| window.offset(window.text().find(c).unwrap()));
            assert_eq!(offsets, [6, 17, 33]);
        }
    }
}
