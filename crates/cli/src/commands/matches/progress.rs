//! The live line on standard error.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::arena::{Match, Pair, Standing};

use crate::outcome::warn;

/// How often a log gets the line that a terminal redraws.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress<'a> {
    contest: &'a Match,
    bar: Option<ProgressBar>,
    last_logged: Option<Instant>,
}

impl<'a> Progress<'a> {
    pub fn new(contest: &'a Match, quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{elapsed_precise}  {wide_msg}")
            .expect("the template is valid");
        let bar = (!quiet).then(|| ProgressBar::no_length().with_style(style));
        if let Some(bar) = &bar {
            bar.set_message("playing the first pair");
        }
        Self { contest, bar, last_logged: None }
    }

    pub fn show(&mut self, pair: &Pair, standing: &Standing) {
        let Some(bar) = &self.bar else { return };
        for message in self.contest.forfeit_messages(pair) {
            bar.suspend(|| warn(message));
        }
        if !bar.is_hidden() {
            bar.set_message(self.contest.progress_text(pair, standing));
        } else if self.last_logged.is_none_or(|last| last.elapsed() >= LOG_INTERVAL) {
            let _ = writeln!(io::stderr(), "{}", self.contest.progress_text(pair, standing));
            self.last_logged = Some(Instant::now());
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
