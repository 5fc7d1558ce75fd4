//! What ends a match before its time.

use kibitzer_eval::{AnalyserError, TablebaseError};

use crate::JournalError;

/// Why a match cannot start or go on. Stages count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// There is nothing to play.
    #[error("a match needs at least one stage")]
    NoStages,
    /// A search would never end.
    #[error("{0} has no limit on nodes, depth or time")]
    NoLimit(String),
    /// A stage has neither a test nor a number of pairs above zero.
    #[error("stage {0} needs a sequential test or a number of pairs above zero")]
    NoLength(usize),
    /// Without a clock an opening gives the same games each time, so none may be used twice.
    #[error(
        "stage {stage} needs {pairs} openings but its book has {openings}; \
         without a clock, an opening played again would repeat its games"
    )]
    #[non_exhaustive]
    BookTooSmall {
        /// The stage.
        stage: usize,
        /// The pairs asked for.
        pairs: u64,
        /// The size of the book.
        openings: usize,
    },
    /// A player or the referee could not be started. This is no forfeit, as it would decide every
    /// further game.
    #[error("cannot start {name}")]
    #[non_exhaustive]
    Start {
        /// Whose start failed.
        name: String,
        /// Why.
        source: AnalyserError,
    },
    /// The referee failed twice on one position.
    #[error("the referee failed on {fen}")]
    #[non_exhaustive]
    Referee {
        /// The position.
        fen: String,
        /// Why.
        source: AnalyserError,
    },
    /// The system refused a thread.
    #[error("cannot start a thread")]
    Thread(#[source] std::io::Error),
    /// The journal could not be read or written.
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// A table for adjudication is damaged.
    #[error(transparent)]
    Tables(#[from] TablebaseError),
    /// A tournament has nobody to pair.
    #[error("a tournament needs two players, and a gauntlet one who does not run it")]
    TooFewPlayers,
    /// Two players of a tournament, or two parameters of a tuning, have this name.
    #[error("the name {0:?} is used twice")]
    SameName(String),
}
