//! How a study can fail.

use std::{io, path::PathBuf};

use kibitzer_analysis::{AnalysisError, Strategy};

use crate::reference::OPENING_PLIES;

/// Why a reference cannot be read, or a study cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StudyError {
    /// The reference cannot be read as text.
    #[error(transparent)]
    Text(#[from] kibitzer_text::Error),
    /// A line of the reference is wrong.
    #[error("line {line}: {reason}")]
    #[non_exhaustive]
    Reference {
        /// Its number, from 1.
        line: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// The reference has nothing to score.
    #[error("no position is {OPENING_PLIES} plies or more into its game")]
    OnlyOpenings,
    /// The games have no scores to take as true.
    #[error("no game has [%eval] comments")]
    NotJudged,
    /// The reference has rows for a game of this number, and the PGN has no such game.
    #[error("it needs game {0}, which the PGN does not have")]
    MissingGame(u64),
    /// A game that the reference needs cannot be read.
    #[error("a game that it needs cannot be read")]
    Game(#[from] kibitzer_pgn::Error),
    /// The engine cannot be started.
    #[error(transparent)]
    Engine(#[from] AnalysisError),
    /// The analysis of a game failed.
    #[error("{strategy}: game {game}")]
    #[non_exhaustive]
    Analysis {
        /// The strategy in use.
        strategy: Strategy,
        /// The game's number.
        game: u64,
        /// What happened.
        source: AnalysisError,
    },
    /// A file of kept runs cannot be read or written.
    #[error("cannot use {}", path.display())]
    #[non_exhaustive]
    Runs {
        /// The file.
        path: PathBuf,
        /// What happened.
        source: io::Error,
    },
}
