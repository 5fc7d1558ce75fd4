//! Numbered lines from text files as people save them, in bounded memory.
//!
//! ```
//! use kibitzer_text::Lines;
//!
//! let mut lines = Lines::new(&b"\xef\xbb\xbffirst\rR\xe9ti\r\n"[..]);
//! assert_eq!(lines.next().unwrap()?.text, "first");
//! let second = lines.next().unwrap()?;
//! assert_eq!((second.number, second.text.as_str()), (2, "Réti"));
//! # Ok::<(), kibitzer_text::Error>(())
//! ```
//!
//! The text may be UTF-8, or UTF-16 with a byte-order mark. For other lines chardetng guesses
//! one [`Encoding`], unless [`Decoded`] is given its name. Lines end in LF, CRLF or CR.
//!
//! [`files`] finds the files in folders, [`open`] decompresses them, and [`entries`] reads a list
//! with comments. A [`Window`] holds many lines at once, for a parser that copies none.
//!
//! # Features
//!
//! `gzip` and `zstd` let [`open`] and [`decompressed`] read those formats. `zstd` needs a C compiler.

#![forbid(unsafe_code)]

mod answers;
#[cfg(any(feature = "gzip", feature = "zstd"))]
mod compressed;
mod count;
mod encoding;
mod entries;
mod input;
mod lines;
mod window;

pub use answers::{Answer, answers, entry_answers};
pub use count::{CountError, count};
pub use encoding::{Decoded, Encoding, UnknownEncoding};
pub use entries::{EntryError, entries, is_entry};
pub use input::{Input, decompressed, files, joined, open};
pub use lines::{Error, LINE_BYTES, Line, Lines, first_line, read_to_string};
pub use window::{Growth, Window};
