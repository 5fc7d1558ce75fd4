//! A file of finished pairs to resume a match from.

mod format;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{Contest, Pair};
use format::{Header, SavedPair, conceal};

/// Why a [`Journal`] cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The file could not be opened, read or written, or another run is writing it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A [`Recorder`](crate::Recorder) may neither go on from a file nor replace it.
    #[error("{} exists; {advice}", path.display())]
    Exists {
        /// The PGN or the journal.
        path: PathBuf,
        /// What would allow it.
        advice: &'static str,
    },
    /// The PGN holds something that going on would drop.
    #[error(
        "{} holds games or notes that are not the journal's; \
         move it away, and the journal's games are written again",
        .0.display()
    )]
    OtherGames(PathBuf),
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
    /// Goes on with a journal, or starts one if the file is missing or empty. The match may differ
    /// from the one that wrote it in jobs and numbers of pairs, and may have further stages.
    ///
    /// # Errors
    ///
    /// If the file cannot be used, is damaged or belongs to another match. It is then unchanged.
    pub fn open(path: impl AsRef<Path>, contest: &dyn Contest) -> Result<Self, JournalError> {
        Self::read(kibitzer_files::Output::open(path)?.into_file()?, contest, &[])
    }

    /// `file` is locked. See [`Keeping`](crate::Keeping) for `secrets`.
    pub(crate) fn read(
        mut file: File,
        contest: &dyn Contest,
        secrets: &[(String, String)],
    ) -> Result<Self, JournalError> {
        file.rewind()?;
        let mut journal = Self { file, places: BTreeMap::new(), end: Place { offset: 0, line: 1 } };
        let (mut reader, mut line) = (BufReader::new(&journal.file), Vec::new());
        reader.read_until(b'\n', &mut line)?;
        let now = conceal(contest.settings(), secrets);
        let mut saved = BTreeMap::new();
        if !line.is_empty() && !Header::starts(&line) {
            return Err(JournalError::NotAJournal);
        }
        while line.ends_with(b"\n") {
            if Header::starts(&line) {
                saved = Header::check(&line, &now, secrets)?;
            } else {
                let pair = journal.end.parse(&line)?;
                journal.places.entry((pair.stage, pair.index)).or_insert(journal.end);
            }
            journal.end.advance(&line);
            line.clear();
            reader.read_until(b'\n', &mut line)?;
        }
        // A last line with no end was cut off while it was written, if it is ours.
        if !matches!(line[..], [] | [0, ..] | [b'{'] | [b'{', b'"', ..]) {
            return Err(journal.end.damaged("it is no pair"));
        }
        journal.file.set_len(journal.end.offset)?;
        if saved != now || journal.end.offset == 0 {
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

    /// The stage and the index of each pair, in order.
    pub(crate) fn places(&self) -> Vec<(usize, u64)> {
        self.places.keys().copied().collect()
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
