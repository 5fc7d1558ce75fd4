//! A record of what engines were told and what they said.

use std::{
    fmt,
    io::{self, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use kibitzer_board::History;
use kibitzer_eval::{Analyser, AnalyserError, Limits, SearchResult, Searcher, Tablebase};

use crate::{Command, Go, Info, Reply, message::OneLine};

/// A log of conversations with engines. Clones write to the same place.
///
/// Each line has the seconds since the log began, the engine's label, a number for each of its
/// processes, and `<` before what it was told or `>` before what it said: `0.412 stockfish#2 > readyok`.
/// The values of hidden options are left out.
#[derive(Clone)]
pub struct Log(Arc<Mutex<Shared>>);

struct Shared {
    sink: Box<dyn Write + Send>,
    start: Instant,
    conversations: u64,
    error: Option<io::Error>,
}

/// One process's part of a log.
#[derive(Debug)]
pub(super) struct Conversation {
    log: Log,
    name: String,
    /// The options whose values are left out.
    hidden: Vec<String>,
}

impl Log {
    /// A log that writes each line at once.
    pub fn new(sink: impl Write + Send + 'static) -> Self {
        let shared =
            Shared { sink: Box::new(sink), start: Instant::now(), conversations: 0, error: None };
        Self(Arc::new(Mutex::new(shared)))
    }

    /// Logs an engine in this process, as the UCI that its searches amount to. For an outside one,
    /// [`Program::with_log`](crate::Program::with_log) logs the real lines.
    pub fn around<A: Analyser>(&self, label: &str, analyser: A) -> impl Analyser + use<A> {
        Logged { inner: analyser, place: (self.clone(), label.to_owned()) }
    }

    /// A log that cannot be written does not stop an engine, so ask here.
    ///
    /// # Errors
    ///
    /// The first that writing met since the last call.
    pub fn check(&self) -> io::Result<()> {
        self.lock().error.take().map_or(Ok(()), Err)
    }

    pub(super) fn conversation(&self, label: &str, hidden: Vec<String>) -> Conversation {
        let mut shared = self.lock();
        shared.conversations += 1;
        Conversation {
            log: self.clone(),
            name: format!("{}#{}", OneLine(label), shared.conversations),
            hidden,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Log").finish_non_exhaustive()
    }
}

impl Conversation {
    pub fn told(&self, command: &Command) {
        match command {
            Command::SetOption { name, value: Some(_) }
                if self.hidden.iter().any(|hidden| hidden.eq_ignore_ascii_case(name)) =>
            {
                self.write('<', &format!("setoption name {name} value (hidden)"));
            }
            _ => self.write('<', &command.to_string()),
        }
    }

    pub fn said(&self, line: &str) {
        self.write('>', line.trim_end());
    }

    fn write(&self, direction: char, text: &str) {
        let shared = &mut *self.log.lock();
        let seconds = shared.start.elapsed().as_secs_f64();
        let line = format!("{seconds:.3} {} {direction} {}\n", self.name, OneLine(text));
        if let Err(error) =
            shared.sink.write_all(line.as_bytes()).and_then(|()| shared.sink.flush())
        {
            shared.error.get_or_insert(error);
        }
    }
}

struct Logged<T, P> {
    inner: T,
    place: P,
}

impl<A: Analyser> Analyser for Logged<A, (Log, String)> {
    fn name(&self) -> String {
        self.inner.name()
    }

    fn tablebase(&self) -> Option<Arc<dyn Tablebase>> {
        self.inner.tablebase()
    }

    fn open(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        let (log, label) = &self.place;
        Ok(Box::new(Logged {
            inner: self.inner.open(hash_mib)?,
            place: log.conversation(label, Vec::new()),
        }))
    }

    fn open_player(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        let ((log, label), inner) = (&self.place, self.inner.open_player(hash_mib)?);
        Ok(Box::new(Logged { inner, place: log.conversation(label, Vec::new()) }))
    }
}

impl Searcher for Logged<Box<dyn Searcher>, Conversation> {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        self.place.told(&Command::NewGame);
        self.inner.reset()
    }

    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
    ) -> Result<SearchResult, AnalyserError> {
        let (position, notation) = (history.position(), history.position().variant());
        self.place.told(&Command::position(history, notation));
        self.place.told(&Command::Go(Go::from_limits(limits, position, notation)));
        let result = self.inner.search(history, limits)?;
        let pv: Vec<_> = result.best.pv.iter().map(|mv| mv.to_uci(notation)).collect();
        let (best, ponder) = (pv.first().copied(), pv.get(1).copied());
        let (depth, score, nodes) = (Some(result.depth), Some(result.score()), Some(result.nodes));
        for reply in [
            Reply::Info(Info { depth, score, nodes, pv, ..Info::default() }.into()),
            Reply::BestMove { best, ponder },
        ] {
            self.place.said(&reply.to_string());
        }
        Ok(result)
    }
}
