//! Cutting a file back into the pieces that it was written in.

use std::{fmt::Display, io::Read, iter::Peekable};

use kibitzer_board::Tags;
use kibitzer_pgn::{Error::Slip, Fault, Reader, Scanner};
use kibitzer_report::{JSON_VERSION, JsonError, Provenance, archive::Form};
use kibitzer_text::{Line, Lines};
use serde::Deserialize;

use super::{Mark, SHARD_VERSION, Shard, Summary, is_mark};
use crate::{Error, ErrorKind};

/// The longest game takes half as much.
pub const RECORD_BYTES: usize = 16 << 20;

/// One piece of a file.
#[derive(Debug)]
pub struct Record {
    /// The line that it starts on, from 1.
    pub line: u64,
    /// Without the marks of a shard.
    pub text: String,
    pub entry: Entry,
}

#[derive(Debug, PartialEq)]
pub enum Entry {
    Header(Shard, Provenance),
    /// A game, with its number unless it is PGN outside a shard. Its analysis is not checked.
    Game(Option<u64>, Option<Provenance>),
    /// PGN that went through as it was. In a shard, it has the number of its game or the one before.
    Text(Option<u64>),
    /// The end of a shard in which all is in its place.
    Footer(Summary),
}

/// The records of a file. An error names the file, and reading goes on after it if it can.
pub struct Records<R: Read> {
    name: String,
    lines: Peekable<Lines<R>>,
    form: Form,
    open: Option<OpenShard>,
    has_failed: bool,
}

struct OpenShard {
    shard: Shard,
    provenance: Provenance,
    games: u64,
    last: u64,
}

impl<R: Read> Records<R> {
    pub fn new(name: String, input: R) -> Self {
        let mut lines = Lines::with_limit(input, RECORD_BYTES).peekable();
        while lines.next_if(|line| line.as_ref().is_ok_and(is_blank)).is_some() {}
        // PGN may start with a comment, but we write a space after its brace.
        let is_pgn = |line: &Line| !line.text.trim_start().starts_with("{\"");
        let is_pgn = matches!(lines.peek(), Some(Ok(line)) if is_pgn(line));
        let form = if is_pgn { Form::Pgn } else { Form::Jsonl };
        Self { name, lines, form, open: None, has_failed: false }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn is_in_shard(&self) -> bool {
        self.open.is_some()
    }

    /// Whether the rest of the file could not be read.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    fn next_line(&mut self) -> Result<Option<Line>, Error> {
        let line = if self.has_failed { None } else { self.lines.next() };
        self.has_failed |= matches!(line, Some(Err(_)));
        line.transpose().map_err(|error| ErrorKind::Input.saying(&error).because(error))
    }

    fn read(&mut self) -> Result<Option<Record>, Error> {
        let first = loop {
            match self.next_line()? {
                Some(line) if is_blank(&line) => {}
                Some(line) => break line,
                None => return Ok(None),
            }
        };
        let (line, first) = (first.number, first.text);
        let wrong = |why: &dyn Display| ErrorKind::Input.saying(format_args!("line {line}: {why}"));
        let mark = match self.form {
            Form::Pgn => is_mark(&first).then(|| &first[1..]),
            Form::Jsonl => first.starts_with("{\"shard").then_some(&*first),
        };
        let (text, entry) = match mark.map(read_mark).transpose().map_err(|why| wrong(&why))? {
            Some(Mark::Shard { part, provenance, .. }) => {
                (String::new(), Ok(Entry::Header(part, *provenance)))
            }
            Some(Mark::ShardComplete { games, input }) => (String::new(), self.close(games, input)),
            Some(Mark::Text(number)) => (self.read_pgn(None)?, Ok(Entry::Text(Some(number)))),
            Some(Mark::Game(number)) => {
                let text = self.read_pgn(None)?;
                let entry = identify_pgn(Some(number), &text);
                (text, entry)
            }
            None if self.form == Form::Pgn => {
                let text = self.read_pgn(Some(first))?;
                let entry = identify_pgn(None, &text);
                (text, entry)
            }
            None => {
                let entry = identify_json(&first).map_err(|error| error.to_string());
                (first + "\n", entry)
            }
        };
        let entry = entry.map_err(|why| wrong(&why))?;
        self.follow(&entry).map_err(|why| wrong(&why))?;
        Ok(Some(Record { line, text, entry }))
    }

    /// Reads up to the next mark. A record that has its `first` line in place of one ends with a game.
    fn read_pgn(&mut self, first: Option<String>) -> Result<String, Error> {
        let is_marked = first.is_none();
        let mut text = first.map(|line| line + "\n").unwrap_or_default();
        while !matches!(self.lines.peek(), Some(Ok(line)) if is_mark(&line.text))
            && (is_marked || !ends_game(&text))
            && let Some(line) = self.next_line()?
        {
            text.extend([&line.text, "\n"]);
            if text.len() > RECORD_BYTES {
                self.has_failed = true;
                let problem = format!("line {}: a game of over {RECORD_BYTES} bytes", line.number);
                return Err(ErrorKind::Input.saying(problem));
            }
        }
        if self.lines.next_if(|line| line.as_ref().is_ok_and(is_blank)).is_some() {
            text.push('\n');
        }
        Ok(text)
    }

