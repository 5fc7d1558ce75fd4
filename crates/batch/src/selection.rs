//! Counting and converting games, with no engine.

use std::{
    fmt::{self, Write as _},
    io::{Read, Write},
    num::NonZeroUsize,
    ops::ControlFlow::{Break, Continue},
};

use kibitzer_board::Game;
use kibitzer_book::BookBuilder;
use kibitzer_pgn::{MainLine, RawGame, scan_parallel};

use crate::{Error, ErrorKind, Filter, Input, Observer, Output, walk::Walk};

type Raw<'a, 'r> = RawGame<'a, &'r mut dyn Read>;
type Found<T> = Result<Option<T>, kibitzer_pgn::Error>;

/// The games of an [`Input`] that pass a [`Filter`], in their order. The input's shard does not count.
///
/// The moves of a game whose tags do not pass are never looked at, nor are those after which it
/// cannot reach the filter's position.
pub struct Selection<'a> {
    input: &'a Input,
    filter: Filter,
    jobs: NonZeroUsize,
    most_games: u64,
    observer: &'a dyn Observer,
}

enum Part<'a, T> {
    Game(T),
    /// A game that cannot be read, or text that belongs to none.
    Text(&'a str),
}

/// How many games there were, and how long. It is displayed as `<n> games <m> plies`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The games.
    pub games: u64,
    /// The plies of their main lines.
    pub plies: u64,
}

impl<'a> Selection<'a> {
    /// A selection that reads on one thread. `observer` hears of what cannot be read.
    pub fn new(input: &'a Input, filter: Filter, observer: &'a dyn Observer) -> Self {
        Self { input, filter, jobs: NonZeroUsize::MIN, most_games: u64::MAX, observer }
    }

