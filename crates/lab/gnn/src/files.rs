//! Whole files, read within a bound and never seen half-written.

use std::{
    fs::File,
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
    Error::within(path, || Ok(kibitzer_files::Output::replace(path, |file| file.write_all(bytes))?))
}
