//! Reads PGN into legal [`Game`](kibitzer_board::Game)s, one at a time and in bounded memory.
//!
//! A mistake gives an error that says where, and costs as little of the game as it can:
//!
//! ```
//! use kibitzer_pgn::Reader;
//!
//! let pgn = "1. e4 e9 2. Nf3 *\n\n[White \"Réti\"]\n\n1. Nf3 { flexible } (1. e4) d5 *\n";
//! let mut games = Reader::new(pgn.as_bytes());
//!
//! let error = games.next().unwrap().unwrap_err();
//! assert_eq!(error.to_string(), "line 1: game 1: \"e9\" is not a move; the rest of the game is kept as a comment");
//! assert!(games.next().unwrap()?.to_string().contains("1. e4 { e9 2. Nf3 } *"));
//!
//! let game = games.next().unwrap()?;
//! assert_eq!(game.tags.get("White"), Some("Réti"));
//! assert_eq!(game.moves().len(), 2);
//! # Ok::<(), kibitzer_pgn::Error>(())
//! ```
//!
//! Tags, comments, glyphs and variations are all kept, and a game's `Display` writes them back. A
//! comment after a variation joins the move before, and so moves ahead of the variation. If a tag
//! is repeated, the last value keeps the name and the others get `Name_1`, `Name_2` and so on.
//!
//! A [`Scanner`] gives less for less work, and allocates nothing for a game as programs write it: the
//! tags alone, or the main line. [`scan_parallel`] does that on several threads.
//!
//! # What is accepted
//!
//! - UTF-8, and UTF-16 with a byte-order mark; LF, CRLF or CR. Another encoding, such as Latin-1 or
//!   Windows-1251, is guessed unless [`Options`] name it.
//! - Games without tags, moves or a result; blank lines anywhere, or none between games.
//! - `0-0`, figurines, `e.p.`, long algebraic and UCI moves, null moves, and signs such as `+-`.
//! - Typed games: either case, commas, curly quotes, a FEN above the moves, and the piece letters of
//!   another [`Language`].
//! - Results of forfeits, such as `0-0` or `½-0`. The tag is kept, and the outcome is unknown.
//! - Chess and Chess960. Castling rights written as rook files mean Chess960, whatever the tags
//!   say. Castling rights and en passant squares that the pieces rule out are dropped.
//!
//! Comments and `%` lines ahead of a game, and prose ahead of the first, are its
//! [`preface`](kibitzer_board::Game::preface). Those after the last are the [`Reader::closing_text`].
//! A move numbered `1.` after others starts a new game. Sizes are bounded by the [`limits`].
//!
//! # Mistakes
//!
//! These are [`Slip`]s: each is reported, and the game is given too.
//!
//! - A move that cannot be played, or a wrong move number. The rest of the main line, or the whole
//!   variation, becomes a comment.
//! - A bracket that closes nothing.
//! - A result that disagrees with a mate, or with the `Result` tag, which counts.
//!
//! A game with a damaged tag, of another variant or language, or whose first move cannot be played, is
//! not given. [`Error::text`] has it as it was written.
//!
//! # Features
//!
//! `pgn-reader` adds `GameBuilder`, a visitor for programs that use that crate, which is under the GPL.

#![forbid(unsafe_code)]

mod build;
mod content;
mod error;
mod export;
mod frame;
mod header;
mod language;
mod lexer;
pub mod limits;
mod lines;
mod main_line;
mod parallel;
mod reach;
mod reader;
mod regular;
mod resemblance;
mod scanner;
mod tag;
mod tolerant;
mod tree;
#[cfg(feature = "pgn-reader")]
mod visitor;
mod word;

pub use content::Content;
pub use error::{Error, Fault, GameError, Remedy, Slip};
pub use kibitzer_board as board;
pub use kibitzer_text::Encoding;
pub use language::{Language, UnknownLanguage};
pub use main_line::MainLine;
pub use parallel::scan_parallel;
#[cfg(feature = "pgn-reader")]
pub use pgn_reader;
pub use reader::{Options, Reader};
pub use scanner::{RawGame, Scanner};
#[cfg(feature = "pgn-reader")]
pub use visitor::{GameBuilder, VisitedMoves};
