//! The nodes and the time that all threads of one search share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use kibitzer_eval::{Limits, StopHandle};

use crate::time::Deadlines;

/// The most nodes between two looks at the clock: well under a millisecond's worth.
const LARGEST_GRANT: u64 = 512;

/// Hands nodes out in small grants, so that the total never passes the limit.
pub struct Budget {
    limit: u64,
    granted: AtomicU64,
    closed: AtomicBool,
    stop: Option<StopHandle>,
    deadlines: Option<Deadlines>,
}

impl Budget {
    pub fn new(limits: &Limits, deadlines: Option<Deadlines>) -> Self {
        Self {
            limit: limits
                .nodes
                .unwrap_or(u64::MAX)
                .saturating_mul(1 + u64::from(limits.is_incremental)),
            granted: 0.into(),
            closed: false.into(),
            stop: limits.stop.clone(),
            deadlines,
        }
    }

    /// Nodes that no clock, stop or other thread can take away: enough to look at every move.
    pub fn first_grant(&self) -> u64 {
        self.take(LARGEST_GRANT)
    }

    /// More nodes to search, or 0 if the search is over.
    pub fn grant(&self) -> u64 {
        if self.is_interrupted() {
            0
        } else {
            self.take((self.limit / 1024).clamp(1, LARGEST_GRANT))
        }
    }

    fn take(&self, nodes: u64) -> u64 {
        nodes.min(self.limit.saturating_sub(self.granted.fetch_add(nodes, Relaxed)))
    }

    /// Counts nodes that were searched without a grant.
    pub fn charge(&self, nodes: u64) {
        self.granted.fetch_add(nodes, Relaxed);
    }

    fn is_interrupted(&self) -> bool {
        self.closed.load(Relaxed)
            || self.stop.as_ref().is_some_and(StopHandle::is_stopped)
            || self.running_deadlines().is_some_and(|it| it.must_stop(self.granted()))
    }

    /// Whether to start no further iteration, in a search that needs `need` times the usual time.
    pub fn has_had_time_for(&self, need: f64) -> bool {
        self.running_deadlines().is_some_and(|it| it.should_stop(self.granted(), need))
    }

    fn running_deadlines(&self) -> Option<&Deadlines> {
        let is_pondering = self.stop.as_ref().is_some_and(StopHandle::is_pondering);
        self.deadlines.as_ref().filter(|_| !is_pondering)
    }

    /// The nodes given to all threads so far, some of which may be unspent.
    pub fn granted(&self) -> u64 {
        self.granted.load(Relaxed).min(self.limit)
    }
}

/// Ends the search for every thread when dropped, so that a panic leaves none running.
pub struct CloseOnDrop<'a>(pub &'a Budget);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.closed.store(true, Relaxed);
    }
}
