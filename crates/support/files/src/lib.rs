//! The one way to write a file: an [`Output`].
//!
//! 1. A writer that fails, is killed or writes nothing leaves an existing file as it was. A new file
//!    takes the old one's place only when it is [finished](Output::finish).
//! 2. A long run can [grow](Output::append_after) its file record by record, or keep a journal
//!    [beside](Output::beside) it, and so go on after a stop.
//! 3. A file that may hold someone's games, analysis or weights is replaced only
//!    [when that is asked for](Output::with_overwrite).
//! 4. Going on drops only the bytes that the caller has recognised as its own.
//! 5. A file has one writer at a time.
//!
//! ```
//! use std::io::{ErrorKind, Write};
//! use kibitzer_files::Output;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("games.pgn");
//! let mut output = Output::open(&path)?;
//! writeln!(output, "1. e4 *")?;
//! assert!(!path.exists());
//! output.finish()?;
//!
//! let refused = Output::open(&path)?.finish_with("1. d4 *\n").unwrap_err();
//! assert_eq!(refused.kind(), ErrorKind::AlreadyExists);
//! Output::open(&path)?.with_overwrite(true).finish_with("1. d4 *\n")?;
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! A name that ends in `.gz` or `.zst` compresses the file, with the cargo feature `gzip` or `zstd`.

#![forbid(unsafe_code)]

mod compression;
mod draft;
mod output;
mod paths;
mod precious;

pub use compression::{Compression, plain_extension};
pub use output::Output;
pub use paths::{destination, hidden_beside, is_regular, is_same_file, unfinished_note};
