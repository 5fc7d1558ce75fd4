//! Reviews chess games, with a fast, deterministic engine to embed.
//!
//! [`review`] takes PGN text or a [`Game`] and judges every move. A [`Format`] writes the result as
//! a page, text, PGN, CSV or JSON Lines. [`review_with`] takes your own [`Analyst`]: an engine, its
//! [`Settings`] and a way to stop it.
//!
//! ```
//! # #[cfg(feature = "review")] {
//! let reports = kibitzer::review("1. f3 e5 2. g4 Qh4#")?;
//! println!("{}", kibitzer::Format::Html.present(&reports));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An [`Engine`] searches a [`Position`]:
//!
//! ```
//! use kibitzer::{Engine, Limits, Position};
//!
//! let mut engine = Engine::new();
//! let position: Position = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3".parse()?;
//! let result = engine.search(&position, &Limits::nodes(100_000));
//! if let Some(best) = result.best_move() {
//!     println!("{} ({})", position.san(best)?, result.score());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Engine::new`] uses a small network of our own, which is built in. It takes any Stockfish
//! [`Network`] too: `Engine::with_evaluation(Network::open("nn-5af11540bbfe.nnue")?)`. An engine is
//! an [`Analyser`], so game analysis and matches can use it.
//!
//! # Debug builds
//!
//! Without optimisation the engine is about 90 times slower. These lines in your `Cargo.toml` cure
//! that, and leave your own code as easy to debug:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 3
//! ```
//!
//! # Features
//!
//! `review` and `endgames` are on by default. Without them the crate is the board and the engine.
//! Most of the others add a module:
//!
//! | Feature | For |
//! |---|---|
//! | `review` | [`review`] and [`review_with`]. It turns on `pgn`, `analysis`, `report` and `id` |
//! | `endgames` | exact results of up to four pieces, and Syzygy files for more |
//! | `analysis`, `report` | analysing whole games, and writing the results |
//! | `pgn` | reading PGN |
//! | `book` | Polyglot books and the names of openings |
//! | `uci` | serving the engine over UCI, and using outside engines |
//! | `arena`, `sprt` | matches and their statistics |
//! | `train` | making training data, and training networks |
//! | `networks` | finding Stockfish's networks by name, as `--net sf19` does |
//! | `id` | naming a network by its hash |
//! | `tune` | setting the search's parameters, also as UCI options |
//! | `web-time` | a clock on `wasm32-unknown-unknown`, through wasm-bindgen. Limits on time need it there |
//! | `serde` | serialising positions, settings and results |

#![forbid(unsafe_code)]

mod advisor;
mod bench;
mod engine;
mod evaluation;
#[cfg(feature = "networks")]
pub mod networks;
#[cfg(feature = "report")]
mod provenance;
mod rating;
#[cfg(feature = "review")]
mod review;
mod style;
#[cfg(feature = "uci")]
pub mod uci;

pub use advisor::Advisor;
#[cfg(feature = "analysis")]
pub use analysis::{Analyst, Budget, Request, Settings};
pub use bench::Bench;
pub use board::{Color, Game, History, Move, Outcome, Position};
pub use engine::Engine;
pub use eval::{
    Analyser, Clock, Limits, Line, Score, SearchResult, Searcher, Source, StopHandle, Wdl,
};
pub use evaluation::Evaluation;
#[cfg(feature = "analysis")]
pub use kibitzer_analysis as analysis;
#[cfg(feature = "arena")]
pub use kibitzer_arena as arena;
pub use kibitzer_board as board;
#[cfg(feature = "book")]
pub use kibitzer_book as book;
#[cfg(feature = "endgames")]
pub use kibitzer_endgame as endgame;
pub use kibitzer_eval as eval;
pub use kibitzer_net as net;
pub use kibitzer_nnue as nnue;
#[cfg(feature = "pgn")]
pub use kibitzer_pgn as pgn;
#[cfg(feature = "report")]
pub use kibitzer_report as report;
pub use kibitzer_search as search;
#[cfg(feature = "sprt")]
pub use kibitzer_sprt as sprt;
#[cfg(feature = "train")]
pub use kibitzer_train as train;
pub use nnue::Network;
pub use rating::Rating;
#[cfg(feature = "report")]
pub use report::{Format, Report};
#[cfg(feature = "review")]
pub use review::{Games, NumberedGame, Problem, ReviewError, review, review_with};
pub use search::{ProbeSettings, Progress, SizeError, ThreadsError, Threshold, ThresholdResult};
