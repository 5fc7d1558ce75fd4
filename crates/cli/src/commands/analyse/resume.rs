//! Finding where a stopped run got to, and making sure that it was this run.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
};

use anyhow::{anyhow, bail, ensure};
use kibitzer_report::archive::{Entry, Layout, ReadError, Record, Records};

use super::{input::Games, progress::Progress, sink::is_compressed};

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
    pub progress: &'a Progress,
}

impl Resume<'_, '_> {
    /// Takes the games that the file already has out of the input. It changes no file.
    pub fn read(mut self, path: &Path) -> anyhow::Result<Kept> {
        let mut file = BufReader::new(File::open(path)?);
        let mut kept = Kept::default();
        if is_compressed(path) {
            while let Some(record) = read_frame(&mut file).transpose() {
                if self.accept(record, &mut kept)? {
                    kept.bytes = file.stream_position()?;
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
    ) -> anyhow::Result<bool> {
        ensure!(!kept.is_all, "more follows the end of the shard");
        let record = match record {
            Err(ReadError::CutShort { bytes, .. }) => {
                return self.check_rest(&bytes, kept).map(|()| false);
            }
            other => other?,
        };
        ensure!(record.form == self.layout.form, "it has another format");
        if kept.bytes == 0 {
            let found = if let Entry::Header(shard, _) = record.entry { Some(shard) } else { None };
            let [found, wanted] = [found, self.layout.shard]
                .map(|shard| shard.map_or("a whole run".into(), |shard| format!("shard {shard}")));
            ensure!(found == wanted, "it is {found}, not {wanted}");
        }
        if let Entry::Header(_, found) | Entry::Game(_, found) = &record.entry
            && let Some(difference) = found.difference(&self.layout.provenance)
        {
            bail!("it was made with {difference}");
        }
        match record.entry {
            Entry::Header(..) => ensure!(kept.bytes == 0, "it has a second header"),
            Entry::Game(..) => {
                self.find_game(record.text.as_bytes(), kept.games + 1, true)?;
                kept.games += 1;
            }
            Entry::Footer(..) => {
                let left = self.games.by_ref().count();
                ensure!(record.text == self.footer(kept), OTHER_RUN);
                if left > 0 {
                    self.progress
                        .fail(anyhow!("the earlier run left out the last {left} of the games"));
                }
                kept.is_all = true;
            }
        }
        Ok(true)
    }

    /// Makes sure that what is about to be dropped is the start of what comes in its place.
    fn check_rest(&mut self, rest: &[u8], kept: &Kept) -> anyhow::Result<()> {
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
        ensure!(expected.as_bytes().starts_with(rest), OTHER_RUN);
        Ok(())
    }

    fn footer(&self, kept: &Kept) -> String {
        self.games.identity().map(|input| self.layout.footer(kept.games, input)).unwrap_or_default()
    }

    /// Finds the game of the input that the `nth` record is of, and takes it if the record is whole.
    fn find_game(&mut self, text: &[u8], nth: u64, is_whole: bool) -> anyhow::Result<()> {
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
                self.progress.pass_over(&next.game);
                first_left_out.get_or_insert(next.origin);
                gap += 1;
                continue;
            }
            if let Some(origin) = first_left_out {
                self.progress.fail(anyhow!(
                    "{origin}: the earlier run left out {gap} of the games from here"
                ));
            }
            if is_whole {
                self.progress.pass_over(&next.game)
            } else {
                self.games.put_back(next)
            }
            return Ok(());
        }
        bail!("{OTHER_RUN}: its game {nth} is not the one that is due")
    }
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
