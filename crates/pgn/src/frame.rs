//! The checked tokens of one game, before any move is played.

use kibitzer_board::{Nag, Outcome};

use crate::{
    Fault, GameError,
    error::excerpt,
    lexer::{Kind, Token},
    limits,
    resemblance::{SINGLE_TAGS, is_like_tag},
    word::{Word, split_number},
};

/// Where a token was written, and how.
#[derive(Debug)]
pub(crate) struct Source {
    pub line: u64,
    pub offset: u64,
    pub text: String,
}

/// A part of the movetext.
#[derive(Debug)]
pub(crate) enum Item {
    Number(u32, Source),
    Move(Source),
    Nag(Nag),
    Comment(String),
    Open(Source),
    Close,
}

#[derive(Debug, Default)]
pub(crate) struct Frame {
    pub number: u64,
    /// The bytes of the input before the game.
    pub offset: Option<u64>,
    /// It stops at the first error.
    pub movetext: Vec<Item>,
    /// Each name with its value.
    pub tags: Vec<(String, Source)>,
    pub outcome: Option<Outcome>,
    pub error: Option<GameError>,
    in_movetext: bool,
    after_blank_line: bool,
    /// How many tags stand ahead of the latest blank line.
    tags_before_gap: usize,
    /// Whether an open comment has been read up to where the next game starts.
    lost_brace: bool,
    /// The index of a word that is the result if no other follows, as it equals the `Result` tag.
    possible_result: Option<usize>,
    plies: usize,
    moves_and_variations: usize,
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
            Kind::Fen => self.in_movetext || self.tags.iter().any(|(name, _)| name == "FEN"),
            Kind::Bad(Fault::BadTag) => {
                self.in_movetext && token.starts_line && is_like_tag(&token.text)
            }
            Kind::Word => {
                // After an error, the rest of a line may be anything.
                let may_restart = token.starts_line || self.error.is_none();
                let restarts = may_restart && split_number(&token.text).0 == "1.";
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
        if !self.after_blank_line {
            self.offset.get_or_insert(token.offset);
        }
        self.lost_brace |= token.kind == Kind::Bad(Fault::Unclosed);
        self.bytes = self.bytes.saturating_add(token.text.len() + 1);
        let checked = match &token.kind {
            Kind::Tag(value) => self.tag(token, &token.text, value),
            Kind::Fen => self.tag(token, "FEN", &token.text),
            Kind::Comment => {
                self.add(Item::Comment(token.text.clone()));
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
            let (number, rest) = split_number(&token.text);
            self.fail(token.line, if rest.is_empty() { number } else { rest }, fault);
        }
    }

    /// Makes the checks that have to wait for the end.
    pub fn finish(mut self) -> Self {
        if self.depth > 0 {
            self.fail(self.outermost_bracket_line, "(", Fault::Unclosed);
        }
        if let Some(index) = self.possible_result.filter(|_| self.error.is_none()) {
            self.movetext.remove(index);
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

    fn tag(&mut self, token: &Token, name: &str, value: &str) -> Result<(), Fault> {
        within(self.tags.len() + 1, limits::TAGS, "tags")?;
        self.bytes = self.bytes.saturating_add(value.len());
        if self.tags.is_empty() {
            // Comments ahead of the tags stand outside the game.
            self.movetext.clear();
            (self.offset, self.possible_result) = (Some(token.offset), None);
        }
        self.tags.push((name.to_owned(), source(token, value)));
        Ok(())
    }

    fn word(&mut self, token: &Token) -> Result<(), Fault> {
        let number = split_number(&token.text).0;
        // Other words may be litter among the tags, and the tags after them are still this game's.
        self.in_movetext |= number.contains('.');
        let is_stated =
            |(name, value): &(String, Source)| name == "Result" && value.text == token.text;
        let may_be_result = self.depth == 0 && self.tags.iter().any(is_stated);
        let forfeit = || Word { outcome: Some(Outcome::Unknown), ..Word::default() };
        let word =
            Word::parse(&token.text).or(may_be_result.then(forfeit)).ok_or(Fault::Unreadable)?;

        // `0-0` may be a forfeit by both sides, and `+/-` one by Black.
        let follows_number = matches!(self.movetext.last(), Some(Item::Number(..)));
        let is_item = word.number.is_none() && word.mv.is_some() != word.nag.is_some();
        self.possible_result =
            (may_be_result && is_item && !follows_number).then_some(self.movetext.len());
        self.in_movetext |= word.mv.is_some() || self.possible_result.is_some();

        if let Some(value) = word.number {
            self.add(Item::Number(value, source(token, number)));
        }
        if let Some(text) = word.mv {
            self.plies += usize::from(self.depth == 0);
            within(self.plies, limits::PLIES, "plies")?;
            self.count_step()?;
            self.add(Item::Move(source(token, text)));
        }
        if let Some(nag) = word.nag {
            self.add(Item::Nag(nag));
        }
        match word.outcome {
            // Annotators quote other games, result and all.
            Some(outcome) if self.depth > 0 => self.add(Item::Comment(outcome.as_str().into())),
            outcome => self.outcome = outcome,
        }
        Ok(())
    }

    fn open(&mut self, token: &Token) -> Result<(), Fault> {
        if self.depth == 0 {
            self.outermost_bracket_line = token.line;
        }
        (self.depth, self.possible_result) = (self.depth + 1, None);
        within(self.depth, limits::VARIATION_DEPTH, "nested variations")?;
        self.count_step()?;
        self.add(Item::Open(source(token, "(")));
        Ok(())
    }

    fn close(&mut self) -> Result<(), Fault> {
        self.depth = self.depth.checked_sub(1).ok_or(Fault::Unopened)?;
        self.add(Item::Close);
        Ok(())
    }

    fn count_step(&mut self) -> Result<(), Fault> {
        self.moves_and_variations += 1;
        within(self.moves_and_variations, limits::MOVES_AND_VARIATIONS, "moves and variations")
    }

    fn add(&mut self, item: Item) {
        if self.error.is_none() {
            self.movetext.push(item);
        }
    }
}

fn source(token: &Token, text: &str) -> Source {
    Source { line: token.line, offset: token.offset, text: text.to_owned() }
}

fn within(size: usize, limit: usize, unit: &'static str) -> Result<(), Fault> {
    if size <= limit { Ok(()) } else { Err(Fault::TooLarge { limit, unit }) }
}
