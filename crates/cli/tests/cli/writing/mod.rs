//! Every command that writes a file, against each of the five rules of `kibitzer_files`.
//!
//! A cap on the size of files stands for a full disk, and kills a run at the same byte every time.

mod table;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use kibitzer_files::Output;
use tempfile::TempDir;

use crate::support::PROGRAM;
use table::{ROWS, Row};

const GAME: &[u8] = b"[Event \"Someone's only copy\"]\n\n1. d4 d5 *\n\n";

/// A folder with the inputs, in which one row's command runs.
struct Place {
    folder: TempDir,
    row: &'static Row,
}

/// The exit status, unless it was killed, and standard error.
type Ended = (Option<i32>, String);

/// Runs a line of words after some commands of the shell.
fn run_in(folder: &Path, setup: &str, line: &str) -> Ended {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -c 0; {setup}\nexec \"$@\""), "sh", PROGRAM]);
    let output = command.args(line.split_whitespace()).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

/// All the files in and below a folder, but for drafts, which hold nothing that is finished.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else if name.extension().is_none_or(|end| end != "part") {
            found.insert(name, fs::read(path).unwrap());
        }
    }
    found
}

impl Place {
    fn new(row: &'static Row) -> Self {
        static INPUTS: OnceLock<BTreeMap<PathBuf, Vec<u8>>> = OnceLock::new();
        let place = Self { folder: tempfile::tempdir().unwrap(), row };
        INPUTS.get_or_init(table::inputs).iter().for_each(|(name, bytes)| place.write(name, bytes));
        place
    }

    fn holding(row: &'static Row, bytes: &[u8]) -> Self {
        let place = Self::new(row);
        place.write(row.file, bytes);
        place
    }

    fn finished(row: &'static Row) -> Self {
        let place = Self::new(row);
        place.finishes("");
        place
    }

    /// After a run that was killed as late as a cap can.
    fn killed(row: &'static Row, flags: &str, old: Option<&[u8]>) -> Self {
        let mut blocks = (row.largest_file() - 1) / 512;
        loop {
            let place = old.map_or_else(|| Self::new(row), |old| Self::holding(row, old));
            match place.run(&format!("ulimit -f {blocks}"), flags) {
                (None, _) => return place,
                ended => assert!(blocks > 0, "{}: {ended:?}", row.line),
            }
            blocks /= 2;
        }
    }

    fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn output(&self) -> Option<Vec<u8>> {
        fs::read(self.folder.path().join(self.row.file)).ok()
    }

    fn run(&self, setup: &str, flags: &str) -> Ended {
        run_in(self.folder.path(), setup, &format!("{} {flags}", self.row.line))
    }

    #[track_caller]
    fn finishes(&self, flags: &str) {
        let (ended, line) = (self.run("", flags), self.row.line);
        assert_eq!(ended.0, Some(0), "{line} {flags}: {ended:?}");
        assert!(self.output().as_ref() == Some(&self.row.whole().0), "{line} {flags}: other bytes");
    }

    #[track_caller]
    fn refuses(&self, flags: &str, reason: &str) {
        let (before, line) = (files(self.folder.path()), self.row.line);
        let ended = self.run("", flags);
        assert!(ended.0 == Some(1) && ended.1.contains(reason), "{line} {flags}: {ended:?}");
        assert!(files(self.folder.path()) == before, "{line} {flags}: a file has changed");
    }
}

