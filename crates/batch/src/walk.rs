//! The one loop over input files.

use std::{
    fmt::Display,
    mem,
    path::{Path, PathBuf},
    slice,
};

use crate::{Error, ErrorKind, Observer, Output, archive::Records, input::name};

/// Opens files one after another. It tells of those that fail or hold nothing, and then knows whether
/// what came of them may take an old file's place.
pub struct Walk<'a> {
    paths: slice::Iter<'a, PathBuf>,
    /// What they should hold, in the plural.
    noun: &'static str,
    pub observer: &'a dyn Observer,
    /// The file that was opened last.
    pub path: &'a Path,
    /// Whether it has shown nothing so far.
    pub is_blank: bool,
    /// Whether any file had something that is wanted.
    pub has_found: bool,
    /// Whether a part of a file could not be read, or a search failed.
    pub has_failed: bool,
    /// Whether it was the system that failed to give a file, which another attempt may mend.
    pub system_failed: bool,
}

impl<'a> Walk<'a> {
    pub fn new(paths: &'a [PathBuf], noun: &'static str, observer: &'a dyn Observer) -> Self {
        let (paths, path) = (paths.iter(), Path::new("-"));
        let [is_blank, has_found, has_failed, system_failed] = [false; 4];
        Self { paths, noun, observer, path, is_blank, has_found, has_failed, system_failed }
    }

    pub fn next_file(&mut self) -> Option<kibitzer_text::Input> {
        if mem::take(&mut self.is_blank) {
            self.say(format_args!("no {}", self.noun));
        }
        loop {
            self.path = self.paths.next()?;
            match kibitzer_text::open(self.path) {
                Ok(content) => {
                    self.is_blank = true;
                    return Some(content);
                }
                Err(error) => self.unread(error.into()),
            }
        }
    }

    /// The next file, which should be a finished analysis.
    pub fn next_analysis(&mut self) -> Option<Records<kibitzer_text::Input>> {
        let content = self.next_file()?;
        if kibitzer_files::unfinished_note(self.path).exists() {
            self.say("its analysis is not finished; give its command again");
        }
        Some(Records::new(self.name(), content))
    }

    pub fn name(&self) -> String {
        name(self.path)
    }

    /// Tells what is wrong with the present file.
    pub fn say(&self, problem: impl Display) {
        self.observer.problem(ErrorKind::Input.saying(problem).within(self.name()));
    }

    /// The same for what a reader has met.
    pub fn unread(&mut self, error: kibitzer_pgn::Error) {
        use kibitzer_pgn::Error::{Game, Io, NotText};

        self.has_failed |= matches!(error, Io(_) | NotText);
        self.system_failed |= matches!(&error, Io(error) if error.raw_os_error().is_some());
        let kind = if matches!(error, Game(_)) { ErrorKind::SkippedGame } else { ErrorKind::Input };
        self.observer.problem(kind.saying(self.name()).because(error));
    }

    /// Writes the `last` bytes and puts the output in its place, unless nothing was found.
    pub fn finish(&self, output: Output, last: impl AsRef<[u8]>) -> Result<(), Error> {
        match output.path().filter(|_| self.has_failed && output.has_content()) {
            _ if !self.has_found => Ok(()),
            Some(path) => {
                let problem = "it is left as it was, because the new one would not be whole";
                Err(ErrorKind::Output.saying(problem).within(path.display()))
            }
            None => Ok(output.finish_with(last)?),
        }
    }
}
