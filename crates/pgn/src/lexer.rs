//! From lines to tokens that know where they stand.

use std::io::{self, Read};

use crate::{
    Encoding, Fault,
    error::excerpt,
    limits::{COMMENT_BYTES, GAME_BYTES, TAG_BYTES},
    lines::Lines,
    resemblance::{ends_with_result, starts_with_first_move},
    tag::{split_fen, split_tag, unescape},
    word::{DASHES, result},
};

#[derive(Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// A comment's content, a tag's name, or else the token as it is written.
    pub text: String,
    /// The input from the end of the token before, with LF for each line's end.
    pub written: String,
    pub line: u64,
    /// The bytes of the input before it.
    pub offset: u64,
    pub starts_line: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    /// Holds the value.
    Tag(String),
    /// A FEN on a line of its own, which stands for the tag.
    Fen,
    Comment,
    /// A line that starts with `%`, which is meant for some program.
    Escape,
    Word,
    Open,
    Close,
    BlankLine,
    Bad(Fault),
}

pub(crate) struct Lexer<R> {
    pub lines: Lines<R>,
    /// How far the present line has been read.
    offset: usize,
    starts_line: bool,
    /// The input since the last token, up to index `recorded` of the present line.
    written: String,
    recorded: usize,
    /// Whether any line held a zero byte, which text does not.
    pub saw_binary: bool,
}

/// How many further lines a tag may be spread over.
const TAG_LINES: usize = 3;

/// Byte-order marks and the end-of-file mark of DOS turn up inside joined files.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

impl<R: Read> Lexer<R> {
    pub fn new(input: R, encoding: Option<Encoding>) -> Self {
        let (lines, written) = (Lines::new(input, encoding), String::new());
        Self { lines, offset: 0, starts_line: true, written, recorded: 0, saw_binary: false }
    }

    /// Whether nothing is left of the present line.
    pub fn is_at_line_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Takes back a token that starts the present line. Says whether it does.
    pub fn take_back(&mut self, token: &Token) -> bool {
        // An open comment may have been read to the end of the input, where the line is gone.
        let is_whole = !self.lines.cut_short && token.kind != Kind::Bad(Fault::Unclosed);
        let can = token.starts_line && token.line == self.lines.number && is_whole;
        if can {
            self.lines.take_back();
            (self.offset, self.recorded) = (0, 0);
        }
        can
    }

    fn rest(&self) -> &str {
        &self.lines.text[self.offset..]
    }

    fn next_line(&mut self) -> io::Result<bool> {
        if self.written.len() <= GAME_BYTES {
            self.written.extend([&self.lines.text[self.recorded..], "\n"]);
        }
        let found = self.lines.advance()?;
        (self.offset, self.recorded, self.starts_line) = (0, 0, true);
        self.saw_binary |= self.lines.text.contains('\0');
        Ok(found)
    }

    fn take_written(&mut self) -> String {
        let start = std::mem::replace(&mut self.recorded, self.offset);
        std::mem::take(&mut self.written) + &self.lines.text[start..self.offset]
    }

    /// Makes the rest of the line a part of the token that was read last.
    pub fn extend_to_line_end(&mut self, token: &mut Token) {
        token.text += self.take_line();
        token.written += &self.take_written();
    }

    /// Passes over the rest of the line, and returns it.
    fn take_line(&mut self) -> &str {
        let start = std::mem::replace(&mut self.offset, self.lines.text.len());
        self.lines.text[start..].trim_end()
    }

    /// Passes over the rest of the line, and returns how it starts.
    fn skip_line(&mut self) -> String {
        excerpt(self.take_line())
    }

    pub fn next_token(&mut self) -> io::Result<Option<Token>> {
        loop {
            let rest = self.rest().trim_start_matches(|c| is_space(c) || c == ',');
            self.offset = self.lines.text.len() - rest.len();
            if !self.rest().is_empty() {
                break;
            }
            if !self.next_line()? {
                return Ok(None);
            }
            if self.lines.cut_short || self.lines.text.chars().all(is_space) {
                break;
            }
        }
        let (line, starts_line) = (self.lines.number, std::mem::take(&mut self.starts_line));
        let offset = self.lines.offset(self.offset);
        let (kind, text) = self.read(starts_line)?;
        Ok(Some(Token { kind, text, written: self.take_written(), line, offset, starts_line }))
    }

