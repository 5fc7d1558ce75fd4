//! The games of all the input files, as one stream.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Context, anyhow, ensure};
use kibitzer::{History, board::Game};
use kibitzer_pgn::{Error, Reader};

use super::progress::Progress;
use crate::output::{describe, is_standard_stream};

pub struct NumberedGame {
    /// From 1, across all the files, counting the games that were skipped.
    pub number: u64,
    /// The file, and the game's number within it.
    pub origin: String,
    pub game: Game,
}

impl AsRef<History> for NumberedGame {
    fn as_ref(&self) -> &History {
        self.game.history()
    }
}

/// Finds a mistyped name now rather than hours into the run.
pub fn check(path: &Path) -> anyhow::Result<()> {
    if is_standard_stream(path) {
        return Ok(());
    }
    let context = || format!("cannot read {}", path.display());
    let about = fs::metadata(path).with_context(context)?;
    ensure!(!about.is_dir(), "{}: it is a folder", context());
    // A pipe can be opened only once.
    if about.is_file() {
        File::open(path).with_context(context)?;
    }
    Ok(())
}

/// Gives the good games, and tells `progress` of all that it skips.
pub struct Games<'a> {
    paths: slice::Iter<'a, PathBuf>,
    progress: &'a Progress,
    open: Option<OpenFile<'a>>,
    games_of_earlier_files: u64,
}

struct OpenFile<'a> {
    path: &'a Path,
    reader: Reader<Box<dyn Read>>,
    is_blank: bool,
}

impl<'a> Games<'a> {
    pub fn new(paths: &'a [PathBuf], progress: &'a Progress) -> Self {
        Self { paths: paths.iter(), progress, open: None, games_of_earlier_files: 0 }
    }

    fn open(&mut self, path: &'a Path) -> io::Result<()> {
        let input: Box<dyn Read> = if is_standard_stream(path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        self.open = Some(OpenFile { path, reader: Reader::new(input), is_blank: true });
        Ok(())
    }
}

impl Iterator for Games<'_> {
    type Item = NumberedGame;

    fn next(&mut self) -> Option<NumberedGame> {
        loop {
            let Some(file) = &mut self.open else {
                let path = self.paths.next()?;
                if let Err(error) = self.open(path) {
                    self.progress.fail(anyhow!("cannot read {}: {error}", path.display()));
                }
                continue;
            };
            let (name, item) = (describe(file.path, "standard input"), file.reader.next());
            let seen = file.reader.games_seen();
            file.is_blank &= item.is_none();
            match item {
                Some(Ok(game)) => {
                    self.progress.expect(file.path, &game);
                    let number = self.games_of_earlier_files + seen;
                    return Some(NumberedGame {
                        number,
                        origin: format!("{name}: game {seen}"),
                        game,
                    });
                }
                Some(Err(error @ Error::Game(_))) => self.progress.skip(anyhow!("{name}: {error}")),
                Some(Err(error)) => self.progress.fail(anyhow!("{name}: {error}")),
                None => {
                    if file.is_blank {
                        self.progress.fail(anyhow!("{name}: no games"));
                    }
                    self.games_of_earlier_files += seen;
                    self.open = None;
                }
            }
        }
    }
}
