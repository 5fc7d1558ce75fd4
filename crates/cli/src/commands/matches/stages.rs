//! The flags for limits and length, and the second stage.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use kibitzer::arena::{Book, Control, Stage, TimeControl};

use super::openings::{Openings, files_of};
use crate::{
    commands::sprt::{ErrorRates, ModelName},
    outcome::usage,
};

pub const NO_LIMIT: &str = "a match needs --tc, --nodes, --depth or --movetime";

pub fn default_pairs(book: &Book) -> u64 {
    book.size().unwrap_or(usize::MAX).min(100) as u64
}

/// Declares the four limits under a prefix, which clap cannot add by itself.
macro_rules! limit_flags {
    ($name:ident, $prefix:literal, $heading:literal) => {
        #[derive(clap::Args)]
        #[command(next_help_heading = $heading)]
        pub struct $name {
            /// A clock, in seconds: 8+0.08, 60 or 40/60+1
            #[arg(id = concat!($prefix, "tc"), long, value_name = "CLOCK")]
            clock: Option<TimeControl>,

            /// Nodes per move
            #[arg(id = concat!($prefix, "nodes"), long, value_name = "N")]
            #[arg(value_parser = kibitzer_text::count::<u64>)]
            nodes: Option<u64>,

            /// Depth per move
            #[arg(id = concat!($prefix, "depth"), long, value_name = "PLIES")]
            depth: Option<u32>,

            /// Time per move
            #[arg(id = concat!($prefix, "movetime"), long, value_name = "MS")]
            move_time: Option<u64>,
        }

        impl $name {
            pub fn control(&self) -> Option<Control> {
                let Self { clock, nodes, depth, move_time } = *self;
                let move_time = move_time.map(Duration::from_millis);
                let mut control = Control::default();
                control.clock = clock;
                control.nodes = nodes;
                control.depth = depth;
                control.move_time = move_time;
                Some(control).filter(|control| !control.is_empty())
            }
        }
    };
}

limit_flags!(Limits, "", "Limits of the players (one is needed)");
limit_flags!(OpponentLimits, "vs-", "Limits of the opponent, in place of all those above");
limit_flags!(SecondLimits, "then-", "Limits of both players in the second stage");
limit_flags!(SecondOpponentLimits, "then-vs-", "Limits of the opponent in the second stage");

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    opponent_limits: OpponentLimits,
    #[command(flatten)]
    openings: Openings,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    second: Second,
    #[command(flatten)]
    second_limits: SecondLimits,
    #[command(flatten)]
    second_opponent_limits: SecondOpponentLimits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Length")]
struct Length {
    /// The number of pairs [default: 100], or the cap of a test [default: none]
    #[arg(long, visible_alias = "max-pairs", value_name = "N")]
    #[arg(value_parser = kibitzer_text::count::<u64>)]
    pairs: Option<u64>,

    /// The same in games, an even number
    #[arg(long, value_name = "N", conflicts_with = "pairs")]
    #[arg(value_parser = kibitzer_text::count::<u64>)]
    games: Option<u64>,

    /// Play until a sequential test decides. Either bound implies this
    #[arg(long)]
    sprt: bool,

    /// The strength under H0 [default: 0]
    #[arg(long, value_name = "ELO")]
    elo0: Option<f64>,

    /// The strength under H1 [default: 5]
    #[arg(long, value_name = "ELO")]
    elo1: Option<f64>,

    /// The scale of the bounds
    #[arg(long, default_value = "normalized")]
    model: ModelName,

    #[command(flatten)]
    rates: ErrorRates,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(
    next_help_heading = "Second stage, after a test has passed (what is not given is as in the first)"
)]
struct Second {
    /// Its openings
    #[arg(long, value_name = "FILE")]
    then_book: Option<PathBuf>,

    /// Its cap
    #[arg(long, value_name = "N")]
    #[arg(value_parser = kibitzer_text::count::<u64>)]
    then_pairs: Option<u64>,

    /// Its strength under H0
    #[arg(long, value_name = "ELO")]
    then_elo0: Option<f64>,

    /// Its strength under H1
    #[arg(long, value_name = "ELO")]
    then_elo1: Option<f64>,
}

impl Flags {
    pub fn load(&self) -> Result<Vec<Stage>> {
        let first = self.first_stage()?;
        let second = self.second_stage(&first)?;
        Ok([first].into_iter().chain(second).collect())
    }

    pub fn books(&self) -> Vec<PathBuf> {
        let books = self.openings.book.iter().chain(&self.second.then_book);
        books.flat_map(files_of).collect()
    }

    fn first_stage(&self) -> Result<Stage> {
        let Length { pairs, games, sprt, elo0, elo1, model, ref rates } = self.length;
        let control = self.limits.control().ok_or_else(|| usage(NO_LIMIT))?;
        ensure!(
            games.is_none_or(|games| games % 2 == 0),
            usage("--games must be even, as each opening is played with both colours")
        );
        let is_test = sprt || elo0.is_some() || elo1.is_some();
        let sprt = is_test
            .then(|| rates.test(model, elo0.unwrap_or(0.0), elo1.unwrap_or(5.0)))
            .transpose()?;

        let book = self.openings.load(self.openings.book.as_deref(), 0)?;
        let max_pairs =
            pairs.or(games.map(|games| games / 2)).or((!is_test).then(|| default_pairs(&book)));
        let controls = [control, self.opponent_limits.control().unwrap_or(control)];
        Ok(Stage::new(book, controls).with_sprt(sprt).with_max_pairs(max_pairs))
    }

    fn second_stage(&self, first: &Stage) -> Result<Option<Stage>> {
        let (both, opponent) =
            (self.second_limits.control(), self.second_opponent_limits.control());
        if self.second == Second::default() && both.or(opponent).is_none() {
            return Ok(None);
        }
        let test = first
            .sprt
            .ok_or_else(|| usage("a second stage needs a first that can pass: add --sprt"))?;
        let Second { then_book, then_pairs, then_elo0, then_elo1 } = &self.second;
        let (elo0, elo1) = (then_elo0.unwrap_or(test.elo0()), then_elo1.unwrap_or(test.elo1()));
        let sprt = self.length.rates.test(self.length.model, elo0, elo1)?;

        let controls =
            [both.unwrap_or(first.controls[0]), opponent.or(both).unwrap_or(first.controls[1])];
        let book = match (then_book, first.book.size()) {
            (None, Some(_)) => {
                let repeats = controls == first.controls && !first.is_timed();
                ensure!(
                    !repeats,
                    usage(
                        "the second stage would repeat the games of the first: give it another book or other limits"
                    )
                );
                first.book.clone()
            }
            _ => self.openings.load(then_book.as_deref(), 1)?,
        };
        let stage = Stage::new(book, controls).with_sprt(sprt);
        Ok(Some(stage.with_max_pairs(then_pairs.or(first.max_pairs))))
    }
}
