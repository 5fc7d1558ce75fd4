//! How analysis can fail.

use std::io;

use kibitzer_board::IllegalMove;
use kibitzer_eval::AnalyserError;

/// Why a game could not be analysed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// The engine could not open a searcher.
    #[error("cannot start the engine")]
    Open(#[source] AnalyserError),
    /// A search failed. Other games may still succeed.
    #[error("the engine failed at ply {ply}")]
    #[non_exhaustive]
    Search {
        /// The number of moves played before the position.
        ply: usize,
        /// What the engine did.
        source: AnalyserError,
    },
    /// The engine does not keep to a limit on nodes.
    #[error("the engine ignores limits on nodes: asked for {asked}, it searched {searched}")]
    #[non_exhaustive]
    IgnoresNodes {
        /// The limit.
        asked: u64,
        /// What it reported.
        searched: u64,
    },
    /// The move to [judge](crate::Analyst::judge) is not legal.
    #[error(transparent)]
    IllegalMove(IllegalMove),
    /// The analyst was [stopped](crate::Analyst::with_stop).
    #[error("the analysis was stopped")]
    Stopped,
    /// The system would not start a thread.
    #[error("cannot start a thread")]
    Thread(#[source] io::Error),
}
