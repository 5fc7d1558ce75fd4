//! Standard error: a bar if it is a terminal, and what had to be left out.

use std::{
    cell::Cell,
    io::{self, Write},
    path::Path,
    thread,
};

use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::board::History;
use kibitzer_batch::{Error, ErrorKind, Input, NumberedGame, Observer};

use crate::{
    outcome::{Outcome, warn, with_causes},
    output::{Output, is_standard_stream},
};

#[derive(Debug)]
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

    /// For a command that cannot count its work ahead.
    pub fn without_total() -> Self {
        let style = ProgressStyle::with_template("{spinner} {pos} positions");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        Self { bar, outcome: Cell::new(Outcome::Done) }
    }

    /// For a command that has a bar of its own.
    pub fn without_bar() -> Self {
        Self { bar: ProgressBar::hidden(), outcome: Cell::new(Outcome::Done) }
    }

    /// Adds the games of those files that can be read twice to the total. Counting goes on beside
    /// the analysis, so that a huge file does not delay the start.
    pub fn count_ahead(&self, input: &Input) {
        if !self.bar.is_hidden() {
            let (input, bar) = (input.rereadable(), self.bar.downgrade());
            let count = move |found: NumberedGame| {
                bar.upgrade().map(|bar| bar.inc_length(positions(found.game.history())))
            };
            let _ = thread::Builder::new()
                .spawn(move || input.games(&drop::<Error>).try_for_each(count));
        }
    }

    /// A function that counts one position as done.
    pub fn counter(&self) -> impl Fn() + Send + Sync + use<> {
        let bar = self.bar.clone();
        move || bar.inc(1)
    }

    /// An output that keeps the bar out of its way, if it is standard output.
    pub fn around(&self, output: Output, path: &Path) -> Output {
        if is_standard_stream(path) {
            Output::stream(path, Stdout(self.bar.clone()))
        } else {
            output
        }
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome.get()
    }
}

impl Observer for Progress {
    fn problem(&self, problem: Error) {
        let end =
            if problem.kind() == ErrorKind::SkippedGame { "; the game is skipped" } else { "" };
        self.outcome.set(Outcome::Incomplete);
        self.bar.suspend(|| warn(with_causes(&problem) + end));
    }

    fn found(&self, game: &History) {
        self.bar.inc_length(positions(game));
    }

    fn found_variations(&self, moves: u64) {
        self.bar.inc_length(moves);
    }

    fn passed_over(&self, game: &History) {
        self.bar.inc(positions(game));
        self.bar.reset_eta();
    }
}

/// Standard output, with the bar out of its way.
struct Stdout(ProgressBar);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// The counting thread may still hold the bar, and the program does not wait for it.
impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn positions(game: &History) -> u64 {
    game.positions().len() as u64
}
