//! The server without threads.

use std::{
    fmt,
    io::{self, Write},
    sync::{
        Arc,
        mpsc::{Receiver, sync_channel},
    },
};

use super::{
    Console, Engine,
    reader::{Job, Reader},
    searches::Searches,
    session::Session,
};

/// Speaks UCI a line at a time, where there are no threads for [`serve`](super::serve).
///
/// Each command is finished before [`answer`](Self::answer) returns. So `stop` and `ponderhit` come
/// too late, `go infinite` ends only if the engine does, and no `bestmove` is held back.
/// Its [`Reporter`](super::Reporter) reads a clock, which in bare WebAssembly needs the feature
/// `web-time` of `kibitzer-eval`.
pub struct Dialogue<E> {
    engine: E,
    reader: Reader,
    jobs: Receiver<Job>,
    session: Session,
}

impl<E: Engine> Dialogue<E> {
    /// A dialogue that has heard nothing yet.
    pub fn new(engine: E, output: impl Write + Send + 'static) -> Self {
        let (console, searches) =
            (Arc::new(Console::new(output)), Arc::new(Searches::never_held()));
        let session = Session::new(&engine, Arc::clone(&console), Arc::clone(&searches));
        let (queue, jobs) = sync_channel(1);
        let reader = Reader { queue, console, searches, extra_commands: engine.commands() };
        Self { engine, reader, jobs, session }
    }

    /// Carries out one line of input.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn answer(&mut self, line: &str) -> io::Result<()> {
        let _ = self.reader.read_line(line);
        self.jobs.try_iter().try_for_each(|job| self.session.run(&mut self.engine, job))
    }
}

impl<E> fmt::Debug for Dialogue<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialogue").finish_non_exhaustive()
    }
}
