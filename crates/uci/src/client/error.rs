//! What can go wrong with an outside engine.

use std::{io, path::PathBuf, process::ExitStatus};

use kibitzer_eval::AnalyserError;

use crate::OptionError;

/// What went wrong with an outside engine.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The program could not be run.
    #[error("cannot run {path:?}: {reason}")]
    #[non_exhaustive]
    Spawn {
        /// The program.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
    /// The engine exited, or closed its input or output.
    #[error("the engine {}", describe_exit(*status, last_words))]
    #[non_exhaustive]
    Exited {
        /// How it ended, if it did.
        status: Option<ExitStatus>,
        /// Its last `info string`s, lines outside the protocol and lines of standard error, which
        /// often say why. They are joined by ` | `.
        last_words: String,
    },
    /// The engine wrote a line that starts with `error`, and then gave no answer.
    #[error("the engine gave no answer after saying {last_words:?}")]
    #[non_exhaustive]
    Reported {
        /// What it said, as for [`Exited`](Self::Exited).
        last_words: String,
    },
    /// The engine did not answer in time. Holds what was being waited for.
    #[error("timed out waiting for {0}")]
    TimedOut(&'static str),
    /// The engine wrote a line of over 1 MiB, or over 16 MiB per line asked for without answering.
    #[error("the engine floods its output")]
    Flood,
    /// The engine chose a move that is not legal. Holds its text.
    #[error("illegal move {0:?}")]
    IllegalMove(String),
    /// The engine gave a move but no score.
    #[error("the engine gave a move without any score")]
    NoScore,
    /// An option that was given, or that a search needs, cannot be set.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// The searcher was used again after it had failed.
    #[error("the engine has failed before")]
    Failed,
}

fn describe_exit(status: Option<ExitStatus>, last_words: &str) -> String {
    let end = status.map_or("closed the connection".into(), |status| format!("exited ({status})"));
    if last_words.is_empty() { end } else { format!("{end} after saying {last_words:?}") }
}

impl From<ClientError> for AnalyserError {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::TimedOut(awaited) => Self::TimedOut(awaited.into()),
            ClientError::IllegalMove(text) => Self::IllegalMove(text),
            other => Self::other(other),
        }
    }
}
