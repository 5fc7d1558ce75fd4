//! Writing data, in a way that survives a kill.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use kibitzer_files::Output;

use crate::duplicates::DuplicateFilter;
use crate::manifest::{Manifest, records_path};
use crate::set::RecordFile;
use crate::{Counts, DataError, Recipe, Record, SampledGame, Split};

const FILTER_SETTING: &str = "duplicate filter MiB";
const USUAL_FILTER_MIB: usize = 64;
const LARGEST_FILTER_MIB: usize = 1 << 14;

impl Recipe {
    /// Sets the memory with which a [`Folder`] drops positions that it already holds: 64 MiB unless
    /// set, and at most 16 GiB. With 0 it keeps them. At one byte for each record, about 3% of new
    /// positions are dropped too.
    #[must_use]
    pub fn with_duplicate_filter(self, mib: usize) -> Self {
        self.with(FILTER_SETTING, mib.min(LARGEST_FILTER_MIB))
    }

    fn filter(&self) -> Result<Option<DuplicateFilter>, DataError> {
        let set = self.get(FILTER_SETTING).and_then(|mib| mib.parse::<usize>().ok());
        let mib = set.unwrap_or(USUAL_FILTER_MIB).min(LARGEST_FILTER_MIB);
        (mib > 0).then(|| DuplicateFilter::new(mib)).transpose()
    }
}

/// A folder that records are added to, a game at a time.
///
/// It holds `training.bin` and `validation.bin`, which are plain lists of [`Record`]s, and
/// `manifest.json`, with the [`Recipe`] and the [`Counts`] as of the last [`commit`](Self::commit).
/// Going on drops the records that it wrote after that, so the same games end in the same bytes.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
    files: [BufWriter<File>; 2],
    seen: Option<DuplicateFilter>,
}

impl Folder {
    /// The files of a folder at `path`, whether it exists or not.
    pub fn files(path: impl AsRef<Path>) -> Vec<PathBuf> {
        let records = Split::ALL.map(|split| records_path(path.as_ref(), split));
        records.into_iter().chain([Manifest::path(path.as_ref())]).collect()
    }

    /// Goes on from the last commit, or starts in a new or empty folder. [`Counts::games`] says how
    /// many games to pass over.
    pub fn open(path: impl AsRef<Path>, recipe: Recipe) -> Result<Self, DataError> {
        // First, so that a run that lacks the memory leaves no folder with its recipe.
        let (path, seen) = (path.as_ref(), recipe.filter()?);
        if !Manifest::path(path).exists() {
            let entries = fs::create_dir_all(path).and_then(|()| fs::read_dir(path));
            let mut entries = entries.map_err(DataError::io(path))?.flatten();
            if entries.any(|entry| !Manifest::is_draft(&entry.file_name())) {
                return Err(DataError::NotEmpty(path.to_owned()));
            }
            Manifest::new(recipe.clone()).write(path)?;
        }
        let files = [lock(path, Split::Training)?, lock(path, Split::Validation)?];
        let mut manifest = Manifest::read(path)?;
        if let Some([setting, stored, given]) = manifest.recipe.difference(&recipe) {
            return Err(DataError::OtherRecipe { path: path.to_owned(), setting, stored, given });
        }
        manifest.recipe = recipe;
        let mut folder = Self { path: path.to_owned(), manifest, files, seen };
        Split::ALL.into_iter().try_for_each(|split| folder.recover(split))?;
        Ok(folder)
    }

    /// Checks the committed records, notes them as seen, and cuts off those that a kill left.
    fn recover(&mut self, split: Split) -> Result<(), DataError> {
        let (path, count) = (records_path(&self.path, split), *self.manifest.counts.records(split));
        let file = self.files[split as usize].get_mut();
        let stored = RecordFile::new(&path, file.try_clone(), Some(count))?;
        let mut records = Vec::new();
        for first in (0..count).step_by(1 << 12) {
            records.clear();
            stored.read(first..count.min(first + (1 << 12)), &mut records)?;
            self.seen.iter_mut().for_each(|seen| drop_duplicates(seen, &mut records));
        }
        let end = count * Record::BYTES as u64;
        if !ends_as_ours(file, end, self.manifest.finished).map_err(DataError::io(&path))? {
            return Err(DataError::Added { path, offset: end });
        }
        let cut = file.set_len(end);
        cut.and_then(|()| file.seek(SeekFrom::End(0))).map(drop).map_err(DataError::io(&path))
    }

    /// Whether the last run that [filled](crate::Generator::play_into) it came to its end.
    pub fn is_finished(&self) -> bool {
        self.manifest.finished
    }

    pub(crate) fn commit_as(&mut self, finished: bool) -> Result<(), DataError> {
        self.manifest.finished = finished;
        self.commit()
    }

    /// What has been added, committed or not.
    pub fn counts(&self) -> Counts {
        self.manifest.counts
    }

    /// Adds a game's samples, less those that are in either set already. After an error, open it again.
    pub fn add(&mut self, game: &SampledGame) -> Result<(), DataError> {
        if self.manifest.finished {
            self.commit_as(false)?;
        }
        let samples = game.samples.iter();
        let mut records: Vec<Record> =
            samples.map(|it| Record::new(&it.position, it.centipawns, game.outcome)).collect();
        self.seen.iter_mut().for_each(|seen| drop_duplicates(seen, &mut records));
        let file = &mut self.files[game.split as usize];
        let written = records.iter().try_for_each(|record| file.write_all(&record.to_bytes()));
        written.map_err(DataError::io(&records_path(&self.path, game.split)))?;
        let counts = &mut self.manifest.counts;
        counts.games += 1;
        counts.duplicates += (game.samples.len() - records.len()) as u64;
        *counts.records(game.split) += records.len() as u64;
        Ok(())
    }

    /// Makes all that was added last.
    pub fn commit(&mut self) -> Result<(), DataError> {
        for (file, split) in self.files.iter_mut().zip(Split::ALL) {
            let synced = file.flush().and_then(|()| file.get_ref().sync_data());
            synced.map_err(DataError::io(&records_path(&self.path, split)))?;
        }
        self.manifest.write(&self.path)
    }
}

fn lock(folder: &Path, split: Split) -> Result<BufWriter<File>, DataError> {
    let path = records_path(folder, split);
    let file = Output::open(&path).and_then(Output::into_file).map_err(DataError::io(&path))?;
    Ok(BufWriter::with_capacity(1 << 18, file))
}

/// Whether all from `start` on may be what a run wrote after its last commit.
fn ends_as_ours(mut file: &File, start: u64, is_finished: bool) -> io::Result<bool> {
    let length = file.metadata()?.len() - start;
    if is_finished {
        return Ok(length == 0);
    }
    file.seek(SeekFrom::Start(start))?;
    let (mut reader, mut bytes) = (BufReader::new(file), [0; Record::BYTES]);
    for _ in 0..length / Record::BYTES as u64 {
        reader.read_exact(&mut bytes)?;
        // A loss of power may leave zeros.
        if bytes != [0; Record::BYTES] && Record::from_own_bytes(&bytes).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn drop_duplicates(seen: &mut DuplicateFilter, records: &mut Vec<Record>) {
    const AHEAD: usize = 16;
    let keys: Vec<u64> = records.iter().map(Record::key).collect();
    let mut index = 0;
    records.retain(|_| {
        keys.get(index + AHEAD).into_iter().for_each(|&key| seen.prefetch(key));
        index += 1;
        seen.insert(keys[index - 1])
    });
}
