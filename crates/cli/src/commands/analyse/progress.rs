//! Standard error: a bar if it is a terminal, and what had to be left out.

use std::{cell::Cell, path::PathBuf, thread};

use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::board::Game;
use kibitzer_report::archive::Shard;

use super::{input::Games, sink::is_regular};
use crate::outcome::{Outcome, warn};

pub struct Progress {
    bar: ProgressBar,
    outcome: Cell<Outcome>,
}

impl Progress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} positions, {eta} left");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
        Self { bar, outcome: Cell::new(Outcome::Done) }
    }

    /// For a command that has a bar of its own.
    pub fn without_bar() -> Self {
        Self { bar: ProgressBar::hidden(), outcome: Cell::new(Outcome::Done) }
    }

    /// Adds the games of those files that can be read twice to the total. Counting goes on beside
    /// the analysis, so that a huge file does not delay the start.
    pub fn count_ahead(&self, files: &[PathBuf], shard: Option<Shard>) {
        if self.bar.is_hidden() {
            return;
        }
        let files: Vec<_> = files.iter().filter(|path| is_regular(path)).cloned().collect();
        let bar = self.bar.downgrade();
        let _ = thread::Builder::new().spawn(move || {
            Games::new(&files, shard, None).try_for_each(|numbered| {
                bar.upgrade().map(|bar| bar.inc_length(positions(&numbered.game)))
            })
        });
    }

    /// Adds a game to the total.
    pub fn expect(&self, game: &Game) {
        self.bar.inc_length(positions(game));
    }

    /// Counts a game that an earlier run dealt with.
    pub fn pass_over(&self, game: &Game) {
        self.bar.inc(positions(game));
        self.bar.reset_eta();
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

fn positions(game: &Game) -> u64 {
    game.history().positions().len() as u64
}
