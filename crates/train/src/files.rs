//! Writing a file that is never seen half-written.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let draft = path.with_added_extension("part");
    let mut file = File::create(&draft)?;
    let saved = write(&mut file).and_then(|()| file.sync_all());
    drop(file);
    saved.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
