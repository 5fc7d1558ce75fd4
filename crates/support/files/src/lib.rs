//! Writing files without losing data: [`replace`] writes one whole or not at all, [`open_locked`]
//! keeps a second writer out, and [`is_same_file`] tells that an output is one of the inputs.
//!
//! ```
//! use std::io::Write;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("notes.txt");
//! kibitzer_files::replace(&path, |file| file.write_all(b"whole"))?;
//! assert_eq!(std::fs::read(&path)?, b"whole");
//! # Ok::<(), std::io::Error>(())
//! ```

#![forbid(unsafe_code)]

use std::{
    fs::{File, OpenOptions},
    io,
    path::Path,
};

/// Lets `write` fill a draft beside `path`, and puts the draft in its place if that succeeds.
///
/// A file that was there keeps its permissions, and a link keeps leading to it. A device or a pipe
/// is written to directly. A process that is killed meanwhile leaves a draft that ends in `.part`.
///
/// # Errors
///
/// Those of `write` and of the file system. A file that was there is then unchanged.
pub fn replace<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<T, E>,
) -> Result<T, E> {
    let old = path.metadata().ok();
    // `/dev/stdout` may lead to a file that someone else is appending to.
    if old.as_ref().is_some_and(|old| !old.is_file() || path.starts_with("/dev/stdout")) {
        return write(&mut File::options().append(true).open(path)?);
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut draft = tempfile::Builder::new()
        .prefix(target.file_name().unwrap_or_default())
        .suffix(".part")
        // The builder's own files are private, where an output follows the umask.
        .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let value = write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(&target).map_err(|error| error.error)?;
    Ok(value)
}

/// Opens a file to read and write, creating it if need be, and keeps other callers out until it is
/// closed. Readers are not kept out. A file system that has no locks, as some on clusters, is not
/// guarded.
///
/// # Errors
///
/// [`io::ErrorKind::WouldBlock`] if another caller has it open, or why it cannot be opened.
pub fn open_locked(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    open_alone(&mut options, path)?
        .ok_or_else(|| io::Error::new(io::ErrorKind::WouldBlock, "another run is writing it"))
}

#[cfg(not(windows))]
fn open_alone(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// A lock of Windows would shut out readers too, so the file is shared for reading only.
#[cfg(windows)]
fn open_alone(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match std::os::windows::fs::OpenOptionsExt::share_mode(options, FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Whether two paths lead to one regular file, by whatever links. Devices and pipes lose nothing
/// by being written to, and opening a pipe could wait for ever.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "old").unwrap();
        let failed = replace(&path, |file| {
            file.write_all(b"half")?;
            Err::<(), _>(io::Error::other("full"))
        });
        assert_eq!(failed.unwrap_err().to_string(), "full");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [path, link] = ["out", "link"].map(|name| folder.path().join(name));
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&path, &link).unwrap();
        replace(&link, |file| file.write_all(b"new")).unwrap();
        assert!(link.is_symlink() && is_same_file(&link, &path));
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_lock_lasts_until_its_file_is_closed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let mut first = open_locked(&path).unwrap();
        first.write_all(b"so far").unwrap();
        assert_eq!(open_locked(&path).unwrap_err().kind(), io::ErrorKind::WouldBlock);
        assert_eq!(fs::read(&path).unwrap(), b"so far");
        drop(first);
        open_locked(&path).unwrap();
    }
}