    fn read(&mut self, starts_line: bool) -> io::Result<(Kind, String)> {
        if self.lines.cut_short {
            return Ok((too_large(GAME_BYTES, "bytes in a line"), self.skip_line()));
        }
        let rest = self.rest();
        if rest.chars().all(is_space) {
            self.take_line();
            return Ok((Kind::BlankLine, String::new()));
        }
        if rest.starts_with('%')
            && self.lines.text.trim_start_matches('\u{feff}').len() == rest.len()
        {
            return Ok((Kind::Escape, self.take_line().to_owned()));
        }
        if starts_line && let Some((fen, after)) = split_fen(rest) {
            let fen = fen.to_owned();
            self.offset = self.lines.text.len() - after.len();
            return Ok((Kind::Fen, fen));
        }
        let (kind, length) = match rest.as_bytes()[0] {
            b'{' => return self.comment(),
            b'[' => return self.tag(),
            b';' => {
                let text = rest[1..].to_owned();
                self.skip_line();
                return Ok(comment_token(&text));
            }
            b'(' => (Kind::Open, 1),
            b')' => (Kind::Close, 1),
            b'}' | b']' => (Kind::Bad(Fault::Unopened), 1),
            _ => (Kind::Word, spaced_result_length(rest).unwrap_or_else(|| word_length(rest))),
        };
        let text = rest[..length].to_owned();
        self.offset += length;
        Ok((kind, text))
    }

    fn comment(&mut self) -> io::Result<(Kind, String)> {
        self.offset += 1;
        let mut text = String::new();
        let (mut after_result, mut will_close) = (false, false);
        loop {
            let rest = self.rest();
            let end = rest.find('}');
            if text.len() <= COMMENT_BYTES {
                text.push_str(&rest[..end.unwrap_or(rest.len())]);
                text.extend(end.is_none().then_some('\n'));
            }
            if let Some(end) = end {
                (self.offset, self.starts_line) = (self.offset + end + 1, false);
                return Ok(comment_token(&text));
            }
            let after_blank = rest.trim().is_empty();
            after_result = if after_blank { after_result } else { ends_with_result(rest) };

            // Without these checks, one lost brace would swallow the games that follow.
            let mut is_lost = !self.next_line()? || self.lines.cut_short;
            let may_be_game = split_tag(self.rest()).is_some()
                || ((after_blank || after_result) && starts_with_first_move(self.rest()))
                || (after_result && self.rest().starts_with('{'));
            if may_be_game && !is_lost && !will_close {
                will_close = self.lines.find_ahead(COMMENT_BYTES, closes_comment)? == Some(true);
                is_lost = !will_close;
            }
            if is_lost {
                let opening = format!("{{{}", text.lines().next().unwrap_or(""));
                return Ok((Kind::Bad(Fault::Unclosed), excerpt(&opening)));
            }
        }
    }

    fn tag(&mut self) -> io::Result<(Kind, String)> {
        if let Some((name, value, after)) = split_tag(self.rest()) {
            let token = tag_token(name, value);
            self.offset = self.lines.text.len() - after.len();
            return Ok(token);
        }
        let mut joined = self.rest().to_owned();
        for count in 1..=TAG_LINES {
            let goes_on =
                |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('[');
            let Some(line) = self.lines.peek(count)?.filter(goes_on) else { break };
            joined = format!("{} {}", joined.trim_end(), line.trim_start());
            if let Some((name, value, after)) = split_tag(&joined) {
                (0..count).try_for_each(|_| self.next_line().map(drop))?;
                (self.offset, self.starts_line) = (self.lines.text.len() - after.len(), false);
                return Ok(tag_token(name, value));
            }
        }
        Ok((Kind::Bad(Fault::BadTag), self.skip_line()))
    }
}

fn tag_token(name: &str, value: &str) -> (Kind, String) {
    let value = unescape(value);
    if name.len() + value.len() > TAG_BYTES {
        (too_large(TAG_BYTES, "bytes in a tag"), excerpt(name))
    } else {
        (Kind::Tag(value), name.to_owned())
    }
}

fn word_length(text: &str) -> usize {
    let mut later = text.char_indices().skip(1);
    later.find(|&(_, c)| is_space(c) || "{}()[];$*,".contains(c)).map_or(text.len(), |(end, _)| end)
}

/// The length of a result such as `1 - 0`, if the text starts with one.
fn spaced_result_length(text: &str) -> Option<usize> {
    let rest = text[word_length(text)..].trim_start().strip_prefix(DASHES)?.trim_start();
    let length = text.len() - rest.len() + word_length(rest);
    result(&text[..length]).map(|_| length)
}

/// Whether a line ends an open comment, or shows that its end is lost; `None` if it does neither.
fn closes_comment(line: &str) -> Option<bool> {
    let brace = line.find(['{', '}'])?;
    let is_in_tag = split_tag(line).is_some_and(|(_, _, after)| brace < line.len() - after.len());
    Some(line[brace..].starts_with('}') && !is_in_tag)
}

fn too_large(limit: usize, unit: &'static str) -> Kind {
    Kind::Bad(Fault::TooLarge { limit, unit })
}

fn comment_token(text: &str) -> (Kind, String) {
    if text.len() > COMMENT_BYTES {
        (too_large(COMMENT_BYTES, "bytes in a comment"), excerpt(text.lines().next().unwrap_or("")))
    } else {
        (Kind::Comment, text.trim().to_owned())
    }
}
