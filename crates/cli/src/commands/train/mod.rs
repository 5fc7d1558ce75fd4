//! `kibitzer train`: fits a network to labelled positions.

mod plot;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::{
    Network,
    nnue::Compression,
    train::{
        Kings, Report, Settings, Trainer,
        data::{DataSet, Generator, SelfPlay, Split},
    },
};

use super::data::{self, Amount, Job};
use crate::{
    flags::{EvaluationFlags, count, jobs_or_cores},
    outcome::{Outcome, usage},
    output::{Output, refuse_to_overwrite},
};

/// How often each position of data that is made on the spot is learnt from.
const EPOCHS: u64 = 2;

#[derive(clap::Args)]
pub struct Args {
    /// Folders from `kibitzer data`, or files of bullet's records [default: self-play, with the
    /// evaluation as the teacher, kept in the output's name plus .data]
    #[arg(value_name = "DATA", conflicts_with_all = ["net", "classical"])]
    data: Vec<PathBuf>,

    /// A file of records to validate on, besides those of the folders. May be repeated
    #[arg(long, value_name = "FILE")]
    validation: Vec<PathBuf>,

    /// Where to write the network
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Draw the losses here, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Go on from the checkpoint (the output's name plus .checkpoint), if there is one
    #[arg(long)]
    resume: bool,

    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    checkpoint_every: u64,

    /// Threads. The network is the same for any number [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,

    #[command(flatten)]
    run: RunFlags,

    #[command(flatten)]
    evaluation: EvaluationFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Training")]
struct RunFlags {
    /// The width of the network, a multiple of 32 [default: that of --start, or else 64]
    #[arg(long, value_name = "N")]
    width: Option<usize>,

    /// What chooses the first layer's weights [default: that of --start, or else zones]
    #[arg(long, value_name = "BY")]
    kings: Option<KingsFlag>,

    /// How many positions to learn from in all, such as 2G
    #[arg(long, value_name = "N", default_value = "40M", value_parser = count)]
    positions: u64,

    /// Start from this network's weights, not from random ones
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,

    /// The positions of one step
    #[arg(long, value_name = "N", default_value_t = usual().batch)]
    batch: usize,

    /// The highest learning rate. It falls to zero in a straight line
    #[arg(long, value_name = "RATE", default_value_t = usual().learning_rate)]
    learning_rate: f32,

    /// How strongly weights are drawn to zero
    #[arg(long, value_name = "RATE", default_value_t = usual().weight_decay)]
    weight_decay: f32,

    /// The share of the game's result in the target; the rest is the score
    #[arg(long, value_name = "SHARE", default_value_t = usual().result_weight)]
    result_weight: f32,

    /// Decides the first weights and the order of the data
    #[arg(long, value_name = "N", default_value_t = usual().seed)]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KingsFlag {
    /// The king's zone, of 8: the layout KZ
    Zones,
    /// The king's square, of 32: Stockfish's layout HM
    Squares,
}

fn usual() -> Settings {
    Settings::new(64, 1)
}

impl RunFlags {
    fn settings(&self, start: Option<&Network>) -> Settings {
        let width = self.width.or(start.map(|network| network.layout().width()));
        let mut settings = Settings::new(width.unwrap_or(usual().width), self.positions);
        settings.kings = match self.kings {
            Some(KingsFlag::Zones) => Kings::Zones,
            Some(KingsFlag::Squares) => Kings::Squares,
            None => start.and_then(|network| Kings::of(network.layout())).unwrap_or_default(),
        };
        (settings.batch, settings.seed) = (self.batch, self.seed);
        (settings.learning_rate, settings.weight_decay) = (self.learning_rate, self.weight_decay);
        settings.result_weight = self.result_weight;
        settings
    }
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let start = self.run.start.as_ref().map(Network::open).transpose()?;
        let settings = self.run.settings(start.as_ref());
        settings.check().map_err(usage)?;
        let checkpoint = self.output.with_added_extension("checkpoint");
        self.check_outputs(&checkpoint)?;

        let mut trainer = Trainer::new(settings, self.data_set(&settings)?)?
            .with_jobs(jobs_or_cores(self.jobs))
            .with_backend(self.evaluation.simd);
        if let Some(start) = &start {
            trainer = trainer.with_start(start)?;
        }
        if checkpoint.exists() {
            trainer = trainer.resume(&checkpoint)?;
        } else {
            // A folder that cannot be written to shows now, not after the first minute.
            trainer.save(&checkpoint)?;
        }
        self.train(&mut trainer, &checkpoint)?;

        let network = trainer.weights().build();
        let saved = network.export().with_compression(Compression::Leb128).save(&self.output);
        saved.with_context(|| format!("cannot write to {}", self.output.display()))?;
        std::fs::remove_file(&checkpoint).with_context(|| checkpoint.display().to_string())?;
        Ok(Outcome::Done)
    }

    fn check_outputs(&self, checkpoint: &Path) -> anyhow::Result<()> {
        let inputs = self.data.iter().chain(&self.validation).chain(&self.run.start);
        let inputs = inputs.chain(&self.evaluation.net).map(PathBuf::as_path);
        for output in [&self.output].into_iter().chain(&self.plot) {
            ensure!(!output.is_dir(), "cannot write to {}: it is a folder", output.display());
            refuse_to_overwrite(output, inputs.clone())?;
        }
        if self.output.as_os_str() == "-" || self.plot.as_ref() == Some(&self.output) {
            return Err(usage("--output must be a file of its own"));
        }
        ensure!(
            self.resume || !checkpoint.exists(),
            "{} is from an unfinished run: give --resume, or delete it",
            checkpoint.display()
        );
        Ok(())
    }

    fn data_set(&self, settings: &Settings) -> anyhow::Result<DataSet> {
        let mut data = match self.data.is_empty() {
            true => DataSet::open([self.make_data(settings)?])?,
            false => DataSet::open(&self.data)?,
        };
        self.validation.iter().try_for_each(|file| data.add_file(file, Split::Validation))?;
        Ok(data)
    }

    fn make_data(&self, settings: &Settings) -> anyhow::Result<PathBuf> {
        let (evaluation, path) =
            (self.evaluation.load()?, self.output.with_added_extension("data"));
        let generator = Generator::new(evaluation.evaluator()).with_jobs(jobs_or_cores(self.jobs));
        let (mut play, positions) = (SelfPlay::default(), settings.positions.div_ceil(EPOCHS));
        play.seed = settings.seed;
        let recipe = generator
            .recipe(Some(&play))
            .with("teacher", self.evaluation.name(&evaluation)?)
            .with("positions", positions)
            .with_duplicate_filter((positions >> 19).max(1) as usize);
        let job =
            Job::open(&path, recipe, Amount { games: None, positions: Some(positions) }, true)?;
        data::play(job, &generator, &play, None)?;
        Ok(path)
    }

    fn train(&self, trainer: &mut Trainer, checkpoint: &Path) -> anyhow::Result<()> {
        let template = "{wide_bar} {human_pos}/{human_len} positions, {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(self.run.positions)
            .with_style(style)
            .with_position(trainer.positions());
        bar.reset_eta();
        let (mut out, mut saved) = (Output::create(None, [])?, Instant::now());
        // The table is a side show: a reader that leaves must not end the run.
        let mut print = |line: &str| drop(bar.suspend(|| out.write(line)));
        print("     Positions  Training loss  Validation loss  Spearman\n");
        trainer.reports().iter().for_each(|report| print(&row(report)));
        self.draw(trainer.reports())?;
        while !trainer.is_finished() {
            if let Some(report) = trainer.step()? {
                print(&row(&report));
                self.draw(trainer.reports())?;
            }
            bar.set_position(trainer.positions());
            if saved.elapsed() >= Duration::from_secs(self.checkpoint_every) {
                trainer.save(checkpoint)?;
                saved = Instant::now();
            }
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn draw(&self, reports: &[Report]) -> anyhow::Result<()> {
        let Some(path) = &self.plot else { return Ok(()) };
        Output::create(Some(path), [])?.write(&plot::svg(reports, self.run.positions)?)
    }
}

fn row(report: &Report) -> String {
    let validation = report.validation.map(|it| format!("{:17.6}{:10.4}", it.loss, it.spearman));
    format!(
        "{:14}{:15.6}{}\n",
        report.positions,
        report.training_loss,
        validation.unwrap_or_default()
    )
}
