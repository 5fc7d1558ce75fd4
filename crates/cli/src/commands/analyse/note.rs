//! A hidden file beside an unfinished output, which says what its whole input was.
//!
//! The output itself only shows the games so far. Without the note, `--resume` checks just those.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use anyhow::ensure;

use super::{input, sink::is_regular};

const HEADING: &str = "kibitzer unfinished analysis, version 1, input sha256 ";

pub struct Note {
    path: PathBuf,
    writer: Option<JoinHandle<()>>,
}

impl Note {
    /// `None` if the output is not a file.
    pub fn beside(output: &Path) -> Option<Self> {
        let mut name = OsString::from(".");
        name.extend([output.file_name().filter(|_| is_regular(output))?, ".unfinished".as_ref()]);
        Some(Self { path: output.with_file_name(name), writer: None })
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Fails if there is a note, and it is of other input. Input from a pipe cannot be checked.
    pub fn check(&self, files: &[PathBuf]) -> anyhow::Result<()> {
        let text = fs::read_to_string(&self.path).unwrap_or_default();
        if let Some(digest) = text.strip_prefix(HEADING).and_then(|rest| rest.strip_suffix('\n')) {
            ensure!(
                !can_be_read_twice(files) || digest == input::digest(files),
                "it was made from other input"
            );
        }
        Ok(())
    }

    /// Replaces the note. The input is hashed beside the analysis, as it may be huge. A run goes on
    /// without a note if none can be written.
    pub fn write(&mut self, files: &[PathBuf]) {
        let _ = fs::remove_file(&self.path);
        if can_be_read_twice(files) {
            let (path, files) = (self.path.clone(), files.to_vec());
            let write =
                move || drop(fs::write(path, format!("{HEADING}{}\n", input::digest(&files))));
            self.writer = thread::Builder::new().spawn(write).ok();
        }
    }

    pub fn remove(self) {
        let _ = self.writer.map(JoinHandle::join);
        let _ = fs::remove_file(&self.path);
    }
}

fn can_be_read_twice(files: &[PathBuf]) -> bool {
    files.iter().all(|path| is_regular(path))
}
