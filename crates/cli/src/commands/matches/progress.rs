//! The live line on standard error.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::arena::{Match, Pair};

use crate::outcome::warn;

/// How often a log gets the line that a terminal redraws.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: Option<ProgressBar>,
    last_logged: Option<Instant>,
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{elapsed_precise}  {wide_msg}")
            .expect("the template is valid");
        let bar = (!quiet).then(|| ProgressBar::no_length().with_style(style));
        if let Some(bar) = &bar {
            bar.set_message("playing the first pair");
        }
        Self { bar, last_logged: None }
    }

    pub fn show(&mut self, contest: &Match, pair: &Pair, text: impl FnOnce() -> String) {
        let Some(bar) = &self.bar else { return };
        for message in contest.forfeit_messages(pair) {
            bar.suspend(|| warn(message));
        }
        if !bar.is_hidden() {
            bar.set_message(text());
        } else if self.last_logged.is_none_or(|last| last.elapsed() >= LOG_INTERVAL) {
            let _ = writeln!(io::stderr(), "{}", text());
            self.last_logged = Some(Instant::now());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
