//! When to pass a signal on to a running search, and when to give it up.

use std::time::{Duration, Instant};

use kibitzer_board::Position;
use kibitzer_eval::{Limits, StopHandle};

use super::{Timeouts, info_lines::Reached};
use crate::{Command, Go};

/// Engines look at their node count only now and then, so they may pass a limit by this factor
/// plus this number before they are told to stop.
const NODE_SLACK: (u64, u64) = (4, 100_000);

pub(super) struct SearchTimer<'a> {
    limits: &'a Limits,
    timeouts: Timeouts,
    /// When the search began, or the last signal was passed on.
    start: Instant,
    /// The time that the engine may use, counted from `start`.
    allotted: Option<Duration>,
    /// How long after `start` it last advanced.
    last_advance: Duration,
    reached: Reached,
    pondering: bool,
    infinite: bool,
    stopped: bool,
}

impl<'a> SearchTimer<'a> {
    pub fn new(go: &Go, limits: &'a Limits, position: &Position, timeouts: Timeouts) -> Self {
        let on_clock = limits.clock.map(|clock| clock.of(position.turn()).0);
        Self {
            limits,
            timeouts,
            start: Instant::now(),
            allotted: on_clock.into_iter().chain(limits.move_time).min(),
            last_advance: Duration::ZERO,
            reached: Reached::default(),
            pondering: go.ponder,
            infinite: go.infinite,
            stopped: false,
        }
    }

    /// Only steps towards a limit earn more time, or an engine could earn it for ever.
    pub fn note(&mut self, now: Reached) {
        let before = std::mem::replace(&mut self.reached, now);
        let Limits { depth, nodes, .. } = *self.limits;
        let had_arrived = depth.is_some_and(|limit| before.depth > limit)
            || nodes.is_some_and(|limit| before.nodes >= limit);
        let advanced = now.depth > before.depth || (nodes.is_some() && now.nodes > before.nodes);
        if advanced && !had_arrived {
            self.last_advance = self.start.elapsed();
        }
    }

    /// Whether the engine is so far past a limit that it must be ignoring it.
    fn has_overrun(&self) -> bool {
        let most_nodes =
            |limit: u64| limit.saturating_mul(NODE_SLACK.0).saturating_add(NODE_SLACK.1);
        self.limits.nodes.is_some_and(|limit| self.reached.nodes > most_nodes(limit))
            || self.limits.depth.is_some_and(|limit| self.reached.depth.saturating_sub(limit) > 1)
    }

    /// The command that an overrun or a change of the stop handle calls for.
    pub fn signal(&mut self) -> Option<Command> {
        if self.stopped {
            return None;
        }
        let handle = self.limits.stop.as_ref();
        let must_stop = handle.is_some_and(StopHandle::is_stopped);
        let command = if must_stop || (!self.pondering && self.has_overrun()) {
            (self.stopped, self.infinite, self.allotted) = (true, false, Some(Duration::ZERO));
            Command::Stop
        } else if self.pondering && !handle.is_some_and(StopHandle::is_pondering) {
            Command::PonderHit
        } else {
            return None;
        };
        (self.pondering, self.start) = (false, Instant::now());
        Some(command)
    }

    /// How much longer to wait; `None` once the engine counts as hung.
    pub fn time_left(&self) -> Option<Duration> {
        let allowed = match self.allotted {
            _ if self.pondering || self.infinite => Duration::MAX,
            Some(time) => time.saturating_add(self.timeouts.grace),
            None => self.timeouts.search.saturating_add(self.last_advance * 10),
        };
        allowed.checked_sub(self.start.elapsed())
    }
}
