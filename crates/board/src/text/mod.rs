//! Positions and moves as text.

mod epd;
mod fen;
mod line;
mod placement;
mod san;
mod san_search;
mod uci;

use alloc::string::String;
use core::fmt;

use arrayvec::ArrayString;

pub use epd::{Epd, Operation};
pub use fen::{CastlingNotation, FenError, ParsePositionError};
pub use line::ParseHistoryError;
pub use san::San;
pub use uci::UciMove;

/// Why some text is not a move. Each case holds the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It is not written as a move at all.
    #[error("{0:?} is not a move")]
    Syntax(String),
    /// No legal move fits it.
    #[error("{0} is not a legal move")]
    Illegal(String),
    /// Several legal moves fit it.
    #[error("{0} could be more than one move")]
    Ambiguous(String),
}

/// Writes up to five ASCII letters as one word, so that a format's width holds.
pub(crate) fn pad(
    f: &mut fmt::Formatter<'_>,
    letters: impl IntoIterator<Item = char>,
) -> fmt::Result {
    let mut word = ArrayString::<5>::new();
    letters.into_iter().for_each(|letter| word.push(letter));
    f.pad(&word)
}
