//! The rules of chess and Chess960.
//!
//! A [`Position`] is always legal, and lists its legal [`Move`]s:
//!
//! ```
//! use kibitzer_board::Position;
//!
//! let position = Position::start();
//! assert_eq!(position.legal_moves().len(), 20);
//!
//! let next = position.play(position.parse_san("e4")?)?;
//! assert_eq!(next.to_string(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`History`] remembers earlier positions, so it knows every way a game can end:
//!
//! ```
//! use kibitzer_board::{Color, Ending, History};
//!
//! let mut history = History::default();
//! for text in ["f2f3", "e7e5", "g2g4", "d8h4"] {
//!     history.play(history.position().parse_uci(text)?)?;
//! }
//! assert_eq!(history.ending(), Some(Ending::Checkmate { winner: Color::Black }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Game`] adds tags, comments and variations, and writes itself as PGN. [`Game::edit`] changes
//! its tree, [`Game::walk`] visits it, and [`Notes`] has each move's clock and evaluation. Positions, histories and games
//! have compact forms for storage: see [`Position::to_packed`] and [`Game::to_packed`].
//!
//! Text is parsed in two steps. [`Setup`] (FEN), [`Epd`], [`San`] and [`UciMove`] hold what was
//! written; turning one into a position or a move checks it against the rules.
//!
//! POPCNT and BMI2 are detected at run time, so a plain release build is fast. An engine can make
//! that choice once, outside its hot loop: see [`Isa`]. The crate is `no_std` and needs `alloc`.
//!
//! # Features
//!
//! All are off by default.
//!
//! - `serde` serialises games, histories, positions, moves and their parts.
//! - `shakmaty` and `cozy-chess` convert positions and their parts to and from those crates' with
//!   `From` and `TryFrom`, and moves with methods of [`Position`]. shakmaty is under the GPL.

#![no_std]

extern crate alloc;

pub mod attacks;
mod bitboard;
mod board;
mod checks;
mod chess960;
#[cfg(any(feature = "cozy-chess", feature = "shakmaty"))]
mod convert;
mod exchange;
mod game;
mod history;
mod isa;
mod legality;
mod move_list;
mod movegen;
mod moves;
mod packed;
mod perft;
mod piece;
mod pieces;
mod position;
#[cfg(feature = "serde")]
mod serde;
mod setup;
mod square;
mod text;
mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use board::Board;
#[cfg(any(feature = "cozy-chess", feature = "shakmaty"))]
pub use convert::UnsupportedPosition;
pub use exchange::PieceValues;
pub use game::{
    Eval, Game, Nag, Node, Notes, Outcome, ParseEvalError, ParseOutcomeError, PgnWriter, Tags,
    Variation, VariationError, VariationMut, commands,
};
pub use history::{Ending, History};
pub use isa::{Isa, Portable};
pub use kibitzer_cpu::Bmi2;
pub use move_list::{MoveList, Moves};
pub use movegen::{MoveSink, Selection};
pub use moves::{MAX_MOVES, Move, MoveKind, Variant};
pub use packed::{PackError, UnpackError};
pub use piece::{Color, Piece, Role};
pub use pieces::Pieces;
pub use position::{IllegalMove, Position};
pub use setup::{PositionError, Setup};
pub use square::{File, ParseSquareError, Rank, Square};
pub use text::{
    CastlingNotation, Epd, FenError, MoveError, Operation, ParseHistoryError, ParsePositionError,
    San, UciMove,
};
