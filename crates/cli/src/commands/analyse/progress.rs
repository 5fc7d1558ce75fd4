//! Standard error: a bar if it is a terminal, and what had to be left out.

use std::{
    cell::Cell,
    fs::File,
    path::{Path, PathBuf},
    thread,
};

use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::board::Game;
use kibitzer_pgn::Reader;

use crate::{
    outcome::{Outcome, warn},
    output::is_standard_stream,
};

pub struct Progress {
    bar: ProgressBar,
    outcome: Cell<Outcome>,
}

impl Progress {
    pub fn start(files: &[PathBuf]) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} positions, {eta} left");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
        if !bar.is_hidden() {
            // Counting goes on beside the analysis, so that a huge file does not delay the start.
            let files: Vec<_> = files.iter().filter(|path| can_be_reread(path)).cloned().collect();
            let bar = bar.downgrade();
            let _ = thread::Builder::new().spawn(move || {
                for game in files.iter().flat_map(File::open).flat_map(Reader::new).flatten() {
                    bar.upgrade()?.inc_length(positions(&game));
                }
                Some(())
            });
        }
        Self { bar, outcome: Cell::new(Outcome::Done) }
    }

    /// Adds a game to the total, unless its file is being counted ahead.
    pub fn expect(&self, path: &Path, game: &Game) {
        if !self.bar.is_hidden() && !can_be_reread(path) {
            self.bar.inc_length(positions(game));
        }
    }

    /// A function that counts one position as done.
    pub fn counter(&self) -> impl Fn() + Send + Sync + use<> {
        let bar = self.bar.clone();
        move || bar.inc(1)
    }

    /// Runs something that may write to the terminal, with the bar out of its way.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    /// Says why a game is left out.
    pub fn skip(&self, why: anyhow::Error) {
        self.fail(anyhow::anyhow!("{why:#}; the game is skipped"));
    }

    /// Says what is wrong with the input, and makes the run count as incomplete.
    pub fn fail(&self, why: anyhow::Error) {
        self.outcome.set(Outcome::Incomplete);
        self.aside(|| warn(format_args!("{why:#}")));
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome.get()
    }
}

/// The counting thread may still hold the bar, and the program does not wait for it.
impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn can_be_reread(path: &Path) -> bool {
    // On some systems, opening `/dev/stdin` again shares the place in the file.
    !is_standard_stream(path) && !path.starts_with("/dev") && path.is_file()
}

fn positions(game: &Game) -> u64 {
    game.history().positions().len() as u64
}
