//! The thread that reads commands.

use std::{
    io::{self, BufRead, Read},
    ops::ControlFlow::{self, Break, Continue},
    sync::{
        Arc,
        mpsc::{SyncSender, TrySendError},
    },
};

use kibitzer_eval::StopHandle;

use super::{
    Console,
    searches::{Readiness, Searches},
};
use crate::{Command, Go, MAX_LINE, ParseError, Reply, message::Words};

/// Work for the engine's thread.
pub(super) enum Job {
    Command(Command),
    Search(Go, StopHandle),
    Perft(u32),
    ShowPosition,
    Extra {
        keyword: &'static str,
        arguments: String,
    },
    /// A line that was not understood, with the keyword that it seemed to have, if any.
    Malformed {
        keyword: String,
        error: String,
    },
}

pub(super) struct Reader {
    pub queue: SyncSender<Job>,
    pub console: Arc<Console>,
    pub searches: Arc<Searches>,
    pub extra_commands: &'static [&'static str],
}

impl Reader {
    pub fn run(self, input: impl BufRead) -> io::Result<()> {
        let result = self.read_all(input);
        self.searches.stop_endless();
        result
    }

    fn read_all(&self, mut input: impl BufRead) -> io::Result<()> {
        let mut bytes = Vec::new();
        while input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut bytes)? > 0 {
            let line = &*String::from_utf8_lossy(&bytes);
            let flow = if bytes.len() == MAX_LINE && !bytes.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                let keyword = Words(trimmed(line)).next().unwrap_or_default().into();
                let error = format!("a line is longer than {MAX_LINE} bytes");
                self.enqueue(Job::Malformed { keyword, error })
            } else {
                self.read_line(line)
            };
            if flow.is_break() {
                break;
            }
            bytes.clear();
        }
        Ok(())
    }

    pub fn read_line(&self, line: &str) -> ControlFlow<()> {
        let line = trimmed(line);
        let mut words = Words(line);
        while let Some(word) = words.next() {
            if let Some(&keyword) = self.extra_commands.iter().find(|&&keyword| keyword == word) {
                return self.enqueue(Job::Extra { keyword, arguments: words.rest().into() });
            }
            match Command::read(word, words) {
                Some(Ok(command)) => return self.dispatch(command),
                Some(Err(error)) => {
                    return self.enqueue(Job::Malformed {
                        keyword: word.into(),
                        error: error.to_string(),
                    });
                }
                None => {}
            }
        }
        match line {
            "" => Continue(()),
            "d" => self.enqueue(Job::ShowPosition),
            _ => {
                let error = ParseError::Unknown(line.into()).to_string();
                self.enqueue(Job::Malformed { keyword: String::new(), error })
            }
        }
    }

    fn dispatch(&self, command: Command) -> ControlFlow<()> {
        match command {
            Command::Stop => self.searches.stop_all(),
            Command::PonderHit => self.searches.ponder_hit(),
            Command::Quit => {
                self.searches.stop_all();
                return Break(());
            }
            Command::IsReady => match self.searches.readiness() {
                // If the output is broken, the engine's thread will find out and say so.
                Readiness::Now => drop(self.console.send([Reply::ReadyOk])),
                Readiness::WhenSearchStarts => {}
                Readiness::InTurn => return self.enqueue(Job::Command(command)),
            },
            Command::Go(Go { perft: Some(depth), .. }) => return self.enqueue(Job::Perft(depth)),
            Command::Go(go) => {
                self.searches.stop_endless();
                let handle = self.searches.add(&go);
                return self.enqueue(Job::Search(go, handle));
            }
            _ => return self.enqueue(Job::Command(command)),
        }
        Continue(())
    }

    fn enqueue(&self, job: Job) -> ControlFlow<()> {
        let sent = match self.queue.try_send(job) {
            Err(TrySendError::Full(job)) => {
                // While we wait for room we cannot read a `stop`. A search that is only now being
                // queued is not in the way.
                if !matches!(job, Job::Search(..)) {
                    self.searches.stop_endless();
                }
                self.queue.send(job).is_ok()
            }
            other => other.is_ok(),
        };
        if sent { Continue(()) } else { Break(()) }
    }
}

fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}
