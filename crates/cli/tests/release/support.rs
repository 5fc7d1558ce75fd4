use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use kibitzer::board::Game;
use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_kibitzer");

/// The folders of what each release stored.
pub const FIRST: &str = "stored";
pub const SECOND: &str = "stored-0.1.1";

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release").join(name)
}

/// A file that the first release wrote, unpacked.
pub fn stored_bytes(name: &str) -> Vec<u8> {
    let path = path(FIRST).join(name);
    match name.ends_with(".zst") {
        true => zstd::decode_all(File::open(path).unwrap()).unwrap(),
        false => fs::read(path).unwrap(),
    }
}

pub fn stored(name: &str) -> String {
    String::from_utf8(stored_bytes(name)).unwrap()
}

/// A folder with copies of the inputs and of the stored files, to run the program in.
pub struct Copies(TempDir);

impl Copies {
    /// Of the first release.
    pub fn new() -> Self {
        Self::of(FIRST)
    }

    pub fn of(release: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        copy(&path("inputs"), folder.path());
        copy(&path(release), folder.path());
        Self(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn try_run(&self, words: &str) -> Output {
        let mut command = Command::new(PROGRAM);
        command.current_dir(&self.0).env("KIBITZER", PROGRAM);
        command.args(words.split(' ')).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    pub fn run(&self, words: &str) -> String {
        let output = self.try_run(words);
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        match from.is_dir() {
            true => copy(&from, &to),
            false => drop(fs::copy(from, to).unwrap()),
        }
    }
}

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

pub fn games(pgn: &str) -> Vec<Game> {
    let games: Vec<_> = kibitzer_pgn::Reader::new(pgn.as_bytes()).map(Result::unwrap).collect();
    assert!(!games.is_empty());
    games
}

/// Today's JSON has every field of the release's, with its value. It may have more.
pub fn assert_keeps_fields(today: &Value, released: &Value, place: &str) {
    match (today, released) {
        (Value::Object(today), Value::Object(released)) => {
            for (name, value) in released {
                let place = format!("{place}.{name}");
                let kept = today.get(name).unwrap_or_else(|| panic!("{place} is lost"));
                assert_keeps_fields(kept, value, &place);
            }
        }
        (Value::Array(today), Value::Array(released)) if today.len() == released.len() => {
            for (index, (kept, value)) in today.iter().zip(released).enumerate() {
                assert_keeps_fields(kept, value, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(today, released, "{place}"),
    }
}

pub fn assert_keeps_tags(today: &Game, released: &Game) {
    for (name, value) in released.tags.iter() {
        assert_eq!(today.tags.get(name), Some(value), "the tag {name}");
    }
}
