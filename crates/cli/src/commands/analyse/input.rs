//! The games of all the input files, as one stream.

use std::{
    cell::RefCell,
    fs::{self, File},
    io::{self, BufRead, BufReader, Cursor, Read},
    path::{Path, PathBuf},
    rc::Rc,
    slice,
};

use anyhow::{Context, anyhow, ensure};
use kibitzer::{History, board::Game};
use kibitzer_pgn::{Error, Reader};
use kibitzer_report::archive::{InputId, Shard};
use sha2::{Digest, Sha256};

use super::{progress::Progress, sink::is_regular};
use crate::{
    compressed::Decompressed,
    output::{describe, is_standard_stream},
};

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

/// The content of a file or of standard input, decompressed if it starts as Zstandard does.
pub fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let mut raw: Box<dyn Read> =
        if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut start = Vec::new();
    raw.by_ref().take(4).read_to_end(&mut start)?;
    // The second is a skippable frame, with which pzstd starts the files of Lichess's database.
    let is_compressed =
        matches!(start[..], [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18]);
    let whole = BufReader::new(Cursor::new(start).chain(raw));
    if !is_compressed {
        return Ok(Box::new(whole));
    }
    Ok(Box::new(BufReader::new(Decompressed::new(whole)?)))
}

/// The digest of as much as can be read of the files.
pub fn digest(paths: &[PathBuf]) -> String {
    let mut hash = Sha256::new();
    for path in paths {
        // Reading the games meets the same error, and reports it.
        let _ = open(path).and_then(|mut content| io::copy(&mut content, &mut hash));
    }
    format!("{:x}", hash.finalize())
}

/// Gives the good games of a shard, and tells `progress` of all that it skips.
pub struct Games<'a> {
    paths: slice::Iter<'a, PathBuf>,
    shard: Option<Shard>,
    progress: Option<&'a Progress>,
    open: Option<OpenFile<'a>>,
    put_back: Option<NumberedGame>,
    games_of_earlier_files: u64,
    hash: Rc<RefCell<Sha256>>,
    system_failed: bool,
}

struct OpenFile<'a> {
    path: &'a Path,
    reader: Reader<Hashing>,
    is_blank: bool,
}

struct Hashing(Box<dyn BufRead>, Rc<RefCell<Sha256>>);

impl Read for Hashing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.borrow_mut().update(&buffer[..length]))
    }
}

impl<'a> Games<'a> {
    pub fn new(paths: &'a [PathBuf], shard: Option<Shard>, progress: Option<&'a Progress>) -> Self {
        Self {
            paths: paths.iter(),
            shard,
            progress,
            open: None,
            put_back: None,
            games_of_earlier_files: 0,
            hash: Rc::default(),
            system_failed: false,
        }
    }

    /// Makes a game the next one again.
    pub fn put_back(&mut self, game: NumberedGame) {
        self.put_back = Some(game);
    }

    /// What was read, once the games have run out. `None` if the system failed to give all of it,
    /// which another attempt might mend.
    pub fn identity(&self) -> Option<InputId> {
        let sha256 = format!("{:x}", self.hash.borrow().clone().finalize());
        (!self.system_failed).then_some(InputId { sha256, games: self.games_of_earlier_files })
    }

    fn fail(&mut self, path: &Path, error: Error) {
        self.system_failed |= matches!(&error, Error::Io(error) if error.raw_os_error().is_some());
        let why = anyhow!("{}: {error}", describe(path, "standard input"));
        match (self.progress, error) {
            (Some(progress), Error::Game(_)) => progress.skip(why),
            (Some(progress), _) => progress.fail(why),
            (None, _) => {}
        }
    }
}

impl Iterator for Games<'_> {
    type Item = NumberedGame;

    fn next(&mut self) -> Option<NumberedGame> {
        if let Some(game) = self.put_back.take() {
            return Some(game);
        }
        loop {
            let Some(file) = &mut self.open else {
                let path = self.paths.next()?;
                match open(path) {
                    Ok(content) => {
                        let reader = Reader::new(Hashing(content, self.hash.clone()));
                        self.open = Some(OpenFile { path, reader, is_blank: true });
                    }
                    Err(error) => self.fail(path, error.into()),
                }
                continue;
            };
            let (path, item, seen) = (file.path, file.reader.next(), file.reader.games_seen());
            let (name, number) =
                (describe(path, "standard input"), self.games_of_earlier_files + seen);
            file.is_blank &= item.is_none();
            match item {
                Some(Ok(_) | Err(Error::Game(_)))
                    if self.shard.is_some_and(|shard| !shard.contains(number)) => {}
                Some(Ok(game)) => {
                    if let Some(progress) = self.progress.filter(|_| !is_regular(path)) {
                        progress.expect(&game);
                    }
                    return Some(NumberedGame {
                        number,
                        origin: format!("{name}: game {seen}"),
                        game,
                    });
                }
                Some(Err(error)) => self.fail(path, error),
                None => {
                    if let Some(progress) = self.progress.filter(|_| file.is_blank) {
                        progress.fail(anyhow!("{name}: no games"));
                    }
                    (self.games_of_earlier_files, self.open) = (number, None);
                }
            }
        }
    }
}
