//! Cutting a file back into the pieces that it was written in.

use std::{
    fmt,
    io::{self, BufRead, Read},
};

use kibitzer_board::Tags;

use super::{
    Form, InputId, Shard,
    shard::{Mark, SHARD_VERSION},
};
use crate::{Provenance, json};

/// Far more than any game takes, so that another kind of file is not read into memory whole.
const RECORD_BYTES: u64 = 256 << 20;

/// One piece of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The format, which the file's first byte tells.
    pub form: Form,
    /// The line that it starts on, from 1.
    pub line: u64,
    /// All its text.
    pub text: String,
    /// What it is.
    pub entry: Entry,
}

/// What a [`Record`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The start of a shard.
    Header(Shard, Provenance),
    /// A game, with its number unless it is PGN outside a shard. Its analysis is not checked.
    Game(Option<u64>, Provenance),
    /// The end of a shard, with the number of games in it.
    Footer(u64, InputId),
}

impl Record {
    /// The text, without the line that numbers a game in a shard.
    pub fn body(&self) -> &str {
        match self.entry {
            Entry::Game(..) if self.text.starts_with('%') => {
                self.text.split_once('\n').map_or("", |(_, body)| body)
            }
            _ => &self.text,
        }
    }
}

/// Why a file cannot be read as reports.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file ends within a record, as after a kill.
    #[error("line {line}: the file ends in the middle of a record")]
    CutShort {
        /// The line that the record starts on.
        line: u64,
        /// As much as there is of it.
        bytes: Vec<u8>,
    },
    /// A record is damaged, out of place, or not one of ours.
    #[error("line {line}: {reason}")]
    Wrong {
        /// The line that the record starts on.
        line: u64,
        /// What is wrong with it.
        reason: String,
    },
    /// The file does not start with a shard's header.
    #[error("it is not a shard")]
    NoHeader,
    /// The shard has no footer.
    #[error("shard {0} is not complete")]
    NoFooter(Shard),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// An iterator over the [`Record`]s of a file. It ends at the first error.
pub struct Records<R> {
    input: R,
    form: Option<Form>,
    lines: u64,
    failed: bool,
}

impl<R: BufRead> Records<R> {
    /// Reads from the start of a record.
    pub fn new(input: R) -> Self {
        Self { input, form: None, lines: 0, failed: false }
    }

    fn read(&mut self) -> Result<Option<Record>, ReadError> {
        let (line, mut bytes, mut framing) = (self.lines + 1, Vec::new(), Framing::default());
        let wrong = |reason: &str| ReadError::Wrong { line, reason: reason.into() };
        let form = loop {
            let start = bytes.len();
            (&mut self.input).take(RECORD_BYTES - start as u64).read_until(b'\n', &mut bytes)?;
            if !bytes[start..].ends_with(b"\n") {
                return match bytes.len() as u64 {
                    0 => Ok(None),
                    RECORD_BYTES => Err(wrong("the record is too long")),
                    _ => Err(ReadError::CutShort { line, bytes }),
                };
            }
            self.lines += 1;
            let form =
                *self.form.get_or_insert(if bytes[0] == b'{' { Form::Jsonl } else { Form::Pgn });
            let is_whole = form == Form::Jsonl
                || framing
                    .ends_with(&bytes[start..])
                    .ok_or_else(|| wrong("this is not Kibitzer's analysis"))?;
            if is_whole {
                break form;
            }
        };
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.ok_or_else(|| wrong("the record is not text"))?;
        let entry = entry(form, &text).map_err(|reason| wrong(&reason))?;
        Ok(Some(Record { form, line, text, entry }))
    }
}

impl<R: BufRead> Iterator for Records<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.read().inspect_err(|_| self.failed = true).transpose()
    }
}

impl<R> fmt::Debug for Records<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("lines", &self.lines).finish_non_exhaustive()
    }
}

/// Where we are in a record of PGN. A comment may hold blank lines, so counting them is not enough.
#[derive(Clone, Copy, Default)]
enum Framing {
    #[default]
    Start,
    Tags,
    Moves,
    Comment,
    BlankLine,
}

impl Framing {
    /// Whether the record ends with this line; `None` if none of ours has such a line there.
    fn ends_with(&mut self, line: &[u8]) -> Option<bool> {
        *self = match (*self, line[0]) {
            (Self::Start, b'%') if line.starts_with(b"%{\"game\"") => Self::Tags,
            (Self::Start, b'%') | (Self::BlankLine, b'\n') => return Some(true),
            (Self::Start | Self::Tags, b'[') => Self::Tags,
            (Self::Tags, b'\n') => Self::Moves,
            (Self::Moves, b'\n') => Self::BlankLine,
            (Self::Start | Self::Tags | Self::BlankLine, _) | (_, b'[' | b'%') => return None,
            (Self::Moves | Self::Comment, _) => self.after(line),
        };
        Some(false)
    }

    fn after(mut self, line: &[u8]) -> Self {
        for byte in line {
            match (self, byte) {
                (Self::Moves, b';') => break,
                (Self::Moves, b'{') => self = Self::Comment,
                (Self::Comment, b'}') => self = Self::Moves,
                _ => {}
            }
        }
        self
    }
}

fn entry(form: Form, text: &str) -> Result<Entry, String> {
    let first_line = text.lines().next().unwrap_or_default();
    let mark = match form {
        Form::Pgn => first_line.strip_prefix('%'),
        Form::Jsonl => first_line.starts_with("{\"shard").then_some(first_line),
    };
    let number = match mark.map(read_mark).transpose()? {
        Some(Mark::Shard { part, provenance, .. }) => return Ok(Entry::Header(part, provenance)),
        Some(Mark::ShardComplete { games, input }) => return Ok(Entry::Footer(games, input)),
        Some(Mark::Game(number)) => Some(number),
        None => None,
    };
    Ok(match form {
        Form::Pgn => {
            let provenance = Provenance::from_tags(&read_tags(text));
            Entry::Game(number, provenance.map_err(|error| error.to_string())?)
        }
        Form::Jsonl => {
            let (number, provenance) = json::identify(text).map_err(|error| error.to_string())?;
            Entry::Game(Some(number), provenance.ok_or("the game does not say what analysed it")?)
        }
    })
}

fn read_mark(text: &str) -> Result<Mark, String> {
    let unreadable = |error| format!("not a line of a shard: {error}");
    let value: serde_json::Value = serde_json::from_str(text).map_err(unreadable)?;
    // This comes first, as another version may have other fields.
    match value.pointer("/shard/version") {
        Some(version) if *version != SHARD_VERSION => Err(format!(
            "the shard has version {version}, but only version {SHARD_VERSION} can be read"
        )),
        _ => serde_json::from_value(value).map_err(unreadable),
    }
}

/// Tags as we write them: one on each line, with `\` ahead of `"` and `\`.
fn read_tags(text: &str) -> Tags {
    let lines = text.lines().take_while(|line| !line.is_empty());
    let pairs =
        lines.filter_map(|line| line.strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \""));
    let unescaped = |value: &str| {
        let pieces: Vec<_> = value.split("\\\\").map(|piece| piece.replace("\\\"", "\"")).collect();
        pieces.join("\\")
    };
    pairs.map(|(name, value)| (name, unescaped(value))).collect()
}
