//! From lines to tokens that know where they stand.

use std::io::{self, Read};

use crate::{
    Fault,
    error::excerpt,
    limits::{COMMENT_BYTES, GAME_BYTES, TAG_BYTES},
    lines::Lines,
    resemblance::{ends_with_result, starts_with_first_move},
};

#[derive(Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// A comment's content, a tag's name, or else the token as it is written.
    pub text: String,
    pub line: u64,
    pub starts_line: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    /// Holds the value.
    Tag(String),
    Comment,
    Word,
    Open,
    Close,
    BlankLine,
    Bad(Fault),
}

pub(crate) struct Lexer<R> {
    lines: Lines<R>,
    /// How far the present line has been read.
    offset: usize,
    starts_line: bool,
    /// Whether any line held a zero byte, which text does not.
    pub saw_binary: bool,
}

/// Byte-order marks and the end-of-file mark of DOS turn up inside joined files.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

impl<R: Read> Lexer<R> {
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input), offset: 0, starts_line: true, saw_binary: false }
    }

    fn rest(&self) -> &str {
        &self.lines.text[self.offset..]
    }

    fn next_line(&mut self) -> io::Result<bool> {
        let found = self.lines.advance()?;
        (self.offset, self.starts_line) = (0, true);
        self.saw_binary |= self.lines.text.contains('\0');
        Ok(found)
    }

    /// Passes over the rest of the line, and returns it.
    pub fn take_line(&mut self) -> &str {
        let start = std::mem::replace(&mut self.offset, self.lines.text.len());
        self.lines.text[start..].trim_end()
    }

    /// Passes over the rest of the line, and returns how it starts.
    fn skip_line(&mut self) -> String {
        excerpt(self.take_line())
    }

    pub fn next_token(&mut self) -> io::Result<Option<Token>> {
        loop {
            self.offset = self.lines.text.len() - self.rest().trim_start_matches(is_space).len();
            if !self.rest().is_empty() {
                break;
            }
            if !self.next_line()? {
                return Ok(None);
            }
            if self.lines.text.chars().all(is_space) && !self.lines.cut_short {
                let (line, text) = (self.lines.number, String::new());
                return Ok(Some(Token { kind: Kind::BlankLine, text, line, starts_line: true }));
            }
            if self.lines.cut_short {
                break;
            }
            if self.lines.text.starts_with('%') {
                self.skip_line();
            }
        }
        let (line, starts_line) = (self.lines.number, std::mem::take(&mut self.starts_line));
        let (kind, text) = self.read()?;
        Ok(Some(Token { kind, text, line, starts_line }))
    }

    fn read(&mut self) -> io::Result<(Kind, String)> {
        if self.lines.cut_short {
            return Ok((too_large(GAME_BYTES, "bytes in a line"), self.skip_line()));
        }
        let rest = self.rest();
        let (kind, length) = match rest.as_bytes()[0] {
            b'{' => return self.comment(),
            b'[' => return Ok(self.tag()),
            b';' => {
                let text = rest[1..].to_owned();
                self.skip_line();
                return Ok(comment_token(&text));
            }
            b'(' => (Kind::Open, 1),
            b')' => (Kind::Close, 1),
            b'}' | b']' => (Kind::Bad(Fault::Unopened), 1),
            _ => {
                let mut later = rest.char_indices().skip(1);
                let end = later.find(|&(_, c)| is_space(c) || "{}()[];$*".contains(c));
                (Kind::Word, end.map_or(rest.len(), |(end, _)| end))
            }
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
                self.offset += end + 1;
                return Ok(comment_token(&text));
            }
            let after_blank = rest.trim().is_empty();
            after_result = if after_blank { after_result } else { ends_with_result(rest) };

            // Without these checks, one lost brace would swallow the games that follow.
            let mut is_lost =
                !self.next_line()? || self.lines.cut_short || split_tag(self.rest()).is_some();
            let may_be_game = ((after_blank || after_result)
                && starts_with_first_move(self.rest()))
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

    fn tag(&mut self) -> (Kind, String) {
        let Some((name, value, after)) = split_tag(self.rest()) else {
            return (Kind::Bad(Fault::BadTag), self.skip_line());
        };
        let token = if name.len() + value.len() > TAG_BYTES {
            (too_large(TAG_BYTES, "bytes in a tag"), excerpt(name))
        } else {
            (Kind::Tag(unescape(value)), name.to_owned())
        };
        self.offset = self.lines.text.len() - after.len();
        token
    }
}

/// Whether a line ends an open comment, or shows that its end is lost; `None` if it does neither.
fn closes_comment(line: &str) -> Option<bool> {
    if split_tag(line).is_some() {
        return Some(false);
    }
    line.matches(['{', '}']).next().map(|brace| brace == "}")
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

/// Splits `[Name "value"] rest`. Many programs escape nothing, so the value ends only at a quote
/// that a bracket follows, and at an escaped one if there is no other.
fn split_tag(text: &str) -> Option<(&str, &str, &str)> {
    let (name, body) = text.strip_prefix('[')?.split_once('"')?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_+#=:-".contains(c)) {
        return None;
    }
    let mut fallback = None;
    for (quote, _) in body.match_indices('"') {
        let (value, after) = (&body[..quote], body[quote + 1..].trim_start());
        let Some(after) = after.strip_prefix(']') else { continue };
        if (value.len() - value.trim_end_matches('\\').len()).is_multiple_of(2) {
            return Some((name, value, after));
        }
        fallback = Some((name, value, after));
    }
    fallback
}

/// A backslash escapes a quote or a backslash, and otherwise stands for itself.
fn unescape(value: &str) -> String {
    let mut plain = String::with_capacity(value.len());
    let mut letters = value.chars().peekable();
    while let Some(letter) = letters.next() {
        plain.push(
            letters.next_if(|&c| letter == '\\' && matches!(c, '"' | '\\')).unwrap_or(letter),
        );
    }
    plain
}
