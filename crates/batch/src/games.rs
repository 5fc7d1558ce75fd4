//! The games of all the input files, as one stream.

use std::{
    cell::RefCell,
    fmt,
    io::{self, Read},
    mem,
    rc::Rc,
};

use kibitzer_analysis::review::is_player;
use kibitzer_board::{Color, Game, History};
use kibitzer_pgn::Scanner;
use sha2::{Digest, Sha256};

use crate::{
    ErrorKind, Input, Observer,
    archive::{InputId, is_mark},
    is_regular,
    journal::Work,
    walk::Walk,
};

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

/// A part of the input.
pub(crate) enum Piece {
    Game(NumberedGame),
    /// The game of this number, which cannot be read, or text after that game.
    Text(u64, String),
}

impl Work for Piece {
    const FAILURE: ErrorKind = ErrorKind::SkippedGame;

    fn to_search(&self) -> Option<(&History, &str)> {
        match self {
            Self::Game(game) => Some((game.game.history(), &game.origin)),
            Self::Text(..) => None,
        }
    }
}

/// The games of an [`Input`] that can be read.
pub struct Games<'a> {
    input: &'a Input,
    pub(crate) walk: Walk<'a>,
    scanner: Option<Scanner<Hashing>>,
    games_of_earlier_files: u64,
    hash: Rc<RefCell<Sha256>>,
    has_ended: bool,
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
            walk: Walk::new(input.files(), "games", observer),
            scanner: None,
            games_of_earlier_files: 0,
            hash: Rc::default(),
            has_ended: false,
        }
    }

    /// What was read, once the games have run out. `None` if the system failed to give all of it,
    /// which another attempt might mend.
    pub(crate) fn identity(&self) -> Option<InputId> {
        let sha256 = format!("{:x}", self.hash.borrow().clone().finalize());
        (!self.walk.system_failed).then_some(InputId { sha256, games: self.games_of_earlier_files })
    }

    pub(crate) fn next_piece(&mut self) -> Option<Piece> {
        let (input, walk) = (self.input, &mut self.walk);
        let is_ours = |number: u64| input.shard().is_none_or(|shard| shard.contains(number.max(1)));
        loop {
            let Some(scanner) = &mut self.scanner else {
                let Some(content) = walk.next_file() else {
                    if !mem::replace(&mut self.has_ended, true) {
                        check_player(walk, input.player());
                    }
                    return None;
                };
                let content = Hashing(content, self.hash.clone());
                self.scanner = Some(Scanner::with_options(content, input.options()));
                continue;
            };
            let is_next_ours = is_ours(self.games_of_earlier_files + scanner.games_seen() + 1);
            let item = scanner.next_game().map(|game| {
                let game = game?;
                let plays = || !sides_of(|tag| game.tag(tag), input.player()).is_empty();
                (is_next_ours && plays()).then(|| game.game()).transpose()
            });
            let seen = scanner.games_seen();
            let number = self.games_of_earlier_files + seen;
            walk.is_blank &= item.is_none();
            let text = match item {
                Some(Ok(Some(mut game))) => {
                    walk.has_found = true;
                    if !is_regular(walk.path) {
                        walk.observer.found(game.history());
                    }
                    game.preface.retain(|line| !is_mark(line));
                    let origin = format!("{}: game {seen}", walk.name());
                    return Some(Piece::Game(NumberedGame { number, origin, game }));
                }
                Some(Ok(None)) => {
                    // A shard may rightly be empty.
                    walk.has_found |= !is_next_ours;
                    continue;
                }
                Some(Err(error)) => {
                    let text = without_marks(error.text());
                    walk.unread(error);
                    text
                }
                None => {
                    let text = without_marks(scanner.closing_text());
                    (self.games_of_earlier_files, self.scanner) = (number, None);
                    text
                }
            };
            if is_ours(number) && !text.trim().is_empty() {
                return Some(Piece::Text(number, text));
            }
        }
    }
}

/// A shard may be analysed again, and its marks would then be taken for the new file's.
fn without_marks(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !is_mark(line)).collect()
}

/// The sides that a player has in a game with these tags; both if none is named.
pub(crate) fn sides_of<'a>(
    tag: impl Fn(&str) -> Option<&'a str>,
    player: Option<&str>,
) -> Vec<Color> {
    let plays =
        |side| player.is_none_or(|wanted| tag(side).is_some_and(|it| is_player(it, wanted)));
    let sides = [(Color::White, "White"), (Color::Black, "Black")].into_iter();
    sides.filter_map(|(color, side)| plays(side).then_some(color)).collect()
}

/// Says so if the files, now read, had no game of a player who was asked for.
pub(crate) fn check_player(walk: &Walk<'_>, player: Option<&str>) {
    if let Some(player) = player.filter(|_| !walk.has_found) {
        let problem = format!("no game has a player called {player:?}");
        walk.observer.problem(ErrorKind::Input.saying(problem));
    }
}

impl fmt::Debug for Games<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Games").field("input", self.input).finish_non_exhaustive()
    }
}

impl Iterator for Games<'_> {
    type Item = NumberedGame;

    fn next(&mut self) -> Option<NumberedGame> {
        loop {
            if let Piece::Game(game) = self.next_piece()? {
                return Some(game);
            }
        }
    }
}
