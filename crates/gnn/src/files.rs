//! Whole files, read within a bound and never seen half-written.

use std::{
    fs::{self, File},
    io::{Read, Write},
    path::Path,
};

use crate::Error;

/// Above a checkpoint of the largest model.
const LARGEST: u64 = 1 << 30;

pub fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, Error>) -> Result<T, Error> {
    Error::within(path, || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > LARGEST
            || file.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 > LARGEST
        {
            return Err(Error::malformed("larger than 1 GiB"));
        }
        parse(&bytes)
    })
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    Error::within(path, || {
        // A device or a pipe must not be renamed over.
        if path.metadata().is_ok_and(|about| !about.is_file()) {
            return Ok(fs::write(path, bytes)?);
        }
        let draft = path.with_added_extension("part");
        let mut file = File::create(&draft)?;
        let saved = file.write_all(bytes).and_then(|()| file.sync_all());
        drop(file);
        let renamed = saved.and_then(|()| fs::rename(&draft, path));
        Ok(renamed.inspect_err(|_| drop(fs::remove_file(&draft)))?)
    })
}
