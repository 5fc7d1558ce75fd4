//! `kibitzer study`: strategies against a deep reference.

mod games;
mod grid;
mod plot;
mod reference;
mod row;
mod runner;
mod store;
mod table;

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::{ArgGroup, builder::RangedU64ValueParser, value_parser};
use kibitzer_analysis::{Budget, Settings, Strategy, quality::OPENING_PLIES};

use crate::{
    flags::{EvaluationFlags, OutsideFlags},
    outcome::Outcome,
    output::{Output, check_outputs},
};
use grid::GridFlags;
use reference::Reference;
use row::Row;
use runner::Runner;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("truth").required(true).args(["reference", "make_reference"])))]
pub struct Args {
    /// A PGN file; - is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,

    /// Score strategies against this deep analysis of the games
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,

    /// Write a reference instead, with so many nodes for each position
    #[arg(long, value_name = "N", conflicts_with_all = ["grid", "csv", "plot"], value_parser = value_parser!(u64).range(1..))]
    make_reference: Option<u64>,

    /// Use only the first so many games of the reference, or of the file when making one
    #[arg(long, value_name = "N")]
    games: Option<NonZeroUsize>,

    /// Write the table or the reference here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Also draw it as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Keep each finished game in this folder, and use it again
    #[arg(long, value_name = "FOLDER", default_value = "study-runs")]
    runs: PathBuf,

    /// How many searches run at a time. It never changes the results [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    jobs: Option<usize>,

    #[command(flatten)]
    grid: GridFlags,

    #[command(flatten)]
    evaluation: EvaluationFlags,

    #[command(flatten)]
    outside: OutsideFlags,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        self.check_outputs()?;
        match (&self.reference, self.make_reference) {
            (Some(reference), _) => self.score(reference).map(|()| Outcome::Done),
            (None, nodes) => self.make_reference(nodes.expect("one of the two is required")),
        }
    }

    fn make_reference(&self, nodes: u64) -> Result<Outcome> {
        let (games, outcome) = games::first(&self.file, self.most_games())?;
        let mut settings = Settings::new(Budget::PerSearch(nodes));
        settings.strategy = Strategy::SEQUENTIAL;
        let records = self.runner()?.run(settings, &games)?;
        let text = reference::text(&games, &records)?;
        Output::create(self.output.as_deref(), [])?.write(&text)?;
        Ok(outcome)
    }

    fn score(&self, path: &Path) -> Result<()> {
        let reference = Reference::read(path, &self.file, self.most_games())?;
        ensure!(
            !reference.games.is_empty(),
            "{}: no position is {OPENING_PLIES} plies or more into its game",
            path.display()
        );
        let runner = self.runner()?;
        let score =
            |settings| Row::new(settings, &runner.run(settings, &reference.games)?, &reference);
        let rows = self.grid.settings().into_iter().map(score).collect::<Result<Vec<_>>>()?;

        if let Some(path) = &self.csv {
            Output::create(Some(path), [])?.write(&table::csv(&rows))?;
        }
        if let Some(path) = &self.plot {
            Output::create(Some(path), [])?.write(&plot::svg(&rows)?)?;
        }
        Output::create(self.output.as_deref(), [])?.write(&table::text(&rows))
    }

    fn most_games(&self) -> usize {
        self.games.map_or(usize::MAX, NonZeroUsize::get)
    }

    fn runner(&self) -> Result<Runner<'_>> {
        let jobs = self.jobs.and_then(NonZeroUsize::new);
        Runner::new(&self.evaluation, &self.outside, jobs, &self.runs)
    }

    /// Outputs are written last, so that a run that fails leaves the old ones. What can be known to
    /// go wrong with them is found now.
    fn check_outputs(&self) -> Result<()> {
        let inputs = [&self.reference, &self.evaluation.net, &self.outside.engine];
        let inputs = inputs.into_iter().flatten().chain([&self.file]).map(PathBuf::as_path);
        let table = self.output.as_deref().unwrap_or(Path::new("-"));
        let outputs = [Some(table), self.csv.as_deref(), self.plot.as_deref()];
        check_outputs(outputs.into_iter().flatten(), inputs)
    }
}
