//! One process of an outside engine.

use std::time::{Duration, Instant};

use kibitzer_board::{History, Move, Position, UciMove, Variant};
use kibitzer_eval::{AnalyserError, Limits, SearchResult, Searcher};

use super::{
    ClientError, Program, Setting, connection::Connection, info_lines::InfoLines,
    messages::excerpt, search_timer::SearchTimer,
};
use crate::{
    Command, Go, OptionKind, OptionSpec, OptionValue, ParseError, Reply, message::OneLine,
};

/// How often a stop handle is looked at. Output is handled at once, whatever this is.
const STOP_POLL: Duration = Duration::from_millis(5);

/// What an engine says about itself.
#[derive(Clone, Debug)]
pub(super) struct Identity {
    pub name: String,
    pub options: Vec<OptionSpec>,
}

#[derive(Debug)]
pub(super) struct OutsideSearcher {
    connection: Connection,
    identity: Identity,
    program: Program,
    /// Whether the user turned `UCI_Chess960` on for all games.
    always_chess960: bool,
    notation: Variant,
    multipv: usize,
    /// Set while an exchange is unfinished. After an error, output may belong to an older command.
    is_waiting: bool,
}

impl OutsideSearcher {
    pub fn start(program: &Program) -> Result<Self, ClientError> {
        let mut connection = Connection::open(program)?;
        let identity = identify(&mut connection, program)?;
        let mut searcher = Self {
            connection,
            identity,
            program: program.clone(),
            always_chess960: false,
            notation: Variant::Standard,
            multipv: 1,
            is_waiting: false,
        };
        if searcher.declared("UCI_ShowWDL").is_some() {
            searcher.set("UCI_ShowWDL", "true")?;
        }
        for Setting { name, value, is_hidden } in &program.options {
            if *is_hidden && searcher.declared(name).is_none() {
                searcher.set_hidden(name, value)?;
            } else {
                searcher.set(name, value)?;
            }
        }
        searcher.always_chess960 = searcher.notation == Variant::Chess960;
        searcher.synchronise()?;
        Ok(searcher)
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Sets the table size as nearly as the engine allows, unless the user has chosen one.
    pub fn set_hash(&mut self, mib: usize) -> Result<(), ClientError> {
        let chosen = self.program.options.iter().any(|it| it.name.eq_ignore_ascii_case("Hash"));
        match self.declared("Hash") {
            Some(&OptionKind::Spin { min, max, .. }) if !chosen && min <= max => {
                self.set("Hash", &i64::try_from(mib).unwrap_or(max).clamp(min, max).to_string())
            }
            _ => Ok(()),
        }
    }

    fn declared(&self, name: &str) -> Option<&OptionKind> {
        OptionSpec::find(&self.identity.options, name).ok().map(|option| &option.kind)
    }

    fn set(&mut self, name: &str, text: &str) -> Result<(), ClientError> {
        let option = OptionSpec::find(&self.identity.options, name)?;
        let value = option.value(Some(text))?;
        if let OptionValue::Check(on) = value
            && name.eq_ignore_ascii_case("UCI_Chess960")
        {
            self.notation = if on { Variant::Chess960 } else { Variant::Standard };
        }
        let command = Command::SetOption { name: option.name.clone(), value: value.to_text() };
        self.connection.send(&[command])
    }

    fn set_hidden(&mut self, name: &str, text: &str) -> Result<(), ClientError> {
        let value = OptionSpec::string(name, "").value(Some(text))?.to_text();
        let value = value.filter(|_| !text.is_empty());
        self.connection.send(&[Command::SetOption { name: name.into(), value }])
    }

    fn synchronise(&mut self) -> Result<(), ClientError> {
        self.is_waiting = true;
        self.connection.allow_silence_after_error(self.program.timeouts.after_error);
        self.connection.send(&[Command::IsReady])?;
        let patience = self.program.timeouts.ready;
        self.connection.wait_for("readyok", patience, |reply| reply == Reply::ReadyOk)?;
        self.is_waiting = false;
        Ok(())
    }

    fn check_health(&self) -> Result<(), ClientError> {
        if self.is_waiting { Err(ClientError::Failed) } else { Ok(()) }
    }

    /// Sets the options that depend on the search.
    fn prepare(&mut self, position: &Position, multipv: usize) -> Result<(), ClientError> {
        let before = (self.notation, self.multipv);
        let chess960 = self.always_chess960 || position.variant() == Variant::Chess960;
        if chess960 != (self.notation == Variant::Chess960) {
            self.set("UCI_Chess960", &chess960.to_string())?;
        }
        if multipv != self.multipv {
            self.set("MultiPV", &multipv.to_string())?;
            self.multipv = multipv;
        }
        if before != (self.notation, self.multipv) {
            self.synchronise()?;
        }
        Ok(())
    }

    fn run(&mut self, history: &History, limits: &Limits) -> Result<SearchResult, ClientError> {
        let position = history.position();
        let lines = limits.multipv.clamp(1, position.count_moves());
        self.prepare(position, lines)?;
        self.is_waiting = true;
        self.connection.allow_output(lines);
        // Whatever came after the last answer must not pass for this one's.
        while self.connection.receive(Duration::ZERO)?.is_some() {}
        let silence = self.program.timeouts.after_error;
        let move_time = limits.move_time.unwrap_or_default();
        self.connection.allow_silence_after_error(silence.saturating_add(move_time));

        let start = Instant::now();
        let go = Go::from_limits(limits, position, self.notation);
        let mut timer = SearchTimer::new(&go, limits, position, self.program.timeouts);
        self.connection.send(&[Command::position(history, self.notation), Command::Go(go)])?;
        let mut info_lines = InfoLines::new(lines);
        let best = loop {
            if let Some(command) = timer.signal() {
                self.connection.send(&[command])?;
            }
            let left = timer.time_left().ok_or_else(|| self.connection.timed_out("bestmove"))?;
            let patience = if limits.stop.is_some() { left.min(STOP_POLL) } else { left };
            match self.connection.receive(patience)? {
                Some(Ok(Reply::Info(info))) => timer.note(info_lines.record(*info)),
                Some(Ok(Reply::BestMove { best, .. })) => break legal(best, position)?,
                Some(Err(ParseError::Expected { after, found, .. })) if after == "bestmove" => {
                    return Err(ClientError::IllegalMove(excerpt(&found)));
                }
                _ => {}
            }
        };
        self.is_waiting = false;
        let mut result = match info_lines.result(position, best) {
            Some(result) => result,
            None if self.program.needs_scores => return Err(ClientError::NoScore),
            None => info_lines.unscored(best),
        };
        result.elapsed = start.elapsed();
        Ok(result)
    }
}

impl Searcher for OutsideSearcher {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        self.check_health()?;
        self.connection.send(&[Command::NewGame])?;
        Ok(self.synchronise()?)
    }

    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
    ) -> Result<SearchResult, AnalyserError> {
        self.check_health()?;
        match SearchResult::without_moves(history.position()) {
            Some(result) => Ok(result),
            None => Ok(self.run(history, limits)?),
        }
    }
}

impl Drop for OutsideSearcher {
    fn drop(&mut self) {
        if !self.is_waiting {
            self.connection.quit();
        }
    }
}

fn identify(connection: &mut Connection, program: &Program) -> Result<Identity, ClientError> {
    let printable = |text: &str| OneLine(&excerpt(text)).to_string();
    let file_name = program.path.file_name().unwrap_or_default().to_string_lossy();
    let mut identity = Identity { name: printable(&file_name), options: Vec::new() };
    connection.send(&[Command::Uci])?;
    connection.wait_for("uciok", program.timeouts.start, |reply| {
        match reply {
            Reply::Name(name) if !name.is_empty() => identity.name = printable(&name),
            Reply::Option(option) => identity.options.push(option),
            other => return other == Reply::UciOk,
        }
        false
    })?;
    Ok(identity)
}

fn legal(best: Option<UciMove>, position: &Position) -> Result<Move, ClientError> {
    let text = best.ok_or_else(|| ClientError::IllegalMove("(none)".into()))?;
    let mv = text.to_move(position).ok().filter(|&mv| mv != Move::NULL);
    mv.ok_or_else(|| ClientError::IllegalMove(text.to_string()))
}
