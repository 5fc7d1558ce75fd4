//! What an engine says outside the protocol, kept to explain a failure.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, PipeReader, Read},
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
};

/// How much of one line an error quotes.
const QUOTED_CHARACTERS: usize = 200;
/// How many lines of each stream an error quotes.
const QUOTED_LINES: usize = 8;
/// A longer line of standard error counts as several.
const LINE_BYTES: u64 = 4096;

/// The last few lines of a stream.
#[derive(Clone, Debug, Default)]
pub(super) struct LastLines(VecDeque<String>);

impl LastLines {
    pub fn push(&mut self, line: &str) {
        if !line.trim().is_empty() {
            if self.0.len() == QUOTED_LINES {
                self.0.pop_front();
            }
            self.0.push_back(excerpt(line.trim()));
        }
    }

    /// These lines and then those of `other` that are new, as one line.
    pub fn quote_with(&self, other: &Self) -> String {
        let lines = self.0.iter().chain(other.0.iter().filter(|line| !self.0.contains(line)));
        Vec::from_iter(lines.map(String::as_str)).join(" | ")
    }
}

/// Reads an engine's standard error on a thread, so that a full pipe never holds the engine up.
#[derive(Debug)]
pub(super) struct StandardError {
    lines: Arc<Mutex<LastLines>>,
    reader: JoinHandle<()>,
}

impl StandardError {
    pub fn read(pipe: PipeReader) -> io::Result<Self> {
        let lines = Arc::new(Mutex::new(LastLines::default()));
        let shared = Arc::clone(&lines);
        let reader = thread::Builder::new().spawn(move || {
            let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
            while let Ok(1..) = pipe.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line) {
                let text = String::from_utf8_lossy(&line);
                shared.lock().unwrap_or_else(PoisonError::into_inner).push(&text);
                line.clear();
            }
        })?;
        Ok(Self { lines, reader })
    }

    pub fn has_ended(&self) -> bool {
        self.reader.is_finished()
    }

    pub fn last_lines(&self) -> LastLines {
        self.lines.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Whether a message's first word is `error`, in any case.
pub(super) fn reports_error(message: &str) -> bool {
    let mut words = message.trim_start().split(|c: char| !c.is_alphabetic());
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("error"))
}

/// The start of a text that may be too long for an error message.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(QUOTED_CHARACTERS).collect()
}
