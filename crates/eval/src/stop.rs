//! Steering a search from another thread.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

/// Stops a search from another thread. Clones share one signal.
///
/// Put a clone in [`Limits::stop`](crate::Limits::stop). A handle stays stopped, so make a new one
/// for each search; a stop that comes before the search starts is then never lost.
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
    parents: Vec<StopHandle>,
}

impl StopHandle {
    /// A handle that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle for a search on the opponent's time, which ignores its time limits until
    /// [`ponder_hit`](Self::ponder_hit).
    ///
    /// The search may still return before that, at a limit on nodes or depth or when it can go no
    /// deeper. Keep its move until the opponent has played, as the UCI server does.
    pub fn pondering() -> Self {
        Self(Arc::new(Signals { pondering: true.into(), ..Signals::default() }))
    }

    /// A handle that stops when this one does, and can also be stopped alone.
    #[must_use]
    pub fn child(&self) -> Self {
        Self::child_of([self])
    }

    /// A handle that stops when any of these does, and can also be stopped alone.
    pub fn child_of<'a>(parents: impl IntoIterator<Item = &'a Self>) -> Self {
        let parents = parents.into_iter().cloned().collect();
        Self(Arc::new(Signals { parents, ..Signals::default() }))
    }

    /// Makes the search return as soon as it has a move.
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    /// Says that the opponent played the expected move: the time limits now apply.
    pub fn ponder_hit(&self) {
        self.0.pondering.store(false, Relaxed);
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed) || self.0.parents.iter().any(Self::is_stopped)
    }

    /// Whether the search is still on the opponent's time.
    pub fn is_pondering(&self) -> bool {
        self.0.pondering.load(Relaxed)
    }
}

/// Handles are equal if they share one signal.
impl PartialEq for StopHandle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for StopHandle {}
