//! A file of finished pairs to resume a match from.

mod format;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::Path,
};

use serde::Serialize;

use crate::{Contest, Pair};
use format::{Header, SavedPair};

/// Why a [`Journal`] cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The file could not be opened, read or written.
    #[error("cannot use the journal")]
    Io(#[from] io::Error),
    /// Another match has the file open.
    #[error("the journal is in use by another match")]
    InUse,
    /// The file is something else.
    #[error("this is not the journal of a match")]
    NotAJournal,
    /// The file is in a version of the format that this crate does not read.
    #[error("the journal has format version {0}, but only {known} can be read", known = format::VERSION)]
    Version(u32),
    /// The file belongs to a match with other settings.
    #[error("the journal is of another match: {setting} was {saved:?} and is now {now:?}")]
    OtherMatch {
        /// What differs.
        setting: String,
        /// Its value in the journal.
        saved: String,
        /// Its value in the match.
        now: String,
    },
    /// A complete line is no pair of legal games.
    #[error("line {line} of the journal is damaged: {reason}")]
    Damaged {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        reason: String,
    },
}

/// A file that holds every finished pair of a match, for [`Match::run_observed`](crate::Match::run_observed).
///
/// It is in JSON Lines: a header with the format's version and the match's settings, then one pair
/// a line, appended as it finishes. A process that is killed loses only the pairs in play. The file
/// is locked while it is open.
#[derive(Debug)]
pub struct Journal {
    file: File,
    /// Where the line of each stage and pair starts. Long matches would not fit in memory.
    places: BTreeMap<(usize, u64), Place>,
    end: Place,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    offset: u64,
    line: u64,
}

impl Place {
    fn advance(&mut self, line: &[u8]) {
        self.offset += line.len() as u64;
        self.line += 1;
    }

    fn damaged(self, reason: impl ToString) -> JournalError {
        JournalError::Damaged { line: self.line, reason: reason.to_string() }
    }

    fn parse(self, line: &[u8]) -> Result<Pair, JournalError> {
        let saved: SavedPair = serde_json::from_slice(line).map_err(|error| self.damaged(error))?;
        saved.restore().map_err(|error| self.damaged(error))
    }
}

impl Journal {
    /// Starts an empty journal, in place of whatever the file held.
    ///
    /// # Errors
    ///
    /// If the file cannot be written or is in use.
    pub fn create(path: impl AsRef<Path>, contest: &dyn Contest) -> Result<Self, JournalError> {
        Self::lock(path.as_ref())?.start(contest)
    }

    /// Goes on with a journal, or starts one if the file is missing or empty. The match may differ
    /// from the one that wrote it in jobs and numbers of pairs, and may have further stages.
    ///
    /// # Errors
    ///
    /// If the file cannot be used, is damaged or belongs to another match. It is then unchanged.
    pub fn resume(path: impl AsRef<Path>, contest: &dyn Contest) -> Result<Self, JournalError> {
        let mut journal = Self::lock(path.as_ref())?;
        let mut reader = BufReader::new(&journal.file);
        let mut line = Vec::new();
        if reader.read_until(b'\n', &mut line)? == 0 {
            return journal.start(contest);
        }
        let now = contest.settings();
        let mut saved = BTreeMap::new();
        if !line.ends_with(b"\n") || !Header::starts(&line) {
            return Err(JournalError::NotAJournal);
        }
        // A last line with no end was cut off while it was written.
        while line.ends_with(b"\n") {
            if Header::starts(&line) {
                saved = Header::check(&line, &now)?;
            } else {
                let pair = journal.end.parse(&line)?;
                journal.places.entry((pair.stage, pair.index)).or_insert(journal.end);
            }
            journal.end.advance(&line);
            line.clear();
            reader.read_until(b'\n', &mut line)?;
        }
        journal.file.set_len(journal.end.offset)?;
        if saved != now {
            // A second header records the stages that were added.
            journal.append(&Header::new(now))?;
        }
        Ok(journal)
    }

    /// The number of pairs held.
    pub fn pairs(&self) -> usize {
        self.places.len()
    }

    /// A pair by its stage and its place in that, both from 0, if it is held.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn pair(&mut self, stage: usize, index: u64) -> Result<Option<Pair>, JournalError> {
        let Some(place) = self.places.get(&(stage, index)) else { return Ok(None) };
        self.file.seek(SeekFrom::Start(place.offset))?;
        let mut line = Vec::new();
        BufReader::new(&self.file).read_until(b'\n', &mut line)?;
        place.parse(&line).map(Some)
    }

    /// Whether `pgn` holds nothing but pairs of this journal that the contest includes, in order and
    /// as [`Contest::pgn`] gives them. The last may be cut off. If so, it can be written again from
    /// the journal, and nothing is lost.
    ///
    /// # Errors
    ///
    /// If either file cannot be read.
    pub fn matches_pgn(
        &mut self,
        contest: &dyn Contest,
        mut pgn: impl Read,
    ) -> Result<bool, JournalError> {
        let mut unmatched = Vec::new();
        for (stage, index) in Vec::from_iter(self.places.keys().copied()) {
            let Some(games) = self.pair(stage, index)?.and_then(|pair| contest.pgn(&pair)) else {
                continue;
            };
            let missing = games.len().saturating_sub(unmatched.len());
            pgn.by_ref().take(missing as u64).read_to_end(&mut unmatched)?;
            // A pair that finished after its test had decided is in the journal alone.
            let shared = games.len().min(unmatched.len());
            if unmatched[..shared] == games.as_bytes()[..shared] {
                unmatched.drain(..shared);
            }
        }
        Ok(unmatched.is_empty() && pgn.read(&mut [0])? == 0)
    }

    fn lock(path: &Path) -> Result<Self, JournalError> {
        let file = kibitzer_files::Output::open(path)
            .and_then(kibitzer_files::Output::into_file)
            .map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => JournalError::InUse,
            _ => error.into(),
        })?;
        Ok(Self { file, places: BTreeMap::new(), end: Place { offset: 0, line: 1 } })
    }

    fn start(mut self, contest: &dyn Contest) -> Result<Self, JournalError> {
        self.file.set_len(0)?;
        self.append(&Header::new(contest.settings()))?;
        Ok(self)
    }

    fn append(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.file.seek(SeekFrom::Start(self.end.offset))?;
        self.file.write_all(&line)?;
        self.end.advance(&line);
        Ok(())
    }

    pub(crate) fn indices(&self, stage: usize) -> impl Iterator<Item = u64> {
        self.places.range((stage, 0)..=(stage, u64::MAX)).map(|(&(_, index), _)| index)
    }

    pub(crate) fn save(&mut self, pair: &Pair) -> Result<(), JournalError> {
        let place = self.end;
        self.append(&SavedPair::new(pair))?;
        self.places.insert((pair.stage, pair.index), place);
        Ok(())
    }
}
