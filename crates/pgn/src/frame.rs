//! The checked tokens of one game, before any move is played.

use kibitzer_board::{Nag, Outcome};

use crate::{
    Fault, GameError,
    lexer::{Kind, Token, is_space},
    limits,
    resemblance::{SINGLE_TAGS, is_like_tag},
    word::{Word, split_number},
};

/// More than writing and annotating a game can add to its tags.
const ADDED_TAGS: usize = 32;

#[derive(Debug)]
pub(crate) struct Tag {
    pub name: String,
    pub value: String,
    pub line: u64,
    offset: u64,
    /// Where it starts in the frame's text.
    index: usize,
}

/// A part of the movetext, with its line and how it is written.
#[derive(Debug)]
pub(crate) struct Item {
    pub part: Part,
    pub line: u64,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Part {
    Number(u32),
    Move,
    Nag(Nag),
    Comment,
    Open,
    Close,
    /// It adds nothing to its move, as `e.p.` does.
    Mark,
    /// A bracket that closes nothing.
    Unopened,
    /// Its line cannot be followed further.
    Bad(Fault),
}

#[derive(Debug, Default)]
pub(crate) struct Frame {
    pub number: u64,
    /// The bytes of the input before the game and its preface.
    pub offset: Option<u64>,
    pub preface: Vec<String>,
    pub tags: Vec<Tag>,
    /// It stops at the error.
    pub movetext: Vec<Item>,
    /// The result that ends the moves, and its line.
    pub outcome: Option<(Outcome, u64)>,
    /// What makes the whole game unreadable.
    pub error: Option<GameError>,
    /// The input as it was, up to a little past the limit.
    text: String,
    /// All ahead of the first tag. Without one, comments belong to the moves and not to the preface.
    before_tags: Vec<String>,
    in_movetext: bool,
    after_blank_line: bool,
    has_mistake: bool,
    /// How many tags stand ahead of the latest blank line.
    tags_before_gap: usize,
    added_tags: usize,
    /// Whether an open comment has been read up to where the next game starts.
    lost_brace: bool,
    /// The index of a word that is the result if no other follows, as it equals the `Result` tag.
    possible_result: Option<usize>,
    plies: usize,
    steps: usize,
    depth: usize,
    bytes: usize,
}

impl Tag {
    pub fn pair(&self) -> (&str, &str) {
        (&self.name, &self.value)
    }
}

impl Frame {
    pub fn new(number: u64) -> Self {
        Self { number, ..Self::default() }
    }

