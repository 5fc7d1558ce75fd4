//! Finding the games in a stream.

use std::{fmt, io::Read, iter::FusedIterator};

use kibitzer_board::Game;

use crate::{
    Error, Fault,
    build::build,
    error::excerpt,
    frame::Frame,
    lexer::{Kind, Lexer, Token},
    word::{Word, split_number},
};

/// An iterator over the games of a PGN file. It does its own buffering.
///
/// ```
/// let games: Vec<_> = kibitzer_pgn::Reader::new(&b"1. e4 * 1. d4 d5 *"[..]).collect::<Result<_, _>>()?;
/// assert_eq!(games[1].moves().len(), 2);
/// # Ok::<(), kibitzer_pgn::Error>(())
/// ```
pub struct Reader<R> {
    lexer: Lexer<R>,
    /// The token that ended the last game or stray text without being part of it.
    held: Option<Token>,
    games: u64,
    finished: bool,
}

impl<R: Read> Reader<R> {
    /// A reader at the start of its input.
    pub fn new(input: R) -> Self {
        Self { lexer: Lexer::new(input), held: None, games: 0, finished: false }
    }

    /// How many games have been met, wrong ones included. That is the last game's number.
    pub fn games_seen(&self) -> u64 {
        self.games
    }

    fn next_token(&mut self) -> Result<Option<Token>, Error> {
        if let Some(token) = self.held.take() {
            return Ok(Some(token));
        }
        let token = self.lexer.next_token()?;
        // Later on, zero bytes are damage that spoils only the game that holds them.
        if self.lexer.saw_binary && self.games == 0 { Err(Error::NotText) } else { Ok(token) }
    }

    /// Reads up to and including the first token of a game.
    fn begin_frame(&mut self) -> Result<Option<Frame>, Error> {
        let mut frame = Frame::new(self.games + 1);
        let mut stray = None;
        while let Some(token) = self.next_token()? {
            if matches!(token.kind, Kind::BlankLine | Kind::Comment) {
                frame.push(&token);
            } else if !begins_game(&token) {
                // An open comment has been read up to the line where the next game starts.
                let is_whole = token.kind == Kind::Bad(Fault::Unclosed);
                let rest = if is_whole { String::new() } else { self.lexer.skip_line() };
                let text = excerpt(&(token.text + &rest));
                stray.get_or_insert(Error::StrayText { line: token.line, text });
            } else if stray.is_some() && self.games > 0 {
                self.held = Some(token);
                break;
            } else {
                frame.push(&token);
                self.games += 1;
                return Ok(Some(frame));
            }
        }
        stray.map_or(Ok(None), Err)
    }

    fn read_game(&mut self) -> Result<Option<Game>, Error> {
        let Some(mut frame) = self.begin_frame()? else { return Ok(None) };
        while let Some(token) = self.next_token()? {
            if frame.ends_before(&token) {
                self.held = Some(token);
                break;
            }
            frame.push(&token);
        }
        build(&frame.finish()).map(Some)
    }
}

fn begins_game(token: &Token) -> bool {
    match &token.kind {
        Kind::Tag(_) | Kind::Bad(Fault::TooLarge { .. }) => true,
        Kind::Bad(Fault::BadTag) => token.text.contains('"'),
        Kind::Word => {
            let is_move = Word::parse(&token.text).is_some_and(|word| word.mv.is_some());
            match split_number(&token.text).0 {
                "" => is_move,
                number => number == "1" || number.starts_with("1."),
            }
        }
        _ => false,
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Game, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let item = self.read_game().transpose();
        self.finished = matches!(item, None | Some(Err(Error::Io(_) | Error::NotText)));
        item
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("games_seen", &self.games).finish_non_exhaustive()
    }
}
