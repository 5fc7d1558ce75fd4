//! Chess openings: Polyglot books, and the names of openings.
//!
//! An [`Opening`] is found by position, so the order of the moves does not matter:
//!
//! ```
//! use kibitzer_book::{Opening, board::Game};
//!
//! let mut game = Game::default();
//! for text in ["c4", "e6", "Nc3", "Nf6", "d4", "Bb4", "h3"] {
//!     game.play(game.position().parse_san(text)?)?;
//! }
//! let opening = Opening::of_game(&game).unwrap();
//! assert_eq!((opening.eco(), opening.name()), ("E20", "Nimzo-Indian Defense"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Book`] is read from a `.bin` file with [`Book::open`], or made from games by a
//! [`BookBuilder`]:
//!
//! ```
//! use kibitzer_book::{BookBuilder, board::{Game, Position}};
//!
//! let start = Position::start();
//! let mut game = Game::new(start);
//! game.play(start.parse_san("e4")?)?;
//!
//! let mut builder = BookBuilder::new();
//! builder.add_game(&game);
//! let book = builder.build();
//! assert_eq!(book.best(&start), Some(start.parse_san("e4")?));
//! assert_eq!(book.as_bytes().len(), 16);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The names are those of [lichess-org/chess-openings](https://github.com/lichess-org/chess-openings)
//! (CC0). They are compiled in as sorted tables, so they cost nothing at start-up.

#![forbid(unsafe_code)]

mod book;
mod builder;
mod entry;
mod key;
mod opening;
mod tallies;

pub use book::{Book, BookError, BookMove};
pub use builder::{BookBuilder, Weighting};
pub use entry::Entry;
pub use key::{BookPosition, polyglot_key};
pub use kibitzer_board as board;
pub use opening::{Opening, is_known_move, is_known_position};
