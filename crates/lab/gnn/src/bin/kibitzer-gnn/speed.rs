//! `kibitzer-gnn speed`: positions a second, from positions to outputs and to changed weights.

use std::{
    hint::black_box,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::Result;
use kibitzer_gnn::{
    GraphEvaluator, Model, Sizes,
    data::DataSet,
    training::{Settings, Trainer},
};
use rayon::prelude::*;

use crate::flags::DeviceFlags;

#[derive(clap::Args)]
pub struct Args {
    /// A folder that `kibitzer-gnn data` wrote
    folder: PathBuf,

    /// The widths of the node encoder, layers, gate and head
    #[arg(long, value_name = "WIDTHS", default_value_t = Sizes::REFERENCE)]
    sizes: Sizes,

    #[command(flatten)]
    device: DeviceFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (data, device) = (DataSet::open([&self.folder])?, self.device.open()?);
        let positions: Vec<_> = data.training().iter().take(512).map(|it| it.position).collect();
        let mut settings = Settings::default();
        (settings.sizes, settings.positions, settings.validation_interval) =
            (self.sizes, u64::MAX, u64::MAX);
        let mut trainer = Trainer::new(settings, data, device.clone())?;
        let (model, evaluator) =
            (Model::new(trainer.weights(), &device)?, GraphEvaluator::new(trainer.weights()));
        time("inference in batches", positions.len(), || {
            Ok(model.outputs(&positions).map(drop)?)
        })?;
        time("inference one by one", positions.len(), || {
            positions.par_iter().for_each(|position| _ = black_box(evaluator.run(position)));
            Ok(())
        })?;
        time("training", settings.batch, || Ok(trainer.step().map(drop)?))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn time(name: &str, positions: usize, mut work: impl FnMut() -> Result<()>) -> Result<()> {
    // The first round allocates, and is left out.
    work()?;
    let (start, mut done) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_secs(2) {
        work()?;
        done += positions;
    }
    let speed = done as f64 / start.elapsed().as_secs_f64();
    Ok(writeln!(io::stdout(), "{name}: {speed:.0} positions a second")?)
}
