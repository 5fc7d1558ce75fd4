//! `kibitzer data`: labelled positions from self-play or from PGN files.

use std::{io, path::PathBuf};

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::eval::Tablebase;
use kibitzer::train::data::{
    Amount, Counts, Folder, Generator, Mover, PositionSource, Recipe, Sampling, SelfPlay,
};
use kibitzer_batch::{Input, Shard};
use kibitzer_pgn::Language;

use super::analyse::progress::Progress;
use crate::{
    engine_choice::EngineChoice,
    flags::{ReadingFlags, count, jobs_or_cores, tables},
    outcome::{Outcome, usage},
    output::{Output, print},
};

/// Stands for the digest of an input that cannot be read twice.
const PIPE: &str = "a pipe";

#[derive(clap::Args)]
#[command(after_help = "Without --label-nodes, a position's label is its static value by --net, \
    which also plays the self-play games.")]
pub struct Args {
    /// Sample the games of these PGN files; - is standard input [default: self-play]
    #[arg(value_name = "FILE", conflicts_with = "PlayFlags")]
    files: Vec<PathBuf>,

    /// The folder to write
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    /// Stop after this many games
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<u64>,

    /// Stop after the game that brings the training set to this size, such as 200M
    #[arg(long, value_name = "N", value_parser = count)]
    positions: Option<u64>,

    /// Add to a finished folder, with a larger --games or --positions. An unfinished run goes on anyway
    #[arg(long)]
    resume: bool,

    /// Take only game I and every Nth after it. --games and --positions count within the shard
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Decides the games and the sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Games at a time. The data is the same for any number [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,

    #[command(flatten)]
    play: PlayFlags,

    #[command(flatten)]
    sampling: SamplingFlags,

    /// Label by a search of so many nodes, ours or --engine's [default: by the static evaluation]
    #[arg(long, value_name = "N", help_heading = "Labels", value_parser = count)]
    label_nodes: Option<u64>,

    #[command(flatten)]
    engine: EngineChoice,

    #[command(flatten)]
    reading: ReadingFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Self-play")]
struct PlayFlags {
    /// Choose each move by a search of so many nodes, not by looking one ply ahead
    #[arg(long, value_name = "N", value_parser = count)]
    nodes: Option<u64>,

    /// How many random moves to evaluate for each one played [default: 5]
    #[arg(long, value_name = "N", conflicts_with = "nodes")]
    candidates: Option<std::num::NonZeroUsize>,

    /// The random plies that start a game
    #[arg(long, value_name = "N", default_value_t = SelfPlay::default().random_plies)]
    random_plies: usize,

    /// The chance that a later move is random; ten times that for a side that is two pawns ahead
    #[arg(long, value_name = "CHANCE", default_value_t = SelfPlay::default().random_moves,
        value_parser = share)]
    random_moves: f64,

    /// Sample only the positions that are played, not all that are evaluated
    #[arg(long)]
    played: bool,

