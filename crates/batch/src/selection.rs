//! Counting and converting games, with no engine.

use std::{
    fmt::{self, Write},
    io::Read,
    num::NonZeroUsize,
    ops::ControlFlow::{Break, Continue},
};

use kibitzer_board::Game;
use kibitzer_book::BookBuilder;
use kibitzer_pgn::{MainLine, RawGame, scan_parallel};

use crate::{
    Error, ErrorKind, Filter, Input, Observer, Output, error::write, games::unread, input::name,
};

/// Text is written in pieces of about this size.
const PIECE_BYTES: usize = 1 << 18;

type Raw<'a, 'r> = RawGame<'a, &'r mut dyn Read>;
type Found<T> = Result<Option<T>, kibitzer_pgn::Error>;

/// The games of an [`Input`] that pass a [`Filter`], in their order. The input's shard does not count.
///
/// The moves of a game whose tags do not pass are never looked at.
pub struct Selection<'a> {
    input: &'a Input,
    filter: Filter,
    jobs: NonZeroUsize,
    most_games: u64,
    observer: &'a dyn Observer,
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
        let counted = self.each(
            plies,
            |_| None,
            |plies| {
                (counts.games, counts.plies) = (counts.games + 1, counts.plies + plies);
                Ok(())
            },
        );
        counted.expect("only the sink can fail");
        counts
    }

    /// Writes the games in PGN's export format. What cannot be read goes through as it was.
    ///
    /// # Errors
    ///
    /// If the output is an input, or cannot be written.
    pub fn write_pgn(&self, output: Output) -> Result<(), Error> {
        let filter = &self.filter;
        let text = |game: Raw| Ok(whole(filter, game)?.map(|game| game.to_string()));
        self.write_text(output, text, |text| Some(text.into()))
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
        self.write_text(output, |game| Ok(main_line(filter, game)?.map(fens)), |_| None)
    }

    /// Adds the games to a Polyglot book, and writes that.
    ///
    /// # Errors
    ///
    /// If the output is an input, or cannot be written.
    pub fn write_book(&self, output: Output, mut builder: BookBuilder) -> Result<(), Error> {
        output.refuse_inputs(self.input.files())?;
        let filter = &self.filter;
        let add = |game: Game| {
            builder.add_game(&game);
            Ok(())
        };
        self.each(|game| whole(filter, game), |_| None, add)?;
        output.check_replaceable()?;
        Ok(output.finish_with(builder.build().as_bytes())?)
    }

    fn write_text(
        &self,
        mut output: Output,
        text: impl Fn(Raw) -> Found<String> + Sync,
        as_it_was: fn(&str) -> Option<String>,
    ) -> Result<(), Error> {
        output.refuse_inputs(self.input.files())?;
        output.check_replaceable()?;
        let mut piece = String::new();
        self.each(text, as_it_was, |text| {
            piece += &text;
            if piece.len() >= PIECE_BYTES {
                write(&mut output, &piece)?;
                piece.clear();
            }
            Ok(())
        })?;
        Ok(output.finish_with(piece)?)
    }

    /// `as_it_was` is given the text that no game holds.
    fn each<T: Send>(
        &self,
        work: impl Fn(Raw) -> Found<T> + Sync,
        as_it_was: fn(&str) -> Option<T>,
        mut sink: impl FnMut(T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut left = self.most_games;
        for path in self.input.files() {
            let mut is_blank = true;
            let mut take = |found: Found<T>| {
                is_blank = false;
                let item = match found {
                    // A game's slips follow it.
                    _ if left == 0 && !matches!(found, Err(kibitzer_pgn::Error::Slip(_))) => {
                        return Break(Ok(()));
                    }
                    Ok(item) => item.inspect(|_| left -= 1),
                    Err(error) => {
                        let item = as_it_was(error.text());
                        self.observer.problem(unread(path, error));
                        item
                    }
                };
                item.map_or(Ok(()), &mut sink).map_or_else(|error| Break(Err(error)), Continue)
            };
            let flow = match kibitzer_text::open(path) {
                Ok(content) => scan_parallel(content, self.input.options(), self.jobs, &work, take),
                Err(error) => take(Err(error.into())).map_continue(|()| String::new()),
            };
            match flow {
                Break(ended) => return ended,
                Continue(_) if is_blank => {
                    let problem = format!("{}: no games", name(path));
                    self.observer.problem(ErrorKind::Input.saying(problem));
                }
                Continue(_) if left == self.most_games => {}
                Continue(closing_text) => as_it_was(&closing_text).map_or(Ok(()), &mut sink)?,
            }
        }
        Ok(())
    }
}

fn main_line<'a>(filter: &Filter, game: Raw<'a, '_>) -> Found<MainLine<'a>> {
    let line = filter.takes_tags(|name| game.tag(name)).then(|| game.main_line()).transpose()?;
    Ok(line.filter(|line| filter.takes_line(line)))
}

fn whole(filter: &Filter, game: Raw) -> Found<Game> {
    let game = filter.takes_tags(|name| game.tag(name)).then(|| game.game()).transpose()?;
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
