//! Where a regular game's tags and moves are.

use std::ops::Range;

use kibitzer_board::Outcome;
use memchr::{memchr_iter, memchr2, memchr3, memmem::Finder, memrchr2};

use crate::limits::{TAG_BYTES, TAGS};

/// No shorter game can pass a limit on its bytes, its comments or its variations.
const LONGEST_GAME: usize = 1 << 16;

/// Why some text does not start with a regular game.
#[derive(PartialEq, Eq)]
pub enum Unfit {
    /// It might, with more lines.
    Short,
    Irregular,
}

/// Indices into the text that a game starts, after any blank lines.
pub struct Layout {
    pub start: usize,
    /// Each name and value. No name occurs twice, and no value has an escape.
    pub tags: Vec<[Range<usize>; 2]>,
    /// Whether a tag may change the start position.
    pub has_setup: bool,
    /// Without the result.
    pub movetext: Range<usize>,
    pub outcome: Outcome,
    /// The bytes and the lines up to the end of the result's line.
    pub length: usize,
    pub lines: u64,
    first_move: Finder<'static>,
    /// Of results and of tags.
    signs: [Finder<'static>; 5],
}

impl Layout {
    pub fn new() -> Self {
        Self {
            start: 0,
            tags: Vec::new(),
            has_setup: false,
            movetext: 0..0,
            outcome: Outcome::Unknown,
            length: 0,
            lines: 0,
            first_move: Finder::new(" 1."),
            signs: ["1-0", "0-1", "1/2", "*", "\""].map(Finder::new),
        }
    }

    /// Finds the game in whole lines of text. `is_all` says that no more follow.
    pub fn find(&mut self, text: &str, is_all: bool) -> Result<(), Unfit> {
        let text = text.as_bytes();
        let within = &text[..text.len().min(LONGEST_GAME)];
        match self.find_within(within, is_all && within.len() == text.len()) {
            Err(Unfit::Short) if text.len() >= LONGEST_GAME => Err(Unfit::Irregular),
            other => other,
        }
    }

    fn find_within(&mut self, text: &[u8], is_all: bool) -> Result<(), Unfit> {
        self.tags.clear();
        (self.length, self.lines, self.has_setup) = (0, 0, false);
        self.pass_blank_lines(text);
        self.start = self.length;
        let mut names_seen = 0;
        while text.get(self.length) == Some(&b'[') {
            self.read_tag(text, &mut names_seen)?;
        }
        self.pass_blank_lines(text);
        let start = self.length;
        require(
            !self.tags.is_empty() || text.len() < start + 2 || text[start..].starts_with(b"1."),
        )?;
        let (end, outcome) = loop {
            let line = self.next_line(text)?;
            require(continues_moves(&text[line.clone()], line.start == start))?;
            if let Some((length, outcome)) = split_result(&text[line.clone()]) {
                break (line.start + length, outcome);
            }
        };
        (self.movetext, self.outcome) = (start..end, outcome);
        let movetext = &text[start..end];
        require(memrchr2(b'{', b'}', movetext).is_none_or(|last| movetext[last] == b'}'))?;
        // A comment on the next line may still be this game's.
        match text.get(self.length) {
            Some(b'\n' | b'\r' | b'[' | b'1') => Ok(()),
            Some(_) => Err(Unfit::Irregular),
            None if is_all => Ok(()),
            None => Err(Unfit::Short),
        }
    }

    /// Whether the moves seem to end early or to start again, so that only reading them tells where
    /// games end.
    pub fn may_hide_a_game(&self, text: &str) -> bool {
        let movetext = &text.as_bytes()[self.movetext.clone()];
        let is_restart =
            |at: usize| movetext.get(at + 3).is_some_and(|it| !matches!(it, b'.' | b'0'..=b'9'));
        self.first_move.find_iter(movetext).any(is_restart)
            || self.signs.iter().any(|sign| sign.find(movetext).is_some())
    }

    fn pass_blank_lines(&mut self, text: &[u8]) {
        while let length @ 1.. = line_end_length(&text[self.length..]) {
            (self.length, self.lines) = (self.length + length, self.lines + 1);
        }
    }

