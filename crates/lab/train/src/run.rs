//! The files of a training run.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use kibitzer_nnue::{Compression, Network};

use crate::data::Folder;
use crate::{TrainError, Trainer, loss_plot};

/// Takes a [`Trainer`] to its end, in a way that survives a kill, and writes the network.
///
/// Beside the output it keeps `OUTPUT.checkpoint`, and `OUTPUT.lock` to keep other runs out.
#[derive(Debug)]
pub struct Run {
    output: PathBuf,
    checkpoint: PathBuf,
    plot: Option<PathBuf>,
    interval: Duration,
    _lock: Lock,
}

impl Run {
    /// Claims the network's file and that of a [plot](loss_plot). It fails if another run has the
    /// same output, or if any file that it would write is one of `inputs`, which are files and
    /// [data folders](Folder) that need not exist yet.
    pub fn open(
        output: impl AsRef<Path>,
        plot: Option<&Path>,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, TrainError> {
        let (output, plot) = (output.as_ref().to_owned(), plot.map(Path::to_owned));
        let [checkpoint, lock] = ["checkpoint", "lock"].map(|it| output.with_added_extension(it));
        let mut taken = Vec::new();
        for input in inputs {
            taken.push(input.as_ref().to_owned());
            taken.extend(Folder::files(input));
        }
        for path in [&output, &checkpoint, &lock].into_iter().chain(&plot) {
            if path.is_dir() {
                return Err(io_error(path)(io::Error::new(
                    ErrorKind::IsADirectory,
                    "it is a folder",
                )));
            }
            if let Some(other) = taken.iter().find(|other| is_same_place(path, other)) {
                return Err(TrainError::SameFile { path: path.clone(), other: other.clone() });
            }
            taken.push(path.clone());
        }
        let _lock =
            match kibitzer_files::Output::open(&lock).and_then(kibitzer_files::Output::into_file) {
                Ok(file) => Lock { path: lock, file: Some(file) },
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    return Err(TrainError::InUse(output));
                }
                Err(error) => return Err(io_error(&output)(error)),
            };
        Ok(Self { output, checkpoint, plot, interval: Duration::from_secs(60), _lock })
    }

    /// Sets the time between checkpoints, which is a minute unless set.
    #[must_use]
    pub fn with_checkpoint_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// The checkpoint of an unfinished run, if there is one. [`train`](Self::train) goes on from it.
    pub fn unfinished(&self) -> Option<&Path> {
        self.checkpoint.exists().then_some(&self.checkpoint)
    }

    /// Trains to the end, writes the network, and removes the checkpoint. `progress` sees the trainer
    /// before the first step and after each.
    pub fn train(
        self,
        mut trainer: Trainer,
        mut progress: impl FnMut(&Trainer),
    ) -> Result<Network, TrainError> {
        if let Some(checkpoint) = self.unfinished() {
            trainer = trainer.resume(checkpoint)?;
        }
        progress(&trainer);
        self.draw(&trainer)?;
        // The first step is saved, so that a full disk shows at once.
        let mut saved: Option<Instant> = None;
        while !trainer.is_finished() {
            if trainer.step()?.is_some() {
                self.draw(&trainer)?;
            }
            if saved.is_none_or(|saved| saved.elapsed() >= self.interval) {
                trainer.save(&self.checkpoint)?;
                saved = Some(Instant::now());
            }
            progress(&trainer);
        }
        let network = trainer.weights().build();
        let export = network.export().with_compression(Compression::Leb128);
        export.save(&self.output).map_err(io_error(&self.output))?;
        self.unfinished().map_or(Ok(()), fs::remove_file).map_err(io_error(&self.checkpoint))?;
        Ok(network)
    }

    fn draw(&self, trainer: &Trainer) -> Result<(), TrainError> {
        let Some(path) = &self.plot else { return Ok(()) };
        let svg = loss_plot(trainer.reports(), trainer.settings().positions);
        kibitzer_files::Output::replace(path, |file| file.write_all(svg.as_bytes()))
            .map_err(io_error(path))
    }
}

/// A locked file of its own, as the others are replaced while the run goes on.
#[derive(Debug)]
struct Lock {
    path: PathBuf,
    file: Option<File>,
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Windows removes no open file. One that holds anything is not ours.
        drop(self.file.take());
        if self.path.metadata().is_ok_and(|about| about.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether two paths lead to one file, or will once it is written.
fn is_same_place(a: &Path, b: &Path) -> bool {
    kibitzer_files::is_same_file(a, b) || !a.exists() && resolve(a) == resolve(b)
}

/// A path with the part of it that exists made canonical.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors()
        .find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}

fn io_error(path: &Path) -> impl Fn(io::Error) -> TrainError {
    |error| TrainError::Io { path: path.to_owned(), error }
}
