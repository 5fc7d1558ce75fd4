//! One line of output for each line of input.

use std::fmt::Display;
use std::io::{self, Read};

use crate::{Error, Lines, is_entry};

/// What to write for one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The answer; empty for an empty line, and `error` if there is a problem.
    pub text: String,
    /// The line's number, and what is wrong with it.
    pub problem: Option<String>,
    /// Whether the next line is yet to be read. Whoever asks may wait for this answer first, so flush it.
    pub is_awaited: bool,
}

/// Answers each trimmed line. Every line gets an [`Answer`], which keeps later ones beside their
/// questions.
///
/// ```
/// let double = |text: &str| text.parse().map(|number: i32| (2 * number).to_string());
/// let all = kibitzer_text::answers(&b" 21\n\nx\n"[..], double).collect::<Result<Vec<_>, _>>()?;
/// assert!(all.iter().map(|answer| &answer.text).eq(["42", "", "error"]));
/// assert!(all[2].problem.as_ref().unwrap().starts_with("line 3: invalid digit"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn answers<E: Display>(
    input: impl Read,
    mut answer: impl FnMut(&str) -> Result<String, E>,
) -> impl Iterator<Item = io::Result<Answer>> {
    let mut lines = Lines::new(input);
    std::iter::from_fn(move || {
        let answered = match lines.next()? {
            Err(Error::Io(error)) => return Some(Err(error)),
            Err(error) => Err(error.to_string()),
            Ok(line) if line.text.trim().is_empty() => Ok(String::new()),
            Ok(line) => {
                answer(line.text.trim()).map_err(|error| format!("line {}: {error:#}", line.number))
            }
        };
        let is_awaited = lines.must_read();
        Some(Ok(match answered {
            Ok(text) => Answer { text, problem: None, is_awaited },
            Err(problem) => Answer { text: "error".into(), problem: Some(problem), is_awaited },
        }))
    })
}

/// [`answers`] for a list of [`entries`](crate::entries): a comment gets an empty answer.
pub fn entry_answers<E: Display>(
    input: impl Read,
    mut answer: impl FnMut(&str) -> Result<String, E>,
) -> impl Iterator<Item = io::Result<Answer>> {
    answers(input, move |text| if is_entry(text) { answer(text) } else { Ok(String::new()) })
}
