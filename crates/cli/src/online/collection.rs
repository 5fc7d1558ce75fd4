//! The games that have arrived, and which of them are wanted.

use std::{collections::HashSet, fs::File, io::Write, path::Path};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kibitzer::board::Game;
use kibitzer_batch::Filter;
use kibitzer_pgn::{Error, Fault, GameError, Reader};
use sha2::{Digest, Sha256};

pub struct Collection {
    pub filter: Filter,
    file: File,
    wanted: u64,
    kept: u64,
    /// The digests of the games that have arrived, as a second request may bring some again.
    met: HashSet<[u8; 32]>,
    spinner: ProgressBar,
}

impl Collection {
    pub fn create(path: &Path, filter: &Filter, wanted: u64) -> Result<Self> {
        let style = ProgressStyle::with_template("{spinner} {pos} games fetched")?;
        let spinner =
            ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let (filter, file) = (filter.clone(), File::create(path)?);
        Ok(Self { filter, file, wanted, kept: 0, met: HashSet::new(), spinner })
    }

    pub fn met(&self) -> usize {
        self.met.len()
    }

    pub fn kept(&self) -> u64 {
        self.kept
    }

    pub fn missing(&self) -> u64 {
        self.wanted - self.kept
    }

    /// Keeps a game if it is wanted. One that cannot be read is kept, for the command to report.
    pub fn add(&mut self, pgn: &str) -> Result<()> {
        let pgn = pgn.trim();
        if self.missing() == 0 || !self.met.insert(Sha256::digest(pgn).into()) {
            return Ok(());
        }
        self.spinner.inc(1);
        let mut read = Reader::new(pgn.as_bytes());
        let is_wanted = match read.find(|it| !matches!(it, Err(Error::Slip(_)))) {
            Some(Ok(game)) => self.takes(&game),
            None | Some(Err(Error::Game(GameError { fault: Fault::UnsupportedVariant, .. }))) => {
                false
            }
            Some(Err(_)) => true,
        };
        if is_wanted {
            self.file.write_all(format!("{pgn}\n\n").as_bytes())?;
            self.kept += 1;
        }
        Ok(())
    }

    fn takes(&self, game: &Game) -> bool {
        self.filter.takes_tags(|name| game.tags.get(name)) && self.filter.takes_line(&game.into())
    }
}