    /// Also sample N copies of each undecided position, with some pieces moved or traded at random
    #[arg(long, value_name = "N", default_value_t = 0,
        value_parser = clap::value_parser!(u16).range(..=1000))]
    variations: u16,

    /// How many pieces a variation tries to move or trade, on average
    #[arg(long, value_name = "N", default_value_t = SelfPlay::default().edits as u8,
        value_parser = clap::value_parser!(u8).range(1..=100))]
    edits: u8,

    /// The share of games that start from a Chess960 position
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    chess960: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sampling")]
struct SamplingFlags {
    /// The chance that a position is kept
    #[arg(long, value_name = "CHANCE", default_value_t = Sampling::default().rate,
        value_parser = share)]
    rate: f64,

    /// The most positions from one game
    #[arg(long, value_name = "N")]
    cap: Option<std::num::NonZeroUsize>,

    /// Keep positions in which the side to move is in check
    #[arg(long)]
    keep_checks: bool,

    /// Keep positions in which a capture or a promotion wins material
    #[arg(long)]
    keep_captures: bool,

    /// The memory for finding duplicates: give a MiB for each million positions. 0 keeps them
    #[arg(long, value_name = "MIB", default_value_t = 64,
        value_parser = clap::value_parser!(u16).range(..=16_384))]
    duplicate_filter: u16,

    /// The share of games that go to the validation set
    #[arg(long, value_name = "SHARE", default_value_t = Sampling::default().validation_share,
        value_parser = share)]
    validation: f64,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        if self.files.is_empty() && self.games.or(self.positions).is_none() {
            return Err(usage("self-play needs --games or --positions"));
        }
        if self.engine.is_outside() && self.label_nodes.is_none() {
            return Err(usage("--engine needs --label-nodes"));
        }
        let evaluation = self.engine.evaluation.load()?;
        let mut generator = Generator::new(evaluation.evaluator())
            .with_sampling(self.sampling.sampling(self.seed))
            .with_jobs(jobs_or_cores(self.jobs));
        if let Some(nodes) = self.label_nodes {
            generator = generator.with_search_labels(self.engine.analyser()?, nodes);
        }
        let play = self.files.is_empty().then(|| self.play.rules(self.seed));
        let mut recipe = generator
            .recipe(play.as_ref())
            .with("teacher", self.engine.evaluation.name(&evaluation)?)
            .with("shard", self.shard.map_or("1/1".into(), String::from))
            .with_duplicate_filter(self.sampling.duplicate_filter.into());
        for (name, value) in &self.engine.settings() {
            recipe = recipe.with(&format!("option {name}"), value);
        }
        for (name, value) in &self.engine.outside.hidden_option {
            recipe = recipe.with_secret(&format!("option {name}"), value);
        }
        if !self.engine.evaluation.syzygy.is_empty() {
            recipe = recipe.with("tables", tables(&self.engine.evaluation.syzygy)?.name());
        }
        let input = self.reading.input(&self.files)?.with_shard(self.shard);
        if play.is_none() {
            recipe = recipe.with("input", self.identify(&input)?);
            if input.options().language != Language::ENGLISH {
                recipe = recipe.with("language", input.options().language);
            }
        }
        let mut folder = self.open(recipe, &input)?;
        let (amount, skipped) = (Amount::new(self.games, self.positions), Progress::without_bar());
        let counts = if let Some(play) = play {
            let (first, stride) = self.shard.map_or((1, 1), |it| (it.index(), it.count()));
            let numbers = (u64::from(first) - 1..).step_by(stride as usize);
            generator.play_into(&mut folder, &play, numbers, amount, show_counts(amount))?
        } else {
            let games = input.games(&skipped).map(|it| it.game);
            generator.sample_into(&mut folder, games, amount, show_counts(amount))?
        };
        let Counts { games, training, validation, duplicates, .. } = counts;
        print(format!(
            "{games} games: {training} training and {validation} validation positions, \
             {duplicates} duplicates dropped\n"
        ))?;
        Ok(skipped.outcome())
    }

    /// The input by its content, so that a resumed run is sure to meet the same games.
    fn identify(&self, input: &Input) -> anyhow::Result<String> {
        match input.digest() {
            Some(digest) => Ok(digest),
            None if self.resume => Err(usage("--resume needs files, not pipes")),
            None => Ok(PIPE.into()),
        }
    }

    fn open(&self, recipe: Recipe, input: &Input) -> anyhow::Result<Folder> {
        let engine_files = self.engine.files();
        let inputs = input.files().iter().chain(&engine_files);
        for file in Folder::files(&self.output) {
            Output::stream(file, io::sink()).refuse_inputs(inputs.clone())?;
        }
        let is_from_pipe = recipe.get("input") == Some(PIPE);
        let (folder, name) = (Folder::open(&self.output, recipe)?, self.output.display());
        ensure!(
            !is_from_pipe || folder.counts().games == 0,
            "{name} holds the games of a pipe, so it cannot be added to"
        );
        ensure!(
            self.resume || !folder.is_finished(),
            "{name} exists; to add to the data there, give --resume"
        );
        Ok(folder)
    }
}

pub fn progress_bar(amount: Amount) -> ProgressBar {
    let template = match (amount.positions, amount.games) {
        (Some(_), _) => "{wide_bar} {human_pos}/{human_len} positions, {eta} left",
        (_, Some(_)) => "{wide_bar} {human_pos}/{human_len} games, {eta} left",
        _ => "{spinner} {human_pos} games",
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(amount.positions.or(amount.games).unwrap_or(0)).with_style(style)
}

pub fn show_counts(amount: Amount) -> impl Fn(Counts) {
    let bar = progress_bar(amount);
    move |counts| bar.set_position(amount.positions.map_or(counts.games, |_| counts.training))
}

impl PlayFlags {
    fn rules(&self, seed: u64) -> SelfPlay {
        let mut rules = SelfPlay::default();
        let one_ply = self.candidates.map(|candidates| Mover::OnePly(candidates.get()));
        (rules.seed, rules.mover) =
            (seed, self.nodes.map(Mover::Search).or(one_ply).unwrap_or(rules.mover));
        (rules.random_plies, rules.random_moves) = (self.random_plies, self.random_moves);
        rules.source = if self.played { PositionSource::Played } else { PositionSource::Evaluated };
        (rules.variations, rules.chess960) = (self.variations.into(), self.chess960);
        rules.edits = self.edits.into();
        rules
    }
}

impl SamplingFlags {
    fn sampling(&self, seed: u64) -> Sampling {
        let mut sampling = Sampling::default();
        (sampling.seed, sampling.rate, sampling.cap) = (seed, self.rate, self.cap.map(Into::into));
        (sampling.keep_checks, sampling.keep_captures) = (self.keep_checks, self.keep_captures);
        sampling.validation_share = self.validation;
        sampling
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected 0 to 1")
}
