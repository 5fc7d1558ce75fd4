//! `kibitzer-gnn data`: labelled positions from self-play or from PGN files.

use std::{
    fs::File,
    io::{self, Read, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
    time::SystemTime,
};

use anyhow::{Context, Result, anyhow};
use kibitzer::{Analyser, Engine, Evaluation, Network};
use kibitzer_data::{EmptyGames, Recipe, Stop};
use kibitzer_gnn::{
    Scaling,
    data::{DataSet, Format, Generator, Mover, PositionSource, SampledGame, Sampling, SelfPlay},
};
use kibitzer_uci::Program;

use crate::{
    flags::{JobsFlag, progress_bar},
    games::Games,
    journal::Journal,
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Storage {
    /// About 60 bytes for a position
    Epd,
    /// Graphs that h5py opens: about 10 kB for a position
    Hdf5,
}

#[derive(clap::Args)]
pub struct Args {
    /// Sample the games of these PGN files. It needs the `pgn` feature [default: self-play]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The folder to write, once all the positions are labelled. A stopped run goes on when its command is given again
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    /// Stop after the game that brings the training set to this size
    #[arg(long, value_name = "N", default_value_t = 300_000)]
    #[arg(value_parser = kibitzer_text::count::<usize>)]
    positions: usize,

    /// How to store them
    #[arg(long, value_name = "NAME", default_value = "epd")]
    format: Storage,

    /// The scaling of the HDF5 files' targets: log or linear
    #[arg(long, value_name = "NAME", default_value_t)]
    scaling: Scaling,

    /// Decides the games and the sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Self-play makes the best of about so many random moves, by the evaluation
    #[arg(long, value_name = "N", default_value = "12", conflicts_with = "files")]
    candidates: NonZeroUsize,

    /// The chance that a position is kept
    #[arg(long, value_name = "CHANCE", default_value_t = 0.1, value_parser = share)]
    rate: f64,

    /// The most positions from one game
    #[arg(long, value_name = "N")]
    cap: Option<NonZeroUsize>,

    /// The share of games that go to the validation set
    #[arg(long, value_name = "SHARE", default_value_t = 0.02, value_parser = share)]
    validation: f64,

    /// Label by a search of so many nodes
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    label_nodes: u64,

    /// Play and label with this NNUE network, not Kibitzer's default one
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,

    /// Label with this UCI engine
    #[arg(long, value_name = "PROGRAM")]
    engine: Option<PathBuf>,

    #[command(flatten)]
    jobs: JobsFlag,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected 0 to 1")
}

/// Tells a file by its content. No two runs are taken to read the same from a pipe.
fn checksum(path: &Path) -> io::Result<String> {
    if !kibitzer_files::is_regular(path) {
        return Ok(format!(
            "a pipe at {}",
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos()
        ));
    }
    let (mut file, mut hasher, mut piece) =
        (File::open(path)?, crc32fast::Hasher::new(), [0; 1 << 16]);
    while let length @ 1.. = file.read(&mut piece)? {
        hasher.update(&piece[..length]);
    }
    Ok(format!("{:08x}", hasher.finalize()))
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let generator = self.generator()?;
        let mut games = Games::open(&self.files)?;
        let (mut data, mut saved) = (DataSet::default(), 0);
        let mut journal =
            Journal::open(&self.output, &self.recipe(&generator)?, |split, samples| {
                if data.training().len() < self.positions {
                    samples.into_iter().for_each(|sample| data.insert(split, sample));
                }
                saved += 1;
            })?;
        let (bar, mut empty_games) = (progress_bar(self.positions as u64), EmptyGames::default());
        let has_enough = data.training().len() >= self.positions;
        let add = |game: SampledGame| -> Result<()> {
            journal.add(game.split, &game.samples)?;
            let before = data.training().len();
            data.add(&game);
            let count = data.training().len();
            bar.set_position(count as u64);
            match count >= self.positions {
                true => Err(Stop::Enough.into()),
                false => Ok(empty_games.note(count > before || !self.files.is_empty())?),
            }
        };
        let ended = match self.files.is_empty() {
            _ if has_enough => Ok(()),
            true => generator.play(&self.self_play(), saved as u64.., add),
            false => generator.sample(games.by_ref().skip(saved), add),
        };
        bar.finish_and_clear();
        let (training, validation) = (data.training().len(), data.validation().len());
        let ended = ended.or_else(|error| match error.downcast_ref() {
            Some(Stop::Enough) => Ok(()),
            _ => Err(error),
        });
        if training + validation == 0 {
            journal.discard()?;
            return ended.and(Err(anyhow!("the files gave no positions")));
        }
        // After a failure, the journal keeps what was labelled.
        ended?;
        let format = match self.format {
            Storage::Epd => Format::Epd,
            Storage::Hdf5 => Format::Hdf5(self.scaling),
        };
        journal.finish(&data, format)?;
        writeln!(io::stdout(), "{training} training and {validation} validation positions")?;
        if validation == 0 && self.validation > 0.0 {
            crate::warn("no game went to validation, which training needs: raise --validation");
        }
        Ok(if games.any_skipped { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// All that decides the games and their labels. The amount and the format may change.
    fn recipe(&self, generator: &Generator) -> Result<Recipe> {
        let mut recipe = generator.recipe(self.files.is_empty().then(|| self.self_play()).as_ref());
        let games = kibitzer_text::files(&self.files, &["pgn"])?;
        for (number, path) in (1..).zip(games.iter().chain(&self.net)) {
            let checksum = checksum(path).with_context(|| path.display().to_string())?;
            recipe = recipe.with(&format!("input {number}"), checksum);
        }
        Ok(recipe)
    }

    fn generator(&self) -> Result<Generator> {
        let network = self.net.as_ref().map(Network::open).transpose()?;
        let teacher = network.map_or_else(Evaluation::default, Evaluation::from);
        let labeller: Box<dyn Analyser> = match &self.engine {
            Some(path) => Box::new(Program::new(path).start().context("--engine")?),
            None => Box::new(Engine::with_evaluation(teacher.clone())),
        };
        let mut sampling = Sampling::default();
        (sampling.seed, sampling.rate, sampling.cap) =
            (self.seed, self.rate, self.cap.map(Into::into));
        // No search stands behind this model, so it has to judge checks and captures itself.
        (sampling.keep_checks, sampling.keep_captures) = (true, true);
        sampling.validation_share = self.validation;
        let generator = Generator::new(teacher.evaluator()).with_sampling(sampling);
        Ok(generator.with_search_labels(labeller, self.label_nodes).with_jobs(self.jobs.count()))
    }

    fn self_play(&self) -> SelfPlay {
        let mut play = SelfPlay::default();
        (play.seed, play.mover) = (self.seed, Mover::OnePly(self.candidates.get()));
        play.source = PositionSource::Played;
        play
    }
}
