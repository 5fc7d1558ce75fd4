//! Lines of text, with a look ahead.

use std::{
    io::{self, Read},
    ops::Range,
};

use kibitzer_text::{Encoding, Growth, Window, first_line};

use crate::limits::GAME_BYTES;

/// Never holds much more than [`GAME_BYTES`].
pub(crate) struct Lines<R> {
    window: Window<R>,
    /// Where the present line starts in the window, and where the next one does.
    start: usize,
    next: usize,
    /// The present line, without its end.
    pub text: String,
    /// The number of the present line, from 1.
    pub number: u64,
    /// Whether the present line was too long, so that `text` is only its start.
    pub cut_short: bool,
}

impl<R> Lines<R> {
    /// The whole lines after the present one that are at hand.
    #[inline]
    pub fn ahead(&self) -> &str {
        &self.window.text()[self.next..]
    }

    /// The bytes of the input before a place in the present line.
    pub fn offset(&self, index: usize) -> u64 {
        self.window.offset(self.start + index)
    }

    /// The same for a place in [`ahead`](Self::ahead).
    pub fn offset_ahead(&self, index: usize) -> u64 {
        self.window.offset(self.next + index)
    }

    /// Passes over some of the lines ahead, which have so many bytes. The present line stays read.
    #[inline]
    pub fn pass(&mut self, lines: u64, bytes: usize) {
        (self.start, self.next) = (self.next + bytes, self.next + bytes);
        self.number += lines;
    }

    /// Makes the present line the next one.
    pub fn take_back(&mut self) {
        self.text.clear();
        (self.next, self.number) = (self.start, self.number - 1);
    }
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, encoding: Option<Encoding>) -> Self {
        let window = Window::new(input, encoding, GAME_BYTES);
        Self { window, start: 0, next: 0, text: String::new(), number: 0, cut_short: false }
    }

    /// Tries to have more lines [`ahead`](Self::ahead).
    pub fn grow(&mut self) -> io::Result<Growth> {
        self.window.discard(self.start);
        (self.start, self.next) = (0, self.next - self.start);
        self.window.grow()
    }

    /// Moves to the next line; `false` at the end of the input.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.start = self.next;
        self.text.clear();
        let growth = if self.ahead().is_empty() { self.grow()? } else { Growth::Lines };
        self.cut_short = growth == Growth::LongLine;
        match growth {
            Growth::End => return Ok(false),
            Growth::LongLine => self.text = self.window.skip_long_line(),
            Growth::Lines => {
                let (line, length) = first_line(&self.window.text()[self.next..]);
                self.text.push_str(line);
                self.next += length;
            }
        }
        self.number += 1;
        Ok(true)
    }

    /// The line at an index into [`ahead`](Self::ahead), and the index of the one after it.
    fn line_ahead(&mut self, index: usize) -> io::Result<Option<(Range<usize>, usize)>> {
        if index == self.ahead().len() && self.grow()? != Growth::Lines {
            return Ok(None);
        }
        let (line, length) = first_line(&self.ahead()[index..]);
        Ok(Some((index..index + line.len(), index + length)))
    }

    /// The line so many after the present one.
    pub fn peek(&mut self, count: usize) -> io::Result<Option<&str>> {
        let mut found = (0..0, 0);
        for _ in 0..count {
            let Some(next) = self.line_ahead(found.1)? else { return Ok(None) };
            found = next;
        }
        Ok(Some(&self.ahead()[found.0]))
    }

    /// The first answer that `test` gives for the present line or those within about `bytes` after
    /// it. The present line stays as it is.
    pub fn find_ahead<T>(
        &mut self,
        bytes: usize,
        test: impl Fn(&str) -> Option<T>,
    ) -> io::Result<Option<T>> {
        let (mut answer, mut index) = (test(&self.text), 0);
        while answer.is_none()
            && index <= bytes
            && let Some((line, next)) = self.line_ahead(index)?
        {
            (answer, index) = (test(&self.ahead()[line]), next);
        }
        Ok(answer)
    }
}
