//! Whole games, one after another.

use std::{fmt, io::Read, iter::FusedIterator};

use kibitzer_board::Game;

use crate::{Encoding, Error, Language, RawGame, Scanner};

/// What a reader cannot tell from the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The text's encoding, if it is not to be [guessed](crate#what-is-accepted).
    pub encoding: Option<Encoding>,
    /// The language of the piece letters.
    pub language: Language,
}

impl Options {
    /// Names the encoding.
    #[must_use]
    pub fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// Names the language.
    #[must_use]
    pub fn with_language(self, language: Language) -> Self {
        Self { language, ..self }
    }
}

/// An iterator over the games of a PGN file. It does its own buffering.
///
/// A game's [`Slip`](crate::Slip)s come just before it, so stopping at the first error lets none pass.
///
/// ```
/// let games: Vec<_> = kibitzer_pgn::Reader::new(&b"1. e4 * 1. d4 d5 *"[..]).collect::<Result<_, _>>()?;
/// assert_eq!(games[1].moves().len(), 2);
/// # Ok::<(), kibitzer_pgn::Error>(())
/// ```
pub struct Reader<R> {
    scanner: Scanner<R>,
    /// A game that waits for its slips to be given.
    mended: Option<Game>,
}

impl<R: Read> Reader<R> {
    /// A reader at the start of its input.
    pub fn new(input: R) -> Self {
        Self::with_options(input, Options::default())
    }

    /// The same for another encoding or language.
    pub fn with_options(input: R, options: Options) -> Self {
        Self { scanner: Scanner::with_options(input, options), mended: None }
    }

    /// How many games have been met, wrong ones included. That is the last game's number.
    pub fn games_seen(&self) -> u64 {
        self.scanner.games_seen()
    }

    /// As [`Scanner::closing_text`].
    pub fn closing_text(&self) -> &str {
        self.scanner.closing_text()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Game, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.mended.is_none() {
            match self.scanner.next_game()?.and_then(RawGame::game) {
                Ok(game) if !self.scanner.slips.is_empty() => self.mended = Some(game),
                other => return Some(other),
            }
        }
        let slip = self.scanner.slips.pop_front();
        slip.map(|slip| Err(Error::Slip(slip))).or_else(|| self.mended.take().map(Ok))
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reader").field(&self.scanner).finish()
    }
}
