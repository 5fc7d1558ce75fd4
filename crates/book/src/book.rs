//! Reading and probing a Polyglot book.

use std::{
    cmp::Reverse,
    fmt,
    fs::File,
    io::{self, Read},
    path::Path,
};

use kibitzer_board::Move;

use crate::{BookPosition, Entry};

/// A Polyglot opening book.
///
/// It owns its bytes, or borrows them from `include_bytes!` or a memory map: see
/// [`from_bytes`](Self::from_bytes). Positions may be given as a `&Position`, a `&History`, a
/// `&Game` or a [`BookPosition`].
///
/// Collecting [`Entry`]s makes a book, which is how to filter, reweigh or join books:
///
/// ```
/// use kibitzer_book::{Book, Entry, board::Position, polyglot_key};
///
/// let start = Position::start();
/// let entry = |mv| Entry::new(polyglot_key(&start), mv, 1);
/// let book: Book = start.legal_moves().into_iter().map(entry).collect();
/// let f3 = entry(start.parse_san("f3")?);
/// let sounder: Book = book.entries().filter(|&entry| entry != f3).collect();
/// assert_eq!(sounder.moves(&start).len(), 19);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Book<B = Vec<u8>> {
    bytes: B,
}

/// A legal move that a book has for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// How often to play it, relative to the others. 0 means never.
    pub weight: u16,
    /// As [`Entry::learn`].
    pub learn: u32,
}

/// Why a book cannot be read. The format has no signature or checksum, so only its shape is checked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// It has this many bytes, which is not a whole number of entries.
    #[error("not a Polyglot book, or one cut short: its {0} bytes are not a multiple of 16")]
    Length(usize),
    /// The entry at this byte has a lower key than the one before it.
    #[error("not a Polyglot book, or a damaged one: the entry at byte {0} is out of order")]
    Order(usize),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Book {
    /// Reads a whole file into memory.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is not a book.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BookError> {
        Self::read(File::open(path)?)
    }

    /// Reads to the end of the input.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is not a book.
    pub fn read(mut input: impl Read) -> Result<Self, BookError> {
        // Checking the start first keeps a large file of another kind out of memory.
        let mut bytes = Vec::new();
        input.by_ref().take(1 << 16).read_to_end(&mut bytes)?;
        Book::from_bytes(&bytes)?;
        input.read_to_end(&mut bytes)?;
        Self::from_bytes(bytes)
    }
}

impl<B: AsRef<[u8]>> Book<B> {
    /// Takes the bytes of a book without copying them.
    ///
    /// # Errors
    ///
    /// If they are not whole entries in the order of their keys.
    pub fn from_bytes(bytes: B) -> Result<Self, BookError> {
        let book = Self { bytes };
        if !book.as_bytes().len().is_multiple_of(Entry::BYTES) {
            return Err(BookError::Length(book.as_bytes().len()));
        }
        let fall = book.entries().zip(book.entries().skip(1)).position(|(a, b)| a.key > b.key);
        fall.map_or(Ok(book), |index| Err(BookError::Order((index + 1) * Entry::BYTES)))
    }

    /// The book as a `.bin` file holds it.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    fn records(&self) -> &[[u8; Entry::BYTES]] {
        self.as_bytes().as_chunks().0
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.records().len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.records().is_empty()
    }

    /// Every entry, in the file's order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> {
        self.records().iter().map(Entry::from_bytes)
    }

    /// The entries with a key, in the file's order. A header's are left out.
    pub fn entries_for(&self, key: u64) -> impl Iterator<Item = Entry> {
        let records = self.records();
        let first = records.partition_point(|record| Entry::from_bytes(record).key < key);
        let rest = records[first..].iter().map(Entry::from_bytes);
        rest.take_while(move |entry| entry.key == key && key != 0)
    }

    /// The book's moves for a position, in the file's order. Entries that are not legal there are
    /// left out, as two positions may share a key.
    pub fn moves(&self, position: impl Into<BookPosition>) -> Vec<BookMove> {
        let position = position.into();
        let legal = position.position().legal_moves();
        let found = self.entries_for(position.key()).filter_map(|entry| {
            Some(BookMove { mv: entry.among(&legal)?, weight: entry.weight, learn: entry.learn })
        });
        found.collect()
    }

    /// The first of the moves with the highest weight. `None` if no move has a weight above 0.
    pub fn best(&self, position: impl Into<BookPosition>) -> Option<Move> {
        let playable = self.moves(position).into_iter().filter(|found| found.weight > 0);
        playable.min_by_key(|found| Reverse(found.weight)).map(|found| found.mv)
    }

    /// A move chosen in proportion to its weight. `None` if no move has a weight above 0.
    ///
    /// `random_below` gives a random number below its argument, which is never 0. With a seeded
    /// generator, the choice is the same on every machine:
    ///
    /// ```
    /// # use kibitzer_book::{Book, board::History};
    /// # let (book, history): (Book, History) = Default::default();
    /// let mut random = kibitzer_eval::Random::new(7);
    /// let reply = book.choose(&history, |bound| random.below(bound));
    /// # assert_eq!(reply, None);
    /// ```
    pub fn choose(
        &self,
        position: impl Into<BookPosition>,
        random_below: impl FnOnce(usize) -> usize,
    ) -> Option<Move> {
        let moves = self.moves(position);
        let total =
            moves.iter().fold(0_usize, |sum, found| sum.saturating_add(found.weight.into()));
        if total == 0 {
            return None;
        }
        let mut rest = random_below(total) % total;
        for found in moves {
            match rest.checked_sub(found.weight.into()) {
                Some(less) => rest = less,
                None => return Some(found.mv),
            }
        }
        None
    }
}

/// Sorts by key. The entries of one key keep their order.
impl FromIterator<Entry> for Book {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut records: Vec<_> = entries.into_iter().map(Entry::to_bytes).collect();
        records.sort_by_key(|record| Entry::from_bytes(record).key);
        Self { bytes: records.into_flattened() }
    }
}

impl<B: AsRef<[u8]>> fmt::Debug for Book<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("entries", &self.len()).finish_non_exhaustive()
    }
}
