//! What belongs to one review, and not to the analyst that many share.

use std::fmt;

use kibitzer_eval::{StopHandle, time::Instant};

/// A deadline, a stop handle and a report of progress, for [one game](crate::Analyst::analyse_with).
///
/// A review that they cut short is still whole: it is the best so far.
#[derive(Default)]
pub struct Request<'a> {
    pub(crate) deadline: Option<Instant>,
    pub(crate) stop: Option<StopHandle>,
    pub(crate) on_progress: Option<Box<dyn Fn(f64) + Send + Sync + 'a>>,
}

impl<'a> Request<'a> {
    /// A request that runs until the budget is spent.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the review at this time, if the budget lasts so long. Results then differ from run to run.
    #[must_use]
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Lets another thread end the review early. Without a deadline, it still waits for a free thread.
    #[must_use]
    pub fn with_stop(self, stop: &StopHandle) -> Self {
        Self { stop: Some(stop.clone()), ..self }
    }

    /// Has a function called, from any thread, with the part of the work that is done. It rises to 1.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(f64) + Send + Sync + 'a) -> Self {
        Self { on_progress: Some(Box::new(report)), ..self }
    }
}

impl fmt::Debug for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}
