//! The openings that pairs of games start from.

use std::{
    collections::{HashMap, HashSet},
    io::Read,
    sync::Arc,
};

use kibitzer_board::{
    Color, Ending, Epd, FenError, History, Move, PieceValues, Position, PositionError,
};
use kibitzer_eval::Random;
use kibitzer_text::{EntryError, entries};

/// A position to start from and the moves played before the players take over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    start: Position,
    moves: Box<[Move]>,
}

impl Opening {
    /// The opening that leads to the last position of `history`.
    ///
    /// # Errors
    ///
    /// If the game is already over, or has a null move, which engines cannot be told.
    pub fn new(history: &History) -> Result<Self, BookError> {
        if let Some(ending) = history.ending() {
            return Err(BookError::Finished(ending));
        }
        if history.moves().contains(&Move::NULL) {
            return Err(BookError::NullMove);
        }
        Ok(Self { start: *history.start(), moves: history.moves().into() })
    }

    /// The game so far.
    pub fn history(&self) -> History {
        let mut history = History::new(self.start);
        for &mv in &self.moves {
            history.play(mv).expect("the moves came from a history");
        }
        history
    }

    fn last_position(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.play_unchecked(mv))
    }
}

/// Why openings cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// There are none.
    #[error("the book has no openings")]
    Empty,
    /// The rules have already ended the game.
    #[error("the game is already over by {0}")]
    Finished(Ending),
    /// The moves include a null move.
    #[error("an opening cannot have a null move")]
    NullMove,
    /// The text is neither EPD nor FEN.
    #[error(transparent)]
    Syntax(#[from] FenError),
    /// The position breaks a rule.
    #[error(transparent)]
    Illegal(#[from] PositionError),
    /// The input could not be read as text.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// One of the above, in a line of an EPD book.
    #[error("line {line}")]
    Line {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        source: Box<BookError>,
    },
}

/// A list of openings, or a seeded supply of random ones. Clones share the list.
///
/// ```
/// use kibitzer_arena::Book;
///
/// let book = Book::from_epd("4k3/8/8/8/8/8/4P3/4K2R b K - hmvc 12; fmvn 40;\r\n\r\n".as_bytes())?;
/// let first = book.openings().next().unwrap().history();
/// assert_eq!(first.position().to_string(), "4k3/8/8/8/8/8/4P3/4K2R b K - 12 40");
/// # Ok::<(), kibitzer_arena::BookError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Book(Source);

#[derive(Clone, Debug)]
enum Source {
    List(Arc<Vec<Opening>>),
    Random { plies: u16, seed: u64 },
}

impl Book {
    /// A book that is played in the order given.
    ///
    /// # Errors
    ///
    /// If it is empty.
    pub fn new(openings: Vec<Opening>) -> Result<Self, BookError> {
        if openings.is_empty() {
            Err(BookError::Empty)
        } else {
            Ok(Self(Source::List(openings.into())))
        }
    }

    /// Reads one EPD or FEN per line. Blank lines and lines that start with `#` are passed over.
    ///
    /// # Errors
    ///
    /// At the first line that is no opening, or if there is none.
    pub fn from_epd(input: impl Read) -> Result<Self, BookError> {
        let parse = |text: &str| Opening::new(&text.parse::<Epd>()?.position()?.into());
        let opening = |entry| match entry {
            Ok((_, opening)) => Ok(opening),
            Err(EntryError::Text(error)) => Err(BookError::Io(error.into())),
            Err(EntryError::Line { line, error }) => {
                Err(BookError::Line { line, source: Box::new(error) })
            }
        };
        Self::new(entries(input, parse).map(opening).collect::<Result<_, _>>()?)
    }

    /// Walks through a Polyglot book by its weights, for `plies` or until a line ends. All the openings end
    /// in different positions, and there are at most 20,000.
    ///
    /// # Errors
    ///
    /// If the book has no move for the usual start.
    pub fn from_polyglot(
        book: &kibitzer_book::Book,
        plies: u16,
        seed: u64,
    ) -> Result<Self, BookError> {
        let (mut random, mut seen) = (Random::new(seed), HashSet::new());
        // Each position is looked up once, as a book may have any number of entries for it.
        let mut known = HashMap::new();
        let mut choose = |history: &History| {
            let totals = known.entry(kibitzer_book::polyglot_key(history)).or_insert_with(|| {
                let running = book.moves(history).into_iter().scan(0_usize, |total, found| {
                    *total = total.saturating_add(found.weight.into());
                    Some((*total, found.mv))
                });
                Vec::from_iter(running)
            });
            let drawn = random.below(totals.last().map(|it| it.0).filter(|&all| all > 0)?);
            Some(totals[totals.partition_point(|&(total, _)| total <= drawn)].1)
        };
        let walk = |_| {
            let mut history = History::default();
            while history.moves().len() < plies.into()
                && let Some(mv) = choose(&history)
            {
                history.play(mv).ok()?;
            }
            let is_new = !history.moves().is_empty() && seen.insert(history.position().key());
            is_new.then(|| Opening::new(&history).ok())?
        };
        Self::new((0..20_000).filter_map(walk).collect())
    }

    /// Openings of `plies` random moves from the usual start. All end in different positions, with
    /// equal material, no check and no capture that wins material.
    pub fn random(plies: u16, seed: u64) -> Self {
        Self(Source::Random { plies, seed })
    }

    /// The same list in an order that `seed` decides. Random openings stay as they are.
    #[must_use]
    pub fn shuffled(mut self, seed: u64) -> Self {
        if let Source::List(list) = &mut self.0 {
            Random::new(seed).shuffle(Arc::make_mut(list).as_mut_slice());
        }
        self
    }

    /// The number of openings; `None` for random ones.
    pub fn size(&self) -> Option<usize> {
        match &self.0 {
            Source::List(list) => Some(list.len()),
            Source::Random { .. } => None,
        }
    }

    /// How many openings end in the same position as an earlier one.
    pub fn duplicates(&self) -> usize {
        let Source::List(list) = &self.0 else { return 0 };
        let distinct: HashSet<u64> =
            list.iter().map(|opening| opening.last_position().key()).collect();
        list.len() - distinct.len()
    }

    /// Each opening once, in order. Random ones end when new ones become too rare to find.
    pub fn openings(&self) -> Box<dyn Iterator<Item = Opening> + Send + '_> {
        const ATTEMPTS: usize = 10_000;
        match self.0 {
            Source::List(ref list) => Box::new(list.iter().cloned()),
            Source::Random { plies, seed } => {
                let (mut random, mut seen) = (Random::new(seed), HashSet::new());
                let next = move || {
                    let mut attempts =
                        (0..ATTEMPTS).filter_map(|_| random_opening(plies, &mut random));
                    attempts.find(|opening| seen.insert(opening.last_position().key()))
                };
                Box::new(std::iter::from_fn(next).fuse())
            }
        }
    }

    /// Text that differs between books with other openings or another order.
    pub(crate) fn fingerprint(&self) -> String {
        match &self.0 {
            Source::Random { plies, seed } => format!("{plies} random plies, seed {seed}"),
            Source::List(list) => {
                let mix = |digest, opening: &Opening| {
                    Random::new(digest ^ opening.last_position().key()).bits()
                };
                format!("{} openings, digest {:016x}", list.len(), list.iter().fold(0, mix))
            }
        }
    }
}

fn random_opening(plies: u16, random: &mut Random) -> Option<Opening> {
    let mut history = History::default();
    for _ in 0..plies {
        history.play(random.legal_move(history.position())?).ok()?;
    }
    is_level(history.position()).then(|| Opening::new(&history).ok())?
}

fn is_level(position: &Position) -> bool {
    let values = &PieceValues::CLASSIC;
    let material = |color: Color| -> i32 {
        let own = position.pieces().iter().filter(|(_, piece)| piece.color() == color);
        own.map(|(_, piece)| values.of(piece.role())).sum()
    };
    material(Color::White) == material(Color::Black)
        && !position.is_check()
        && position.legal_moves().into_iter().all(|mv| position.exchange(mv, values) <= 0)
}
