//! Fitting a network to labelled positions.

mod adam;
mod batch;
mod checkpoint;
mod error;
mod feed;
#[cfg(test)]
mod gradient_check;
mod grain;
mod head;
mod kings;
mod loss;
mod mark_lists;
mod mark_table;
mod numbers;
mod pass;
mod row_descent;
mod settings;
mod transformer;
mod variety;
mod weights;

use std::fmt;
use std::path::Path;

pub use error::TrainError;
use kibitzer_nnue::{Backend, Builder, Network};
pub use kings::Kings;
use serde::{Deserialize, Serialize};
pub use settings::Settings;

use self::adam::Step;
use self::checkpoint::Progress;
use self::feed::Feed;
use self::grain::Grain;
use self::loss::Loss;
use self::pass::Pass;
use self::variety::Variety;
use self::weights::Weights;
use crate::data::parallel::with_background;
use crate::data::{DataSet, Record, Split, check_memory};
use crate::{Validation, validate};

/// Reports in a run, but at most one for so many steps.
const REPORTS: u64 = 50;
const STEPS_PER_REPORT: u64 = 500;
const DATA_BYTES: usize = 128 << 20;
const MOST_JOBS: usize = 32;
const VALIDATION_RECORDS: usize = 100_000;
/// A teacher is known by its labels for so many records.
const TEACHER_RECORDS: usize = 256;

/// How a run stood after some of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The positions learnt from so far.
    pub positions: u64,
    /// The mean loss on those since the last report.
    pub training_loss: f64,
    /// How the exported network does on up to 100,000 validation records, if there are any.
    pub validation: Option<Validation>,
}

/// Trains a network of the `KZ`, `KT`, `KM` or `HM` layout, one batch at a time.
pub struct Trainer {
    settings: Settings,
    weights: Weights,
    progress: Progress,
    feed: Feed,
    validation: Vec<Record>,
    jobs: usize,
    backend: Backend,
    /// Made at the first step, when the threads are known.
    pass: Option<Pass>,
}

impl Trainer {
    /// Starts from random weights, on one thread.
    pub fn new(settings: Settings, data: DataSet) -> Result<Self, TrainError> {
        settings.check()?;
        if data.count(Split::Training) == 0 {
            return Err(TrainError::NoData);
        }
        check_memory(Weights::bytes(settings.width, settings.kings), "the weights")?;
        let recipe = settings.recipe().with("data", data.fingerprint()?);
        Ok(Self {
            settings,
            weights: Weights::random(settings.width, settings.kings, settings.seed),
            progress: Progress { recipe, ..Progress::default() },
            validation: data.sample(Split::Validation, VALIDATION_RECORDS)?,
            feed: Feed::new(settings, data),
            jobs: 1,
            backend: Backend::auto(),
            pass: None,
        })
    }

    /// Starts from a network of the same layout instead. `KM` can also start from `KT`.
    pub fn with_start(mut self, network: &Network) -> Result<Self, TrainError> {
        let Settings { width, kings, .. } = self.settings;
        let (expected, found) = (kings.layout(width), network.layout());
        let is_extended =
            kings == Kings::ZonesAndMotifs && found == Kings::ZonesAndThreats.layout(width);
        if found != expected && !is_extended {
            return Err(TrainError::Layout { expected, found });
        }
        check_memory(Weights::bytes(width, kings), "the weights")?;
        self.weights = Weights::of(network, kings);
        let mut hash = crc32fast::Hasher::new();
        let values = self.weights.state_mut().into_iter().flatten();
        values.for_each(|value| hash.update(&value.to_le_bytes()));
        let start = format!("{:08x}", hash.finalize());
        self.progress.recipe = self.progress.recipe.with("start", start);
        Ok(self)
    }

    /// Learns from [variations](Settings::varied_share) of the records, which `teacher` labels.
    /// Then a little data serves for a long run, as no position comes twice.
    pub fn with_teacher(mut self, teacher: &Network) -> Result<Self, TrainError> {
        let variety = Variety::new(teacher.clone(), self.settings);
        let records = self.feed.read(0, self.jobs)?;
        let records = &records[..records.len().min(TEACHER_RECORDS)];
        self.progress.recipe = (self.progress.recipe)
            .with("teacher", variety.fingerprint(records))
            .with("varied share", self.settings.varied_share)
            .with("edits", self.settings.edits);
        self.feed.set_variety(variety);
        Ok(self)
    }

