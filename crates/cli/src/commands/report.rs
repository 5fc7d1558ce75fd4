use std::path::PathBuf;

use kibitzer_batch::Reports;

use super::analyse::{
    format::{PlayerFlags, ReportFlags},
    progress::Progress,
};
use crate::outcome::Outcome;

#[derive(clap::Args)]
#[command(after_help = "The default format is text. Nothing is searched again.")]
pub struct Args {
    /// What `analyse` wrote as jsonl, plain or compressed, or folders of it; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    output: ReportFlags,

    #[command(flatten)]
    players: PlayerFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let format = self.players.format(&self.output)?;
        let files = self.output.file.inputs(&self.files, &["jsonl"])?;
        let reports = Reports::new(&files)?.with_player(self.players.player);
        let progress = Progress::without_bar();
        reports.write(self.output.file.open(&files)?, format, &progress)?;
        Ok(progress.outcome())
    }
}
