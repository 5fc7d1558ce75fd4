//! What a path leads to.

use std::{
    io,
    path::{Path, PathBuf},
};

use same_file::Handle;

/// Whether the path is a file that can be read again, or would be one once it is created. `-`,
/// devices and pipes are not.
pub fn is_regular(path: &Path) -> bool {
    // These may lead to a file, but share their place in it with another process.
    let streams = ["/dev/fd", "/proc/self/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr"];
    let is_stream = is_standard(path) || streams.iter().any(|name| path.starts_with(name));
    !is_stream && path.metadata().map_or(true, |about| about.is_file())
}

/// Whether two paths lead to one regular file, by whatever links, or will once it is written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    if a.exists() || b.exists() {
        a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
    } else {
        destination(a).is_ok_and(|a| destination(b).is_ok_and(|b| a == b))
    }
}

/// Where a file of this name is, or would be created, once all links are followed.
///
/// # Errors
///
/// If its folder does not exist, or the links go round in a circle.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    let missing = match path.canonicalize() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => error,
        found => return found,
    };
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let path = std::path::absolute(path)?;
    match (path.parent().filter(|_| !is_folder).zip(path.file_name()), path.read_link()) {
        (Some((folder, _)), Ok(link)) => destination(&folder.join(link)),
        (Some((folder, name)), Err(_)) => Ok(folder.canonicalize()?.join(name)),
        (None, _) => Err(missing),
    }
}

/// The hidden file `.NAME.label` beside a file, for what a run keeps until it ends.
pub fn hidden_beside(path: &Path, label: &str) -> PathBuf {
    let path = destination(path).unwrap_or_else(|_| path.to_owned());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // A name may take 255 bytes. Shards differ in their ends.
    let end = &name[name.ceil_char_boundary(name.len().saturating_sub(220))..];
    path.with_file_name(format!(".{end}.{label}"))
}

/// The hidden file that stands beside one that is still growing. Replacing that one removes it.
pub fn unfinished_note(path: &Path) -> PathBuf {
    hidden_beside(path, "unfinished")
}

pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path for a message, with `stream` in place of `-`.
pub(crate) fn describe(path: &Path, stream: &str) -> String {
    if is_standard(path) { stream.into() } else { path.display().to_string() }
}

/// The regular file behind a path, or behind `stream` for `-`. Devices and pipes lose nothing by
/// being written to, and opening a pipe could wait for ever.
pub(crate) fn identify(path: &Path, stream: fn() -> io::Result<Handle>) -> Option<Handle> {
    if is_standard(path) {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
        stream().ok().filter(is_file)
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}
