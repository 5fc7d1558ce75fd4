//! Driving an outside engine.

mod connection;
mod error;
mod info_lines;
mod log;
mod messages;
#[cfg(any(test, not(unix)))]
mod portable;
mod search_timer;
mod searcher;
#[cfg(unix)]
mod unix;

use std::{
    ffi::OsString,
    path::PathBuf,
    sync::{Mutex, PoisonError},
    time::Duration,
};

pub use error::ClientError;
use kibitzer_eval::{Analyser, AnalyserError, Searcher};
pub use log::Log;
use searcher::{Identity, OutsideSearcher};

use crate::OptionSpec;

/// How long an outside engine may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeouts {
    /// To start and say `uciok`. 10 s by default.
    pub start: Duration,
    /// To answer `isready`, which may mean loading files or clearing memory. 60 s by default.
    pub ready: Duration,
    /// To answer once its time has run out or it was told to stop. 5 s by default.
    pub grace: Duration,
    /// To get anywhere in a search by nodes, depth or mate. 60 s by default.
    ///
    /// As each iteration takes longer than the last, the engine also gets ten times what it took
    /// to report its latest step towards the limit: a greater depth, or more nodes if those are
    /// limited. An engine that is well past its limit is told to stop.
    pub search: Duration,
    /// To say anything more after a line that starts with `error`, beyond any fixed time for the
    /// move. 3 s by default. Some engines go on after such a line, and others never answer.
    pub after_error: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self {
            start: seconds(10),
            ready: seconds(60),
            grace: seconds(5),
            search: seconds(60),
            after_error: seconds(3),
        }
    }
}

/// How to run an outside UCI engine. [`start`](Self::start) gives an [`OutsideEngine`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
    options: Vec<Setting>,
    timeouts: Timeouts,
    needs_scores: bool,
    log: Option<(Log, String)>,
}

/// An option and its value.
#[derive(Clone, Debug)]
struct Setting {
    name: String,
    value: String,
    is_hidden: bool,
}

impl Program {
    /// A program by its path, or by a name to look for in `PATH`. No shell interprets it.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            arguments: Vec::new(),
            options: Vec::new(),
            timeouts: Timeouts::default(),
            needs_scores: true,
            log: None,
        }
    }

    /// Adds an argument for its command line.
    pub fn with_argument(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Sets an option, which the engine must declare. Options are sent in the order given.
    ///
    /// `Hash` set here overrides the size that [`Analyser::open`] asks for.
    pub fn with_option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.push(Setting { name: name.into(), value: value.into(), is_hidden: false });
        self
    }

    /// As [`with_option`](Self::with_option), but the engine need not declare the option. Nothing
    /// then shows whether it was understood. An empty value presses a button.
    pub fn with_hidden_option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.push(Setting { name: name.into(), value: value.into(), is_hidden: true });
        self
    }

    /// Logs each process's input and output under a label.
    pub fn with_log(self, log: &Log, label: impl Into<String>) -> Self {
        Self { log: Some((log.clone(), label.into())), ..self }
    }

    /// Sets the time-outs.
    pub fn with_timeouts(self, timeouts: Timeouts) -> Self {
        Self { timeouts, ..self }
    }

    /// Takes a move that comes without any score as scoring 0, where it would be an error. That
    /// suits matches: some engines say nothing about a forced move, or when short of time.
    pub fn allow_missing_scores(self) -> Self {
        Self { needs_scores: false, ..self }
    }

    /// Starts the engine, to learn its name and to check the options.
    ///
    /// # Errors
    ///
    /// If it cannot be run, does not speak UCI, or does not take one of the options.
    pub fn start(self) -> Result<OutsideEngine, ClientError> {
        let first = OutsideSearcher::start(&self)?;
        let identity = first.identity().clone();
        Ok(OutsideEngine { program: self, identity, unused: Mutex::new(Some(first)) })
    }
}

/// An outside UCI engine as an [`Analyser`]. Each [`Searcher`] that it opens is one process.
///
/// - `MultiPV` and `UCI_Chess960` follow each search. `Hash` and `UCI_ShowWDL` are set if the engine
///   has them; without the latter, chances are estimated from the score.
/// - A result's first move is the engine's `bestmove`. Its line is the last one with an exact score,
///   or the last bound if only that starts with the move. Lines end before any illegal move.
/// - Checkmate and stalemate are answered without asking the engine.
/// - An engine that hangs gives [`AnalyserError::TimedOut`], and a bad `bestmove`
///   [`AnalyserError::IllegalMove`]. Other faults, such as a crash or a flood of output, are a
///   [`ClientError`] in [`AnalyserError::Other`].
///
/// Dropping a searcher ends its process. On Unix that takes the engine's own children along, and
/// also happens if this process is killed.
/// What an engine writes to standard error shows only in the error if it fails.
#[derive(Debug)]
pub struct OutsideEngine {
    program: Program,
    identity: Identity,
    /// The process that [`Program::start`] began, until a searcher is opened.
    unused: Mutex<Option<OutsideSearcher>>,
}

impl OutsideEngine {
    /// The options that the engine declares.
    pub fn options(&self) -> &[OptionSpec] {
        &self.identity.options
    }
}

impl Analyser for OutsideEngine {
    fn name(&self) -> String {
        self.identity.name.clone()
    }

    fn open(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        let unused = self.unused.lock().unwrap_or_else(PoisonError::into_inner).take();
        let mut searcher = unused.map_or_else(|| OutsideSearcher::start(&self.program), Ok)?;
        searcher.set_hash(hash_mib)?;
        searcher.reset()?;
        Ok(Box::new(searcher))
    }
}
