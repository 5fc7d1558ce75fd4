//! Files by their content, for results that are kept between runs.

use std::{fs::File, io, path::Path};

use sha2::{Digest, Sha256};

/// The start of a file's SHA-256.
pub fn digest(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:.16x}", hasher.finalize()))
}

/// The start of a text's SHA-256.
pub fn digest_of(text: &str) -> String {
    format!("{:.16x}", Sha256::digest(text))
}
