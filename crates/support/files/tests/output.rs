//! The rules of an `Output`.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use kibitzer_files::{Output, is_same_file};
use tempfile::TempDir;

fn file(name: &str, content: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, content).unwrap();
    (folder, path)
}

fn names(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn refusal(path: &Path) -> ErrorKind {
    Output::open(path).unwrap_err().kind()
}

#[test]
fn a_failed_or_empty_write_leaves_the_old_file_and_no_draft() {
    let (folder, path) = file("out", b"old");
    let failed = Output::replace(&path, |output| {
        output.write_record("half")?;
        Err::<(), _>(io::Error::other("full"))
    });
    assert_eq!(failed.unwrap_err().to_string(), "full");
    Output::open(&path).unwrap().finish_with("").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(names(&folder), ["out"]);
}

#[test]
fn the_draft_of_a_killed_writer_is_used_again() {
    let (folder, _) = file(".out.part", b"much longer than what follows");
    Output::open(folder.path().join("out")).unwrap().finish_with("new").unwrap();
    assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"new");
    assert_eq!(names(&folder), ["out"]);
}

#[test]
fn only_what_may_be_someones_work_needs_overwriting() {
    let long = "n".repeat(255);
    let cases: [(&str, &[u8], bool); 12] = [
        ("a.PGN", b"anything", true),
        ("a.pgn", b"", false),
        ("book.bin", b"anything", true),
        ("games.txt", b"; mine\n[Event \"?\"]\n", true),
        ("moves.txt", b"1.e4 e5 *", true),
        ("analysis", b"\xef\xbb\xbf{\"game\":1}\n", true),
        ("weights", b"KBZ2\0\0", true),
        ("notes.txt", b"1. Buy a clock\n", false),
        ("result.json", b"{}", false),
        ("page.html", b"<!doctype html>", false),
        ("moves.csv", b"game,ply\n", false),
        (&long, b"text", false),
    ];
    for (name, old, is_kept) in cases {
        let (_folder, path) = file(name, old);
        let written = Output::open(&path).unwrap().finish_with("new").map_err(|it| it.kind());
        assert_eq!(written.err(), is_kept.then_some(ErrorKind::AlreadyExists), "{name}");
        assert_eq!(fs::read(&path).unwrap(), if is_kept { old } else { b"new" });
        Output::open(&path).unwrap().with_overwrite(true).finish_with("newer").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"newer");
    }
}

#[test]
fn every_way_of_writing_takes_the_same_lock() {
    let (folder, old) = file("old", b"so far");
    let link = folder.path().join("link");
    fs::hard_link(&old, &link).unwrap();
    for path in [&old, &folder.path().join("new")] {
        let mut output = Output::open(path).unwrap();
        assert_eq!(refusal(path), ErrorKind::WouldBlock);
        output.append_after(0).unwrap();
        output.write_record("grown").unwrap();
        assert_eq!(refusal(path), ErrorKind::WouldBlock);
        let file = output.into_file().unwrap();
        assert_eq!(refusal(path), ErrorKind::WouldBlock);
        assert_eq!(fs::read(path).unwrap(), b"grown");
        drop(file);
        Output::open(path).unwrap();
    }
    let _held = Output::open(&old).unwrap();
    assert_eq!(refusal(&link), ErrorKind::WouldBlock);
}

#[test]
fn an_input_is_refused_under_any_name() {
    let (folder, path) = file("in", b"text");
    let output = Output::open(folder.path().join(".").join("in")).unwrap();
    assert!(output.refuse_inputs([&path]).unwrap_err().to_string().contains("same file"));
    output.refuse_inputs([folder.path().join("other")]).unwrap();
}

#[cfg(unix)]
#[test]
fn links_permissions_and_devices_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, path) = file("out", b"old");
    let [link, dangling, later] = ["link", "dangling", "later"].map(|it| folder.path().join(it));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&path, &link).unwrap();
    symlink("later", &dangling).unwrap();
    for (link, path) in [(&link, &path), (&dangling, &later)] {
        assert!(is_same_file(link, path));
        Output::replace(link, |output| output.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(path).unwrap(), b"new");
    }
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    Output::open("/dev/null").unwrap().finish_with("gone").unwrap();
    assert!(!Path::new("/dev/null").is_file());
}

#[cfg(all(feature = "gzip", feature = "zstd"))]
#[test]
fn the_name_chooses_the_compression() {
    let written = |name| {
        let (_folder, path) = file(name, b"");
        let mut output = Output::open(&path).unwrap();
        output.write_record("one ").unwrap();
        output.finish_with("two").unwrap();
        fs::read(path).unwrap()
    };
    assert_eq!(zstd::decode_all(&written("a.ZST")[..]).unwrap(), b"one two");
    let unzipped = io::read_to_string(flate2::read::MultiGzDecoder::new(&written("a.gz")[..]));
    assert_eq!(unzipped.unwrap(), "one two");
}
