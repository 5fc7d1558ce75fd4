//! The games of PGN files.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use kibitzer_board::Game;
use kibitzer_text::Input;

/// The games of some files. One that is wrong gets a message, and is passed over.
pub struct Games {
    results: Box<dyn Iterator<Item = Result<Game>>>,
    pub any_skipped: bool,
}

impl Games {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let can = cfg!(feature = "pgn") || paths.is_empty();
        ensure!(can, "PGN files need a build with the `pgn` feature");
        let open = |path: &PathBuf| {
            let name = path.display().to_string();
            let file = kibitzer_text::open(path).with_context(|| format!("cannot read {name}"))?;
            Ok(read(file).map(move |game| game.with_context(|| name.clone())))
        };
        let files =
            kibitzer_text::files(paths, &["pgn"])?.iter().map(open).collect::<Result<Vec<_>>>()?;
        Ok(Self { results: Box::new(files.into_iter().flatten()), any_skipped: false })
    }
}

#[cfg(feature = "pgn")]
fn read(file: Input) -> impl Iterator<Item = Result<Game>> {
    kibitzer_pgn::Reader::new(file).map(|game| Ok(game?))
}

#[cfg(not(feature = "pgn"))]
fn read(_: Input) -> impl Iterator<Item = Result<Game>> {
    std::iter::empty()
}

impl Iterator for Games {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        self.results.find_map(|game| {
            self.any_skipped |= game.is_err();
            game.inspect_err(|error| crate::warn(format_args!("{error:#}"))).ok()
        })
    }
}
