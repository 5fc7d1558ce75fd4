//! What the server writes.

use std::{
    fmt::{self, Display},
    io::{self, Write},
    sync::{Mutex, PoisonError},
};

use kibitzer_board::{History, Move, UciMove, Variant};
use kibitzer_eval::{Line, SearchResult, StopHandle, time::Instant};

use crate::{Info, Reply, message::OneLine};

/// The server's output. Each call writes whole lines and flushes them.
pub struct Console(Mutex<Box<dyn Write + Send>>);

impl Console {
    pub(super) fn new(output: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Box::new(output)))
    }

    /// Writes an `info string`.
    ///
    /// # Errors
    ///
    /// If the output is broken.
    pub fn message(&self, text: impl Display) -> io::Result<()> {
        self.send([Reply::from(Info::text(text.to_string()))])
    }

    /// Writes a line that is no part of the protocol, with its control characters replaced.
    ///
    /// # Errors
    ///
    /// If the output is broken.
    pub fn line(&self, text: impl Display) -> io::Result<()> {
        self.write(&format!("{}\n", OneLine(&text.to_string())))
    }

    pub(super) fn error(&self, error: impl Display) -> io::Result<()> {
        self.message(format_args!("error: {error}"))
    }

    pub(super) fn send(&self, replies: impl IntoIterator<Item = Reply>) -> io::Result<()> {
        self.write(&replies.into_iter().map(|reply| format!("{reply}\n")).collect::<String>())
    }

    fn write(&self, text: &str) -> io::Result<()> {
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        output.write_all(text.as_bytes())?;
        output.flush()
    }
}

impl fmt::Debug for Console {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Console").finish_non_exhaustive()
    }
}

/// The options that shape the output.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    pub notation: Variant,
    pub show_wdl: bool,
}

/// Reports on a running search. If the output breaks, it stops the search.
#[derive(Debug)]
pub struct Reporter<'a> {
    console: &'a Console,
    stop: StopHandle,
    style: Style,
    /// The game, along which each line of play is tried and taken back.
    game: History,
    start: Instant,
    hash_full: Option<u32>,
    tablebase_hits: Option<u64>,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(console: &'a Console, stop: StopHandle, style: Style, game: History) -> Self {
        Self {
            console,
            stop,
            style,
            game,
            start: Instant::now(),
            hash_full: None,
            tablebase_hits: None,
        }
    }

    /// Sets the `hashfull` of later reports, per mille.
    pub fn set_hash_full(&mut self, per_mille: u16) {
        self.hash_full = Some(per_mille.into());
    }

    /// Sets the `tbhits` of later reports.
    pub fn set_tablebase_hits(&mut self, hits: u64) {
        self.tablebase_hits = Some(hits);
    }

    /// Writes an `info` line for each line of play found so far.
    pub fn progress(&mut self, result: &SearchResult) {
        let lines = self.describe(result);
        self.stop_on_error(self.console.send(lines.into_iter().map(Reply::from)));
    }

    /// Writes an `info string`.
    pub fn message(&self, text: impl Display) {
        self.stop_on_error(self.console.message(text));
    }

    fn stop_on_error(&self, written: io::Result<()>) {
        if written.is_err() {
            self.stop.stop();
        }
    }

    /// The last `info` lines and the `bestmove`.
    pub(super) fn conclude(mut self, result: &SearchResult) -> Vec<Reply> {
        let lines = self.describe(result);
        let mut pv = lines.first().into_iter().flat_map(|info| info.pv.iter().copied());
        let answer = Reply::BestMove { best: pv.next(), ponder: pv.next() };
        lines.into_iter().map(Reply::from).chain([answer]).collect()
    }

    fn describe(&mut self, result: &SearchResult) -> Vec<Info> {
        let time = self.start.elapsed();
        let searched = result.best_move().is_some();
        let shared = Info {
            depth: Some(result.depth),
            selective_depth: searched.then_some(result.selective_depth),
            nodes: Some(result.nodes),
            nodes_per_second: Some((result.nodes as f64 / time.as_secs_f64().max(1e-6)) as u64),
            hash_full: self.hash_full,
            tablebase_hits: self.tablebase_hits,
            time: Some(time),
            ..Info::default()
        };
        let describe = |(line, rank): (&Line, u32)| Info {
            multipv: searched.then_some(rank),
            score: Some(line.score),
            wdl: self.style.show_wdl.then_some(line.wdl),
            pv: self.playable(&line.pv),
            ..shared.clone()
        };
        result.lines().zip(1..).map(describe).collect()
    }

    /// The moves up to the end of the game. The first stays even after a draw that nobody claimed.
    fn playable(&mut self, pv: &[Move]) -> Vec<UciMove> {
        let root = self.game.moves().len();
        for &mv in pv {
            if mv == Move::NULL || self.game.play(mv).is_err() || self.game.ending().is_some() {
                break;
            }
        }
        let moves = self.game.moves()[root..].iter().map(|mv| mv.to_uci(self.style.notation));
        let moves = moves.collect();
        self.game.truncate(root);
        moves
    }
}
