//! The protocol's messages as values.
//!
//! Parsing skips unknown words, as the protocol asks. Printing always gives one line, whatever the
//! texts in a message hold.

mod command;
mod go;
mod info;
mod option;
mod reply;
mod words;

pub use command::Command;
pub use go::Go;
pub use info::{Bound, Info};
use kibitzer_board::FenError;
pub use option::{OptionError, OptionKind, OptionSpec, OptionValue};
pub use reply::Reply;
pub(crate) use words::{OneLine, Words};

/// Why a line is not a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// No word of the line starts a message.
    #[error("no UCI message in {0:?}")]
    Unknown(String),
    /// A part is missing or malformed.
    #[error("expected {expected} after {after:?}, found {}", quoted_or_nothing(found))]
    Expected {
        /// What should have come.
        expected: &'static str,
        /// The keyword that it belongs to.
        after: String,
        /// What came instead; empty at the end of the line.
        found: String,
    },
    /// The FEN of a `position` command is malformed.
    #[error("bad FEN: {0}")]
    Fen(FenError),
}

impl ParseError {
    fn expected(expected: &'static str, after: &str, found: Option<&str>) -> Self {
        Self::Expected { expected, after: after.into(), found: found.unwrap_or_default().into() }
    }
}

fn quoted_or_nothing(text: &str) -> String {
    if text.is_empty() { "nothing".into() } else { format!("{text:?}") }
}