    #[inline(always)]
    fn next_line(&mut self, text: &[u8]) -> Result<Range<usize>, Unfit> {
        let start = self.length;
        let end = start + memchr2(b'\n', b'\r', &text[start..]).ok_or(Unfit::Short)?;
        let length = line_end_length(&text[end..]);
        require(length > 0)?;
        (self.length, self.lines) = (end + length, self.lines + 1);
        Ok(start..end)
    }

    /// `names_seen` has a bit for the hash of each earlier name.
    #[inline(always)]
    fn read_tag(&mut self, text: &[u8], names_seen: &mut u128) -> Result<(), Unfit> {
        let (start, mut hash) = (self.length + 1, 0_u8);
        let is_letter = |&&byte: &&u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let mix = |&&byte: &&u8| hash = hash.wrapping_mul(37) ^ byte;
        let name = start..start + text[start..].iter().take_while(is_letter).inspect(mix).count();
        require(!name.is_empty() && text[name.end..].starts_with(b" \""))?;

        let rest = &text[name.end + 2..];
        let length = memchr3(b'"', b'\n', b'\r', rest).ok_or(Unfit::Irregular)?;
        let ending = rest[length..].strip_prefix(b"\"]").map_or(0, line_end_length);
        require(ending > 0 && !has_backslash(&rest[..length]))?;
        require(name.len() + length <= TAG_BYTES && self.tags.len() < TAGS)?;

        let (bit, letters) = (1 << (hash % 128), &text[name.clone()]);
        require(
            *names_seen & bit == 0 || self.tags.iter().all(|[it, _]| text[it.clone()] != *letters),
        )?;
        *names_seen |= bit;
        self.has_setup |=
            letters.eq_ignore_ascii_case(b"FEN") || letters.eq_ignore_ascii_case(b"Variant");
        let value = name.end + 2..name.end + 2 + length;
        (self.length, self.lines) = (value.end + 2 + ending, self.lines + 1);
        self.tags.push([name, value]);
        Ok(())
    }
}

#[inline(always)]
fn require(is_regular: bool) -> Result<(), Unfit> {
    if is_regular { Ok(()) } else { Err(Unfit::Irregular) }
}

#[inline(always)]
fn has_backslash(value: &[u8]) -> bool {
    value.iter().fold(false, |found, &byte| found | (byte == b'\\'))
}

#[inline(always)]
fn line_end_length(text: &[u8]) -> usize {
    match text {
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => 0,
    }
}

/// Whether a line can only be more of the same game.
fn continues_moves(line: &[u8], is_first: bool) -> bool {
    match line.trim_ascii_start() {
        [b'[', b'%', ..] => !is_first,
        [] | [b'[' | b'%', ..] => false,
        [b'1', b'.', next, ..] if *next != b'.' => is_first,
        _ => is_first || !may_have_fen(line),
    }
}

/// A FEN starts a game. A draw's result and an engine's `+0.25/18` have fewer slashes in a word.
fn may_have_fen(line: &[u8]) -> bool {
    let slashes = || memchr_iter(b'/', line);
    slashes().zip(slashes().skip(2)).any(|(first, third)| !line[first..third].contains(&b' '))
}

/// The length of a line without the result that it ends in, and that result.
pub fn split_result(line: &[u8]) -> Option<(usize, Outcome)> {
    let line = line.trim_ascii_end();
    [Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw, Outcome::Unknown].into_iter().find_map(
        |outcome| {
            let before = line.strip_suffix(outcome.as_str().as_bytes())?;
            matches!(before.last(), None | Some(b' ')).then_some((before.len(), outcome))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engines_comments_are_regular_and_a_fen_is_not() {
        let is_regular =
            |line| Layout::new().find(&format!("1. e4\n{line} 1/2-1/2\n"), true).is_ok();
        assert!(is_regular("{ +0.25/18 } e5 {0.00/9} 2. Nf3 {-0.1/12}"));
        assert!(!is_regular("8/8/8/8/8/8/8/K1k5 w - - 0 1"));
    }
}
