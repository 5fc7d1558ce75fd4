//! The live line on standard error.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::arena::{Match, Pair, Standing, Termination};

use crate::{commands::sprt::llr_text, outcome::warn};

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
        for (number, game) in (1..).zip(&pair.games) {
            if let (Termination::Forfeit { detail, .. }, Some(winner)) =
                (&game.termination, game.winner)
            {
                let loser = self.contest.players()[game.player(!winner)].name();
                bar.suspend(|| {
                    warn(format_args!(
                        "round {}.{number}: {loser} forfeits: {detail}",
                        pair.index + 1
                    ))
                });
            }
        }
        if !bar.is_hidden() {
            bar.set_message(self.line(pair.stage, standing));
        } else if self.last_logged.is_none_or(|last| last.elapsed() >= LOG_INTERVAL) {
            let _ = writeln!(io::stderr(), "{}", self.line(pair.stage, standing));
            self.last_logged = Some(Instant::now());
        }
    }

    fn line(&self, index: usize, standing: &Standing) -> String {
        let (stages, total) = (self.contest.stages(), standing.total);
        let stage = &stages[index];
        let cap = stage.max_pairs.map(|pairs| format!("/{pairs}")).unwrap_or_default();
        let parts = [
            (stages.len() > 1).then(|| format!("stage {}", index + 1)),
            Some(format!("pair {}{cap}", standing.pairs.pairs())),
            stage.sprt.map(|test| format!("LLR {}", llr_text(&standing.pairs, &test))),
            standing.pairs.estimate().map(|e| format!("Elo {:.1} ± {:.1}", e.elo, e.elo_error)),
            Some(format!("+{} ={} -{}", total.wins, total.draws, total.losses)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
