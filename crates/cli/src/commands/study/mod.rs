//! `kibitzer study`: strategies against Lichess's scores or a deep reference.

mod grid;

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kibitzer_pgn::{Options, Reader};
use kibitzer_study::{Progress, Reference, Study};

use super::analyse::engine::EngineFlags;
use crate::{
    flags::{ReadingFlags, count},
    outcome::{Outcome, warn, with_causes},
    output::{OutputFlags, check_distinct, describe},
};
use grid::GridFlags;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("truth").args(["reference", "make_reference"])))]
pub struct Args {
    /// A PGN file, plain or compressed, or a folder of them; - is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,

    /// Score strategies against this deep analysis of the games [default: their [%eval] comments]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,

    /// Write a reference instead, with so many nodes for each position
    #[arg(long, value_name = "N", conflicts_with_all = ["grid", "csv", "plot", "refit"], value_parser = count)]
    make_reference: Option<u64>,

    /// Put each analysis on the reference's scale first, to see what its search knows
    #[arg(long)]
    refit: bool,

    /// Use only the first so many games of the reference, or of the file when making one
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<u64>,

    #[command(flatten)]
    output: OutputFlags,

    /// Also write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Also draw it as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Keep each finished game in this folder, and use it again
    #[arg(long, value_name = "FOLDER", default_value = "study-runs")]
    runs: PathBuf,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    grid: GridFlags,

    #[command(flatten)]
    reading: ReadingFlags,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let input = self.reading.input(std::slice::from_ref(&self.file))?;
        let inputs = [&self.engine.files(), self.reference.as_slice(), input.files()].concat();
        let paths = [Some(&*self.output.path), self.csv.as_deref(), self.plot.as_deref()];
        check_distinct(paths.into_iter().flatten())?;
        let open = |path: &Path| self.output.existing.open(path, &inputs);
        let (table, csv) = (open(&self.output.path)?, self.csv.as_deref().map(open).transpose()?);
        let plot = self.plot.as_deref().map(open).transpose()?;

        let name = describe(&self.file, "standard input");
        let text = kibitzer_text::joined(input.files().to_vec(), input.options().encoding);
        let pgn =
            Reader::with_options(text, Options::default().with_language(input.options().language));
        let most = self.games.and_then(|games| games.try_into().ok()).unwrap_or(usize::MAX);
        let study = || with_bar(self.engine.study(self.runs.clone())?);
        let mut outcome = Outcome::Done;
        let text = if let Some(nodes) = self.make_reference {
            let mut skip = |error| {
                warn(format_args!("{name}: {}", with_causes(&error)));
                outcome = Outcome::Incomplete;
            };
            let games = kibitzer_study::games(pgn).filter_map(|game| game.map_err(&mut skip).ok());
            let games: Vec<_> = games.take(most).collect();
            ensure!(!games.is_empty(), "{name}: no games");
            study()?.make_reference(&games, nodes)?
        } else {
            let reference = match &self.reference {
                Some(path) => {
                    let read = || anyhow::Ok(Reference::read(File::open(path)?, pgn, most)?);
                    read().with_context(|| path.display().to_string())?
                }
                None => Reference::of_judged(pgn, most).context(name)?,
            };
            let scores =
                study()?.with_refit(self.refit).score(&reference, self.grid.grid().settings())?;
            if let Some(csv) = csv {
                csv.finish_with(scores.csv())?;
            }
            if let Some(plot) = plot {
                plot.finish_with(scores.svg()?)?;
            }
            scores.to_string()
        };
        table.finish_with(text)?;
        Ok(outcome)
    }
}

pub fn with_bar(study: Study<'static>) -> Result<Study<'static>> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} positions, {eta} left")?;
    let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
    Ok(study.on_progress(move |progress| match progress {
        Progress::Run(settings, positions) => {
            bar.reset();
            bar.set_length(positions);
            let nodes = settings.budget.nodes().unwrap_or(0);
            bar.set_message(format!("{} at {nodes} nodes", settings.strategy));
        }
        _ => bar.inc(1),
    }))
}
