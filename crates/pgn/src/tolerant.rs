//! Finding the games in any text, token by token. It is the plain twin of [`regular`](crate::regular).

use std::{collections::VecDeque, io::Read};

use crate::{
    Encoding, Error, Fault,
    error::excerpt,
    frame::Frame,
    lexer::{Kind, Lexer, Token},
    limits::GAME_BYTES,
    resemblance::{is_like_game, is_like_tag, is_move},
    word::split_number,
};

/// How many comments may wait to learn which of two games they belong to.
const WAITING_COMMENTS: usize = 8;

pub(crate) struct Framer<R> {
    pub lexer: Lexer<R>,
    /// Tokens that were read with the last game or stray text without being part of it.
    held: VecDeque<Token>,
    pub games: u64,
    /// Whether the input is a later part of a file.
    pub follows_games: bool,
    /// The comments after the last game, once the input has ended.
    pub closing_text: String,
}

impl<R: Read> Framer<R> {
    pub fn new(input: R, encoding: Option<Encoding>) -> Self {
        Self {
            lexer: Lexer::new(input, encoding),
            held: VecDeque::new(),
            games: 0,
            follows_games: false,
            closing_text: String::new(),
        }
    }

    pub fn is_at_start(&self) -> bool {
        self.games == 0 && !self.follows_games
    }

    /// Gives back what was read of the next game, if that leaves the input between two lines.
    pub fn stop_between_lines(&mut self) -> bool {
        if self.held.len() == 1 && self.lexer.take_back(&self.held[0]) {
            self.held.clear();
        }
        self.held.is_empty() && self.lexer.is_at_line_end()
    }

    fn next_token(&mut self) -> Result<Option<Token>, Error> {
        if let Some(token) = self.held.pop_front() {
            return Ok(Some(token));
        }
        let token = self.lexer.next_token()?;
        // Later on, zero bytes are damage that spoils only the game that holds them.
        if self.lexer.saw_binary && self.is_at_start() { Err(Error::NotText) } else { Ok(token) }
    }

    /// Reads up to and including the first token of a game.
    fn begin_frame(&mut self) -> Result<Option<Frame>, Error> {
        let mut frame = Frame::new(self.games + 1);
        let mut stray = None;
        // Prose is passed over only ahead of the first game, and only if none of it is PGN.
        let mut is_prose = self.is_at_start();
        let mut bracket_line = None;
        while let Some(mut token) = self.next_token()? {
            if frame.text_bytes() > GAME_BYTES / 2 && token.kind != Kind::BlankLine {
                // So much is no preface, and would leave no room for the game.
                stray.get_or_insert((token.line, excerpt(&token.text)));
                self.held.push_front(token);
                break;
            } else if matches!(token.kind, Kind::BlankLine | Kind::Comment | Kind::Escape) {
                frame.push(&token);
            } else if !begins_game(&token) {
                // An open comment has been read up to the line where the next game starts.
                if token.kind != Kind::Bad(Fault::Unclosed) {
                    self.lexer.extend_to_line_end(&mut token);
                }
                if is_prose && is_like_game(&token.text) {
                    (is_prose, stray) = (false, None);
                }
                let place = || (token.line, excerpt(&token.text));
                stray.get_or_insert_with(place);
                bracket_line = (token.kind == Kind::Bad(Fault::BadTag)).then(place);
                frame.push_prose(&token);
            } else {
                // A line in brackets right above the tags was meant as one of them.
                if let (true, Kind::Tag(_), Some((line, text))) =
                    (is_prose, &token.kind, bracket_line)
                    && line + 1 == token.line
                {
                    (is_prose, stray) = (false, Some((line, text)));
                }
                if stray.is_some() && !is_prose {
                    self.held.push_front(token);
                    break;
                }
                frame.push(&token);
                self.games += 1;
                return Ok(Some(frame));
            }
        }
        if let Some((line, text)) = stray {
            return Err(Error::StrayText { line, text, whole: frame.text() });
        }
        self.closing_text = frame.text();
        Ok(None)
    }

    pub fn next_frame(&mut self) -> Result<Option<Frame>, Error> {
        let Some(mut frame) = self.begin_frame()? else { return Ok(None) };
        // Comments on lines after the result introduce the next game if its moves follow at once.
        let mut waiting = Vec::new();
        while let Some(token) = self.next_token()? {
            if frame.ends_before(&token) {
                let mut next = frame.take_tags_of_next_game(&token);
                if token.kind == Kind::Word && begins_game(&token) {
                    next.append(&mut waiting);
                }
                self.held = next.into_iter().chain([token]).chain(self.held.drain(..)).collect();
                break;
            }
            if frame.outcome.is_some() && (token.starts_line || !waiting.is_empty()) {
                waiting.push(token);
                if waiting.len() > WAITING_COMMENTS {
                    frame.push(&waiting.remove(0));
                }
            } else {
                frame.push(&token);
            }
        }
        waiting.iter().for_each(|comment| frame.push(comment));
        Ok(Some(frame.finish()))
    }
}

fn begins_game(token: &Token) -> bool {
    match &token.kind {
        Kind::Tag(_) | Kind::Fen | Kind::Bad(Fault::TooLarge { .. }) => true,
        Kind::Bad(Fault::BadTag) => is_like_tag(&token.text),
        Kind::Word => match split_number(&token.text).0 {
            "" => is_move(&token.text),
            number => number == "1" || number.starts_with("1."),
        },
        _ => false,
    }
}
