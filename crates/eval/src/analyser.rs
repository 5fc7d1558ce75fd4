//! Anything that can search a position.

use std::{error::Error, sync::Arc};

use kibitzer_board::History;

use crate::{Evaluator, Limits, SearchResult, Tablebase};

/// An engine that analysis and matches can use: it opens any number of independent [`Searcher`]s.
///
/// ```
/// use kibitzer_board::History;
/// use kibitzer_eval::*;
///
/// struct FirstMove;
///
/// impl Analyser for FirstMove {
///     fn name(&self) -> String {
///         "First move".into()
///     }
///
///     fn open(&self, _hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
///         Ok(Box::new(FirstMove))
///     }
/// }
///
/// impl Searcher for FirstMove {
///     fn reset(&mut self) -> Result<(), AnalyserError> {
///         Ok(())
///     }
///
///     fn search(&mut self, history: &History, _: &Limits) -> Result<SearchResult, AnalyserError> {
///         let position = history.position();
///         Ok(SearchResult::without_moves(position).unwrap_or_else(|| {
///             SearchResult::new(Line::new(Score::DRAW, Wdl::DRAW, vec![position.legal_moves()[0]]))
///         }))
///     }
/// }
///
/// fn first_search(mut searcher: impl Searcher) -> Result<SearchResult, AnalyserError> {
///     searcher.search(&History::default(), &Limits::nodes(1))
/// }
///
/// assert!(first_search(FirstMove.open(1)?)?.best_move().is_some());
/// # Ok::<(), AnalyserError>(())
/// ```
pub trait Analyser: Send + Sync {
    /// The engine's name and version, for reports.
    fn name(&self) -> String;

    /// The endgame tables that its searches use, if they can be probed from outside.
    fn tablebase(&self) -> Option<Arc<dyn Tablebase>> {
        None
    }

    /// The evaluation that its searches use, if that can be called from outside.
    fn evaluator(&self) -> Option<Box<dyn Evaluator>> {
        None
    }

    /// Opens a searcher whose transposition table takes `hash_mib` MiB.
    ///
    /// # Errors
    ///
    /// If the memory or the process that it needs cannot be had.
    fn open(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError>;

    /// Opens a searcher that is to play games. Unlike one from [`open`](Self::open), it may take
    /// moves from a book, or play below its strength.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open).
    fn open_player(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        self.open(hash_mib)
    }
}

/// Owns all that searching changes: table, histories and caches. Later searches profit from earlier
/// ones until it is reset.
pub trait Searcher: Send {
    /// Forgets every earlier search, so that it behaves like a new searcher.
    ///
    /// # Errors
    ///
    /// If an outside engine fails.
    fn reset(&mut self) -> Result<(), AnalyserError>;

    /// Searches the last position of `history`. The earlier ones count for repetitions.
    ///
    /// # Errors
    ///
    /// If an outside engine fails. Drop the searcher then, and open another.
    fn search(&mut self, history: &History, limits: &Limits)
    -> Result<SearchResult, AnalyserError>;
}

macro_rules! forward_analyser {
    ($($pointer:ty),*) => {$(
        impl<A: Analyser + ?Sized> Analyser for $pointer {
            fn name(&self) -> String {
                (**self).name()
            }

            fn tablebase(&self) -> Option<Arc<dyn Tablebase>> {
                (**self).tablebase()
            }

            fn evaluator(&self) -> Option<Box<dyn Evaluator>> {
                (**self).evaluator()
            }

            fn open(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
                (**self).open(hash_mib)
            }

            fn open_player(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
                (**self).open_player(hash_mib)
            }
        }
    )*};
}

forward_analyser!(&A, Box<A>, Arc<A>);

macro_rules! forward_searcher {
    ($($pointer:ty),*) => {$(
        impl<S: Searcher + ?Sized> Searcher for $pointer {
            fn reset(&mut self) -> Result<(), AnalyserError> {
                (**self).reset()
            }

            fn search(
                &mut self,
                history: &History,
                limits: &Limits,
            ) -> Result<SearchResult, AnalyserError> {
                (**self).search(history, limits)
            }
        }
    )*};
}

forward_searcher!(&mut S, Box<S>);

/// Why an [`Analyser`] or a [`Searcher`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalyserError {
    /// The engine did not answer in time. Holds what was being waited for.
    #[error("timed out waiting for {0}")]
    TimedOut(String),
    /// The engine chose a move that is not legal. Holds its text.
    #[error("illegal move {0:?}")]
    IllegalMove(String),
    /// Anything else, such as a crash or a lack of memory.
    #[error(transparent)]
    Other(Box<dyn Error + Send + Sync>),
}

impl AnalyserError {
    /// Wraps any error or message.
    pub fn other(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }
}
