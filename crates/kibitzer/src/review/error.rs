//! Why a review is not whole.

use std::{error::Error, fmt, iter};

use kibitzer_analysis::AnalysisError;
use kibitzer_report::{Mismatch, Report};

/// A review that is not whole. It keeps the work that was done, so that a caller may go on with it.
///
/// ```
/// let error = kibitzer::review("1. f3 e5 2. g4 Qh4#\n\n[Variant \"Atomic\"]\n\n1. e4 *").unwrap_err();
/// assert!(error.to_string().contains("line 3: game 2"));
/// assert_eq!(error.reports.len(), 1);
/// ```
#[non_exhaustive]
pub struct ReviewError {
    /// All that went wrong: at least one thing.
    pub problems: Vec<Problem>,
    /// The reports that could be made, in order.
    pub reports: Vec<Report>,
}

/// One thing that keeps a review from being whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The input is empty, or only prose, such as the name of a file.
    #[error("there is no game to review")]
    NoGames,
    /// Some of the text could not be read.
    #[error(transparent)]
    Pgn(kibitzer_pgn::Error),
    /// The engine or its threads could not be started.
    #[error(transparent)]
    Start(AnalysisError),
    /// The engine failed in one game.
    #[error("game {game} could not be analysed")]
    Analysis {
        /// The game's number, from 1.
        game: u64,
        /// What the engine did.
        source: AnalysisError,
    },
    /// The engine's lines do not fit one game.
    #[error("game {game} could not be analysed")]
    Mismatch {
        /// The game's number, from 1.
        game: u64,
        /// Where they do not.
        source: Mismatch,
    },
    /// The analyst was [stopped](crate::Analyst::with_stop).
    #[error("the review was stopped, with {unfinished} of its games unfinished")]
    Stopped {
        /// How many games have no report for that reason.
        unfinished: usize,
    },
}

impl From<Problem> for ReviewError {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem], reports: Vec::new() }
    }
}

/// A line for each problem, with its causes.
impl fmt::Display for ReviewError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, problem) in self.problems.iter().enumerate() {
            write!(f, "{}{problem}", if index == 0 { "" } else { "\n" })?;
            for cause in iter::successors(problem.source(), |&cause| cause.source()) {
                write!(f, ": {cause}")?;
            }
        }
        Ok(())
    }
}

/// The same, as that is what a `main` that fails prints. The reports would bury it.
impl fmt::Debug for ReviewError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for ReviewError {}
