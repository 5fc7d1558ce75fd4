//! An output that may be compressed, and that only one run writes at a time.

use std::{
    fs::{File, TryLockError},
    io::{self, Seek, SeekFrom},
    path::Path,
};

use anyhow::{Context, bail};
use zstd::bulk::Compressor;

use crate::output::{Output, is_standard_stream, refuse_to_overwrite};

pub struct Sink {
    output: Output,
    /// The same as `output`, if that is a regular file.
    file: Option<File>,
    compressor: Option<Compressor<'static>>,
}

impl Sink {
    /// Opens the output. What a file holds stays until [`Self::keep`] says how much of it.
    pub fn open<'a>(
        path: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> anyhow::Result<Self> {
        let compressor = is_compressed(path).then(compressor).transpose()?;
        if !is_regular(path) {
            return Ok(Self {
                output: Output::create(Some(path), inputs)?,
                file: None,
                compressor,
            });
        }
        refuse_to_overwrite(path, inputs)?;
        let context = || format!("cannot write to {}", path.display());
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.with_context(context)?;
        // Some network file systems have no locks, which is no reason to stop. On Windows, a lock
        // would shut out readers too.
        if cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("{}: another run is writing it", context());
        }
        let output = Output::of_file(path, file.try_clone().with_context(context)?);
        Ok(Self { output, file: Some(file), compressor })
    }

    /// Drops all but the first bytes of a file, and goes on after them.
    pub fn keep(&mut self, bytes: u64) -> anyhow::Result<()> {
        let cut = |mut file: &File| {
            file.set_len(bytes).and_then(|()| file.seek(SeekFrom::Start(bytes)).map(drop))
        };
        self.file.as_ref().map_or(Ok(()), cut).context("cannot cut the output file short")
    }

    /// Writes one record. Compressed, it is a frame of its own, so that a file can be cut after any
    /// record and go on to the same bytes.
    pub fn write(&mut self, record: &str) -> anyhow::Result<()> {
        match &mut self.compressor {
            _ if record.is_empty() => Ok(()),
            Some(compressor) => self.output.write_bytes(&compressor.compress(record.as_bytes())?),
            None => self.output.write(record),
        }
    }
}

fn compressor() -> io::Result<Compressor<'static>> {
    let mut compressor = Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
    compressor.include_checksum(true)?;
    Ok(compressor)
}

pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zst"))
}

/// Whether the path is a file that can be read again, or would be one once it is created.
pub fn is_regular(path: &Path) -> bool {
    // On some systems, opening `/dev/stdin` again shares the place in the file.
    let is_stream = is_standard_stream(path)
        || ["/dev/fd", "/dev/stdin", "/dev/stdout"].iter().any(|name| path.starts_with(name));
    !is_stream && path.metadata().map_or(true, |about| about.is_file())
}
