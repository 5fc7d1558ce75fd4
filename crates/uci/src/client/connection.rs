//! Messages to and from a child process, with bounds on time and size.

use std::{
    io::ErrorKind,
    process::{self, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

#[cfg(not(unix))]
use super::portable::Process;
#[cfg(unix)]
use super::unix::Process;
use super::{ClientError, Program};
use crate::{Command, MAX_LINE, ParseError, Reply};

/// The output allowed before an answer, for each line of play asked for. A search to depth 250
/// writes under 1 MiB.
const OUTPUT_PER_ANSWER: usize = 16 << 20;
/// How long an engine gets to exit by itself.
const EXIT_TIME: Duration = Duration::from_millis(250);
/// How much of an engine's text an error quotes.
const QUOTED_CHARACTERS: usize = 200;

#[derive(Debug)]
pub(super) struct Connection {
    process: Process,
    write_timeout: Duration,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    consumed: usize,
    /// How many more bytes may be read.
    allowance: usize,
    last_words: String,
}

impl Connection {
    pub fn open(program: &Program) -> Result<Self, ClientError> {
        let mut command = process::Command::new(&program.path);
        command.args(&program.arguments).stderr(Stdio::null());
        let process = Process::spawn(command)
            .map_err(|reason| ClientError::Spawn { path: program.path.clone(), reason })?;
        Ok(Self {
            process,
            write_timeout: program.timeouts.grace,
            buffer: Vec::new(),
            consumed: 0,
            allowance: OUTPUT_PER_ANSWER,
            last_words: String::new(),
        })
    }

    /// Renews the bound on output, for an answer with so many lines of play.
    pub fn allow_output(&mut self, lines: usize) {
        self.allowance = OUTPUT_PER_ANSWER.saturating_mul(lines);
    }

    /// Sends commands in one write.
    pub fn send(&mut self, commands: &[Command]) -> Result<(), ClientError> {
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
            match self.process.read(&mut self.buffer, patience.saturating_sub(start.elapsed())) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::TimedOut => return Ok(None),
                Err(_) => return Err(self.exited()),
            }
        };
        let line = String::from_utf8_lossy(&self.buffer[self.consumed..end]);
        // Short lines cost more to handle than their length says.
        let cost = (end - self.consumed).max(32);
        self.allowance = self.allowance.checked_sub(cost).ok_or(ClientError::Flood)?;
        self.consumed = end + 1;
        let reply = line.parse();
        let words = match &reply {
            Ok(Reply::Info(info)) => info.string.as_deref(),
            Err(ParseError::Unknown(text)) => Some(text.trim()),
            _ => None,
        };
        if let Some(words) = words.filter(|words| !words.is_empty()) {
            self.last_words = excerpt(words);
        }
        Ok(Some(reply))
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
        Err(ClientError::TimedOut(awaited))
    }

    /// Asks the engine to exit, and gives it a moment to.
    pub fn quit(&mut self) {
        if self.process.write(b"quit\n", Duration::ZERO).is_ok() {
            self.wait_for_exit();
        }
    }

    fn exited(&mut self) -> ClientError {
        ClientError::Exited { status: self.wait_for_exit(), last_words: self.last_words.clone() }
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        while self.process.status().is_none() && start.elapsed() < EXIT_TIME {
            thread::sleep(Duration::from_millis(1));
        }
        self.process.status()
    }
}

/// The start of a text that may be too long for an error message.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(QUOTED_CHARACTERS).collect()
}