    /// Sets the number of threads, which changes nothing in the result. The first layer has work
    /// for one in each of its [`Kings`]' sets, and one more thread reads ahead.
    #[must_use]
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.clamp(1, MOST_JOBS), pass: None, ..self }
    }

    /// Sets the back end, which changes nothing in the result.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, pass: None, ..self }
    }

    /// Goes on from a checkpoint of a run with the same settings, data and start. The run ends
    /// with the same network as one that was never stopped.
    pub fn resume(mut self, checkpoint: impl AsRef<Path>) -> Result<Self, TrainError> {
        self.progress =
            checkpoint::read(checkpoint.as_ref(), &self.progress.recipe, &mut self.weights)?;
        Ok(self)
    }

    /// Writes a checkpoint. An older one is replaced whole or not at all.
    pub fn save(&mut self, checkpoint: impl AsRef<Path>) -> Result<(), TrainError> {
        checkpoint::write(checkpoint.as_ref(), &self.progress, &mut self.weights)
    }

    /// Learns from one batch, unless the run is finished. Now and then, and at the end, it reports.
    pub fn step(&mut self) -> Result<Option<Report>, TrainError> {
        if self.is_finished() {
            return Ok(None);
        }
        let (settings, number) = (self.settings, self.progress.steps);
        let step = Step::new(number, settings.rate_at(number), settings.weight_decay);
        self.progress.recent.1 += self.learn_from_batch(step)? as u64;
        self.progress.steps += 1;

        let interval = (settings.steps() / REPORTS).max(STEPS_PER_REPORT);
        let is_due = self.progress.steps.is_multiple_of(interval) || self.is_finished();
        Ok(is_due.then(|| self.report()))
    }

    /// Returns the size of the batch.
    fn learn_from_batch(&mut self, step: Step) -> Result<usize, TrainError> {
        let (settings, jobs) = (self.settings, self.jobs);
        if self.pass.is_none() {
            // The first step reads the data, and a report makes a network of the weights.
            let besides = DATA_BYTES + Weights::bytes(settings.width, settings.kings);
            let bytes = Pass::bytes(settings.width, settings.batch, jobs).saturating_add(besides);
            check_memory(bytes, "a batch of this size and width")?;
        }
        let new_pass =
            || Pass::new(&self.weights, Loss::new(&settings), settings.batch, jobs, self.backend);
        let pass = self.pass.get_or_insert_with(new_pass);
        let Progress { steps, recent, .. } = &mut self.progress;
        self.feed.take(*steps, jobs, &mut pass.batch)?;

        let prepare_next = || drop(self.feed.prepare(*steps + 1, jobs));
        with_background(jobs, prepare_next, || {
            recent.0 += pass.measure(&mut self.weights, true);
            pass.descend(&mut self.weights, step);
        });
        Ok(pass.batch.targets.len())
    }

    fn report(&mut self) -> Report {
        let (loss, count) = std::mem::take(&mut self.progress.recent);
        let report = Report {
            positions: self.positions(),
            training_loss: loss / count as f64,
            validation: validate(&self.weights().build(), &self.validation),
        };
        self.progress.reports.push(report);
        report
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The positions learnt from so far.
    pub fn positions(&self) -> u64 {
        self.progress.steps.saturating_mul(self.settings.batch as u64).min(self.settings.positions)
    }

    /// Whether the run has come to its end.
    pub fn is_finished(&self) -> bool {
        self.positions() == self.settings.positions
    }

    /// Every report so far, those from before a checkpoint included.
    pub fn reports(&self) -> &[Report] {
        &self.progress.reports
    }

    /// The weights as they stand, rounded, with a scale in the labels' centipawns.
    pub fn weights(&self) -> Builder {
        let mut builder = self.weights.to_builder(Grain::new(&self.settings, self.progress.steps));
        builder.set_description(format!("Trained by Kibitzer on {} positions", self.positions()));
        builder
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer")
            .field("settings", &self.settings)
            .field("positions", &self.positions())
            .finish_non_exhaustive()
    }
}
