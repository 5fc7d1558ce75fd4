//! Messages to and from a child process, with bounds on time and size.

use std::{
    io::{self, ErrorKind},
    process::{self, ExitStatus},
    thread,
    time::{Duration, Instant},
};

#[cfg(not(unix))]
use super::portable::Process;
#[cfg(unix)]
use super::unix::Process;
use super::{
    ClientError, Program,
    log::Conversation,
    messages::{LastLines, StandardError, reports_error},
};
use crate::{Command, MAX_LINE, ParseError, Reply};

/// The output allowed before an answer, for each line of play asked for. A search to depth 250
/// writes under 1 MiB.
const OUTPUT_PER_ANSWER: usize = 16 << 20;
/// How long an engine gets to exit by itself.
const EXIT_TIME: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(super) struct Connection {
    process: Process,
    log: Option<Conversation>,
    write_timeout: Duration,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    consumed: usize,
    /// How many more bytes may be read.
    allowance: usize,
    /// The latest `info string`s and lines outside the protocol.
    messages: LastLines,
    standard_error: StandardError,
    /// When the engine reported an error, unless it has gone on since.
    error_time: Option<Instant>,
    /// How long it may then be silent.
    patience_after_error: Duration,
}

impl Connection {
    pub fn open(program: &Program) -> Result<Self, ClientError> {
        let spawn = || {
            let (reader, writer) = io::pipe()?;
            let mut command = process::Command::new(&program.path);
            command.args(&program.arguments).stderr(writer);
            Ok((Process::spawn(command)?, StandardError::read(reader)?))
        };
        let (process, standard_error) =
            spawn().map_err(|reason| ClientError::Spawn { path: program.path.clone(), reason })?;
        let hidden = program.options.iter().filter(|it| it.is_hidden);
        let hidden = hidden.map(|it| it.name.clone()).collect();
        Ok(Self {
            process,
            log: program.log.as_ref().map(|(log, label)| log.conversation(label, hidden)),
            write_timeout: program.timeouts.grace,
            buffer: Vec::new(),
            consumed: 0,
            allowance: OUTPUT_PER_ANSWER,
            messages: LastLines::default(),
            standard_error,
            error_time: None,
            patience_after_error: program.timeouts.after_error,
        })
    }

    /// Renews the bound on output, for an answer with so many lines of play.
    pub fn allow_output(&mut self, lines: usize) {
        self.allowance = OUTPUT_PER_ANSWER.saturating_mul(lines);
    }

    /// Sets how long the engine may be silent after an error, and forgets any earlier error.
    pub fn allow_silence_after_error(&mut self, patience: Duration) {
        (self.error_time, self.patience_after_error) = (None, patience);
    }

    /// Sends commands in one write.
    pub fn send(&mut self, commands: &[Command]) -> Result<(), ClientError> {
        if let Some(log) = &self.log {
            commands.iter().for_each(|command| log.told(command));
        }
        let text: String = commands.iter().map(|command| format!("{command}\n")).collect();
        match self.process.write(text.as_bytes(), self.write_timeout) {
            Ok(()) => Ok(()),
            Err(error) if error.kind() == ErrorKind::TimedOut => {
                Err(ClientError::TimedOut("the engine to read its input"))
            }
            Err(_) => {
                // Its last words may still be in the pipe.
                while let Ok(Some(_)) = self.receive(Duration::ZERO) {}
                Err(self.exited())
            }
        }
    }

    /// The next line as a message; `None` if no whole line comes in time.
    pub fn receive(
        &mut self,
        patience: Duration,
    ) -> Result<Option<Result<Reply, ParseError>>, ClientError> {
        let start = Instant::now();
        let mut searched = self.consumed;
        let end = loop {
            if let Some(offset) = self.buffer[searched..].iter().position(|&byte| byte == b'\n') {
                break searched + offset;
            }
            self.buffer.drain(..std::mem::take(&mut self.consumed));
            searched = self.buffer.len();
            if searched > MAX_LINE {
                return Err(ClientError::Flood);
            }
            let left = patience.saturating_sub(start.elapsed());
            let wait = self.time_left_after_error().map_or(left, |time| time.min(left));
            match self.process.read(&mut self.buffer, wait) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::TimedOut => {
                    let is_stuck = self.time_left_after_error().is_some_and(|time| time.is_zero());
                    return if is_stuck { Err(self.reported()) } else { Ok(None) };
                }
                Err(_) => return Err(self.exited()),
            }
        };
        let line = String::from_utf8_lossy(&self.buffer[self.consumed..end]);
        // Short lines cost more to handle than their length says.
        let cost = (end - self.consumed).max(32);
        self.allowance = self.allowance.checked_sub(cost).ok_or(ClientError::Flood)?;
        self.consumed = end + 1;
        self.log.iter().for_each(|log| log.said(&line));
        let reply = line.parse();
        self.note(&reply);
        Ok(Some(reply))
    }

    fn note(&mut self, reply: &Result<Reply, ParseError>) {
        let message = match reply {
            Ok(Reply::Info(info)) => info.string.as_deref(),
            Err(ParseError::Unknown(text)) => Some(text.as_str()),
            _ => None,
        };
        // Any output shows that the engine is still at work, but only the protocol that it is well.
        let has_error = message.is_some_and(|it| self.error_time.is_some() || reports_error(it));
        self.error_time = has_error.then(Instant::now);
        self.messages.push(message.unwrap_or_default());
        if matches!(reply, Ok(Reply::UciOk | Reply::BestMove { .. })) {
            self.messages = LastLines::default();
        }
    }

    fn time_left_after_error(&self) -> Option<Duration> {
        self.error_time.map(|time| self.patience_after_error.saturating_sub(time.elapsed()))
    }

    /// Hands messages to `is_answer` until it accepts one.
    pub fn wait_for(
        &mut self,
        awaited: &'static str,
        patience: Duration,
        mut is_answer: impl FnMut(Reply) -> bool,
    ) -> Result<(), ClientError> {
        self.allow_output(1);
        let start = Instant::now();
        while let Some(left) = patience.checked_sub(start.elapsed())
            && let Some(reply) = self.receive(left)?
        {
            if reply.is_ok_and(&mut is_answer) {
                return Ok(());
            }
        }
        Err(self.timed_out(awaited))
    }

    /// The error for an answer that has not come. The engine may have said why.
    pub fn timed_out(&self, awaited: &'static str) -> ClientError {
        if self.error_time.is_some() { self.reported() } else { ClientError::TimedOut(awaited) }
    }

    /// Asks the engine to exit, and gives it a moment to.
    pub fn quit(&mut self) {
        if self.process.write(b"quit\n", Duration::ZERO).is_ok() {
            self.wait_for_exit();
        }
    }

    fn reported(&self) -> ClientError {
        ClientError::Reported { last_words: self.last_words() }
    }

    fn exited(&mut self) -> ClientError {
        let status = self.wait_for_exit();
        wait_briefly(|| self.standard_error.has_ended());
        // The last line may have no end.
        self.messages.push(&String::from_utf8_lossy(&self.buffer[self.consumed..]));
        ClientError::Exited { status, last_words: self.last_words() }
    }

    fn last_words(&self) -> String {
        self.messages.quote_with(&self.standard_error.last_lines())
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        wait_briefly(|| self.process.status().is_some());
        self.process.status()
    }
}

fn wait_briefly(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < EXIT_TIME {
        thread::sleep(Duration::from_millis(1));
    }
}
