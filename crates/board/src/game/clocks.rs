//! What a game's clocks mean, given its time control.

use core::time::Duration;

use crate::{Game, Notes, commands};

/// A first period of a day or more is correspondence.
const DAY_SECONDS: u64 = 24 * 60 * 60;

impl Game {
    /// The time left after each move of the main line: its [`clock`](Notes::clock), read by the
    /// `TimeControl` tag. `1:30` is 90 minutes if the game starts with about so many. Correspondence
    /// has no clocks, as sites put other times there.
    pub fn clocks(&self) -> impl Iterator<Item = Option<Duration>> {
        let first_period = self.tags.get("TimeControl").and_then(|control| {
            control.split([':', '+']).next()?.rsplit('/').next()?.trim().parse::<u64>().ok()
        });
        let notes = || self.main_line.iter().map(|(_, _, notes)| notes);
        let has_two_parts = |notes: &Notes| {
            commands::get(&notes.comments, "clk").is_some_and(|it| it.split(':').count() == 2)
        };
        // Eight times lies about halfway between the two readings, which differ by sixty times.
        let first = notes().find_map(|notes| Some((notes, notes.clock()?.as_secs())));
        let lacks_seconds = first
            .zip(first_period)
            .is_some_and(|((notes, left), period)| has_two_parts(notes) && left < period / 8);
        let is_timed = first_period.is_none_or(|seconds| seconds < DAY_SECONDS);
        notes().map(move |notes| {
            let unit = if lacks_seconds && has_two_parts(notes) { 60 } else { 1 };
            notes.clock().filter(|_| is_timed)?.checked_mul(unit)
        })
    }
}
