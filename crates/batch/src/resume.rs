//! Finding where a stopped run got to, and making sure that it was this run.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
};

use kibitzer_report::archive::{Entry, Layout, ReadError, Record, Records};

use crate::{Error, ErrorKind, Games, Observer, error::check_version};

const OTHER_RUN: &str = "it was made from other input or with other settings";

/// The part of an output that stays.
#[derive(Default)]
pub struct Kept {
    pub bytes: u64,
    pub games: u64,
    /// Whether it is a complete shard.
    pub is_all: bool,
}

pub struct Resume<'a, 'g> {
    pub layout: &'a Layout,
    pub games: &'a mut Games<'g>,
    pub observer: &'a dyn Observer,
}

impl Resume<'_, '_> {
    /// Takes the games that the file already has out of the input. It changes no file.
    pub fn read(mut self, path: &Path) -> Result<Kept, Error> {
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let mut kept = Kept::default();
        if kibitzer_files::Compression::of_path(path).is_some() {
            while let Some(record) = read_frame(&mut file).transpose() {
                if self.accept(record, &mut kept)? {
                    kept.bytes = file.stream_position().map_err(unreadable)?;
                }
            }
        } else {
            for record in Records::new(file) {
                let length = record.as_ref().map_or(0, |record| record.text.len() as u64);
                if self.accept(record, &mut kept)? {
                    kept.bytes += length;
                }
            }
        }
        Ok(kept)
    }

    /// Whether a record stays. One that does not is the last, and this run will write it again.
    fn accept(
        &mut self,
        record: Result<Record, ReadError>,
        kept: &mut Kept,
    ) -> Result<bool, Error> {
        require(!kept.is_all, "more follows the end of the shard")?;
        let record = match record {
            Err(ReadError::CutShort { bytes, .. }) => {
                return self.check_rest(&bytes, kept).map(|()| false);
            }
            other => other.map_err(unreadable)?,
        };
        if let Entry::Header(_, stated) | Entry::Game(_, stated) = &record.entry {
            check_version(stated)?;
        }
        require(record.form == self.layout.form, "it has another format")?;
        if kept.bytes == 0 {
            let found = if let Entry::Header(shard, _) = record.entry { Some(shard) } else { None };
            let [found, wanted] = [found, self.layout.shard]
                .map(|shard| shard.map_or("a whole run".into(), |shard| format!("shard {shard}")));
            require(found == wanted, &format!("it is {found}, not {wanted}"))?;
        }
        if let Entry::Header(_, found) | Entry::Game(_, found) = &record.entry
            && let Some(difference) = found.difference(&self.layout.provenance)
        {
            return Err(ErrorKind::OtherRun.saying(format_args!("it was made with {difference}")));
        }
        match record.entry {
            Entry::Header(..) => require(kept.bytes == 0, "it has a second header")?,
            Entry::Game(..) => {
                self.find_game(record.text.as_bytes(), kept.games + 1, true)?;
                kept.games += 1;
            }
            Entry::Footer(..) => {
                let left = self.games.by_ref().count();
                require(record.text == self.footer(kept), OTHER_RUN)?;
                if left > 0 {
                    let problem = format!("the earlier run left out the last {left} of the games");
                    self.observer.problem(ErrorKind::Input.saying(problem));
                }
                kept.is_all = true;
            }
        }
        Ok(true)
    }

    /// Makes sure that what is about to be dropped is the start of what comes in its place.
    fn check_rest(&mut self, rest: &[u8], kept: &Kept) -> Result<(), Error> {
        // After a power cut, a file may end in zeros.
        let rest = &rest[..rest.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let expected = if kept.bytes == 0 && self.layout.shard.is_some() {
            self.layout.header()
        } else if let Some(next) = self.games.next() {
            self.games.put_back(next);
            return self.find_game(rest, kept.games + 1, false);
        } else {
            self.footer(kept)
        };
        require(expected.as_bytes().starts_with(rest), OTHER_RUN)
    }

    fn footer(&self, kept: &Kept) -> String {
        self.games.identity().map(|input| self.layout.footer(kept.games, input)).unwrap_or_default()
    }

    /// Finds the game of the input that the `nth` record is of, and takes it if the record is whole.
    fn find_game(&mut self, text: &[u8], nth: u64, is_whole: bool) -> Result<(), Error> {
        // Only an outside engine can have failed on a game, and so have left it out.
        let may_have_gaps = self.layout.provenance.network.is_empty();
        let (mut gap, mut first_left_out) = (0, None);
        while let Some(next) = self.games.next() {
            let opening = self.layout.opening(next.number, &next.game);
            let is_found =
                text.starts_with(opening.as_bytes()) || opening.as_bytes().starts_with(text);
            if !is_found && !may_have_gaps {
                break;
            }
            if !is_found {
                self.observer.passed_over(&next.game);
                first_left_out.get_or_insert(next.origin);
                gap += 1;
                continue;
            }
            if let Some(origin) = first_left_out {
                let problem = format!("the earlier run left out {gap} of the games from here");
                self.observer.problem(ErrorKind::Input.saying(problem).within(origin));
            }
            if is_whole {
                self.observer.passed_over(&next.game)
            } else {
                self.games.put_back(next)
            }
            return Ok(());
        }
        let problem = format!("its game {nth} is not the one that is due");
        Err(ErrorKind::OtherRun.saying(problem).within(OTHER_RUN))
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(ErrorKind::OtherRun.saying(otherwise)) }
}

fn unreadable(error: impl Into<ReadError>) -> Error {
    ErrorKind::Input.saying(error.into())
}

/// The record in the next frame of a compressed file.
fn read_frame(file: &mut impl BufRead) -> Result<Option<Record>, ReadError> {
    let cut_short = |bytes| ReadError::CutShort { line: 1, bytes };
    match file.fill_buf()?.first().copied() {
        None => return Ok(None),
        Some(0) if file.bytes().all(|byte| byte.is_ok_and(|byte| byte == 0)) => {
            return Err(cut_short(Vec::new()));
        }
        Some(0) => return Err(io::Error::other("a frame is damaged").into()),
        Some(_) => {}
    }
    let mut records =
        Records::new(BufReader::new(zstd::Decoder::with_buffer(file)?.single_frame()));
    match (records.next().transpose(), records.next().transpose()) {
        (Ok(Some(record)), Ok(None)) => Ok(Some(record)),
        (Err(ReadError::Io(error)), _) if is_torn(&error) => Err(cut_short(Vec::new())),
        (Ok(Some(record)), Err(ReadError::Io(error))) if is_torn(&error) => {
            Err(cut_short(record.text.into()))
        }
        (Err(ReadError::Io(error)), _) | (_, Err(ReadError::Io(error))) => Err(error.into()),
        _ => Err(io::Error::other("another program compressed it; decompress it first").into()),
    }
}

fn is_torn(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::UnexpectedEof
}