impl Row {
    /// What a run that is not disturbed writes, and the size of the largest file that it leaves.
    fn whole(&'static self) -> &'static (Vec<u8>, usize) {
        self.whole.get_or_init(|| {
            let place = Place::new(self);
            let before = files(place.folder.path());
            let ended = place.run("", "");
            assert_eq!(ended.0, Some(0), "{}: {ended:?}", self.line);
            let mut after = files(place.folder.path());
            after.retain(|name, _| !before.contains_key(name));
            let hidden = after.keys().find(|name| name.to_string_lossy().starts_with('.'));
            assert_eq!(hidden, None, "{}", self.line);
            (place.output().expect(self.line), after.values().map(Vec::len).max().unwrap())
        })
    }

    fn largest_file(&'static self) -> usize {
        self.whole().1.max(2048)
    }

    fn is_shown(&self) -> bool {
        [".txt", ".csv", ".html", ".svg"].iter().any(|end| self.file.ends_with(end))
    }

    /// Without `--overwrite`, a command replaces nothing.
    fn has_flag(&self, flag: &str) -> bool {
        table::help(self.command()).contains(flag)
    }
}

/// Checks all the rows, even if one fails.
fn for_each_row(check: fn(&'static Row)) {
    let fails = |row: &&'static Row| std::panic::catch_unwind(|| check(row)).is_err();
    let failed = Vec::from_iter(ROWS.iter().filter(fails).map(|row| row.line));
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn a_run_that_fails_is_killed_or_finds_nothing_leaves_the_old_file() {
    for_each_row(|row| {
        let place = Place::holding(row, GAME);
        if !row.has_flag("--overwrite") {
            return place.refuses("", "not empty");
        }
        let ended = place.run("trap '' XFSZ; ulimit -f 0", "--overwrite");
        assert!(ended.0 == Some(1) && ended.1.contains("too large"), "{}: {ended:?}", row.line);
        assert_eq!(place.output().unwrap(), GAME, "{}", row.line);

        if let Some(input) = row.line.split(' ').find(|word| word.starts_with("in")) {
            let folder = place.folder.path();
            for wrong in ["", "{\"swapped\":\"arguments\"}\n"] {
                fs::write(folder.join("wrong"), wrong).unwrap();
                let line = row.line.replacen(&format!(" {input}"), " wrong", 1) + " --overwrite";
                assert_eq!(run_in(folder, "", &line).0, Some(1), "{line}");
                assert_eq!(place.output().unwrap(), GAME, "{line}");
            }
        }

        let place = Place::killed(row, "--overwrite", Some(GAME));
        let left = place.output().unwrap();
        assert!(left == GAME || left == row.whole().0, "{}", row.line);
        place.finishes("--overwrite");
    });
}

#[test]
fn the_same_command_goes_on_and_another_is_refused() {
    for_each_row(|row| {
        let place = Place::killed(row, "", None);
        row.other_setting.iter().for_each(|other| place.refuses(other, ""));
        place.finishes("");
        if row.other_setting.is_some() && row.has_flag("--resume") {
            Place::killed(row, "", None).finishes("--resume");
        }
    });
}

#[test]
fn games_analysis_and_weights_are_replaced_only_on_request() {
    for_each_row(|row| {
        let place = Place::holding(row, GAME);
        if !row.has_flag("--overwrite") {
            return place.refuses("", "not empty");
        }
        place.refuses("", "--overwrite");
        place.finishes("--overwrite");
        if row.is_shown() {
            Place::holding(row, &row.whole().0).finishes("");
        }
    });
}

#[test]
fn going_on_drops_nothing_that_someone_added() {
    for_each_row(|row| {
        let mut places = vec![Place::killed(row, "", None)];
        // A finished page or table is replaced, which is no going on.
        places.extend((!row.is_shown()).then(|| Place::finished(row)));
        for place in places {
            place
                .write(row.file, &[&place.output().unwrap_or_default(), &b"\n"[..], GAME].concat());
            let ended = place.run("", if row.has_flag("--resume") { "--resume" } else { "" });
            let aside = place.folder.path().join(row.file).with_added_extension("rest");
            let told =
                fs::read(aside).ok().filter(|_| ended.0 == Some(1) && ended.1.contains(".rest"));
            let kept = told.or(place.output()).unwrap();
            let is_kept = kept.windows(GAME.len()).any(|bytes| bytes == GAME);
            assert!(is_kept, "{}: {ended:?}", row.line);
        }
    });
}

#[test]
fn a_file_has_one_writer() {
    for_each_row(|row| {
        let (place, flag) = match row.has_flag("--overwrite") {
            true => (Place::holding(row, b""), "--overwrite"),
            false => (Place::finished(row), "--resume"),
        };
        let _writer = Output::open(place.folder.path().join(row.file)).unwrap();
        place.refuses(flag, "another run is writing");
    });
}
