//! The games of all the input files, as one stream.

use std::{
    cell::RefCell,
    fmt,
    io::{self, Read},
    path::{Path, PathBuf},
    rc::Rc,
    slice,
};

use kibitzer_analysis::review::is_player;
use kibitzer_board::{Color, Game, History};
use kibitzer_pgn::{Error, Reader};
use kibitzer_report::archive::InputId;
use sha2::{Digest, Sha256};

use crate::{ErrorKind, Input, Observer, input::name, is_regular};

/// A game with its place in the input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NumberedGame {
    /// From 1, across all the files, counting the games that were skipped.
    pub number: u64,
    /// The file, and the game's number within it.
    pub origin: String,
    /// The game.
    pub game: Game,
}

impl AsRef<History> for NumberedGame {
    fn as_ref(&self) -> &History {
        self.game.history()
    }
}

/// The games of an [`Input`] that can be read.
pub struct Games<'a> {
    input: &'a Input,
    paths: slice::Iter<'a, PathBuf>,
    observer: &'a dyn Observer,
    open: Option<OpenFile<'a>>,
    put_back: Option<NumberedGame>,
    games_of_earlier_files: u64,
    hash: Rc<RefCell<Sha256>>,
    system_failed: bool,
    has_given: bool,
}

struct OpenFile<'a> {
    path: &'a Path,
    reader: Reader<Hashing>,
    is_blank: bool,
}

struct Hashing(kibitzer_text::Input, Rc<RefCell<Sha256>>);

impl Read for Hashing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.borrow_mut().update(&buffer[..length]))
    }
}

impl<'a> Games<'a> {
    pub(crate) fn new(input: &'a Input, observer: &'a dyn Observer) -> Self {
        Self {
            input,
            paths: input.files().iter(),
            observer,
            open: None,
            put_back: None,
            games_of_earlier_files: 0,
            hash: Rc::default(),
            system_failed: false,
            has_given: false,
        }
    }

    /// Makes a game the next one again.
    pub(crate) fn put_back(&mut self, game: NumberedGame) {
        self.put_back = Some(game);
    }

    /// What was read, once the games have run out. `None` if the system failed to give all of it,
    /// which another attempt might mend.
    pub(crate) fn identity(&self) -> Option<InputId> {
        let sha256 = format!("{:x}", self.hash.borrow().clone().finalize());
        (!self.system_failed).then_some(InputId { sha256, games: self.games_of_earlier_files })
    }

    fn fail(&mut self, path: &Path, error: Error) {
        self.system_failed |= matches!(&error, Error::Io(error) if error.raw_os_error().is_some());
        self.observer.problem(unread(path, error));
    }
}

/// The sides that a player has in a game; both if none is named.
pub(crate) fn sides_of(game: &Game, player: Option<&str>) -> Vec<Color> {
    let plays = |tag| {
        player.is_none_or(|wanted| game.tags.get(tag).is_some_and(|name| is_player(name, wanted)))
    };
    [(Color::White, "White"), (Color::Black, "Black")]
        .into_iter()
        .filter(|it| plays(it.1))
        .map(|it| it.0)
        .collect()
}

pub(crate) fn nobody(player: &str) -> crate::Error {
    ErrorKind::Input.saying(format_args!("no game has a player called {player:?}"))
}

/// The problem that a reader has met in a file.
pub(crate) fn unread(path: &Path, error: Error) -> crate::Error {
    let kind =
        if matches!(error, Error::Game(_)) { ErrorKind::SkippedGame } else { ErrorKind::Input };
    kind.saying(name(path)).because(error)
}

impl fmt::Debug for Games<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Games").field("input", self.input).finish_non_exhaustive()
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
                let Some(path) = self.paths.next() else {
                    let is_first_end = !std::mem::replace(&mut self.has_given, true);
                    self.input
                        .player()
                        .filter(|_| is_first_end)
                        .into_iter()
                        .for_each(|it| self.observer.problem(nobody(it)));
                    return None;
                };
                match kibitzer_text::open(path) {
                    Ok(content) => {
                        let reader = Reader::with_options(
                            Hashing(content, self.hash.clone()),
                            self.input.options(),
                        );
                        self.open = Some(OpenFile { path, reader, is_blank: true });
                    }
                    Err(error) => self.fail(path, error.into()),
                }
                continue;
            };
            let (path, item, seen) = (file.path, file.reader.next(), file.reader.games_seen());
            let (name, number) = (name(path), self.games_of_earlier_files + seen);
            file.is_blank &= item.is_none();
            match item {
                Some(Ok(_) | Err(Error::Game(_) | Error::Slip(_)))
                    if self.input.shard().is_some_and(|shard| !shard.contains(number)) => {}
                Some(Ok(game)) if sides_of(&game, self.input.player()).is_empty() => {}
                Some(Ok(game)) => {
                    self.has_given = true;
                    if !is_regular(path) {
                        self.observer.found(&game);
                    }
                    return Some(NumberedGame {
                        number,
                        origin: format!("{name}: game {seen}"),
                        game,
                    });
                }
                Some(Err(error)) => self.fail(path, error),
                None => {
                    if file.is_blank {
                        self.observer.problem(ErrorKind::Input.saying(format!("{name}: no games")));
                    }
                    (self.games_of_earlier_files, self.open) = (number, None);
                }
            }
        }
    }
}
