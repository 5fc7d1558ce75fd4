//! Speaking UCI for any engine.
//!
//! A thread reads the input, acts at once on what concerns a running search, and queues the rest
//! for the calling thread, which owns the engine.

mod console;
mod dialogue;
mod reader;
mod searches;
mod session;

use std::{
    error::Error,
    io::{self, BufReader, Read, Write},
    sync::{Arc, mpsc::sync_channel},
    thread,
};

pub use console::{Console, Reporter};
pub use dialogue::Dialogue;
use kibitzer_board::History;
use kibitzer_eval::{Limits, SearchResult};
use reader::Reader;
use session::Session;

use crate::{OptionSpec, OptionValue};

/// How many commands may wait for the engine before reading pauses.
const QUEUE: usize = 256;

/// Any error of an [`Engine`]. It is shown as an `info string`, and the session goes on.
pub type EngineError = Box<dyn Error + Send + Sync>;

/// How a session of [`serve`] went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Served {
    /// How many commands were refused or failed.
    pub errors: u64,
}

/// What [`serve`] needs of an engine.
pub trait Engine {
    /// Its name and version.
    fn name(&self) -> String;

    /// Who wrote it.
    fn author(&self) -> String;

    /// Its options. Those named `MultiPV`, `UCI_Chess960` and `UCI_ShowWDL` need only be declared:
    /// the server acts on them.
    fn options(&self) -> Vec<OptionSpec> {
        Vec::new()
    }

    /// Sets an option. The name is spelt as it was declared, and the value fits the declaration.
    /// Each notice that it returns becomes an `info string`.
    ///
    /// # Errors
    ///
    /// If the value cannot be used after all.
    fn set_option(
        &mut self,
        _name: &str,
        _value: &OptionValue,
    ) -> Result<Vec<String>, EngineError> {
        Ok(Vec::new())
    }

    /// Forgets the last game.
    fn new_game(&mut self) {}

    /// Searches the last position of `history`, which has a legal move. It should end soon after
    /// [`Limits::stop`] is stopped. The server reports the result.
    ///
    /// # Errors
    ///
    /// If it cannot search. The answer is then `bestmove (none)`.
    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
        reporter: &mut Reporter<'_>,
    ) -> Result<SearchResult, EngineError>;

    /// The keywords of its own commands, beyond the protocol.
    fn commands(&self) -> &'static [&'static str] {
        &[]
    }

    /// Runs one of [`commands`](Self::commands). `history` is `None` after a bad `position`.
    ///
    /// # Errors
    ///
    /// If the command fails.
    fn run_command(
        &mut self,
        keyword: &str,
        _arguments: &str,
        _history: Option<&History>,
        _console: &Console,
    ) -> Result<(), EngineError> {
        Err(format!("{keyword} is not implemented").into())
    }
}

/// Speaks UCI for `engine`, on the calling thread, until `quit` or the end of the input.
///
/// - Commands run in order, but `stop`, `ponderhit` and `isready` act during a search.
/// - Each `go` gets one `bestmove`, after an `info` line with the score and the total nodes. Under
///   `infinite` or `ponder` it waits for `stop` or `ponderhit`.
/// - `quit` stops every search. The end of the input stops only those that have no end of their own.
///   Neither cuts short `go perft` or one of the engine's own commands.
/// - Bad input gets an `info string error: …`. After a bad `position` there is no position, and
///   `go` answers `bestmove (none)`.
/// - Lines of play are cut where the rules end the game.
/// - `go perft DEPTH` counts leaves, and `d` prints the position's FEN.
///
/// ```
/// use kibitzer_board::History;
/// use kibitzer_eval::{Limits, Line, Score, SearchResult, Wdl};
/// use kibitzer_uci::{Engine, EngineError, Reporter, serve};
///
/// struct FirstMove;
///
/// impl Engine for FirstMove {
///     fn name(&self) -> String {
///         "First move".into()
///     }
///
///     fn author(&self) -> String {
///         "an example".into()
///     }
///
///     fn search(
///         &mut self,
///         history: &History,
///         _: &Limits,
///         _: &mut Reporter<'_>,
///     ) -> Result<SearchResult, EngineError> {
///         let first = history.position().legal_moves()[0];
///         Ok(SearchResult::new(Line::new(Score::DRAW, Wdl::DRAW, vec![first])))
///     }
/// }
///
/// let input = "uci\nposition startpos moves e2e4\ngo depth 1\n".as_bytes(); // or io::stdin()
/// serve(&mut FirstMove, input, std::io::stdout())?;
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// If reading or writing fails. After a failed write, the thread that reads `input` lives on until
/// its next command.
pub fn serve(
    engine: &mut (impl Engine + ?Sized),
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<Served> {
    let (console, searches) = (Arc::new(Console::new(output)), Arc::default());
    let (queue, jobs) = sync_channel(QUEUE);
    let reader = Reader {
        queue,
        console: Arc::clone(&console),
        searches: Arc::clone(&searches),
        extra_commands: engine.commands(),
    };
    let reading = thread::Builder::new().spawn(move || reader.run(BufReader::new(input)))?;
    let mut session = Session::new(engine, console, searches);
    jobs.into_iter().try_for_each(|job| session.run(engine, job))?;
    reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    Ok(Served { errors: session.errors })
}