    /// Reads on so many threads. It never changes the results.
    #[must_use]
    pub fn with_jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs, ..self }
    }

    /// Ends after so many games have passed.
    #[must_use]
    pub fn with_most_games(self, most_games: u64) -> Self {
        Self { most_games, ..self }
    }

    /// Plays every move.
    pub fn count(&self) -> Counts {
        let (filter, mut counts) = (&self.filter, Counts::default());
        let plies = |game: Raw| Ok(main_line(filter, game)?.map(|line| line.moves.len() as u64));
        self.each_game(plies, |plies| {
            (counts.games, counts.plies) = (counts.games + 1, counts.plies + plies);
        });
        counts
    }

    /// Writes the games in PGN's export format, and what cannot be read as it was.
    ///
    /// # Errors
    ///
    /// If the output is an input, or cannot be written.
    pub fn write_pgn(&self, output: Output) -> Result<(), Error> {
        let filter = &self.filter;
        self.write_text(output, true, |game| match filter.looks_at_moves() {
            true => Ok(whole(filter, game)?.map(|game| game.to_string())),
            false => filter.takes_tags(|name| game.tag(name)).then(|| game.to_pgn()).transpose(),
        })
    }

    /// Writes a line with the FEN of each position of their main lines, or only of the last.
    ///
    /// # Errors
    ///
    /// If the output is an input, or cannot be written.
    pub fn write_fens(&self, output: Output, only_last: bool) -> Result<(), Error> {
        let fens = |line: MainLine<'_>| {
            let mut text = String::new();
            for position in line.positions().skip(if only_last { line.moves.len() } else { 0 }) {
                let _ = writeln!(text, "{position}");
            }
            text
        };
        let filter = &self.filter;
        self.write_text(output, false, |game| Ok(main_line(filter, game)?.map(fens)))
    }

    /// Adds the games to a Polyglot book, and writes that. What is wrong with a game after the
    /// book's plies may go unreported.
    ///
    /// # Errors
    ///
    /// If the output is an input, or cannot be written.
    pub fn write_book(&self, output: Output, mut builder: BookBuilder) -> Result<(), Error> {
        output.refuse_inputs(self.input.files())?;
        output.check_replaceable()?;
        let filter = &self.filter;
        let walk = match builder.main_line_plies().filter(|_| !filter.looks_at_moves()) {
            Some(plies) => {
                let opening = |game: Raw| {
                    let line =
                        filter.takes_tags(|name| game.tag(name)).then(|| game.first_moves(plies));
                    Ok(line.transpose()?.map(|line| (line.start, line.moves.to_vec(), line.result)))
                };
                self.each_game(opening, |(start, moves, result)| {
                    builder.add_line(&start, &moves, result)
                })
            }
            None => self.each_game(|game| whole(filter, game), |game| builder.add_game(&game)),
        };
        let book = builder.build();
        if walk.has_found && book.as_bytes().is_empty() {
            return Err(ErrorKind::Input.saying("no move was played often enough for the book"));
        }
        self.finish(&walk, output, book.as_bytes())
    }

    fn write_text(
        &self,
        mut output: Output,
        keeps_all: bool,
        text: impl Fn(Raw) -> Found<String> + Sync,
    ) -> Result<(), Error> {
        output.refuse_inputs(self.input.files())?;
        output.check_replaceable()?;
        let walk = self.each(text, |part| match part {
            Part::Game(text) => output.write_all(text.as_bytes()),
            Part::Text(text) if keeps_all => output.write_all(text.as_bytes()),
            Part::Text(_) => Ok(()),
        })?;
        // A stream gets all, whatever was found.
        output.flush()?;
        self.finish(&walk, output, &[])
    }

    fn finish(&self, walk: &Walk<'_>, output: Output, last: &[u8]) -> Result<(), Error> {
        if !walk.has_found && self.filter != Filter::default() {
            self.observer.problem(ErrorKind::Input.saying("no game meets the conditions"));
        }
        walk.finish(output, last)
    }

    fn each_game<T: Send>(
        &self,
        work: impl Fn(Raw) -> Found<T> + Sync,
        mut sink: impl FnMut(T),
    ) -> Walk<'a> {
        let take = |part: Part<'_, T>| {
            if let Part::Game(item) = part {
                sink(item);
            }
            Ok(())
        };
        self.each(work, take).expect("only the sink can fail")
    }

    fn each<T: Send>(
        &self,
        work: impl Fn(Raw) -> Found<T> + Sync,
        mut sink: impl FnMut(Part<'_, T>) -> std::io::Result<()>,
    ) -> Result<Walk<'a>, Error> {
        let (mut walk, mut left) =
            (Walk::new(self.input.files(), "games", self.observer), self.most_games);
        while let Some(content) = walk.next_file() {
            let take = |found: Found<T>| {
                walk.is_blank = false;
                let taken = match found {
                    // The slips of a game follow it.
                    Err(slip @ kibitzer_pgn::Error::Slip(_)) => {
                        walk.unread(slip);
                        Ok(())
                    }
                    _ if left == 0 => return Break(Ok(())),
                    Ok(Some(item)) => {
                        (left, walk.has_found) = (left - 1, true);
                        sink(Part::Game(item))
                    }
                    Ok(None) => Ok(()),
                    Err(error) => sink(Part::Text(error.text())).map(|()| walk.unread(error)),
                };
                taken.map_or_else(|error| Break(Err(error)), Continue)
            };
            match scan_parallel(content, self.input.options(), self.jobs, &work, take) {
                Continue(closing_text) => sink(Part::Text(&closing_text))?,
                Break(ended) => return Ok(ended.map(|()| walk)?),
            }
        }
        Ok(walk)
    }
}

/// Whether a game is worth reading to its end.
fn may_pass(filter: &Filter, game: &mut Raw) -> bool {
    filter.takes_tags(|name| game.tag(name))
        && filter.position.as_ref().is_none_or(|position| game.may_reach(position))
}

fn main_line<'a>(filter: &Filter, mut game: Raw<'a, '_>) -> Found<MainLine<'a>> {
    let line = may_pass(filter, &mut game).then(|| game.main_line()).transpose()?;
    Ok(line.filter(|line| filter.takes_line(line)))
}

fn whole(filter: &Filter, mut game: Raw) -> Found<Game> {
    let game = may_pass(filter, &mut game).then(|| game.game()).transpose()?;
    Ok(game.filter(|game| filter.takes_line(&game.into())))
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} games {} plies", self.games, self.plies)
    }
}

impl fmt::Debug for Selection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Selection")
            .field("input", self.input)
            .field("filter", &self.filter)
            .finish_non_exhaustive()
    }
}
