pub mod engine;
pub mod format;
pub mod progress;
pub mod search;

use std::path::PathBuf;

use anyhow::ensure;
use kibitzer_batch::{Format, Run, Shard, is_regular};

use crate::{
    conditions::Conditions,
    flags::{ReadingFlags, count},
    online::{Fetched, OnlineFlags},
    outcome::{Outcome, usage},
    output::ResumeFlag,
};
use engine::EngineFlags;
use format::{PlayerFlags, ReportFlags};
use progress::Progress;
use search::SearchFlags;

#[derive(clap::Args)]
#[command(
    after_help = "The default format is text. A run that was stopped goes on when its command \
    is given again. A game that cannot be read is reported, and goes into PGN as it was. The other \
    games go on, and the exit status is 1. The conditions are for --lichess and --chess-com.",
    mut_group("Conditions", |group| group.requires("site").conflicts_with("files"))
)]
pub struct Args {
    /// PGN files, plain or compressed, or folders of them; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "site")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    output: ReportFlags,

    #[command(flatten)]
    players: PlayerFlags,

    #[command(flatten)]
    resume: ResumeFlag,

    /// Analyse only game I and every Nth after it, for `merge` to join
    #[arg(long, value_name = "I/N", conflicts_with = "player")]
    shard: Option<Shard>,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    search: SearchFlags,

    #[command(flatten)]
    online: OnlineFlags,

    /// How many of the player's games to fetch [default: 100]
    #[arg(long, value_name = "N", value_parser = count, requires = "site", conflicts_with = "files")]
    games: Option<u64>,

    #[command(flatten)]
    conditions: Conditions,

    #[command(flatten)]
    reading: ReadingFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let format = self.players.format(&self.output)?;
        ensure!(
            matches!(format, Format::Stored(_)) || self.shard.is_none(),
            usage("--shard needs the format pgn or jsonl")
        );
        let is_file = is_regular(&self.output.file.path);
        ensure!(is_file || !self.resume.resume, usage("--resume needs an output file: -o FILE"));
        let settings = self.search.settings()?;
        let filter = self.conditions.filter();
        let fetched = self.online.fetch(&filter, self.games, &self.output.file.path)?;
        let files = match &fetched {
            Some(fetched) => vec![fetched.path.clone()],
            None => self.output.file.inputs(&self.files, &["pgn"])?,
        };
        let input =
            self.reading.input(&files)?.with_shard(self.shard).with_player(self.players.player);
        let (analyst, provenance) = self.engine.analyst(settings)?;
        let progress = &Progress::start();
        let output = self.output.file.existing.open_to_resume(
            &self.output.file.path,
            [input.files(), &self.engine.files()].concat(),
        )?;
        let output = progress.around(output, &self.output.file.path);

        progress.count_ahead(&input);
        let analyst = analyst.on_progress(progress.counter());
        let run = Run::new(&analyst, provenance, &input, progress);
        match format {
            Format::Stored(form) if self.resume.resume => run.resume(output, form),
            _ => run.write(output, format),
        }?;
        Ok(Fetched::outcome(fetched, progress.outcome()))
    }
}
