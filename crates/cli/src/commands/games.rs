//! `kibitzer games`: selecting, counting and converting games.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use kibitzer::{Position, board::Outcome as GameResult};
use kibitzer_batch::{Date, Filter, Openings, Selection, book::BookBuilder};

use super::{analyse::progress::Progress, eval::parse_position};
use crate::{
    flags::{ReadingFlags, count, jobs_or_cores},
    outcome::{Outcome, usage},
    output::{self, OutputFlags},
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The games, in the standard's export format
    Pgn,
    /// A line for each position of their main lines
    #[value(alias = "fens", alias = "epd")]
    Fen,
    /// A Polyglot book
    #[value(alias = "polyglot", alias = "bin")]
    Book,
}

#[derive(clap::Args)]
#[command(
    after_help = "A game must meet all the conditions. One that cannot be read is reported, and \
    goes into PGN as it was. The exit status is 1 then, and if no game is selected."
)]
pub struct Args {
    /// PGN files, plain or compressed, or folders of them; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    output: OutputFlags,

    /// What to write [default: what the output file's extension names, or else pgn]
    #[arg(long)]
    format: Option<Format>,

    /// Play every move, and print only "<n> games <m> plies"
    #[arg(long, conflicts_with = "format")]
    count: bool,

    /// Stop after this many games have been selected
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<u64>,

    /// Threads. They never change the results [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,

    /// For FENs: only each game's last position
    #[arg(long)]
    last: bool,

    /// For a book: how far into each game to go [default: 40]
    #[arg(long, value_name = "N", value_parser = count)]
    book_plies: Option<u64>,

    /// For a book: leave out moves of fewer games [default: 1]
    #[arg(long, value_name = "N", value_parser = count)]
    min_games: Option<u64>,

    #[command(flatten)]
    conditions: Conditions,

    #[command(flatten)]
    reading: ReadingFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Conditions")]
struct Conditions {
    /// Either player's name has these words. May be repeated
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,

    /// White's name has these words
    #[arg(long, value_name = "NAME")]
    white: Option<String>,

    /// Black's name has these words
    #[arg(long, value_name = "NAME")]
    black: Option<String>,

    /// Both players are rated at least this
    #[arg(long, value_name = "ELO", alias = "min-elo")]
    min_rating: Option<u32>,

    /// Both players are rated at most this
    #[arg(long, value_name = "ELO", alias = "max-elo")]
    max_rating: Option<u32>,

    /// Played in or after 2024, 2024-05 or 2024-05-31
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,

    /// Played in or before that
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,

    /// 1-0, 0-1, 1/2-1/2 or *. May be repeated, for any of them
    #[arg(long)]
    result: Vec<GameResult>,

    /// By the moves: an ECO code or range, such as B9 or B20-B99, or part of a name. May be repeated
    #[arg(long, alias = "eco")]
    opening: Vec<Openings>,

    /// The main line reaches this position
    #[arg(long, value_name = "FEN", value_parser = |text: &str| parse_position(text).map_err(|it| it.root_cause().to_string()))]
    position: Option<Position>,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let format = if self.count {
            None
        } else {
            self.format.or_else(|| output::format_by_extension(&self.output.path))
        };
        let is_for_book = self.book_plies.or(self.min_games).is_some();
        ensure!(!self.last || format == Some(Format::Fen), usage("--last needs --format fen"));
        ensure!(
            !is_for_book || format == Some(Format::Book),
            usage("--book-plies and --min-games need --format book")
        );

        let files = self.output.inputs(&self.files, &["pgn"])?;
        let (input, progress) = (self.reading.input(&files)?, Progress::without_bar());
        let selection = Selection::new(&input, self.conditions.filter(), &progress)
            .with_jobs(NonZeroUsize::new(jobs_or_cores(self.jobs)).unwrap_or(NonZeroUsize::MIN))
            .with_most_games(self.games.unwrap_or(u64::MAX));
        let open = || self.output.open(input.files());
        match format {
            None if self.count => open()?.finish_with(format!("{}\n", selection.count()))?,
            None | Some(Format::Pgn) => selection.write_pgn(open()?)?,
            Some(Format::Fen) => selection.write_fens(open()?, self.last)?,
            Some(Format::Book) => {
                let builder = BookBuilder::new().with_min_games(self.min_games.unwrap_or(1));
                let plies = self.book_plies.map(|plies| plies.try_into().unwrap_or(usize::MAX));
                selection.write_book(
                    open()?,
                    plies.into_iter().fold(builder, BookBuilder::with_max_plies),
                )?;
            }
        }
        Ok(progress.outcome())
    }
}

impl Conditions {
    fn filter(self) -> Filter {
        let mut filter = Filter::default();
        (filter.players, filter.white, filter.black) = (self.player, self.white, self.black);
        let ratings = self.min_rating.unwrap_or(0)..=self.max_rating.unwrap_or(u32::MAX);
        filter.ratings = self.min_rating.or(self.max_rating).map(|_| ratings);
        (filter.since, filter.until, filter.results) = (self.since, self.until, self.result);
        (filter.openings, filter.position) = (self.opening, self.position);
        filter
    }
}
