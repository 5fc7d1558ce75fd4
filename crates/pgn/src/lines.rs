//! From bytes to numbered lines of text.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::limits::GAME_BYTES;

/// Splits at LF, CRLF and CR, and never holds much more than [`GAME_BYTES`].
pub(crate) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    bytes: Vec<u8>,
    after_cr: bool,
    /// Whether `bytes` stops short of its line's end.
    unfinished: bool,
    /// Lines that were read ahead, each with whether it is cut short.
    ahead: VecDeque<(String, bool)>,
    /// The present line, without its end.
    pub text: String,
    /// The number of the present line, from 1.
    pub number: u64,
    /// Whether the present line was too long, so that `text` is only its start.
    pub cut_short: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            input: BufReader::with_capacity(1 << 16, decoder),
            bytes: Vec::new(),
            after_cr: false,
            unfinished: false,
            ahead: VecDeque::new(),
            text: String::new(),
            number: 0,
            cut_short: false,
        }
    }

    /// Moves to the next line; `false` at the end of the input.
    pub fn advance(&mut self) -> io::Result<bool> {
        let found = !self.ahead.is_empty() || self.read_ahead()?;
        (self.text, self.cut_short) = self.ahead.pop_front().unwrap_or_default();
        self.number += u64::from(found);
        Ok(found)
    }

    /// The first answer that `test` gives for the present line or those within about `bytes` after
    /// it. The present line stays as it is.
    pub fn find_ahead<T>(
        &mut self,
        bytes: usize,
        test: impl Fn(&str) -> Option<T>,
    ) -> io::Result<Option<T>> {
        let (mut answer, mut index, mut seen) = (test(&self.text), 0, 0);
        while answer.is_none()
            && seen <= bytes
            && (index < self.ahead.len() || self.read_ahead()?)
        {
            let (line, _) = &self.ahead[index];
            (answer, index, seen) = (test(line), index + 1, seen + line.len() + 1);
        }
        Ok(answer)
    }

    fn read_ahead(&mut self) -> io::Result<bool> {
        while self.unfinished {
            self.read_line()?;
        }
        let found = self.read_line()?;
        if found {
            self.ahead.push_back((decode(&self.bytes), self.unfinished));
        }
        Ok(found)
    }

    fn read_line(&mut self) -> io::Result<bool> {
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
            let buffer = &buffer[..buffer.len().min(GAME_BYTES + 1 - self.bytes.len())];
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..length]);
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            self.unfinished = self.bytes.len() > GAME_BYTES;
            if end.is_some() || self.unfinished {
                return Ok(true);
            }
        }
    }
}

/// PGN is Latin-1 by its standard and UTF-8 in practice, and edited files hold both on one line.
fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&encoding_rs::WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}
