//! The lock, and the hidden file that takes an output's place when it is whole.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::hidden_beside;

/// `.NAME.part`, locked. Every writer of NAME takes it first, so it guards a file that does not
/// exist yet. One that a killed writer left is used again.
pub struct Draft {
    pub file: File,
    /// `None` once it has been renamed.
    path: Option<PathBuf>,
}

impl Draft {
    pub fn beside(target: &Path) -> io::Result<Self> {
        let path = hidden_beside(target, "part");
        if path.is_symlink() {
            return Err(io::Error::other(format!("{} is in the way", path.display())));
        }
        let file = open_locked(File::options().create(true), &path)?;
        // The writer before us may have renamed or removed it between our opening and locking.
        if Handle::from_path(&path).ok() != Some(Handle::from_file(file.try_clone()?)?) {
            return Err(taken());
        }
        file.set_len(0)?;
        Ok(Self { file, path: Some(path) })
    }

    /// Takes the permissions of the file that it is to replace, and its owner if we may give that.
    pub fn inherit(&self, old: &File) -> io::Result<()> {
        let about = old.metadata()?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&self.file, None, Some(about.gid()));
            let _ = fchown(&self.file, Some(about.uid()), None);
        }
        let permissions = about.permissions();
        // Some file systems give all files the same, and let none be set.
        if self.file.metadata()?.permissions() == permissions {
            return Ok(());
        }
        self.file.set_permissions(permissions)
    }

    pub fn persist(mut self, target: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        self.path.iter().try_for_each(|path| fs::rename(path, target))?;
        self.path = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}

/// Opens a file to read and write, and keeps other writers out until it is closed. A file system that
/// has no locks, as some on clusters, is not guarded.
#[cfg(not(windows))]
pub fn open_locked(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    let file = options.read(true).write(true).open(path)?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(taken()),
        _ => Ok(file),
    }
}

/// A lock of Windows would shut out readers too, so the file is shared with all but writers.
#[cfg(windows)]
pub fn open_locked(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_DELETE: u32 = 1 | 4;
    const SHARING_VIOLATION: i32 = 32;
    match options.read(true).write(true).share_mode(SHARE_READ_AND_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Err(taken()),
        opened => opened,
    }
}

fn taken() -> io::Error {
    io::Error::new(ErrorKind::WouldBlock, "another run is writing it")
}
