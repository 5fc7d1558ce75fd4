//! The files of a training run.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use kibitzer_files::Output;
use kibitzer_nnue::Compression;

use crate::{TrainError, Trainer};

/// Takes a [`Trainer`] to its end, in a way that survives a kill, and writes the network.
#[derive(Debug)]
pub struct Run {
    output: Output,
    checkpoint: PathBuf,
    interval: Duration,
}

impl Run {
    /// A run whose network goes to `output`. It fails if that is no file, or may not be replaced.
    pub fn new(output: Output) -> Result<Self, TrainError> {
        output.check_replaceable()?;
        let path = output.path().ok_or(TrainError::Settings("the output must be a file"))?;
        let checkpoint = path.with_added_extension("checkpoint");
        Ok(Self { output, checkpoint, interval: Duration::from_secs(60) })
    }

    /// Sets the time between checkpoints, which is a minute unless set.
    #[must_use]
    pub fn with_checkpoint_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Where the checkpoint is kept: the output's name plus `.checkpoint`.
    pub fn checkpoint(&self) -> &Path {
        &self.checkpoint
    }

    /// Goes on from the checkpoint if there is one, trains to the end, writes the network, and removes
    /// the checkpoint. `progress` sees the trainer before the first step and after each.
    pub fn train(
        mut self,
        mut trainer: Trainer,
        mut progress: impl FnMut(&Trainer),
    ) -> Result<Trainer, TrainError> {
        if self.checkpoint.exists() {
            trainer = trainer.resume(&self.checkpoint)?;
        }
        progress(&trainer);
        // The first step is saved, so that a full disk shows at once.
        let mut saved: Option<Instant> = None;
        while !trainer.is_finished() {
            trainer.step()?;
            if saved.is_none_or(|saved| saved.elapsed() >= self.interval) {
                trainer.save(&self.checkpoint)?;
                saved = Some(Instant::now());
            }
            progress(&trainer);
        }
        let network = trainer.weights().build();
        network.export().with_compression(Compression::Leb128).write(&mut self.output)?;
        self.output.finish()?;
        Output::open(self.checkpoint)?.remove()?;
        Ok(trainer)
    }
}
