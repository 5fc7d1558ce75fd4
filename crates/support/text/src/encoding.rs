//! From bytes to text.

use std::{
    borrow::Cow,
    fmt,
    io::{self, Read},
    str::FromStr,
};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// A character encoding. It parses from the names that browsers know, such as `windows-1251`,
/// `latin2` or `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// A name that is not that of an [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an encoding, such as utf-8, utf-16le, windows-1250 or windows-1251")]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        known.map(Self).ok_or_else(|| UnknownEncoding(name.to_owned()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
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
pub struct Decoded<R>(DecodeReaderBytes<R, Vec<u8>>);

impl<R: Read> Decoded<R> {
    /// Reads `input` in that encoding.
    pub fn new(input: R, encoding: Option<Encoding>) -> Self {
        Self(
            DecodeReaderBytesBuilder::new()
                .encoding(encoding.map(|encoding| encoding.0))
                .utf8_passthru(encoding.is_none())
                .bom_override(true)
                .build(input),
        )
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> fmt::Debug for Decoded<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoded").finish_non_exhaustive()
    }
}

/// The text of some bytes in runs, each with the number of bytes that it came from.
///
/// PGN is Latin-1 by its standard and UTF-8 in practice, and edited files hold both on one line.
/// Libraries that detect an encoding choose one for the whole file, and so misread those.
pub(crate) fn runs(bytes: &[u8]) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let latin = |byte| (1, encoding_rs::WINDOWS_1252.decode_without_bom_handling(byte).0);
    bytes.utf8_chunks().flat_map(move |chunk| {
        let valid = (chunk.valid().len(), chunk.valid().into());
        [valid].into_iter().chain(chunk.invalid().chunks(1).map(latin))
    })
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
}
