//! Files by their content, for results that are kept between runs.

use std::{
    env,
    fs::File,
    io,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

/// The start of a file's SHA-256.
pub fn digest(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:.16x}", hasher.finalize()))
}

/// The file that a program's name leads to: a bare name is looked for in `PATH`.
pub fn find_program(name: &Path) -> Option<PathBuf> {
    if name.components().count() != 1 {
        return Some(name.to_owned());
    }
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file())
}
