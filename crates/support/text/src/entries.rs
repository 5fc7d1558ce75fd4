//! Lists with one entry on a line, such as those of FENs.

use std::io::Read;

use crate::{Error, Lines};

/// Why [`entries`] did not give one.
#[derive(Debug, thiserror::Error)]
pub enum EntryError<E> {
    /// There is no line to parse.
    #[error(transparent)]
    Text(#[from] Error),
    /// The line does not parse. Reading can go on with the next.
    #[error("line {line}: {error}")]
    Line {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        error: E,
    },
}

/// Whether a line of a list is neither blank nor a comment, which starts with `#`.
pub fn is_entry(line: &str) -> bool {
    line.trim_start().chars().next().is_some_and(|first| first != '#')
}

/// Parses each trimmed line that [is an entry](is_entry), and gives it with its line's number.
///
/// ```
/// let mut numbers = kibitzer_text::entries(&b"# primes\n 2\r\n\nx\n"[..], str::parse::<u8>);
/// assert_eq!(numbers.next().unwrap().unwrap(), (2, 2));
/// assert!(numbers.next().unwrap().unwrap_err().to_string().starts_with("line 4: invalid digit"));
/// ```
pub fn entries<T, E>(
    input: impl Read,
    mut parse: impl FnMut(&str) -> Result<T, E>,
) -> impl Iterator<Item = Result<(u64, T), EntryError<E>>> {
    let lines =
        Lines::new(input).filter(|line| line.as_ref().map_or(true, |it| is_entry(&it.text)));
    lines.map(move |line| {
        let crate::Line { number: line, text } = line?;
        parse(text.trim()).map(|it| (line, it)).map_err(|error| EntryError::Line { line, error })
    })
}
