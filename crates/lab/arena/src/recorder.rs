//! The journal and the PGN of a contest, kept so that no stop and no second run loses a game.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use kibitzer_files::{Output, destination, hidden_beside};

use crate::{Contest, Journal, JournalError};

/// The label of the file beside a journal that shows its run to be unfinished. It is empty, unless
/// the run is to replace an earlier one: then it is the new journal.
const UNFINISHED: &str = "unfinished";

/// What a [`Recorder`] may do with the files that it finds, and what it must not write.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Keeping {
    /// Go on from a finished run too. An unfinished one always goes on.
    pub resume: bool,
    /// Replace files that cannot be gone on from, once the new ones are whole.
    pub overwrite: bool,
    /// Texts in the players' settings, each with what the journal holds in its place.
    pub secrets: Vec<(String, String)>,
}

/// Writes the games of a [`Contest`] as they are played.
#[derive(Debug)]
pub struct Recorder {
    pgn: Option<Output>,
    /// The PGN of an earlier run, for as long as it holds what would be written, and how much did.
    earlier: Option<(File, u64)>,
    /// The journal's path, and its file for the lock.
    journal: Option<(PathBuf, File)>,
    replaces: bool,
}

impl Recorder {
    /// Gives the journal to run the contest with. Without one, `pgn` is whole only at the end.
    ///
    /// # Errors
    ///
    /// If the journal cannot be [opened](Journal::open), or a file holds what this run may not
    /// replace. No game is then lost.
    pub fn open(
        contest: &dyn Contest,
        journal: Option<&Path>,
        pgn: Option<Output>,
        keeping: &Keeping,
    ) -> Result<(Self, Option<Journal>), JournalError> {
        let pgn = pgn.map(|pgn| pgn.with_overwrite(keeping.overwrite));
        let mut recorder = Self { pgn, earlier: None, journal: None, replaces: false };
        let journal = journal.map(|path| recorder.take_up(contest, path, keeping)).transpose()?;
        recorder.pgn.iter().try_for_each(|pgn| match recorder.earlier {
            Some(_) => Ok(()),
            None => pgn.check_replaceable(),
        })?;
        Ok((recorder, journal))
    }

    fn take_up(
        &mut self,
        contest: &dyn Contest,
        path: &Path,
        keeping: &Keeping,
    ) -> Result<Journal, JournalError> {
        let output = Output::open(path)?;
        let mut note = output.beside(UNFINISHED)?.ok_or(JournalError::NotAJournal)?;
        let games = self.pgn.iter().filter(|pgn| pgn.has_content()).find_map(Output::path);
        let games = games.map(Path::to_owned);
        let is_new = !output.has_content() && games.is_none();
        let goes_on =
            output.has_content() && (keeping.resume || note.path().is_some_and(Path::exists));
        let is_in_place = !note.has_content() && (is_new || goes_on);
        if !is_in_place && !keeping.overwrite {
            let advice = match (note.has_content(), output.has_content()) {
                (true, _) => "a run that replaces it is unfinished: add --overwrite",
                (_, true) => "add --resume to go on, or --overwrite to start afresh",
                _ => "there is no journal to resume it from: add --overwrite to replace it",
            };
            return Err(JournalError::Exists { path: games.unwrap_or(path.into()), advice });
        }
        if is_in_place && is_new {
            note.append_after(0)?;
        }

        let read = |file: &File| match Journal::read(file.try_clone()?, contest, &keeping.secrets) {
            Err(error) if keeping.overwrite && !matches!(error, JournalError::Io(_)) => Ok(None),
            journal => journal.map(Some),
        };
        let (_, file) = self.journal.insert((path.into(), output.into_file()?));
        if is_in_place && let Some(mut journal) = read(file)? {
            if let Some(games) = games {
                if !holds_only(&mut journal, contest, &games)? {
                    return Err(JournalError::OtherGames(games));
                }
                self.earlier = Some((File::open(games)?, 0));
            } else if let Some(pgn) = &mut self.pgn {
                pgn.append_after(0)?;
            }
            note.append_after(0)?;
            return Ok(journal);
        }

        self.replaces = true;
        let file = note.into_file()?;
        read(&file)?.map(Ok).unwrap_or_else(|| {
            file.set_len(0)?;
            Journal::read(file, contest, &keeping.secrets)
        })
    }

    /// Adds the [PGN](Contest::pgn) of the next pair.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn record(&mut self, games: &str) -> io::Result<()> {
        let Some(pgn) = &mut self.pgn else { return Ok(()) };
        if let Some((earlier, same)) = &mut self.earlier {
            let mut there = Vec::new();
            earlier.take(games.len() as u64).read_to_end(&mut there)?;
            if there == games.as_bytes() {
                *same += games.len() as u64;
                return Ok(());
            }
            // The journal holds all that follows.
            pgn.append_after(*same)?;
            self.earlier = None;
        }
        pgn.write_record(games)
    }

    /// Ends a run that is complete. Drop its journal first.
    ///
    /// # Errors
    ///
    /// If a file cannot be put in its place.
    pub fn finish(self) -> io::Result<()> {
        self.pgn.map_or(Ok(()), Output::finish)?;
        let Some((path, lock)) = self.journal else { return Ok(()) };
        // Windows replaces no file that is open.
        drop(lock);
        match hidden_beside(&path, UNFINISHED) {
            note if self.replaces => fs::rename(note, destination(&path)?),
            note => fs::remove_file(note),
        }
    }
}

/// Whether a PGN holds nothing but those of the journal's pairs that the contest includes, in order.
/// The last may be cut off.
fn holds_only(
    journal: &mut Journal,
    contest: &dyn Contest,
    path: &Path,
) -> Result<bool, JournalError> {
    let (mut pgn, mut unmatched) = (kibitzer_text::open(path)?, Vec::new());
    let mut fill = |bytes: &mut Vec<u8>, length: usize| {
        match pgn.by_ref().take(length.saturating_sub(bytes.len()) as u64).read_to_end(bytes) {
            // A compressed file that was cut off.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(()),
            read => read.map(drop),
        }
    };
    for (stage, index) in journal.places() {
        let Some(games) = journal.pair(stage, index)?.and_then(|pair| contest.pgn(&pair)) else {
            continue;
        };
        fill(&mut unmatched, games.len())?;
        // A pair that finished after its test had decided is in the journal alone.
        let shared = games.len().min(unmatched.len());
        if unmatched[..shared] == games.as_bytes()[..shared] {
            unmatched.drain(..shared);
        }
    }
    fill(&mut unmatched, 1)?;
    Ok(unmatched.is_empty())
}
