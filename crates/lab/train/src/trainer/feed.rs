//! Batches, made ready while the one before is learnt from.

use super::Settings;
use super::batch::Batch;
use super::loss::Loss;
use super::variety::Variety;
use crate::data::{DataError, DataSet, Record, Shuffled};

pub struct Feed {
    settings: Settings,
    stream: Shuffled,
    pub variety: Option<Variety>,
    records: Vec<Record>,
    batch: Batch,
    /// The step that `batch` is ready for.
    ready_for: Option<u64>,
}

impl Feed {
    pub fn new(settings: Settings, data: DataSet) -> Self {
        let (stream, batch) = (Shuffled::new(data, settings.seed), Batch::new(settings.kings));
        Self { settings, stream, variety: None, records: Vec::new(), batch, ready_for: None }
    }

    /// The records of a step, as they are in the data.
    pub fn read(&mut self, step: u64, jobs: usize) -> Result<&[Record], DataError> {
        let (batch, positions) = (self.settings.batch as u64, self.settings.positions);
        let length = positions.saturating_sub(step * batch).min(batch);
        self.stream.read(step * batch, length as usize, jobs, &mut self.records)?;
        Ok(&self.records)
    }

    pub fn set_variety(&mut self, variety: Variety) {
        (self.variety, self.ready_for) = (Some(variety), None);
    }

    /// Makes a step's batch ready. After an error, the next call meets the same one.
    pub fn prepare(&mut self, step: u64, jobs: usize) -> Result<(), DataError> {
        if self.ready_for == Some(step) {
            return Ok(());
        }
        self.read(step, jobs)?;
        if let Some(variety) = &mut self.variety {
            variety.vary(&mut self.records, step * self.settings.batch as u64, jobs);
        }
        let loss = Loss::new(&self.settings);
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
