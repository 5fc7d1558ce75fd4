//! Fitting a model to labelled positions.
//!
//! ```
//! use kibitzer_eval::Classical;
//! use kibitzer_gnn::data::{DataSet, Generator, PositionSource, SelfPlay};
//! use kibitzer_gnn::training::{Settings, Trainer};
//! use kibitzer_gnn::{Device, Error};
//!
//! let (mut data, mut play) = (DataSet::default(), SelfPlay::default());
//! play.source = PositionSource::Played;
//! Generator::new(Classical).play(&play, 0..300, |game| {
//!     data.add(&game);
//!     Ok::<(), Error>(())
//! })?;
//!
//! let mut settings = Settings::default();
//! settings.positions = 256;
//! let mut trainer = Trainer::new(settings, data, Device::Cpu)?;
//! while !trainer.is_finished() {
//!     if let Some(report) = trainer.step()? {
//!         println!("Spearman {:.2}", report.spearman);
//!     }
//! }
//! assert!(!trainer.weights().to_bytes().is_empty());
//! # Ok::<(), Error>(())
//! ```

mod checkpoint;
mod optimiser;
mod settings;

use std::fmt;

use candle_core::Device;
use kibitzer_data::spearman;
use kibitzer_eval::Random;
use optimiser::Optimiser;
use serde::{Deserialize, Serialize};
pub use settings::Settings;

use crate::{Error, Model, Weights, data::DataSet};

/// How a run stood at a validation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The positions learnt from so far.
    pub positions: u64,
    /// The size of the training set in use.
    pub training_set: usize,
    /// The size of the validation set in use.
    pub validation_set: usize,
    /// The mean squared error of the steps since the last report.
    pub training_loss: f64,
    /// The mean squared error on the validation set.
    pub validation_loss: f64,
    /// The rank correlation with its labels; 0 if either is constant.
    pub spearman: f64,
    /// Whether validation stalled, so that both sets are doubled from here on.
    pub doubled: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Progress {
    positions: u64,
    doublings: u32,
    epoch: u64,
    /// How far into the epoch's order the run is.
    cursor: usize,
    /// The squared error since the last report, and of how many positions.
    error: (f64, u64),
    /// The lowest loss and the highest correlation on the present validation set.
    best: Option<(f64, f64)>,
}

/// Fits a model, a step at a time.
///
/// It starts on the first part of each set. When a validation betters neither the loss nor the
/// correlation, both parts double, as far as the data goes. No position ever changes sets.
///
/// On one kind of processor, the same settings and data give the same weights with any number of
/// threads, however often the run is resumed.
pub struct Trainer {
    settings: Settings,
    data: DataSet,
    fingerprint: u32,
    device: Device,
    weights: Weights,
    optimiser: Optimiser,
    progress: Progress,
    order: Vec<usize>,
}

impl Trainer {
    /// Starts from random weights.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or one of the two sets is empty.
    pub fn new(settings: Settings, data: DataSet, device: Device) -> Result<Self, Error> {
        settings.check()?;
        for (name, set) in [("training", &data.training), ("validation", &data.validation)] {
            if set.is_empty() {
                return Err(Error::Setting(format!("the data has no {name} positions")));
            }
        }
        let weights = Weights::random(settings.sizes, settings.scaling, settings.seed);
        let mut trainer = Self {
            settings,
            fingerprint: checkpoint::fingerprint(&data),
            data,
            device,
            optimiser: Optimiser::new(&weights),
            weights,
            progress: Progress::default(),
            order: Vec::new(),
        };
        trainer.shuffle();
        Ok(trainer)
    }

    /// The weights as they are now.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The positions learnt from so far.
    pub fn positions(&self) -> u64 {
        self.progress.positions
    }

    /// Whether that is all that the settings ask for.
    pub fn is_finished(&self) -> bool {
        self.progress.positions >= self.settings.positions
    }

