//! What an unfinished run leaves beside its output, to say which run it is.

use std::{
    fmt::Debug,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use kibitzer_report::Provenance;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Input, Output, error::check_provenance};

/// All that decides what a run writes, but for its input. Only the same version goes on from it.
#[derive(Serialize, Deserialize)]
pub struct Recipe {
    version: u32,
    provenance: Provenance,
    choices: String,
}

impl Recipe {
    pub fn new(provenance: &Provenance, choices: impl Debug) -> Self {
        Self { version: 2, provenance: provenance.clone(), choices: format!("{choices:?}") }
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("every key is a string") + "\n"
    }

    /// Fails unless that is this recipe's line.
    pub fn check(&self, line: &str) -> Result<(), Error> {
        let found: Self = serde_json::from_str(line)
            .map_err(|_| ErrorKind::OtherVersion.saying("another version made it"))?;
        check_provenance(&found.provenance, &self.provenance)?;
        let problem = "it was made with another format, shard, player, encoding or language";
        if found.choices == self.choices {
            Ok(())
        } else {
            Err(ErrorKind::OtherRun.saying(problem))
        }
    }
}

/// The error for an output that is not the start of this run.
pub fn refusal(path: &Path, why: Error) -> Error {
    why.within(format_args!("cannot resume {} (--overwrite starts again)", path.display()))
}

/// Says that an output is still growing: a line with the recipe, and one with the input's digest.
/// The output itself only shows the games so far.
pub struct Note {
    path: PathBuf,
    hasher: Option<JoinHandle<()>>,
}

impl Note {
    pub fn beside(output: &Path) -> Self {
        Self { path: kibitzer_files::unfinished_note(output), hasher: None }
    }

    /// Whether it is of this run; `None` if there is no note. Input from a pipe cannot be checked.
    pub fn check(&self, recipe: &Recipe, input: &Input) -> Option<Result<(), Error>> {
        let text = fs::read_to_string(&self.path).ok()?;
        let (first, rest) = text.split_once('\n')?;
        Some(recipe.check(first).and_then(|()| match rest.strip_suffix('\n') {
            Some(noted) if input.digest().is_some_and(|digest| digest != noted) => {
                Err(ErrorKind::OtherRun.saying("it was made from other input"))
            }
            _ => Ok(()),
        }))
    }

    /// The input is hashed beside the analysis, as it may be huge.
    pub fn write(&mut self, recipe: &Recipe, input: &Input) -> Result<(), Error> {
        Output::replace(&self.path, |note| note.write_record(recipe.line()))?;
        let (mut file, input) = (File::options().append(true).open(&self.path)?, input.clone());
        let add_digest = move || {
            let _ = input.digest().map(|digest| file.write_all((digest + "\n").as_bytes()));
        };
        self.hasher = thread::Builder::new().spawn(add_digest).ok();
        Ok(())
    }

    pub fn remove(self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Note {
    fn drop(&mut self) {
        let _ = self.hasher.take().map(JoinHandle::join);
    }
}
