//! From bytes to numbered lines of text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::limits::GAME_BYTES;

/// Splits at LF, CRLF and CR, and never holds much more than [`GAME_BYTES`].
pub(crate) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    bytes: Vec<u8>,
    after_cr: bool,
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
            text: String::new(),
            number: 0,
            cut_short: false,
        }
    }

    /// Moves to the next line; `false` at the end of the input.
    pub fn advance(&mut self) -> io::Result<bool> {
        while self.cut_short {
            self.read_line()?;
        }
        let found = self.read_line()?;
        self.number += u64::from(found);
        self.text.clear();
        // PGN is Latin-1 by its standard and UTF-8 in practice, and joined files hold both.
        match str::from_utf8(&self.bytes) {
            Ok(text) => self.text.push_str(text),
            Err(_) => {
                let (text, _) = encoding_rs::WINDOWS_1252.decode_without_bom_handling(&self.bytes);
                self.text.push_str(&text);
            }
        }
        Ok(found)
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        self.cut_short = false;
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
            self.cut_short = self.bytes.len() > GAME_BYTES;
            if end.is_some() || self.cut_short {
                return Ok(true);
            }
        }
    }
}
