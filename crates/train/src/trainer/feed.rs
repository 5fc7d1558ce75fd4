//! Batches, made ready while the one before is learnt from.

use super::Settings;
use super::batch::Batch;
use super::loss::Loss;
use crate::data::{DataError, DataSet, Record, Shuffled};

pub struct Feed {
    settings: Settings,
    stream: Shuffled,
    records: Vec<Record>,
    batch: Batch,
    /// The step that `batch` is ready for.
    ready_for: Option<u64>,
}

impl Feed {
    pub fn new(settings: Settings, data: DataSet) -> Self {
        let (stream, batch) = (Shuffled::new(data, settings.seed), Batch::new(settings.kings));
        Self { settings, stream, records: Vec::new(), batch, ready_for: None }
    }

    /// Makes a step's batch ready. After an error, the next call meets the same one.
    pub fn prepare(&mut self, step: u64, jobs: usize) -> Result<(), DataError> {
        if self.ready_for == Some(step) {
            return Ok(());
        }
        let Settings { positions, batch, .. } = self.settings;
        let first = step * batch as u64;
        let length = positions.saturating_sub(first).min(batch as u64) as usize;
        self.stream.read(first, length, jobs, &mut self.records)?;
        kibitzer_board::with_isa!(|isa| self.batch.fill(
            isa,
            &self.records,
            Loss::new(&self.settings)
        ));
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