    /// The input as it was, with a blank line after it. Empty if there is none, or too much.
    pub fn text(&self) -> String {
        match self.text.trim().trim_start_matches('\u{feff}') {
            text if text.is_empty() || self.text.len() >= limits::GAME_BYTES => String::new(),
            text => format!("{text}\n\n"),
        }
    }

    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    fn has_tag(&self, name: &str) -> bool {
        self.tags.iter().any(|tag| tag.name == name)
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
                    || (may_begin && self.has_tag(&token.text))
            }
            Kind::Fen => self.in_movetext || self.has_tag("FEN"),
            Kind::Bad(Fault::BadTag) => {
                self.in_movetext && token.starts_line && is_like_tag(&token.text)
            }
            Kind::Word => {
                // After a mistake, the rest of a line may be anything.
                let may_restart = token.starts_line || !self.has_mistake;
                let restarts = may_restart && split_number(&token.text).0 == "1.";
                restarts && self.depth == 0 && self.plies >= 2
            }
            _ => false,
        }
    }

    /// Removes the tags that turn out to be the next game's, given the token that ends this one.
    pub fn take_tags_of_next_game(&mut self, token: &Token) -> Vec<Token> {
        let first = if self.began_at_gap(token) { self.tags_before_gap } else { self.tags.len() };
        let tags = self.tags.split_off(first).into_iter().rev();
        let tokens = tags.map(|Tag { name, value, line, offset, index }| {
            let written = self.text.split_off(index);
            Token { kind: Kind::Tag(value), text: name, written, line, offset, starts_line: true }
        });
        Vec::from_iter(tokens).into_iter().rev().collect()
    }

    /// Whether a token shows that the tags since the latest blank line are another game's. An
    /// `Event` does not, as it starts a game itself.
    fn began_at_gap(&self, token: &Token) -> bool {
        matches!(token.kind, Kind::Tag(_))
            && !self.in_movetext
            && self.outcome.is_none()
            && !self.has_mistake
            && token.text != "Event"
            && SINGLE_TAGS.contains(&token.text.as_str())
            && self.tags[..self.tags_before_gap].iter().any(|tag| tag.name == token.text)
    }

    /// Takes a line that is no PGN, ahead of the game.
    pub fn push_prose(&mut self, token: &Token) {
        self.preface.push(bare(token));
        self.before_tags.push(bare(token));
        self.record(token);
    }

    fn record(&mut self, token: &Token) {
        if token.kind != Kind::BlankLine {
            self.offset.get_or_insert(token.offset);
        }
        if self.offset.is_some() && self.text.len() < limits::GAME_BYTES {
            self.text += &token.written;
        }
    }

    pub fn push(&mut self, token: &Token) {
        self.after_blank_line = token.kind == Kind::BlankLine;
        if self.after_blank_line {
            self.tags_before_gap = self.tags.len();
        }
        self.lost_brace |= token.kind == Kind::Bad(Fault::Unclosed);
        if self.offset.is_some() || !self.after_blank_line {
            self.bytes = self.bytes.saturating_add(token.text.len() + 1);
        }
        let checked = self.check(token);
        self.record(token);
        if let Err(fault) = checked.and(within(self.bytes, limits::GAME_BYTES, "bytes in a game")) {
            self.has_mistake = true;
            let error = || GameError::new(self.number, token.line, culprit(&token.text), fault);
            self.error.get_or_insert_with(error);
        }
    }

    fn check(&mut self, token: &Token) -> Result<(), Fault> {
        let is_early = self.tags.is_empty() && !self.in_movetext && self.error.is_none();
        if is_early && !matches!(token.kind, Kind::Tag(_) | Kind::Fen | Kind::BlankLine) {
            self.before_tags.push(bare(token));
        }
        match &token.kind {
            Kind::Tag(value) => self.tag(token, &token.text, value)?,
            Kind::Fen => self.tag(token, "FEN", &token.text)?,
            Kind::Escape if !self.in_movetext && self.error.is_none() => {
                self.preface.push(token.text.clone());
            }
            Kind::Comment | Kind::Escape => self.add(Part::Comment, token, &token.text),
            Kind::Word => self.word(token)?,
            Kind::Open => {
                (self.depth, self.possible_result) = (self.depth + 1, None);
                within(self.depth, limits::VARIATION_DEPTH, "nested variations")?;
                self.step(Part::Open, token, "(")?;
            }
            Kind::Close if self.depth > 0 => {
                self.depth -= 1;
                self.add(Part::Close, token, ")");
            }
            Kind::Close | Kind::Bad(Fault::Unopened) => {
                self.step(Part::Unopened, token, &token.text)?
            }
            Kind::BlankLine => {}
            Kind::Bad(fault @ Fault::TooLarge { .. }) => {
                // A line too long to read may have held all the moves, and the result.
                self.in_movetext |= token.text.starts_with(char::is_alphanumeric);
                return Err(fault.clone());
            }
            Kind::Bad(fault) => self.mistake(token, &bare(token), fault.clone())?,
        }
        Ok(())
    }

    pub fn finish(mut self) -> Self {
        if let Some(index) = self.possible_result.filter(|_| self.error.is_none()) {
            self.movetext.remove(index);
        }
        self
    }

    fn tag(&mut self, token: &Token, name: &str, value: &str) -> Result<(), Fault> {
        let is_added =
            SINGLE_TAGS.contains(&name) || name == "Annotator" || name.starts_with("Kibitzer");
        if is_added && self.added_tags < ADDED_TAGS && !self.has_tag(name) {
            self.added_tags += 1;
        }
        within(self.tags.len() + 1 - self.added_tags, limits::TAGS, "tags")?;
        self.bytes = self.bytes.saturating_add(value.len());
        if self.tags.is_empty() {
            self.preface = std::mem::take(&mut self.before_tags);
            (self.movetext, self.depth, self.possible_result) = (Vec::new(), 0, None);
        }
        let (line, offset, index) = (token.line, token.offset, self.text.len());
        self.tags.push(Tag { name: name.into(), value: value.into(), line, offset, index });
        Ok(())
    }

    fn word(&mut self, token: &Token) -> Result<(), Fault> {
        let (number, after_number) = split_number(&token.text);
        // Other words may be litter among the tags, and the tags after them are still this game's.
        self.in_movetext |= number.contains('.');
        let is_stated = |tag: &Tag| tag.pair() == ("Result", &token.text);
        let may_be_result = self.depth == 0 && self.tags.iter().any(is_stated);
        let forfeit = || Word { outcome: Some(Outcome::Unknown), ..Word::default() };
        let Some(word) = Word::parse(&token.text).or(may_be_result.then(forfeit)) else {
            return self.mistake(token, &token.text, Fault::Unreadable);
        };

        // `0-0` may be a forfeit by both sides, and `+/-` one by Black.
        let follows_number =
            matches!(self.movetext.last(), Some(Item { part: Part::Number(_), .. }));
        let is_item = word.number.is_none() && word.mv.is_some() != word.nag.is_some();
        self.possible_result =
            (may_be_result && is_item && !follows_number).then_some(self.movetext.len());
        self.in_movetext |= word.mv.is_some() || self.possible_result.is_some();

        if let Some(value) = word.number {
            self.add(Part::Number(value), token, number);
        }
        if let Some(text) = word.mv {
            self.plies += usize::from(self.depth == 0);
            within(self.plies, limits::PLIES, "plies")?;
            self.step(Part::Move, token, text)?;
        }
        let marks = after_number.strip_prefix(word.mv.unwrap_or("")).unwrap_or("");
        match (word.nag, word.outcome) {
            (Some(nag), _) => self.add(Part::Nag(nag), token, marks),
            // Annotators quote other games, result and all.
            (_, Some(outcome)) if self.depth > 0 => {
                self.add(Part::Comment, token, outcome.as_str());
            }
            (_, Some(outcome)) => self.outcome = Some((outcome, token.line)),
            _ if !marks.is_empty() => self.step(Part::Mark, token, marks)?,
            _ => {}
        }
        Ok(())
    }

    /// Among the tags it may be a damaged one, without which the moves would be misread.
    fn mistake(&mut self, token: &Token, text: &str, fault: Fault) -> Result<(), Fault> {
        if !self.in_movetext {
            return Err(fault);
        }
        self.has_mistake = true;
        self.step(Part::Bad(fault), token, text)
    }

    /// Adds an item that counts towards the limit.
    fn step(&mut self, part: Part, token: &Token, text: &str) -> Result<(), Fault> {
        self.steps += 1;
        within(self.steps, limits::MOVES_AND_VARIATIONS, "moves and variations")?;
        self.add(part, token, text);
        Ok(())
    }

    fn add(&mut self, part: Part, token: &Token, text: &str) {
        if self.error.is_none() {
            self.movetext.push(Item { part, line: token.line, text: text.into() });
        }
    }
}

/// A token as it is written, without the space around it.
fn bare(token: &Token) -> String {
    token.written.trim_matches(is_space).into()
}

/// The part of some text that a message names: its first line, without a move number ahead of it.
pub(crate) fn culprit(text: &str) -> &str {
    let (number, rest) = split_number(text.lines().next().unwrap_or(""));
    if rest.is_empty() { number } else { rest }
}

fn within(size: usize, limit: usize, unit: &'static str) -> Result<(), Fault> {
    if size <= limit { Ok(()) } else { Err(Fault::TooLarge { limit, unit }) }
}
