//! The checked tokens of one game, with the moves written so that pgn-reader loses none.

use std::io::Write;

use kibitzer_board::Outcome;

use crate::{
    Fault, GameError,
    error::excerpt,
    lexer::{Kind, Token},
    limits,
    resemblance::{SINGLE_TAGS, is_like_tag},
    word::{Word, split_number},
};

/// Stands for `}` inside a comment, as one that began with `;` may hold it. UTF-8 has no such byte.
pub(crate) const CLOSING_BRACE: u8 = 0xff;

/// Where a token was written, and how.
#[derive(Debug)]
pub(crate) struct Source {
    pub line: u64,
    pub text: String,
}

#[derive(Debug, Default)]
pub(crate) struct Frame {
    pub number: u64,
    /// Moves, glyphs, comments and brackets. It stops at the first error.
    pub movetext: Vec<u8>,
    /// Each name with its value. These bypass pgn-reader, which misreads `\\\"` in a value.
    pub tags: Vec<(String, Source)>,
    /// Each move and each opening bracket of `movetext`.
    pub steps: Vec<Source>,
    pub outcome: Option<Outcome>,
    pub error: Option<GameError>,
    in_movetext: bool,
    after_blank_line: bool,
    /// How many tags stand ahead of the latest blank line.
    tags_before_gap: usize,
    /// Whether an open comment has been read up to where the next game starts.
    lost_brace: bool,
    plies: usize,
    depth: usize,
    outermost_bracket_line: u64,
    bytes: usize,
}

impl Frame {
    pub fn new(number: u64) -> Self {
        Self { number, ..Self::default() }
    }

    /// Whether a token lies beyond the end of this game.
    pub fn ends_before(&self, token: &Token) -> bool {
        if self.lost_brace {
            return true;
        }
        if self.outcome.is_some() {
            return token.kind != Kind::Comment;
        }
        match token.kind {
            // Only a repeated tag tells two games without moves from one with a gap in its tags.
            Kind::Tag(_) => {
                let may_begin = self.after_blank_line || token.text == "Event";
                self.in_movetext
                    || self.began_at_gap(token)
                    || (may_begin && self.tags.iter().any(|(name, _)| *name == token.text))
            }
            Kind::Bad(Fault::BadTag) => {
                self.in_movetext && token.starts_line && is_like_tag(&token.text)
            }
            Kind::Word => {
                let restarts = token.starts_line && split_number(&token.text).0 == "1.";
                restarts && self.depth == 0 && self.plies >= 2
            }
            _ => false,
        }
    }

    /// Removes the tags that turn out to be the next game's, given the token that ends this one.
    pub fn take_tags_of_next_game(&mut self, token: &Token) -> Vec<(String, Source)> {
        if self.began_at_gap(token) {
            self.tags.split_off(self.tags_before_gap)
        } else {
            Vec::new()
        }
    }

    /// Whether a token shows that the tags since the latest blank line are another game's. An
    /// `Event` does not, as it starts a game itself.
    fn began_at_gap(&self, token: &Token) -> bool {
        matches!(token.kind, Kind::Tag(_))
            && !self.in_movetext
            && self.outcome.is_none()
            && self.error.is_none()
            && token.text != "Event"
            && SINGLE_TAGS.contains(&token.text.as_str())
            && self.tags[..self.tags_before_gap].iter().any(|(name, _)| *name == token.text)
    }

    pub fn push(&mut self, token: &Token) {
        self.after_blank_line = token.kind == Kind::BlankLine;
        if self.after_blank_line {
            self.tags_before_gap = self.tags.len();
        }
        self.lost_brace |= token.kind == Kind::Bad(Fault::Unclosed);
        self.bytes = self.bytes.saturating_add(token.text.len() + 1);
        let checked = match &token.kind {
            Kind::Tag(value) => self.tag(token, value),
            Kind::Comment => {
                self.comment(&token.text);
                Ok(())
            }
            Kind::Word => self.word(token),
            Kind::Open => self.open(token),
            Kind::Close => self.close(),
            Kind::BlankLine => Ok(()),
            Kind::Bad(fault) => {
                // A line too long to read may have held all the moves, and the result.
                let is_too_large = matches!(fault, Fault::TooLarge { .. });
                self.in_movetext |= is_too_large && token.text.starts_with(char::is_alphanumeric);
                Err(fault.clone())
            }
        };
        let checked = checked.and(within(self.bytes, limits::GAME_BYTES, "bytes in a game"));
        if let Err(fault) = checked {
            self.fail(token.line, split_number(&token.text).1, fault);
        }
    }

