//! Finding and opening files.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Cursor, Read},
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::{Decoded, Encoding};

/// The content of a file or a stream.
pub type Input = Box<dyn BufRead + Send>;

/// The [`decompressed`] content of a file, or of standard input for `-`.
///
/// # Errors
///
/// If it cannot be opened. The error does not name the path.
pub fn open(path: impl AsRef<Path>) -> io::Result<Input> {
    match path.as_ref() {
        path if path.as_os_str() == "-" => decompressed(io::stdin()),
        path => decompressed(File::open(path)?),
    }
}

/// The content of several files as one UTF-8 text, with a blank line after each. One is open at a time.
pub fn joined(paths: Vec<PathBuf>, encoding: Option<Encoding>) -> impl Read + Send {
    Joined { paths: paths.into_iter(), encoding, current: Box::new(io::empty()) }
}

struct Joined {
    paths: std::vec::IntoIter<PathBuf>,
    encoding: Option<Encoding>,
    current: Box<dyn Read + Send>,
}

impl Read for Joined {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.current.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let Some(path) = self.paths.next() else { return Ok(0) };
            let content = open(&path).map_err(|error| named(&path, &error))?;
            self.current = Box::new(Decoded::new(content, self.encoding).chain(&b"\n\n"[..]));
        }
    }
}

/// Some input, decompressed if it starts as Zstandard or gzip does.
///
/// Reading fails once the content passes 256 MiB plus 1,000 times the compressed bytes read. Each
/// line counts for 100 bytes more.
///
/// # Errors
///
/// If its start cannot be read, or the cargo feature for its compression is off.
pub fn decompressed(mut input: impl Read + Send + 'static) -> io::Result<Input> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    let format = match start[..] {
        // The second is a skippable frame, with which pzstd starts the files of Lichess's database.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => Some("zstd"),
        [0x1f, 0x8b, ..] => Some("gzip"),
        _ => None,
    };
    let whole = Box::new(BufReader::new(Cursor::new(start).chain(input)));
    match format {
        None => Ok(whole),
        #[cfg(feature = "zstd")]
        Some("zstd") => crate::compressed::zstd(whole),
        #[cfg(feature = "gzip")]
        Some("gzip") => Ok(crate::compressed::gzip(whole)),
        Some(format) => Err(io::Error::new(
            io::ErrorKind::Unsupported,
            format!("it is compressed with {format}, which this build cannot read; decompress it"),
        )),
    }
}

/// The paths, with each folder replaced by the files in and below it, in the order of their names.
///
/// Of a folder, only files with one of the `extensions` count, in either case and perhaps with
/// `.zst` or `.gz` after it. Names that start with a dot do not. `-` stays as it is. A path with `*` or `?`
/// that names no file is a pattern.
///
/// # Errors
///
/// If a file is missing or cannot be opened, or a folder has no such file. The error names the path.
pub fn files(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    extensions: &[&str],
) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths.into_iter().flat_map(|path| matches(path.as_ref())) {
        if path.as_os_str() != "-" && path.is_dir() {
            found.extend(files_below(&path, extensions).map_err(|error| named(&path, &error))?);
        } else {
            found.push(path);
        }
    }
    for path in found.iter().filter(|path| path.as_os_str() != "-") {
        // A pipe can be opened only once.
        let open = |about: fs::Metadata| about.is_file().then(|| File::open(path)).transpose();
        fs::metadata(path).and_then(open).map_err(|error| named(path, &error))?;
    }
    Ok(found)
}

/// What a pattern names, for shells that expand none. Any other path names itself.
fn matches(path: &Path) -> Vec<PathBuf> {
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let pattern = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists());
    let found =
        pattern.and_then(|pattern| glob::glob_with(pattern, options).ok()).into_iter().flatten();
    // What cannot be listed fails again when it is opened.
    let found =
        Vec::from_iter(found.map(|found| found.unwrap_or_else(|error| error.path().into())));
    if found.is_empty() { vec![path.into()] } else { found }
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))
}

fn files_below(folder: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(is_shown) {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".zst").or(name.strip_suffix(".gz")).unwrap_or(&name);
        let fits = plain.rsplit_once('.').is_some_and(|(_, end)| extensions.contains(&end));
        if fits && entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    if found.is_empty() {
        let problem = format!("the folder has no .{} file", extensions.join(" or ."));
        return Err(io::Error::new(io::ErrorKind::NotFound, problem));
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_its_files_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir_all(path("b/empty")).unwrap();
        for name in ["c.PGN.gz", "a.pgn", "._a.pgn", "notes.txt", "b/z.pgn.zst"] {
            fs::write(path(name), "").unwrap();
        }
        let found = files([path("notes.txt"), path("")], &["pgn"]).unwrap();
        assert_eq!(found, ["notes.txt", "a.pgn", "b/z.pgn.zst", "c.PGN.gz"].map(path));
        for (name, reason) in [("b/empty", "has no .pgn file"), ("missing", "os error")] {
            let message = files([path(name)], &["pgn"]).unwrap_err().to_string();
            assert!(message.contains(name) && message.contains(reason), "{message}");
        }
    }

    #[cfg(feature = "gzip")]
    #[test]
    fn joined_gzip_files_are_read_whole_and_a_cut_one_is_an_error() {
        let mut member = Vec::new();
        let mut encoder = flate2::read::GzEncoder::new(&b"e4 "[..], flate2::Compression::fast());
        encoder.read_to_end(&mut member).unwrap();
        let read = |bytes| io::read_to_string(decompressed(Cursor::new(bytes))?);
        assert_eq!(read(member.repeat(2)).unwrap(), "e4 e4 ");
        assert!(read(member[..member.len() - 1].to_vec()).is_err());
    }
}