    /// Checks that an entry is in its place.
    fn follow(&mut self, entry: &Entry) -> Result<(), String> {
        match (entry, &mut self.open) {
            (&Entry::Header(shard, ref provenance), open) => {
                let next = OpenShard { shard, provenance: provenance.clone(), games: 0, last: 0 };
                open.replace(next).map_or(Ok(()), |earlier| Err(incomplete(earlier.shard)))
            }
            (&Entry::Game(Some(number), Some(ref found)), Some(open))
                if number > open.last && open.shard.contains(number) =>
            {
                (open.games, open.last) = (open.games + 1, number);
                let difference = found.difference(&open.provenance);
                difference.map_or(Ok(()), |other| Err(format!("game {number} has {other}")))
            }
            (&Entry::Text(Some(number)), Some(open)) if number >= open.last => Ok(()),
            (_, Some(open)) => Err(format!("this is out of place in shard {}", open.shard)),
            (_, None) => Ok(()),
        }
    }

    fn close(&mut self, stated: u64, input: super::InputId) -> Result<Entry, String> {
        let OpenShard { shard, provenance, games, .. } =
            self.open.take().ok_or("it is not a shard, but ends as one")?;
        if stated != games {
            return Err(format!("shard {shard} should have {stated} games, but has {games}"));
        }
        let (name, form) = (self.name.clone(), self.form);
        Ok(Entry::Footer(Summary { name, form, shard, provenance, games, input }))
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.read().transpose();
        let has_ended = match record {
            Some(Ok(_)) => false,
            _ => self.has_failed || self.lines.peek().is_none(),
        };
        let error = match (self.open.take_if(|_| has_ended), record) {
            (Some(open), Some(Err(why))) => {
                ErrorKind::Input.saying(incomplete(open.shard)).because(why)
            }
            (Some(open), _) => ErrorKind::Input.saying(incomplete(open.shard)),
            (None, Some(Err(error))) => error,
            (None, record) => return record,
        };
        Some(Err(error.within(&self.name)))
    }
}

/// Whether PGN ends as a report does: in one more blank line than other games.
pub fn ends_report(text: &str) -> bool {
    text.strip_suffix('\n').is_some_and(ends_game)
}

/// Whether PGN ends as a game is written. A comment may hold a result and a blank line too.
fn ends_game(text: &str) -> bool {
    let is_unclosed = || {
        // A slip comes just ahead of its game.
        let (mut before, mut last) = (false, false);
        for item in Reader::new(text.as_bytes()) {
            let is_open = matches!(&item, Err(Slip(slip)) if slip.error.fault == Fault::Unclosed);
            (before, last) = (last || item.is_err(), is_open);
        }
        before
    };
    ["1-0\n\n", "0-1\n\n", "1/2-1/2\n\n", "*\n\n"].iter().any(|result| text.ends_with(result))
        && (text.rfind('{') <= text.rfind('}') || !is_unclosed())
}

fn is_blank(line: &Line) -> bool {
    line.text.trim().is_empty()
}

fn incomplete(shard: Shard) -> String {
    format!("shard {shard} is not complete; give its command again")
}

/// The last game decides: ahead of it may stand text that could not be read.
fn identify_pgn(number: Option<u64>, text: &str) -> Result<Entry, String> {
    let (mut scanner, mut last) = (Scanner::new(text.as_bytes()), None);
    while let Some(game) = scanner.next_game() {
        if let Ok(game) = game {
            let tags: Tags = game.tags().collect();
            let is_ours = tags.get("KibitzerFormat").is_some();
            last = (is_ours || game.main_line().is_ok()).then_some((is_ours, tags));
        }
    }
    match last {
        Some((false, _)) => Err("this is not Kibitzer's analysis".into()),
        Some((true, tags)) if ends_report(text) => {
            let provenance = Provenance::from_tags(&tags).map_err(|error| error.to_string())?;
            Ok(Entry::Game(number, Some(provenance)))
        }
        None if number.is_none() && text.ends_with("\n\n") => Ok(Entry::Text(None)),
        _ => Err("the file ends in the middle of a record".into()),
    }
}

fn identify_json(text: &str) -> Result<Entry, JsonError> {
    #[derive(Deserialize)]
    struct Start {
        version: u32,
        game: u64,
        provenance: Option<Provenance>,
    }
    match serde_json::from_str(text).map_err(|error| JsonError::Syntax(error.to_string()))? {
        Start { version: ..=JSON_VERSION, game, provenance } => {
            Ok(Entry::Game(Some(game), provenance))
        }
        Start { version, .. } => Err(JsonError::Version(version)),
    }
}

fn read_mark(text: &str) -> Result<Mark, String> {
    #[derive(Deserialize)]
    struct Header {
        shard: Versioned,
    }
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    // This comes first, as another version may have other fields.
    match serde_json::from_str(text) {
        Ok(Header { shard: Versioned { version } }) if version > SHARD_VERSION => Err(format!(
            "the shard has version {version}, but only versions 1 to {SHARD_VERSION} can be read"
        )),
        _ => serde_json::from_str(text).map_err(|error| format!("not a line of a shard: {error}")),
    }
}
