//! Batches, made ready while the one before is learnt from.

use std::sync::{Arc, Mutex, PoisonError};

use super::Settings;
use super::batch::Batch;
use super::loss::Loss;
use super::variety::Variety;
use crate::data::{DataError, DataSet, Record, Shuffled};

/// The records of each step, for any thread.
#[derive(Clone)]
pub struct Records {
    settings: Settings,
    stream: Arc<Mutex<Shuffled>>,
}

impl Records {
    pub fn batch(&self) -> usize {
        self.settings.batch
    }

    pub fn read(&self, step: u64, jobs: usize, records: &mut Vec<Record>) -> Result<(), DataError> {
        let first = step * self.batch() as u64;
        let length = self.settings.positions.saturating_sub(first).min(self.batch() as u64);
        let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        stream.read(first, length as usize, jobs, records)
    }
}

pub struct Feed {
    pub source: Records,
    pub variety: Option<Variety>,
    records: Vec<Record>,
    batch: Batch,
    /// The step that `batch` is ready for.
    ready_for: Option<u64>,
}

impl Feed {
    pub fn new(settings: Settings, data: DataSet) -> Self {
        let stream = Arc::new(Mutex::new(Shuffled::new(data, settings.seed)));
        let (source, batch) = (Records { settings, stream }, Batch::new(settings.kings));
        Self { source, variety: None, records: Vec::new(), batch, ready_for: None }
    }

    pub fn set_variety(&mut self, variety: Variety) {
        (self.variety, self.ready_for) = (Some(variety), None);
    }

    /// Makes a step's batch ready. After an error, the next call meets the same one.
    pub fn prepare(&mut self, step: u64, jobs: usize) -> Result<(), DataError> {
        if self.ready_for == Some(step) {
            return Ok(());
        }
        self.source.read(step, jobs, &mut self.records)?;
        if let Some(variety) = &mut self.variety {
            variety.vary(&mut self.records, step * self.source.batch() as u64, jobs);
        }
        let loss = Loss::new(&self.source.settings);
        kibitzer_board::with_isa!(|isa| self.batch.fill(isa, &self.records, loss));
        self.ready_for = Some(step);
        Ok(())
    }

    /// Exchanges `batch` for that of a step.
    pub fn take(&mut self, step: u64, jobs: usize, batch: &mut Batch) -> Result<(), DataError> {
        self.prepare(step, jobs)?;
        std::mem::swap(batch, &mut self.batch);
        self.ready_for = None;
        Ok(())
    }
}
