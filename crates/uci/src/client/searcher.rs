//! One process of an outside engine.

use std::time::{Duration, Instant};

use kibitzer_board::{History, Move, Position, UciMove, Variant};
use kibitzer_eval::{AnalyserError, Limits, SearchResult, Searcher, StopHandle};

use super::{
    ClientError, Program, Timeouts,
    connection::{Connection, excerpt},
    findings::{Findings, Reached},
};
use crate::{
    Command, Go, OptionKind, OptionSpec, OptionValue, ParseError, Reply, message::OneLine,
};

/// How often a stop handle is looked at. Output is handled at once, whatever this is.
const STOP_POLL: Duration = Duration::from_millis(5);

/// Engines look at their node count only now and then, so they may pass a limit by this factor
/// plus this number before they are told to stop.
const NODE_SLACK: (u64, u64) = (4, 100_000);

/// What an engine says about itself.
#[derive(Clone, Debug)]
pub(super) struct Identity {
    pub name: String,
    pub author: Option<String>,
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
    out_of_step: bool,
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
            out_of_step: false,
        };
        if searcher.declared("UCI_ShowWDL").is_some() {
            searcher.set("UCI_ShowWDL", "true")?;
        }
        for (name, value) in &program.options {
            searcher.set(name, value)?;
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
        let chosen = self.program.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("Hash"));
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

    fn synchronise(&mut self) -> Result<(), ClientError> {
        self.out_of_step = true;
        self.connection.send(&[Command::IsReady])?;
        let patience = self.program.timeouts.ready;
        self.connection.wait_for("readyok", patience, |reply| reply == Reply::ReadyOk)?;
        self.out_of_step = false;
        Ok(())
    }

    fn check_health(&self) -> Result<(), ClientError> {
        if self.out_of_step { Err(ClientError::Failed) } else { Ok(()) }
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
        self.out_of_step = true;
        self.connection.allow_output(lines);
        // Whatever came after the last answer must not pass for this one's.
        while self.connection.receive(Duration::ZERO)?.is_some() {}

        let go = Go::from_limits(limits, position, self.notation);
        let mut watch = Watch::new(&go, limits, position, self.program.timeouts);
        self.connection.send(&[Command::position(history, self.notation), Command::Go(go)])?;
        let mut findings = Findings::new(lines);
        let best = loop {
            if let Some(command) = watch.signal() {
                self.connection.send(&[command])?;
            }
            let left = watch.time_left().ok_or(ClientError::TimedOut("bestmove"))?;
            let patience = if limits.stop.is_some() { left.min(STOP_POLL) } else { left };
            match self.connection.receive(patience)? {
                Some(Ok(Reply::Info(info))) => watch.note(findings.record(*info)),
                Some(Ok(Reply::BestMove { best, .. })) => break legal(best, position)?,
                Some(Err(ParseError::Expected { after, found, .. })) if after == "bestmove" => {
                    return Err(ClientError::IllegalMove(excerpt(&found)));
                }
                _ => {}
            }
        };
        self.out_of_step = false;
        match findings.result(position, best) {
            Some(result) => Ok(result),
            None if self.program.needs_scores => Err(ClientError::NoScore),
            None => Ok(findings.unscored(best)),
        }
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
        if !self.out_of_step {
            self.connection.quit();
        }
    }
}

fn identify(connection: &mut Connection, program: &Program) -> Result<Identity, ClientError> {
    let printable = |text: &str| OneLine(&excerpt(text)).to_string();
    let file_name = program.path.file_name().unwrap_or_default().to_string_lossy();
    let mut identity = Identity { name: printable(&file_name), author: None, options: Vec::new() };
    connection.send(&[Command::Uci])?;
    connection.wait_for("uciok", program.timeouts.start, |reply| {
        match reply {
            Reply::Name(name) if !name.is_empty() => identity.name = printable(&name),
            Reply::Author(author) => identity.author = Some(printable(&author)),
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

/// Follows a running search: when to pass on a signal, and when to give up.
struct Watch<'a> {
    limits: &'a Limits,
    timeouts: Timeouts,
    /// When the search began, or the last signal was passed on.
    start: Instant,
    /// The time that the engine may use, counted from `start`.
    allotted: Option<Duration>,
    /// How long after `start` it last advanced.
    last_advance: Duration,
    reached: Reached,
    pondering: bool,
    infinite: bool,
    stopped: bool,
}

impl<'a> Watch<'a> {
    fn new(go: &Go, limits: &'a Limits, position: &Position, timeouts: Timeouts) -> Self {
        let on_clock = limits.clock.map(|clock| clock.of(position.turn()).0);
        Self {
            limits,
            timeouts,
            start: Instant::now(),
            allotted: on_clock.into_iter().chain(limits.move_time).min(),
            last_advance: Duration::ZERO,
            reached: Reached::default(),
            pondering: go.ponder,
            infinite: go.infinite,
            stopped: false,
        }
    }

    /// Only steps towards a limit earn more time, or an engine could earn it for ever.
    fn note(&mut self, now: Reached) {
        let before = std::mem::replace(&mut self.reached, now);
        let Limits { depth, nodes, .. } = *self.limits;
        let had_arrived = depth.is_some_and(|limit| before.depth > limit)
            || nodes.is_some_and(|limit| before.nodes >= limit);
        let advanced = now.depth > before.depth || (nodes.is_some() && now.nodes > before.nodes);
        if advanced && !had_arrived {
            self.last_advance = self.start.elapsed();
        }
    }

    /// Whether the engine is so far past a limit that it must be ignoring it.
    fn has_overrun(&self) -> bool {
        let most_nodes =
            |limit: u64| limit.saturating_mul(NODE_SLACK.0).saturating_add(NODE_SLACK.1);
        self.limits.nodes.is_some_and(|limit| self.reached.nodes > most_nodes(limit))
            || self.limits.depth.is_some_and(|limit| self.reached.depth.saturating_sub(limit) > 1)
    }

    /// The command that an overrun or a change of the stop handle calls for.
    fn signal(&mut self) -> Option<Command> {
        if self.stopped {
            return None;
        }
        let handle = self.limits.stop.as_ref();
        let must_stop = handle.is_some_and(StopHandle::is_stopped);
        let command = if must_stop || (!self.pondering && self.has_overrun()) {
            (self.stopped, self.infinite, self.allotted) = (true, false, Some(Duration::ZERO));
            Command::Stop
        } else if self.pondering && !handle.is_some_and(StopHandle::is_pondering) {
            Command::PonderHit
        } else {
            return None;
        };
        (self.pondering, self.start) = (false, Instant::now());
        Some(command)
    }

    /// How much longer to wait; `None` once the engine counts as hung.
    fn time_left(&self) -> Option<Duration> {
        let allowed = match self.allotted {
            _ if self.pondering || self.infinite => Duration::MAX,
            Some(time) => time.saturating_add(self.timeouts.grace),
            None => self.timeouts.search.saturating_add(self.last_advance * 10),
        };
        allowed.checked_sub(self.start.elapsed())
    }
}
