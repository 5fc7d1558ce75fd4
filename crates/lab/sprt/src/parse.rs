//! Numbers as other tools print them.

use std::str::FromStr;

use crate::Pentanomial;

/// Why a text is not the numbers asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// This word is not a number of the right kind.
    #[error("{0:?} is not a valid number")]
    Number(String),
    /// There are so many counts of pairs.
    #[error("five counts are needed, not {0}")]
    Counts(usize),
}

/// Reads numbers between commas or spaces, with or without square brackets.
pub fn parse_numbers<T: FromStr>(text: &str) -> Result<Vec<T>, ParseError> {
    text.split(|c: char| c.is_whitespace() || ",[]".contains(c))
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().map_err(|_| ParseError::Number(word.into())))
        .collect()
}

/// Takes five counts in any form that [`parse_numbers`] does, such as `[0, 4, 9, 5, 1]`.
impl FromStr for Pentanomial {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let counts: Vec<u64> = parse_numbers(text)?;
        counts[..].try_into().map(Self::new).map_err(|_| ParseError::Counts(counts.len()))
    }
}
