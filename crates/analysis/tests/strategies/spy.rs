//! An engine whose scores tell what it was asked before.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use kibitzer_board::History;
use kibitzer_eval::*;

type Hook = dyn Fn(&History, &Limits, &mut SearchResult) -> Result<(), AnalyserError> + Send + Sync;

/// Scores a position by the plies searched since the last reset, two digits each.
#[derive(Clone)]
pub struct Spy {
    pub opened: Arc<AtomicUsize>,
    hook: Arc<Hook>,
    memory: i32,
}

impl Spy {
    pub fn new() -> Self {
        Self::with(|_, _, _| Ok(()))
    }

    /// Lets a test watch, delay or spoil each search.
    pub fn with(
        hook: impl Fn(&History, &Limits, &mut SearchResult) -> Result<(), AnalyserError>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self { opened: Arc::default(), hook: Arc::new(hook), memory: 0 }
    }
}

impl Analyser for Spy {
    fn name(&self) -> String {
        "Spy".into()
    }

    fn open(&self, _: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        self.opened.fetch_add(1, Relaxed);
        Ok(Box::new(self.clone()))
    }
}

impl Searcher for Spy {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        self.memory = 0;
        Ok(())
    }

    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
    ) -> Result<SearchResult, AnalyserError> {
        self.memory = self.memory % 1_000_000 * 100 + history.moves().len() as i32;
        let pv = vec![history.position().legal_moves()[0]];
        let mut result = SearchResult::new(Line::new(Score::Cp(self.memory), Wdl::WIN, pv));
        result.nodes = limits.nodes.unwrap();
        (self.hook)(history, limits, &mut result).map(|()| result)
    }
}
