//! The searches that were asked for and are not yet answered, shared by the two threads.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

use kibitzer_eval::StopHandle;

use crate::Go;

/// The oldest is running, or is the next to run.
#[derive(Default)]
pub(super) struct Searches {
    pending: Mutex<VecDeque<Pending>>,
    signalled: Condvar,
    /// Set if no other thread could end a wait.
    never_holds: bool,
}

struct Pending {
    handle: StopHandle,
    infinite: bool,
    has_limit: bool,
    started: bool,
    /// The `isready` commands that came before it had started.
    unanswered: usize,
}

impl Pending {
    fn holds_answer(&self) -> bool {
        !self.handle.is_stopped() && (self.infinite || self.handle.is_pondering())
    }
}

/// When an `isready` is answered.
pub(super) enum Readiness {
    /// A search is running, and must not be waited for.
    Now,
    /// A search is queued: see [`Searches::start`].
    WhenSearchStarts,
    /// After all the commands before it.
    InTurn,
}

impl Searches {
    pub fn never_held() -> Self {
        Self { never_holds: true, ..Self::default() }
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Pending>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn signal(&self, signal: impl FnMut(&Pending)) {
        self.lock().iter().for_each(signal);
        self.signalled.notify_all();
    }

    pub fn add(&self, go: &Go) -> StopHandle {
        let handle = if go.ponder { StopHandle::pondering() } else { StopHandle::new() };
        self.lock().push_back(Pending {
            handle: handle.clone(),
            infinite: go.infinite,
            has_limit: go.has_limit(),
            started: false,
            unanswered: 0,
        });
        handle
    }

    pub fn stop_all(&self) {
        self.signal(|search| search.handle.stop());
    }

    /// Stops those that only another command would end.
    pub fn stop_endless(&self) {
        self.signal(|search| {
            if search.holds_answer() || !search.has_limit {
                search.handle.stop();
            }
        });
    }

    pub fn ponder_hit(&self) {
        self.signal(|search| search.handle.ponder_hit());
    }

    pub fn readiness(&self) -> Readiness {
        match self.lock().iter_mut().find(|search| !search.handle.is_stopped()) {
            Some(search) if search.started => Readiness::Now,
            Some(search) => {
                search.unanswered += 1;
                Readiness::WhenSearchStarts
            }
            None => Readiness::InTurn,
        }
    }

    /// Marks the oldest search as running, and returns how many `readyok` are due.
    pub fn start(&self) -> usize {
        self.lock().front_mut().map_or(0, |search| {
            search.started = true;
            search.unanswered
        })
    }

    /// Waits until the oldest search may be answered, and forgets it.
    pub fn finish(&self) {
        let held = |pending: &mut VecDeque<_>| {
            !self.never_holds && pending.front().is_some_and(Pending::holds_answer)
        };
        let pending = self.signalled.wait_while(self.lock(), held);
        pending.unwrap_or_else(PoisonError::into_inner).pop_front();
    }
}
