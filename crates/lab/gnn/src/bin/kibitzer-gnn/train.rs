//! `kibitzer-gnn train`.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Result, ensure};
use kibitzer_files::Output;
use kibitzer_gnn::{
    Scaling, Sizes,
    data::DataSet,
    training::{Report, Settings, Trainer},
};

use crate::flags::{DeviceFlags, progress_bar};

#[derive(clap::Args)]
#[command(after_help = "Each validation writes OUTPUT.checkpoint, which the same command goes on \
    from. When one betters neither the loss nor the Spearman correlation, both sets double, as far as the data goes.")]
pub struct Args {
    /// Folders that `kibitzer-gnn data` wrote
    #[arg(value_name = "FOLDER", required = true)]
    folders: Vec<PathBuf>,

    /// The safetensors file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The widths of the node encoder, layers, gate and head. The reference is 512,256,256,128
    #[arg(long, value_name = "WIDTHS", default_value_t = Settings::default().sizes)]
    sizes: Sizes,

    /// What the model learns to give: log or linear
    #[arg(long, value_name = "NAME", default_value_t)]
    scaling: Scaling,

    /// How many positions to learn from. The data is gone through as often as that takes
    #[arg(long, value_name = "N", default_value_t = Settings::default().positions)]
    #[arg(value_parser = kibitzer_text::count::<u64>)]
    positions: u64,

    /// The size of the training set until validation first stalls
    #[arg(long, value_name = "N", default_value_t = Settings::default().first_positions)]
    #[arg(value_parser = kibitzer_text::count::<usize>)]
    first_positions: usize,

    /// The positions between two validations
    #[arg(long, value_name = "N", default_value_t = Settings::default().validation_interval)]
    #[arg(value_parser = kibitzer_text::count::<u64>)]
    validation_interval: u64,

    /// The positions of one step
    #[arg(long, value_name = "N", default_value_t = Settings::default().batch)]
    #[arg(value_parser = kibitzer_text::count::<usize>)]
    batch: usize,

    /// The highest learning rate
    #[arg(long, value_name = "RATE", default_value_t = Settings::default().learning_rate)]
    learning_rate: f64,

    /// Decides the first weights and the order of the positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Replace a file that holds games, analysis or weights, once the new one is whole
    #[arg(long)]
    overwrite: bool,

    /// Changes nothing: a run always goes on from its checkpoint
    #[arg(long, hide = true)]
    resume: bool,

    #[command(flatten)]
    device: DeviceFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let checkpoint = self.output.with_added_extension("checkpoint");
        let output = Output::open(&self.output)?.with_overwrite(self.overwrite);
        ensure!(output.path().is_some(), "--output must be a file");
        let sets = ["training.epd", "validation.epd"];
        output.refuse_inputs(self.folders.iter().flat_map(|it| sets.map(|name| it.join(name))))?;
        output.check_replaceable()?;
        let data = DataSet::open(&self.folders)?;
        let mut trainer = Trainer::new(self.settings(), data, self.device.open()?)?;
        if checkpoint.exists() {
            trainer = trainer.resume(&checkpoint)?;
        }
        // Finds out now whether it can be written.
        trainer.save(&checkpoint)?;
        let bar = progress_bar(self.positions).with_position(trainer.positions());
        print("positions  training set  training loss  validation loss  Spearman");
        while !trainer.is_finished() {
            if let Some(report) = trainer.step()? {
                trainer.save(&checkpoint)?;
                bar.suspend(|| print(&row(report)));
            }
            bar.set_position(trainer.positions());
        }
        bar.finish_and_clear();
        output.finish_with(trainer.weights().to_bytes())?;
        fs::remove_file(checkpoint)?;
        Ok(ExitCode::SUCCESS)
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.sizes, settings.scaling, settings.seed) = (self.sizes, self.scaling, self.seed);
        (settings.positions, settings.first_positions) = (self.positions, self.first_positions);
        (settings.batch, settings.learning_rate) = (self.batch, self.learning_rate);
        settings.validation_interval = self.validation_interval;
        settings
    }
}

/// The weights are the result, so a run goes on when nobody reads its log.
fn print(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

fn row(report: Report) -> String {
    let Report { positions, training_set, training_loss, validation_loss, spearman, .. } = report;
    let note = if report.doubled { "  stalled: both sets double" } else { "" };
    format!(
        "{positions:9} {training_set:13} {training_loss:14.4} {validation_loss:16.4} {spearman:9.4}{note}"
    )
}
