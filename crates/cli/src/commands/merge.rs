use std::path::PathBuf;

use kibitzer_batch::{Format, Shards};

use super::analyse::format::ReportFlags;
use crate::outcome::{Outcome, usage, warn};

#[derive(clap::Args)]
#[command(after_help = "The default format is that of the shards. Shards of JSON Lines can also \
    become text or html. Nothing is written unless all the shards are complete and fit.")]
pub struct Args {
    /// All the files that `analyse --shard` wrote, in any order, or their folder
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    output: ReportFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let files = self.output.file.inputs(&self.files, &["pgn", "jsonl"])?;
        let shards = Shards::open(&files)?;
        let format = self.output.format(Format::Stored(shards.form()));
        shards.check_format(format).map_err(usage)?;
        shards.write(self.output.file.open(&files)?, format)?;
        let (games, all) = (shards.games(), shards.input_games());
        if games < all {
            warn(format_args!("the analysis had skipped {} of the {all} games", all - games));
        }
        Ok(Outcome::Done)
    }
}
