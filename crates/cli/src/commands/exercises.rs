use std::path::PathBuf;

use anyhow::ensure;
use kibitzer_analysis::{Budget, Settings, Strategy};
use kibitzer_batch::{Format, Reports, is_regular, split_into_studies};
use kibitzer_report::{ExerciseReport, archive::Form};

use super::analyse::{engine::EngineFlags, format::ReportFlags, progress::Progress};
use crate::{
    flags::count,
    outcome::{Outcome, usage, warn},
};

#[derive(clap::Args)]
#[command(
    after_help = "The format is pgn, which imports into a Lichess study; csv, in the columns of \
    Lichess's puzzles; or html, the review page with exercises to try."
)]
pub struct Args {
    /// What `analyse` wrote as jsonl, plain or compressed, or folders of it; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    output: ReportFlags,

    /// Take only the errors of the player whose name has these words
    #[arg(long, value_name = "NAME")]
    player: Option<String>,

    /// The nodes for making sure of each move of a solution
    #[arg(long, value_name = "N", default_value = "400k", value_parser = count)]
    nodes: u64,

    /// Also copy NAME.pgn to NAME.1.pgn, NAME.2.pgn and so on, with the 64 that a Lichess study takes in each
    #[arg(long)]
    studies: bool,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let format = self.output.format(Format::Stored(Form::Pgn));
        let is_known = matches!(format, Format::Stored(Form::Pgn) | Format::Csv | Format::Html);
        ensure!(is_known, usage("exercises are written as pgn, csv or html"));
        let (path, is_pgn) = (&self.output.file.path, format == Format::Stored(Form::Pgn));
        ensure!(!self.studies || is_pgn && is_regular(path), usage("--studies needs -o NAME.pgn"));
        let files = self.output.file.inputs(&self.files, &["jsonl"])?;
        let reports = Reports::new(&files)?.with_player(self.player);
        let settings =
            Settings::new(Budget::PerSearch(self.nodes)).with_strategy(Strategy::INDEPENDENT);
        let (analyst, provenance) = self.engine.analyst(settings)?;
        let progress = &Progress::without_total();
        let output = self.output.file.open([files, self.engine.files()].concat())?;
        let output = progress.around(output, path);
        let count = reports.write_exercises((&analyst, &provenance), output, format, progress)?;
        let most = ExerciseReport::STUDY_CHAPTERS;
        if count == 0 {
            warn("no error in these games had exactly one good alternative");
        } else if self.studies {
            split_into_studies(path, self.output.file.existing.overwrite)?;
        } else if count > most && is_pgn {
            warn(format_args!(
                "a Lichess study takes {most} of these {count} exercises; see --studies"
            ));
        }
        Ok(progress.outcome())
    }
}