    /// Learns from one batch. It validates and reports at each interval, and at the end.
    ///
    /// # Errors
    ///
    /// If the device fails, or the loss is no longer a number.
    pub fn step(&mut self) -> Result<Option<Report>, Error> {
        if self.is_finished() {
            return Ok(None);
        }
        let done = self.progress.positions;
        let count = (self.settings.positions - done).min(self.settings.batch as u64);
        let indices: Vec<usize> = (0..count).map(|_| self.next_index()).collect();
        let samples: Vec<_> = indices.into_iter().map(|index| self.data.training[index]).collect();
        let gradient = Model::new(&self.weights, &self.device)?.gradient(&samples)?;
        if !gradient.error.is_finite() {
            let problem =
                format!("the loss overflowed after {done} positions: lower the learning rate");
            return Err(Error::Computation(problem.into()));
        }
        self.optimiser.step(&mut self.weights, gradient.tensors, self.settings.rate(done));
        let Progress { positions, error, .. } = &mut self.progress;
        (*positions, *error) = (done + count, (error.0 + gradient.error, error.1 + count));
        let interval = self.settings.validation_interval;
        let is_due = done / interval < (done + count) / interval || self.is_finished();
        is_due.then(|| self.validate()).transpose()
    }

    /// How much of each set is in use.
    fn sets(&self) -> (usize, usize) {
        let (all, held_out) = (self.data.training.len(), self.data.validation.len());
        let factor = 2_usize.saturating_pow(self.progress.doublings);
        let first = self.settings.first_positions.min(all);
        let first_held_out = (held_out as u64 * first as u64).div_ceil(all as u64) as usize;
        (first.saturating_mul(factor).min(all), first_held_out.saturating_mul(factor).min(held_out))
    }

    fn shuffle(&mut self) {
        self.order = (0..self.sets().0).collect();
        Random::stream(self.settings.seed, self.progress.epoch).shuffle(&mut self.order);
    }

    fn start_epoch(&mut self) {
        (self.progress.epoch, self.progress.cursor) = (self.progress.epoch + 1, 0);
        self.shuffle();
    }

    fn next_index(&mut self) -> usize {
        if self.progress.cursor >= self.order.len() {
            self.start_epoch();
        }
        self.progress.cursor += 1;
        self.order[self.progress.cursor - 1]
    }

    fn validate(&mut self) -> Result<Report, Error> {
        let (training_set, validation_set) = self.sets();
        let (loss, spearman) = self.measure(validation_set)?;
        let best = self.progress.best.unwrap_or((f64::INFINITY, -1.0));
        let has_stalled = loss >= best.0 && spearman <= best.1;
        let doubled = has_stalled && training_set < self.data.training.len() && !self.is_finished();
        self.progress.best = (!doubled).then_some((loss.min(best.0), spearman.max(best.1)));
        if doubled {
            self.progress.doublings += 1;
            self.start_epoch();
        }
        let (error, count) = std::mem::take(&mut self.progress.error);
        Ok(Report {
            positions: self.progress.positions,
            training_set,
            validation_set,
            training_loss: error / count as f64,
            validation_loss: loss,
            spearman,
            doubled,
        })
    }

    /// The loss and the correlation on the first validation positions.
    fn measure(&self, count: usize) -> Result<(f64, f64), Error> {
        let samples = self.data.validation[..count].iter();
        let (positions, targets): (Vec<_>, Vec<f64>) = samples
            .map(|it| (it.position, f64::from(self.settings.scaling.target(it.centipawns.into()))))
            .unzip();
        let outputs = Model::new(&self.weights, &self.device)?.outputs(&positions)?;
        let outputs: Vec<f64> = outputs.into_iter().map(f64::from).collect();
        let error: f64 = outputs.iter().zip(&targets).map(|(a, b)| (a - b) * (a - b)).sum();
        Ok((error / count as f64, spearman(&outputs, &targets).unwrap_or(0.0)))
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Trainer");
        fields.field("settings", &self.settings).field("positions", &self.positions());
        fields.finish_non_exhaustive()
    }
}
