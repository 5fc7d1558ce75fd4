//! How much a player may think.

use std::{fmt, num::NonZeroU32, str::FromStr, time::Duration};

use kibitzer_eval::Limits;

/// How much a player may think about a move. A search ends at the first limit that it reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Control {
    /// Nodes per move.
    pub nodes: Option<u64>,
    /// Plies per move.
    pub depth: Option<u32>,
    /// Time per move. Taking longer is no loss.
    pub move_time: Option<Duration>,
    /// A clock for the game. Running out of time is a loss.
    pub clock: Option<TimeControl>,
}

impl Control {
    /// A limit on nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A limit on depth alone.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// A clock alone.
    pub fn clock(clock: TimeControl) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    /// Whether there is no limit at all.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the games depend on the speed of the machine.
    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }

    /// Every limit but the clock, whose state only a game knows.
    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::none();
        (limits.nodes, limits.depth, limits.move_time) = (self.nodes, self.depth, self.move_time);
        limits
    }
}

/// Writes the limits, as in `8+0.08, depth 20`.
impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.clock.map(|clock| clock.to_string()),
            self.move_time.map(|time| format!("{} ms a move", time.as_millis())),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        f.pad(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// One side's clock, written `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`.
///
/// ```
/// use kibitzer_arena::TimeControl;
///
/// let clock: TimeControl = "40/1:30+0.5".parse()?;
/// assert_eq!((clock.time.as_secs(), clock.increment.as_millis()), (90, 500));
/// assert_eq!(clock.to_string(), "40/90+0.5");
/// # Ok::<(), kibitzer_arena::ParseTimeControlError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TimeControl {
    /// The time at the start.
    pub time: Duration,
    /// The time gained after each move.
    pub increment: Duration,
    /// `time` is added again after every so many moves.
    pub moves: Option<NonZeroU32>,
}

/// Text that is no [`TimeControl`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a time control such as 60, 8+0.08 or 40/1:30+1, with a time above zero")]
pub struct ParseTimeControlError(String);

impl FromStr for TimeControl {
    type Err = ParseTimeControlError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| {
            let seconds = text.parse().ok().filter(|seconds| (0.0..=1e7).contains(seconds))?;
            Duration::try_from_secs_f64(seconds).ok()
        };
        let parse = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok()?), rest),
                None => (None, text),
            };
            let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let (minutes, time) = time.split_once(':').unwrap_or(("0", time));
            let time = 60 * seconds(minutes)? + seconds(time)?;
            (!time.is_zero()).then_some(Self { time, increment: seconds(increment)?, moves })
        };
        parse().ok_or_else(|| ParseTimeControlError(text.to_owned()))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_nanos() as f64 / 1e9;
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.time))?;
        if !self.increment.is_zero() {
            write!(f, "+{}", seconds(self.increment))?;
        }
        Ok(())
    }
}

/// One side's clock during a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunningClock {
    pub control: TimeControl,
    pub remaining: Duration,
    moves_made: u32,
}

impl RunningClock {
    pub fn new(control: TimeControl) -> Self {
        Self { control, remaining: control.time, moves_made: 0 }
    }

    pub fn moves_to_go(&self) -> Option<u32> {
        self.control.moves.map(|moves| moves.get() - self.moves_made % moves)
    }

    /// Charges a move that was made in time, or within the margin.
    pub fn press(&mut self, elapsed: Duration) {
        let next_period =
            if self.moves_to_go() == Some(1) { self.control.time } else { Duration::ZERO };
        self.remaining = self
            .remaining
            .saturating_sub(elapsed)
            .saturating_add(self.control.increment)
            .saturating_add(next_period);
        self.moves_made += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_gains_its_increment_and_its_next_period() {
        let mut clock = RunningClock::new("2/10+1".parse().unwrap());
        let states = [4, 5, 20].map(|seconds| {
            clock.press(Duration::from_secs(seconds));
            (clock.remaining.as_secs(), clock.moves_to_go())
        });
        assert_eq!(states, [(7, Some(1)), (13, Some(2)), (1, Some(1))]);
    }

    #[test]
    fn time_controls_print_as_they_are_written() {
        for text in ["60", "1+0.01", "8+0.08", "40/1.14+0.6"] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
        }
        for text in ["", "0", "0+1", "-1", "1+", "1+-1", "nan", "inf", "1e30", "0/60", "1+2+3"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
