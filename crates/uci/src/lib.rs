//! The Universal Chess Interface, from both ends.
//!
//! A [`Command`] goes to an engine and a [`Reply`] comes back. Both parse with `FromStr` and print
//! with `Display`:
//!
//! ```
//! use kibitzer_eval::Score;
//! use kibitzer_uci::{Command, Go, Reply};
//!
//! let mut go = Go::default();
//! go.nodes = Some(5000);
//! assert_eq!(Command::Go(go).to_string(), "go nodes 5000");
//!
//! let Reply::Info(info) = "info depth 9 score mate -2 pv g8h8".parse()? else { unreachable!() };
//! assert_eq!(info.score, Some(Score::Mated(2)));
//! # Ok::<(), kibitzer_uci::ParseError>(())
//! ```
//!
//! To use someone else's engine, start a [`Program`]. That gives an [`OutsideEngine`], which is an
//! [`Analyser`](kibitzer_eval::Analyser) like any other:
//!
//! ```no_run
//! use kibitzer_board::History;
//! use kibitzer_eval::{Analyser, Limits};
//! use kibitzer_uci::Program;
//!
//! let stockfish = Program::new("stockfish").with_option("Threads", "2").start()?;
//! let result = stockfish.open(16)?.search(&History::default(), &Limits::nodes(100_000))?;
//! println!("{} says {}", stockfish.name(), result.score());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To give your own engine a UCI front end, implement [`Engine`] and call [`serve`], or without
//! threads start a [`Dialogue`].

#![forbid(unsafe_code)]

mod client;
mod message;
mod server;

pub use client::{ClientError, Log, OutsideEngine, Program, Timeouts};
pub use kibitzer_board as board;
pub use kibitzer_eval as eval;
pub use message::{
    Bound, Command, Go, Info, OptionError, OptionKind, OptionSpec, OptionValue, ParseError, Reply,
};
pub use server::{Console, Dialogue, Engine, EngineError, Reporter, Served, serve};

/// The longest line that either end reads, in bytes. The longest possible game fits many times.
const MAX_LINE: usize = 1 << 20;
