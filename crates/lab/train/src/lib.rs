//! A fast CPU trainer for NNUE chess networks.
//!
//! ```
//! use kibitzer_eval::Classical;
//! use kibitzer_train::data::{DataSet, Folder, Generator, SelfPlay};
//! use kibitzer_train::{Output, Run, Settings, Trainer};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let path = scratch.path().join("data");
//! // Self-play, with the positions that the players look at labelled by their evaluator.
//! let (generator, play) = (Generator::new(Classical), SelfPlay::default());
//! let mut folder = Folder::open(&path, generator.recipe(Some(&play)))?;
//! generator.play(&play, 0..5, |game| folder.add(&game))?;
//! folder.commit()?;
//!
//! let trainer = Trainer::new(Settings::new(32, 50_000), DataSet::open([&path])?)?;
//! Run::new(Output::open(path.join("small.nnue"))?)?.train(trainer, |_trainer| ())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`data`], the `kibitzer-data` crate, samples and labels positions, and stores them as the `bullet` trainer's records.
//! - A [`Trainer`] fits a network to them, and a [`Run`] keeps its checkpoints.
//! - [`validate`] scores a network against labels, and [`calibrate`] fits its win/draw/loss model.
//!
//! The same settings give the same data and the same network, whatever the processor and the
//! number of threads.

#![forbid(unsafe_code)]

mod calibrate;
mod metrics;
mod plot;
mod run;
mod trainer;

pub use calibrate::{CalibrateError, calibrate};
pub use kibitzer_board as board;
pub use kibitzer_data as data;
pub use kibitzer_eval as eval;
pub use kibitzer_files::Output;
pub use kibitzer_nnue as nnue;
pub use metrics::{Validation, validate};
pub use plot::loss_plot;
pub use run::Run;
pub use trainer::{Kings, Report, Settings, TrainError, Trainer};
