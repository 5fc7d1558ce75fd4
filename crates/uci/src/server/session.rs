//! The thread that owns the engine.

use std::{fmt::Display, io, sync::Arc};

use kibitzer_board::{CastlingNotation, History, Position, Setup, UciMove, Variant};
use kibitzer_eval::{SearchResult, StopHandle};

use super::{
    Console, Engine, EngineError, Reporter, console::Style, reader::Job, searches::Searches,
};
use crate::{Command, Go, OptionKind, OptionSpec, OptionValue, Reply};

const NO_MOVE: Reply = Reply::BestMove { best: None, ponder: None };
const NO_POSITION: &str = "there is no position, as the last one was refused";
/// Far more than could ever finish, and little enough for the stack.
const DEEPEST_PERFT: u32 = 64;

pub(super) struct Session {
    console: Arc<Console>,
    searches: Arc<Searches>,
    options: Vec<OptionSpec>,
    history: Option<History>,
    style: Style,
    multipv: usize,
    /// How many commands have failed.
    pub errors: u64,
}

impl Session {
    pub fn new(
        engine: &(impl Engine + ?Sized),
        console: Arc<Console>,
        searches: Arc<Searches>,
    ) -> Self {
        let options = engine.options();
        let mut session = Self {
            console,
            searches,
            options: options.clone(),
            history: Some(History::default()),
            style: Style::default(),
            multipv: 1,
            errors: 0,
        };
        for OptionSpec { name, kind } in options {
            match kind {
                OptionKind::Check { default } => session.note(&name, &OptionValue::Check(default)),
                OptionKind::Spin { default, .. } => {
                    session.note(&name, &OptionValue::Spin(default))
                }
                _ => {}
            }
        }
        session
    }

    /// Fails only if the output is broken.
    pub fn run(&mut self, engine: &mut (impl Engine + ?Sized), job: Job) -> io::Result<()> {
        let outcome = match job {
            Job::Command(command) => self.execute(engine, command),
            Job::Search(go, stop) => return self.search(engine, &go, stop),
            Job::Perft(depth) => self.perft(depth),
            Job::ShowPosition => self.show_position(),
            Job::Extra { keyword, arguments } => {
                engine.run_command(keyword, &arguments, self.history.as_ref(), &self.console)
            }
            Job::Malformed { keyword, error } => return self.refuse(&keyword, &error),
        };
        outcome.or_else(|error| self.fail(error))
    }

    fn fail(&mut self, error: impl Display) -> io::Result<()> {
        self.errors += 1;
        self.console.error(error)
    }

    fn refuse(&mut self, keyword: &str, error: &str) -> io::Result<()> {
        self.fail(error)?;
        match keyword {
            "position" => self.history = None,
            "go" => self.console.send([NO_MOVE])?,
            _ => {}
        }
        Ok(())
    }

    fn execute(
        &mut self,
        engine: &mut (impl Engine + ?Sized),
        command: Command,
    ) -> Result<(), EngineError> {
        match command {
            Command::Uci => {
                let id = [Reply::Name(engine.name()), Reply::Author(engine.author())];
                let options = self.options.iter().cloned().map(Reply::Option);
                self.console.send(id.into_iter().chain(options).chain([Reply::UciOk]))?;
            }
            Command::IsReady => self.console.send([Reply::ReadyOk])?,
            Command::SetOption { name, value } => {
                let option = OptionSpec::find(&self.options, &name)?;
                let (name, value) = (option.name.clone(), option.value(value.as_deref())?);
                let notices = engine.set_option(&name, &value)?;
                self.note(&name, &value);
                notices.iter().try_for_each(|it| self.console.message(it))?;
            }
            Command::NewGame => engine.new_game(),
            Command::Position { start, moves } => {
                self.history = None;
                self.history = Some(replay(start, &moves, self.style.notation)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// Acts on the options that are the server's business.
    fn note(&mut self, name: &str, value: &OptionValue) {
        match (name, value) {
            ("MultiPV", &OptionValue::Spin(lines)) => self.multipv = lines.try_into().unwrap_or(1),
            ("UCI_ShowWDL", &OptionValue::Check(on)) => self.style.show_wdl = on,
            ("UCI_Chess960", &OptionValue::Check(on)) => {
                self.style.notation = if on { Variant::Chess960 } else { Variant::Standard };
            }
            _ => {}
        }
    }

    fn search(
        &mut self,
        engine: &mut (impl Engine + ?Sized),
        go: &Go,
        stop: StopHandle,
    ) -> io::Result<()> {
        self.console.send(std::iter::repeat_n(Reply::ReadyOk, self.searches.start()))?;
        let answer = match self.run_search(engine, go, stop) {
            Ok(answer) => answer,
            Err(error) => self.fail(error).map(|()| vec![NO_MOVE])?,
        };
        self.searches.finish();
        self.console.send(answer)
    }

    fn run_search(
        &mut self,
        engine: &mut (impl Engine + ?Sized),
        go: &Go,
        stop: StopHandle,
    ) -> Result<Vec<Reply>, EngineError> {
        let history = self.history.as_ref().ok_or(NO_POSITION)?;
        let limits = go.to_limits(history.position()).with_multipv(self.multipv).with_stop(&stop);
        let mut reporter = Reporter::new(&self.console, stop, self.style, history.clone());
        let result = match SearchResult::without_moves(history.position()) {
            Some(result) => result,
            None => engine.search(history, &limits, &mut reporter)?,
        };
        if go.infinite {
            // An analysis that is complete should show while its answer is held back.
            reporter.progress(&result);
        }
        Ok(reporter.conclude(&result))
    }

    fn position(&self) -> Result<&Position, EngineError> {
        Ok(self.history.as_ref().ok_or(NO_POSITION)?.position())
    }

    fn perft(&self, depth: u32) -> Result<(), EngineError> {
        let position = self.position()?;
        if depth > DEEPEST_PERFT {
            return Err(format!("perft goes to depth {DEEPEST_PERFT} at most").into());
        }
        let mut total = u64::from(depth == 0);
        for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
            let leaves = position.play_unchecked(mv).perft(depth as u8 - 1);
            self.console.line(format_args!("{}: {leaves}", mv.to_uci(self.style.notation)))?;
            total += leaves;
        }
        self.console.line("")?;
        Ok(self.console.line(format_args!("Nodes searched: {total}"))?)
    }

    fn show_position(&self) -> Result<(), EngineError> {
        let notation = match self.style.notation {
            Variant::Standard => CastlingNotation::default(),
            Variant::Chess960 => CastlingNotation::Shredder,
        };
        Ok(self.console.line(format_args!("Fen: {}", self.position()?.fen(notation)))?)
    }
}

fn replay(start: Option<Setup>, moves: &[UciMove], rules: Variant) -> Result<History, String> {
    let setup = start.unwrap_or(Setup::START);
    let setup = match rules {
        Variant::Standard => setup,
        Variant::Chess960 => Setup { variant: rules, ..setup },
    };
    let start = Position::try_from(setup.without_impossible_rights());
    let mut history = History::new(start.map_err(|error| format!("impossible position: {error}"))?);
    for (text, number) in moves.iter().zip(1..) {
        let mv = text.to_move(history.position()).ok();
        if mv.is_none_or(|mv| history.play(mv).is_err()) {
            return Err(format!("move {number}, {text}, is not legal in {}", history.position()));
        }
    }
    Ok(history)
}
