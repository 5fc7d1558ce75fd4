//! `kibitzer games`: selecting, counting and converting games.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use kibitzer_batch::{Selection, book::BookBuilder};

use super::analyse::progress::Progress;
use crate::{
    conditions::Conditions,
    flags::{ReadingFlags, count, jobs_or_cores},
    online::{Fetched, OnlineFlags},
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
    #[arg(value_name = "FILE", required_unless_present = "site")]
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

    /// Either player's name has these words. May be repeated
    #[arg(long, value_name = "NAME", help_heading = "Conditions")]
    player: Vec<String>,

    #[command(flatten)]
    conditions: Conditions,

    #[command(flatten)]
    online: OnlineFlags,

    #[command(flatten)]
    reading: ReadingFlags,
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

        let mut filter = self.conditions.filter();
        filter.players = self.player;
        if self.files.is_empty() && self.output.path.is_file() {
            // A refusal should come before the download.
            self.output.open(&self.files)?;
        }
        let fetched = self.online.fetch(&filter, self.games, &self.output.path)?;
        let files = match &fetched {
            Some(fetched) => vec![fetched.path.clone()],
            None => self.output.inputs(&self.files, &["pgn"])?,
        };
        let (input, progress) = (self.reading.input(&files)?, Progress::without_bar());
        let selection = Selection::new(&input, filter, &progress)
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
        Ok(Fetched::outcome(fetched, progress.outcome()))
    }
}
