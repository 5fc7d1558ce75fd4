//! Searchers that are reset and used again, because opening one is slow.

use std::sync::{Mutex, MutexGuard, PoisonError};

use kibitzer_eval::{Analyser, Searcher};

use crate::AnalysisError;

pub(crate) struct Pool<'a> {
    pub analyser: Box<dyn Analyser + 'a>,
    hash_mib: usize,
    idle: Mutex<Vec<Box<dyn Searcher>>>,
}

impl<'a> Pool<'a> {
    /// Opens a first searcher at once, so that an engine that cannot start fails early.
    pub fn new(analyser: impl Analyser + 'a, hash_mib: usize) -> Result<Self, AnalysisError> {
        let first = analyser.open(hash_mib).map_err(AnalysisError::Open)?;
        Ok(Self { analyser: Box::new(analyser), hash_mib, idle: Mutex::new(vec![first]) })
    }

    /// A searcher that remembers nothing.
    pub fn take(&self) -> Result<Box<dyn Searcher>, AnalysisError> {
        let used = self.idle().pop();
        // One that cannot be reset is replaced: a new one gives the same results.
        match used.and_then(|mut searcher| searcher.reset().is_ok().then_some(searcher)) {
            Some(searcher) => Ok(searcher),
            None => self.analyser.open(self.hash_mib).map_err(AnalysisError::Open),
        }
    }

    /// Keeps a searcher that has not failed, unless so many are idle.
    pub fn give_back(&self, searcher: Box<dyn Searcher>, most: usize) {
        let mut idle = self.idle();
        if idle.len() < most {
            idle.push(searcher);
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<dyn Searcher>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
