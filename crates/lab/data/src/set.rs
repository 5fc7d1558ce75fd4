//! Reading stored records.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::manifest::{Manifest, records_path};
use crate::{DataError, Record, Split};

/// Records on disk, to train and to validate on. They are read and checked as they are needed.
#[derive(Debug, Default)]
pub struct DataSet {
    files: [Vec<RecordFile>; 2],
}

impl DataSet {
    /// Joins [folders](crate::Folder), which bring their own validation records, and plain files of
    /// records from any writer, which are all for training.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, DataError> {
        let mut set = Self::default();
        for path in paths {
            let path = path.as_ref();
            if !path.is_dir() {
                set.add_file(path, Split::Training)?;
                continue;
            }
            let mut counts = Manifest::read(path)?.counts;
            for split in Split::ALL {
                let (path, count) = (records_path(path, split), *counts.records(split));
                set.files[split as usize].push(RecordFile::new(
                    &path,
                    File::open(&path),
                    Some(count),
                )?);
            }
        }
        Ok(set)
    }

    /// Adds a plain file of records to one of the sets.
    pub fn add_file(&mut self, path: impl AsRef<Path>, split: Split) -> Result<(), DataError> {
        let path = path.as_ref();
        self.files[split as usize].push(RecordFile::new(path, File::open(path), None)?);
        Ok(())
    }

    /// The number of records in a set.
    pub fn count(&self, split: Split) -> u64 {
        self.files[split as usize].iter().map(|file| file.count).sum()
    }

    /// The whole of a set if it has at most `most` records, or else so many spread evenly over it.
    pub fn sample(&self, split: Split, most: usize) -> Result<Vec<Record>, DataError> {
        let (count, mut records) = (self.count(split), Vec::new());
        if count <= most as u64 {
            self.read(split, 0..count, &mut records)?;
            return Ok(records);
        }
        for number in 0..most {
            let index = (number as u128 * u128::from(count) / most as u128) as u64;
            self.read(split, index..index + 1, &mut records)?;
        }
        Ok(records)
    }

    /// Appends records, numbered through all the files of a set.
    pub(crate) fn read(
        &self,
        split: Split,
        mut range: Range<u64>,
        records: &mut Vec<Record>,
    ) -> Result<(), DataError> {
        for file in &self.files[split as usize] {
            if range.start < range.end.min(file.count) {
                file.read(range.start..range.end.min(file.count), records)?;
            }
            range = range.start.saturating_sub(file.count)..range.end.saturating_sub(file.count);
        }
        Ok(())
    }

    /// Tells this data from other data, wherever it is kept, without reading all of it.
    pub fn fingerprint(&self) -> Result<String, DataError> {
        let mut hash = crc32fast::Hasher::new();
        for split in Split::ALL {
            self.sample(split, 4096)?.iter().for_each(|record| hash.update(&record.to_bytes()));
        }
        let [training, validation] = Split::ALL.map(|split| self.count(split));
        Ok(format!("{training} + {validation} records, {:08x}", hash.finalize()))
    }
}

#[derive(Debug)]
pub(crate) struct RecordFile {
    path: PathBuf,
    file: Mutex<File>,
    count: u64,
    has_checksums: bool,
}

impl RecordFile {
    /// `committed` is the count in the file's manifest. More records may follow those.
    pub fn new(
        path: &Path,
        file: io::Result<File>,
        committed: Option<u64>,
    ) -> Result<Self, DataError> {
        let mut file = file.map_err(DataError::io(path))?;
        let length = file.seek(SeekFrom::End(0)).map_err(DataError::io(path))?;
        let count = committed.unwrap_or(length.div_ceil(Record::BYTES as u64));
        let expected = count.saturating_mul(Record::BYTES as u64);
        let (path, has_checksums) = (path.to_owned(), committed.is_some());
        if length < expected {
            return Err(DataError::Truncated { path, length, expected });
        }
        Ok(Self { path, file: Mutex::new(file), count, has_checksums })
    }

    pub fn read(&self, range: Range<u64>, records: &mut Vec<Record>) -> Result<(), DataError> {
        let mut bytes = vec![[0; Record::BYTES]; (range.end - range.start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(range.start * Record::BYTES as u64))
            .and_then(|_| file.read_exact(bytes.as_flattened_mut()))
            .map_err(DataError::io(&self.path))?;
        drop(file);
        for (index, bytes) in range.zip(&bytes) {
            let record = match self.has_checksums {
                true => Record::from_own_bytes(bytes),
                false => Record::from_bytes(*bytes),
            };
            let damaged = |error| DataError::Record { path: self.path.clone(), index, error };
            records.push(record.map_err(damaged)?);
        }
        Ok(())
    }
}
