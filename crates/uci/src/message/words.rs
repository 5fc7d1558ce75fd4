//! Reading a line word by word, and writing the parts that messages share.

use std::{
    fmt::{self, Write},
    str::FromStr,
};

use kibitzer_board::UciMove;

/// The unread part of a line.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    /// Takes the next word if it is `keyword`.
    pub fn accept(&mut self, keyword: &str) -> bool {
        self.take_if(|word| (word == keyword).then_some(())).is_some()
    }

    /// Takes the next word if `read` makes something of it.
    pub fn take_if<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(ahead.next()?)?;
        *self = ahead;
        Some(value)
    }

    /// Takes the next word if it is a `T`.
    pub fn value<T: FromStr>(&mut self) -> Option<T> {
        self.take_if(|word| word.parse().ok())
    }

    /// Takes words for as long as they are moves.
    pub fn moves(&mut self) -> Vec<UciMove> {
        std::iter::from_fn(|| self.value()).collect()
    }

    /// Takes the text before the first of `keywords`, with its inner spacing.
    pub fn until(&mut self, keywords: &[&str]) -> &'a str {
        let text = self.0;
        while self.take_if(|word| (!keywords.contains(&word)).then_some(())).is_some() {}
        text[..text.len() - self.0.len()].trim_ascii()
    }

    /// Takes all that is left.
    pub fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.0).trim_ascii()
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.trim_ascii_start();
        let end = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }
}

/// Prints a text with its control characters replaced, so that it can neither start another message
/// nor steer a terminal.
pub(crate) struct OneLine<'a>(pub &'a str);

impl fmt::Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            let breaks_out = character.is_control() && character != '\t';
            f.write_char(if breaks_out { char::REPLACEMENT_CHARACTER } else { character })
        })
    }
}

/// Writes ` keyword value` if there is a value.
pub(super) fn write_field(
    f: &mut fmt::Formatter<'_>,
    keyword: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {keyword} {value}"))
}

/// Writes ` keyword move move…` if there are moves.
pub(super) fn write_moves(
    f: &mut fmt::Formatter<'_>,
    keyword: &str,
    moves: &[UciMove],
) -> fmt::Result {
    write_field(f, keyword, moves.first())?;
    moves.iter().skip(1).try_for_each(|mv| write!(f, " {mv}"))
}
