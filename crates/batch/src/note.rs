//! A hidden file beside an unfinished output, which says what its whole input was.
//!
//! The output itself only shows the games so far. Without the note, resuming checks just those.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use crate::{Error, ErrorKind, Input};

const HEADING: &str = "kibitzer unfinished analysis, version 1, input sha256 ";

pub struct Note {
    path: PathBuf,
    writer: Option<JoinHandle<()>>,
}

impl Note {
    pub fn beside(output: &Path) -> Self {
        let mut name = OsString::from(".");
        name.extend([output.file_name().unwrap_or_default(), ".unfinished".as_ref()]);
        Self { path: output.with_file_name(name), writer: None }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Fails if there is a note, and it is of other input. Input from a pipe cannot be checked.
    pub fn check(&self, input: &Input) -> Result<(), Error> {
        let text = fs::read_to_string(&self.path).unwrap_or_default();
        match text.strip_prefix(HEADING).and_then(|rest| rest.strip_suffix('\n')) {
            Some(noted) if input.digest().is_some_and(|digest| digest != noted) => {
                Err(ErrorKind::OtherRun.saying("it was made from other input"))
            }
            _ => Ok(()),
        }
    }

    /// Replaces the note. The input is hashed beside the analysis, as it may be huge. A run goes on
    /// without a note if none can be written.
    pub fn write(&mut self, input: &Input) {
        let _ = fs::remove_file(&self.path);
        let (path, input) = (self.path.clone(), input.clone());
        let write = move || {
            let _ = input.digest().map(|digest| fs::write(path, format!("{HEADING}{digest}\n")));
        };
        self.writer = thread::Builder::new().spawn(write).ok();
    }

    pub fn remove(self) {
        let _ = self.writer.map(JoinHandle::join);
        let _ = fs::remove_file(&self.path);
    }
}
