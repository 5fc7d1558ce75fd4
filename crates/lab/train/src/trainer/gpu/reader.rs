//! Records that are read far ahead: a GPU takes many steps while one window of them is loaded.

use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::TrainError;
use crate::data::{DataError, Record};
use crate::trainer::feed::Records;

const RECORDS_AHEAD: usize = 4 << 20;

/// Its thread ends when it is dropped. The lock only keeps a trainer `Sync`.
pub struct Reader(Mutex<Receiver<Result<Vec<Record>, DataError>>>);

impl Reader {
    pub fn start(records: &Records, first_step: u64, jobs: usize) -> Result<Self, TrainError> {
        let (sender, receiver) = sync_channel((RECORDS_AHEAD / records.batch()).min(1024));
        let records = records.clone();
        let read = move |step| {
            let mut batch = Vec::new();
            records.read(step, jobs, &mut batch).map(|()| batch)
        };
        let work = move || (first_step..).map(read).try_for_each(|batch| sender.send(batch));
        thread::Builder::new().spawn(work).map_err(|error| TrainError::Gpu(error.to_string()))?;
        Ok(Self(Mutex::new(receiver)))
    }

    pub fn next(&mut self) -> Result<Vec<Record>, DataError> {
        let receiver = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        receiver.recv().expect("the thread sends for as long as there is a receiver")
    }
}
