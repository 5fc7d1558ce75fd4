//! What follows the last whole record of an output that is resumed.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use kibitzer_files::Compression;

use crate::{Error, ErrorKind, Output};

/// It starts as this run's next record does, but someone may have added to it. So it is kept in
/// `NAME.rest` until the run has written the same bytes again.
pub struct Rest {
    bytes: Vec<u8>,
    path: PathBuf,
    /// What that file held before.
    earlier: u64,
    compression: Option<Compression>,
}

impl Rest {
    /// `None` if nothing but zeros follows the first `kept` bytes.
    pub fn set_aside(output: &Path, kept: u64) -> Result<Option<Self>, Error> {
        let (mut file, mut bytes) = (File::open(output)?, Vec::new());
        file.seek(SeekFrom::Start(kept))?;
        file.read_to_end(&mut bytes)?;
        while bytes.pop_if(|byte| *byte == 0).is_some() {}
        if bytes.is_empty() {
            return Ok(None);
        }
        let path = output.with_added_extension("rest");
        let mut aside = Output::open(&path)?.with_overwrite(true);
        let earlier = path.metadata().map_or(0, |about| about.len());
        aside.append_after(earlier)?;
        aside.write_all(&bytes)?;
        aside.finish()?;
        Ok(Some(Self { bytes, path, earlier, compression: Compression::of_path(output) }))
    }

    /// Whether it is the start of a record, and so need not be kept.
    pub fn is_start_of(&self, record: &str) -> Result<bool, Error> {
        let frame = self.compression.map(|it| it.frame(record.as_bytes())).transpose()?;
        Ok(frame.as_deref().unwrap_or(record.as_bytes()).starts_with(&self.bytes))
    }

    pub fn discard(self) -> Result<(), Error> {
        match self.earlier {
            0 => Ok(fs::remove_file(&self.path)?),
            earlier => Ok(Output::open(&self.path)?.append_after(earlier)?),
        }
    }

    pub fn problem(&self) -> Error {
        let problem = "the output ended in bytes that this run does not write; they are kept here";
        ErrorKind::Output.saying(problem).within(self.path.display())
    }
}
