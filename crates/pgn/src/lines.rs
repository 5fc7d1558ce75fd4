//! Lines of text, with a look ahead.

use std::{
    collections::VecDeque,
    io::{self, Read},
};

use kibitzer_text::Error;

use crate::limits::GAME_BYTES;

/// Never holds much more than [`GAME_BYTES`].
pub(crate) struct Lines<R> {
    input: kibitzer_text::Lines<R>,
    /// Lines that were read ahead, each with whether it is cut short.
    ahead: VecDeque<(String, bool)>,
    /// The present line, without its end.
    pub text: String,
    /// The number of the present line, from 1.
    pub number: u64,
    /// Whether the present line was too long, so that `text` is only its start.
    pub cut_short: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: kibitzer_text::Lines::with_limit(input, GAME_BYTES),
            ahead: VecDeque::new(),
            text: String::new(),
            number: 0,
            cut_short: false,
        }
    }

    /// Moves to the next line; `false` at the end of the input.
    pub fn advance(&mut self) -> io::Result<bool> {
        let found = !self.ahead.is_empty() || self.read_ahead()?;
        (self.text, self.cut_short) = self.ahead.pop_front().unwrap_or_default();
        self.number += u64::from(found);
        Ok(found)
    }

    /// The first answer that `test` gives for the present line or those within about `bytes` after
    /// it. The present line stays as it is.
    pub fn find_ahead<T>(
        &mut self,
        bytes: usize,
        test: impl Fn(&str) -> Option<T>,
    ) -> io::Result<Option<T>> {
        let (mut answer, mut index, mut seen) = (test(&self.text), 0, 0);
        while answer.is_none()
            && seen <= bytes
            && (index < self.ahead.len() || self.read_ahead()?)
        {
            let (line, _) = &self.ahead[index];
            (answer, index, seen) = (test(line), index + 1, seen + line.len() + 1);
        }
        Ok(answer)
    }

    fn read_ahead(&mut self) -> io::Result<bool> {
        self.ahead.push_back(match self.input.next() {
            None => return Ok(false),
            Some(Ok(line)) => (line.text, false),
            Some(Err(Error::TooLong { start, .. })) => (start.text, true),
            Some(Err(error)) => return Err(error.into()),
        });
        Ok(true)
    }
}
