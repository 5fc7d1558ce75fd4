use std::path::PathBuf;

use clap::ValueEnum;
use kibitzer_analysis::{Budget, Strategy};
use kibitzer_batch::{PositionFormat, Positions};
use kibitzer_report::TestPosition;

use super::analyse::{engine::EngineFlags, progress::Progress, search::LimitFlags};
use crate::{
    outcome::{Outcome, warn},
    output::{OutputFlags, format_by_extension},
};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The lines of each position, with scores from White's side
    #[value(alias = "txt")]
    Text,
    /// One JSON object for each position
    Jsonl,
    /// A row for each line
    Csv,
    /// Each record with acd, acn, ce, pm and pv
    Epd,
}

#[derive(clap::Args)]
#[command(
    after_help = "Records with bm, am or dm are scored as a test suite. A bad line is reported by \
    its number. The others go on, and the exit status is 1."
)]
pub struct Args {
    /// Lists of FEN or EPD, plain or compressed, or folders of them; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "fen")]
    files: Vec<PathBuf>,

    /// Search this position. May be repeated
    #[arg(long)]
    fen: Vec<TestPosition>,

    #[command(flatten)]
    output: OutputFlags,

    /// What to write [default: what the output file's extension names, or else text]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let format = match self.format.or_else(|| format_by_extension(&self.output.path)) {
            None | Some(Format::Text) => PositionFormat::Text,
            Some(Format::Jsonl) => PositionFormat::Jsonl,
            Some(Format::Csv) => PositionFormat::Csv,
            Some(Format::Epd) => PositionFormat::Epd,
        };
        let files = self.output.inputs(&self.files, &["epd", "fen"])?;
        let positions = Positions::new(self.fen, &files)?;
        let (analyst, provenance) = self.engine.analyst(self.limits.settings(
            Budget::PerSearch,
            100_000,
            Strategy::INDEPENDENT,
        ))?;
        let progress = &Progress::without_total();
        let output = self.output.open([files, self.engine.files()].concat())?;
        let output = progress.around(output, &self.output.path);
        let analyst = analyst.on_progress(progress.counter());
        let score = positions.search((&analyst, &provenance), output, format, progress)?;
        if score.tests > 0 && format != PositionFormat::Text {
            warn(score);
        }
        Ok(progress.outcome())
    }
}
