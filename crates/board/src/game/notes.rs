//! What is said about a move.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::{fmt, time::Duration};

use super::commands;
use crate::Eval;

/// A Numeric Annotation Glyph, such as `$2` for a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Nag(pub u8);

impl Nag {
    /// `!`
    pub const GOOD: Self = Self(1);
    /// `?`
    pub const MISTAKE: Self = Self(2);
    /// `!!`
    pub const BRILLIANT: Self = Self(3);
    /// `??`
    pub const BLUNDER: Self = Self(4);
    /// `!?`
    pub const INTERESTING: Self = Self(5);
    /// `?!`
    pub const DUBIOUS: Self = Self(6);

    /// The mark that follows a move in print, for the six glyphs that judge one.
    pub fn suffix(self) -> Option<&'static str> {
        ["!", "?", "!!", "??", "!?", "?!"].get(usize::from(self.0).checked_sub(1)?).copied()
    }
}

impl fmt::Display for Nag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}", self.0)
    }
}

/// What is said about one move.
///
/// Clocks and evaluations are [commands] in the comments, which the methods read and write. One
/// that cannot be read counts as absent, and stays in the text.
///
/// ```
/// use std::time::Duration;
///
/// use kibitzer_board::{Eval, Notes};
///
/// let mut notes = Notes::default();
/// notes.comments.push("[%clk 0:03:00] Forced.".into());
/// assert_eq!(notes.clock(), Some(Duration::from_secs(180)));
/// notes.set_eval(Some(Eval::Centipawns(-35)));
/// assert_eq!(notes.comments, ["[%eval -0.35] [%clk 0:03:00] Forced."]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Notes {
    /// The glyphs.
    pub nags: Vec<Nag>,
    /// The comments after the move, without braces. Commands such as `[%clk 0:03:00]` are part of
    /// their text.
    pub comments: Vec<String>,
}

impl Notes {
    /// The time that the mover has left after the move: `[%clk 1:02:03.5]`.
    pub fn clock(&self) -> Option<Duration> {
        parse_time(commands::get(&self.comments, "clk")?)
    }

    /// Sets or removes the [`clock`](Self::clock).
    pub fn set_clock(&mut self, time: Option<Duration>) {
        commands::set(&mut self.comments, "clk", time.map(time_text).as_deref());
    }

    /// The time that the move took: `[%emt 0:00:07]`.
    pub fn elapsed(&self) -> Option<Duration> {
        parse_time(commands::get(&self.comments, "emt")?)
    }

    /// Sets or removes the [`elapsed`](Self::elapsed) time.
    pub fn set_elapsed(&mut self, time: Option<Duration>) {
        commands::set(&mut self.comments, "emt", time.map(time_text).as_deref());
    }

    /// The evaluation after the move, from White's side: `[%eval 0.25]` or `[%eval #-3]`.
    pub fn eval(&self) -> Option<Eval> {
        commands::get(&self.comments, "eval")?.split(',').next()?.trim().parse().ok()
    }

    /// The depth of the search behind the evaluation: `[%eval 0.25,20]`.
    pub fn eval_depth(&self) -> Option<u32> {
        commands::get(&self.comments, "eval")?.split_once(',')?.1.trim().parse().ok()
    }

    /// Sets or removes the [`eval`](Self::eval). It then has no depth.
    pub fn set_eval(&mut self, eval: Option<Eval>) {
        commands::set(&mut self.comments, "eval", eval.map(|eval| eval.to_string()).as_deref());
    }

    /// Sets the [`eval`](Self::eval) and its depth.
    pub fn set_eval_with_depth(&mut self, eval: Eval, depth: u32) {
        commands::set(&mut self.comments, "eval", Some(&format!("{eval},{depth}")));
    }
}

/// Reads `h:mm:ss`, `m:ss` or `s`, with any fraction of a second.
fn parse_time(text: &str) -> Option<Duration> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if whole.split(':').count() > 3 || !whole.split(':').chain([fraction]).all(is_number) {
        return None;
    }
    let mut parts = whole.split(':');
    let seconds =
        parts.try_fold(0_u64, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?))?;
    let digits = fraction.bytes().chain(core::iter::repeat(b'0')).take(9);
    Some(Duration::new(seconds, digits.fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'))))
}

fn time_text(time: Duration) -> String {
    let (seconds, nanos) = (time.as_secs(), time.subsec_nanos());
    let text =
        format!("{}:{:02}:{:02}.{nanos:09}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    text.trim_end_matches('0').trim_end_matches('.').into()
}