    /// Makes the checks that have to wait for the end.
    pub fn finish(mut self) -> Self {
        if self.depth > 0 {
            self.fail(self.outermost_bracket_line, "(", Fault::Unclosed);
        }
        self
    }

    pub fn error_at(&self, line: u64, token: &str, fault: Fault) -> GameError {
        GameError { game: self.number, line, token: excerpt(token), fault }
    }

    fn fail(&mut self, line: u64, token: &str, fault: Fault) {
        if self.error.is_none() {
            self.error = Some(self.error_at(line, token, fault));
        }
    }

    fn tag(&mut self, token: &Token, value: &str) -> Result<(), Fault> {
        within(self.tags.len() + 1, limits::TAGS, "tags")?;
        self.bytes = self.bytes.saturating_add(value.len());
        if self.tags.is_empty() {
            // Comments ahead of the tags stand outside the game.
            self.movetext.clear();
        }
        self.tags.push((token.text.clone(), Source { line: token.line, text: value.to_owned() }));
        Ok(())
    }

    fn comment(&mut self, text: &str) {
        if self.error.is_none() {
            self.movetext.push(b'{');
            self.movetext.extend(text.bytes().map(|b| if b == b'}' { CLOSING_BRACE } else { b }));
            self.movetext.push(b'}');
        }
    }

    fn word(&mut self, token: &Token) -> Result<(), Fault> {
        // Other words may be litter among the tags, and the tags after them are still this game's.
        self.in_movetext |= split_number(&token.text).0.contains('.');
        let word = Word::parse(&token.text).ok_or(Fault::Unreadable)?;
        self.in_movetext |= word.mv.is_some();
        if let Some((text, san)) = word.mv {
            self.plies += usize::from(self.depth == 0);
            within(self.plies, limits::PLIES, "plies")?;
            self.step(token.line, text)?;
            self.write(san);
        }
        if let Some(nag) = word.nag {
            self.write(nag);
        }
        match word.outcome {
            // Annotators quote other games, result and all.
            Some(outcome) if self.depth > 0 => self.comment(outcome.as_str()),
            outcome => self.outcome = outcome,
        }
        Ok(())
    }

    fn open(&mut self, token: &Token) -> Result<(), Fault> {
        if self.depth == 0 {
            self.outermost_bracket_line = token.line;
        }
        self.depth += 1;
        within(self.depth, limits::VARIATION_DEPTH, "nested variations")?;
        self.step(token.line, "(")?;
        self.write('(');
        Ok(())
    }

    fn close(&mut self) -> Result<(), Fault> {
        self.depth = self.depth.checked_sub(1).ok_or(Fault::Unopened)?;
        self.write(')');
        Ok(())
    }

    fn step(&mut self, line: u64, text: &str) -> Result<(), Fault> {
        within(self.steps.len() + 1, limits::MOVES_AND_VARIATIONS, "moves and variations")?;
        if self.error.is_none() {
            self.steps.push(Source { line, text: text.to_owned() });
        }
        Ok(())
    }

    fn write(&mut self, item: impl std::fmt::Display) {
        if self.error.is_none() {
            write!(self.movetext, "{item} ").expect("a vector takes any bytes");
        }
    }
}

fn within(size: usize, limit: usize, unit: &'static str) -> Result<(), Fault> {
    if size <= limit { Ok(()) } else { Err(Fault::TooLarge { limit, unit }) }
}
