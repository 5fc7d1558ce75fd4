//! Matches between chess engines.
//!
//! ```
//! use kibitzer_arena::{Book, Control, Match, Player, RandomMover, Stage};
//!
//! let players = [1, 2].map(|seed| Player::new(RandomMover::new(seed)));
//! let stage = Stage::fixed(Book::random(8, 0), Control::nodes(1000), 10);
//! let standings = Match::new(players, [stage])?.with_jobs(2).run()?;
//! assert_eq!(standings[0].pairs.pairs(), 10);
//! println!("{:+.0} Elo", standings[0].pairs.estimate().unwrap().elo);
//! # Ok::<(), kibitzer_arena::MatchError>(())
//! ```
//!
//! Any [`Analyser`](kibitzer_eval::Analyser) is a [`Player`]: Kibitzer's engine, an outside program
//! through `kibitzer-uci`, or a type of your own. The first player is the *candidate*, and all
//! results are from its side.
//!
//! A [`Match`] plays one or more [`Stage`]s. Each takes openings from a [`Book`], plays every one
//! twice with colours swapped under a [`Control`], and ends after a fixed number of pairs or when
//! its sequential test decides. [`Adjudication`] ends games early. [`Match::run_observed`] reports each
//! [`Pair`] with the [`Standing`] so far, and can keep a [`Journal`] to resume from.
//! [`Match::summary_text`] and [`Match::summary_json`] present the result.
//!
//! Pairs are counted in the order of their openings, whenever they finish, and searchers are reset
//! before every game. So with deterministic players and no clock, the games and the pair at which
//! a test stops are the same for any number of jobs, interrupted or not.
//!
//! A player that fails, panics or plays an illegal move [forfeits](Termination::Forfeit) the game
//! and is opened afresh for the next. One that runs in this process cannot be killed, so it must
//! return by itself.
//!
//! A [`Tournament`] plays matches among any number of players and rates them, and a [`Tuning`] seeks the
//! best values of a player's options. Both resume from a journal too. A [`Recorder`] keeps the journal
//! and the PGN of any of the three, as the `kibitzer` program does.
//!
//! The `serde` feature serialises controls, rules and standings, and `svg` draws a tuning.

#![forbid(unsafe_code)]

mod adjudication;
mod book;
mod contest;
mod control;
mod error;
mod game;
mod journal;
mod pgn;
mod player;
mod random;
mod record;
mod recorder;
mod runner;
mod stage;
mod standing;
mod summary;
mod tournament;
mod tuning;

pub use adjudication::{Adjudication, DrawRule, ParseRuleError, Referee, ResignRule};
pub use book::{Book, BookError, Opening};
pub use contest::{Conditions, Contest, Details};
pub use control::{Control, ParseTimeControlError, TimeControl};
pub use error::MatchError;
pub use journal::{Journal, JournalError};
pub use kibitzer_board as board;
pub use kibitzer_book as polyglot;
pub use kibitzer_eval as eval;
pub use kibitzer_files::Output;
pub use kibitzer_sprt as sprt;
pub use player::Player;
pub use random::RandomMover;
pub use record::{Fault, GameRecord, Pair, PlayedMove, Termination};
pub use recorder::{Keeping, Recorder};
pub use runner::Match;
pub use stage::{Conclusion, Stage};
pub use standing::{Standing, Tally};
pub use tournament::{CrossTable, Tournament};
pub use tuning::{Tuned, Tuning};
