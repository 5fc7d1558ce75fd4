//! `kibitzer train`: fits a network to labelled positions.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use kibitzer::{
    Network,
    train::{
        Kings, Report, Run, Settings, Trainer,
        data::{Amount, DataSet, Folder, Generator, SelfPlay, Split},
        loss_plot,
    },
};

use super::data::{progress_bar, show_counts};
use crate::{
    flags::{EvaluationFlags, count, jobs_or_cores},
    outcome::{Outcome, usage},
    output::{Output, OverwriteFlag, check_distinct},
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

    /// Changes nothing: a run always goes on from its checkpoint
    #[arg(long, hide = true)]
    resume: bool,

    #[command(flatten)]
    existing: OverwriteFlag,

    /// The time between checkpoints, which a stopped run goes on from when its command is given again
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
    #[arg(long, value_name = "FILE", value_parser = crate::flags::network_file())]
    start: Option<PathBuf>,

    /// Learn from a new variation of a position each time, labelled by this network
    #[arg(long, value_name = "FILE", value_parser = crate::flags::network_file())]
    teacher: Option<PathBuf>,

    /// The share of the positions that are varied
    #[arg(long, value_name = "SHARE", default_value_t = usual().varied_share, requires = "teacher")]
    varied_share: f32,

    /// How many pieces a variation tries to move or trade, on average
    #[arg(long, value_name = "N", default_value_t = usual().edits, requires = "teacher")]
    edits: usize,

    /// The positions of one step
    #[arg(long, value_name = "N", default_value_t = usual().batch)]
    #[arg(value_parser = kibitzer_text::count::<usize>)]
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

    /// The weight of a second, flatter loss, which tells large advantages apart
    #[arg(long, value_name = "WEIGHT", default_value_t = usual().lopsided_weight)]
    lopsided_weight: f32,

    /// Save time by learning from only a sample of the positions whose expected result is off by less
    #[arg(long, value_name = "ERROR", default_value_t = usual().skip_below)]
    skip_below: f32,

    /// Round weights that a smaller share of positions use more coarsely, so that the file compresses better
    #[arg(long, value_name = "SHARE", default_value_t = usual().rare_below)]
    rare_below: f32,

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
    /// The king's zone, with inputs for threats and pawn structure besides: the layout KT
    ZonesAndThreats,
    /// The same, with more inputs for tactics, material and pawns: the layout KM
    ZonesAndMotifs,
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
            Some(KingsFlag::ZonesAndThreats) => Kings::ZonesAndThreats,
            Some(KingsFlag::ZonesAndMotifs) => Kings::ZonesAndMotifs,
            None => start.and_then(|network| Kings::of(network.layout())).unwrap_or_default(),
        };
        (settings.batch, settings.seed) = (self.batch, self.seed);
        (settings.learning_rate, settings.weight_decay) = (self.learning_rate, self.weight_decay);
        (settings.result_weight, settings.skip_below) = (self.result_weight, self.skip_below);
        (settings.lopsided_weight, settings.rare_below) = (self.lopsided_weight, self.rare_below);
        (settings.varied_share, settings.edits) = (self.varied_share, self.edits);
        settings
    }
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let start = self.run.start.as_ref().map(Network::open).transpose()?;
        let teacher = self.run.teacher.as_ref().map(Network::open).transpose()?;
        let settings = self.run.settings(start.as_ref());
        settings.check().map_err(usage)?;
        let own_data = [self.output.with_added_extension("data")];
        let folders = if self.data.is_empty() { &own_data[..] } else { &self.data };
        let networks = [&self.run.start, &self.run.teacher, &self.evaluation.net];
        let files = folders.iter().chain(&self.validation).chain(networks.into_iter().flatten());
        let inputs = Vec::from_iter(files.cloned().chain(folders.iter().flat_map(Folder::files)));
        let run = Run::new(self.existing.open(&self.output, &inputs)?)
            .map_err(usage)?
            .with_checkpoint_interval(Duration::from_secs(self.checkpoint_every));
        self.existing.open_to_resume(run.checkpoint(), &inputs)?;
        let outputs = [&self.output, run.checkpoint(), &own_data[0]];
        check_distinct(outputs.into_iter().chain(self.plot.as_deref()))?;
        let plot = self.plot.as_ref().map(|path| self.existing.open(path, &inputs)).transpose()?;
        if self.data.is_empty() {
            self.make_data(&own_data[0])?;
        }
        let mut data = DataSet::open(folders)?;
        self.validation.iter().try_for_each(|file| data.add_file(file, Split::Validation))?;
        let mut trainer = Trainer::new(settings, data)?
            .with_jobs(jobs_or_cores(self.jobs))
            .with_backend(self.evaluation.simd);
        if let Some(start) = &start {
            trainer = trainer.with_start(start)?;
        }
        if let Some(teacher) = &teacher {
            trainer = trainer.with_teacher(teacher)?;
        }

        let (bar, mut out) =
            (progress_bar(Amount::new(None, Some(settings.positions))), Output::open("-")?);
        // A reader of the table that leaves must not end the run.
        let mut print = |line: &str| drop(bar.suspend(|| out.write_record(line)));
        print("     Positions  Training loss  Validation loss  Spearman\n");
        let mut printed = 0;
        let trainer = run.train(trainer, |trainer| {
            if bar.position() == 0 {
                // What a resumed run had done says nothing of its speed.
                bar.set_position(trainer.positions());
                bar.reset_eta();
            }
            bar.set_position(trainer.positions());
            trainer.reports()[printed..].iter().for_each(|report| print(&row(report)));
            printed = trainer.reports().len();
        })?;
        if let Some(plot) = plot {
            plot.finish_with(loss_plot(trainer.reports(), settings.positions))?;
        }
        Ok(Outcome::Done)
    }

    fn make_data(&self, path: &Path) -> anyhow::Result<()> {
        let evaluation = self.evaluation.load()?;
        let generator = Generator::new(evaluation.evaluator()).with_jobs(jobs_or_cores(self.jobs));
        let (mut play, positions) = (SelfPlay::default(), self.run.positions.div_ceil(EPOCHS));
        play.seed = self.run.seed;
        let recipe = generator
            .recipe(Some(&play))
            .with("teacher", self.evaluation.name(&evaluation)?)
            .with("positions", positions)
            .with_duplicate_filter((positions >> 19).max(1) as usize);
        let amount = Amount::new(None, Some(positions));
        generator.play_into(
            &mut Folder::open(path, recipe)?,
            &play,
            0..,
            amount,
            show_counts(amount),
        )?;
        Ok(())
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
