//! The flags that choose the openings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kibitzer::arena::{Book, Opening, polyglot};
use kibitzer_pgn::{Content, Reader};
use kibitzer_text::Decoded;

use crate::{flags::ReadingFlags, outcome::warn};

const BOOK_EXTENSIONS: [&str; 3] = ["pgn", "epd", "fen"];
const DEFAULT_PLIES: u16 = 8;

#[derive(clap::Args)]
#[command(next_help_heading = "Openings")]
pub struct Openings {
    /// Openings in EPD, FEN or PGN, or a folder of them, played in order; or a Polyglot .bin [default: random openings]
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,

    /// The length of a random or Polyglot opening [default: 8], or the most to take of a PGN game
    #[arg(long, value_name = "PLIES")]
    opening_plies: Option<u16>,

    /// Shuffle the book, or draw other random openings
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    #[command(flatten)]
    reading: ReadingFlags,
}

impl Openings {
    pub fn load(&self, path: Option<&Path>, stage: u64) -> Result<Book> {
        // Neighbouring seeds must not share a stream between their stages.
        let seed = self.seed.unwrap_or(0) ^ (stage << 63);
        let Some(path) = path else {
            return Ok(Book::random(self.opening_plies.unwrap_or(DEFAULT_PLIES), seed));
        };
        let book = self.read(path, seed).with_context(|| path.display().to_string())?;
        if let duplicates @ 1.. = book.duplicates() {
            warn(format_args!(
                "{}: openings that repeat an earlier one: {duplicates}",
                path.display()
            ));
        }
        Ok(if self.seed.is_some() { book.shuffled(seed) } else { book })
    }

    fn read(&self, path: &Path, seed: u64) -> Result<Book> {
        if is_polyglot(path) {
            let book = polyglot::Book::read(kibitzer_text::open(path)?)?;
            return Ok(Book::from_polyglot(
                &book,
                self.opening_plies.unwrap_or(DEFAULT_PLIES),
                seed,
            )?);
        }
        let mut openings = Vec::new();
        let options = self.reading.options();
        for file in kibitzer_text::files([path], &BOOK_EXTENSIONS)? {
            match Content::open(file)? {
                Content::Positions(list) => {
                    openings
                        .extend(Book::from_epd(Decoded::new(list, options.encoding))?.openings());
                }
                Content::Games(pgn) => {
                    for (number, game) in (1..).zip(Reader::with_options(pgn, options)) {
                        let mut history = kibitzer::History::from(game?);
                        history.truncate(self.opening_plies.map_or(usize::MAX, usize::from));
                        openings.push(
                            Opening::new(&history).with_context(|| format!("game {number}"))?,
                        );
                    }
                }
            }
        }
        Ok(Book::new(openings)?)
    }
}

/// The format has no signature, so its name must tell.
fn is_polyglot(path: &Path) -> bool {
    path.to_string_lossy()
        .to_lowercase()
        .trim_end_matches(".zst")
        .trim_end_matches(".gz")
        .ends_with(".bin")
}

/// The files of a book.
pub fn files_of(book: &PathBuf) -> Vec<PathBuf> {
    kibitzer_text::files([book], &BOOK_EXTENSIONS).unwrap_or_default()
}
