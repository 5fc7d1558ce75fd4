//! From bytes to text.

use std::{
    collections::VecDeque,
    fmt,
    io::{self, Read},
    str::FromStr,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// An encoding is guessed from so much of the input.
const SAMPLE_BYTES: usize = 1 << 18;
/// PGN is Latin-1 by its standard. A Western domain makes the detector prefer that in doubt.
const WESTERN_DOMAIN: &[u8] = b"de";

/// A character encoding. It parses from the names that browsers know, such as `windows-1251`,
/// `latin2` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Encoding {
    pub(crate) known: &'static encoding_rs::Encoding,
    /// A guess holds only for lines that are not UTF-8, as files get joined.
    is_guess: bool,
}

/// A name that is not that of an [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an encoding, such as utf-8, utf-16le, windows-1250 or windows-1251")]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        Ok(Self { known: known.ok_or_else(|| UnknownEncoding(name.to_owned()))?, is_guess: false })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.known.name())
    }
}

/// Some input as UTF-8, to hand to any of the readers.
///
/// A byte-order mark counts before the encoding that is named. With neither, the bytes pass as they
/// are.
///
/// ```
/// use kibitzer_text::{Decoded, read_to_string};
///
/// let input = Decoded::new(&b"\xd2\xe0\xeb\xfc"[..], Some("windows-1251".parse()?));
/// assert_eq!(read_to_string(input)?, "Таль\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Decoded<R> {
    input: DecodeReaderBytes<R, Vec<u8>>,
    guess: Option<Encoding>,
    /// What was read for the guess, and the error that ended it.
    ahead: VecDeque<u8>,
    error: Option<io::Error>,
}

impl<R: Read> Decoded<R> {
    /// Reads `input` in that encoding.
    pub fn new(input: R, encoding: Option<Encoding>) -> Self {
        let named = encoding.filter(|it| !it.is_guess).map(|it| it.known);
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(named).utf8_passthru(named.is_none()).bom_override(true);
        let guess = encoding.filter(|it| it.is_guess);
        Self { input: builder.build(input), guess, ahead: VecDeque::new(), error: None }
    }

    /// The likely encoding of the lines that are not UTF-8, once one was met. `latest` is what was
    /// read last, from the start of a line. The guess does not depend on how the input is cut up.
    pub fn guess(&mut self, latest: &[u8]) -> Option<Encoding> {
        if self.guess.is_none() {
            let before = &latest[..first_invalid(latest)?];
            let start = before.iter().rposition(ends_line).map_or(0, |end| end + 1);
            let (known, mut more) = (&latest[start..], Vec::new());
            let missing = SAMPLE_BYTES.saturating_sub(known.len()) as u64;
            self.error = self.input.by_ref().take(missing).read_to_end(&mut more).err();
            let sample = [&known[..known.len().min(SAMPLE_BYTES)], &more].concat();
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            for line in sample.split_inclusive(ends_line).filter(|it| first_invalid(it).is_some()) {
                detector.feed(line, false);
            }
            let known = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny);
            (self.guess, self.ahead) = (Some(Encoding { known, is_guess: true }), more.into());
        }
        self.guess
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.ahead.is_empty() {
            true => self.error.take().map_or_else(|| self.input.read(buffer), Err),
            false => self.ahead.read(buffer),
        }
    }
}

impl<R> fmt::Debug for Decoded<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoded").finish_non_exhaustive()
    }
}

pub(crate) fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The first byte that is not UTF-8. A character that is only cut short has none.
fn first_invalid(bytes: &[u8]) -> Option<usize> {
    str::from_utf8(bytes).err().filter(|it| it.error_len().is_some()).map(|it| it.valid_up_to())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], name: &str) -> String {
        crate::read_to_string(Decoded::new(bytes, Some(name.parse().unwrap()))).unwrap()
    }

    #[test]
    fn a_named_encoding_is_used_unless_a_byte_order_mark_says_otherwise() {
        assert_eq!(read(b"Dvo\xf8\xe1k", "windows-1250"), "Dvořák\n");
        assert_eq!(read(b"a\0\xe9\0", "UTF-16LE"), "aé\n");
        assert_eq!(read("\u{feff}Dvořák".as_bytes(), "windows-1250"), "Dvořák\n");
        assert!("klingon".parse::<Encoding>().is_err());
    }

    #[test]
    fn lines_that_are_not_utf_8_are_read_without_a_name() {
        use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

        let western =
            ["Núñez", "Søren", "Ólafsson, Friðrik", "1. e4 ± e5 ½-½", "1.\u{a0}e4\u{a0}e5", "é"];
        let others =
            [(WINDOWS_1251, "Таль"), (WINDOWS_1251, "{и}\n{Белые}"), (SHIFT_JIS, "羽生善治")];
        for (encoding, text) in western.map(|text| (WINDOWS_1252, text)).into_iter().chain(others) {
            let bytes = ["Dvořák\n".as_bytes(), &encoding.encode(text).0].concat();
            for split in 0..bytes.len() {
                let read = crate::read_to_string(bytes[..split].chain(&bytes[split..]));
                assert_eq!(read.unwrap(), format!("Dvořák\n{text}\n"));
            }
        }
    }
}
