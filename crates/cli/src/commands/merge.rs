use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use kibitzer_report::{
    Report,
    archive::{Form, ReadError, ShardSummary, check_shards, merge},
};

use super::analyse::{
    format::OutputFlags,
    input,
    sink::{Sink, is_regular},
};
use crate::outcome::{Outcome, usage, warn};

#[derive(clap::Args)]
#[command(after_help = "The default format is that of the shards. Shards of JSON Lines can also \
    become text or html. Nothing is written unless all the shards are complete and fit.")]
pub struct Args {
    /// All the files that `analyse --shard` wrote, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let read = |path: &PathBuf| {
            let name = path.display().to_string();
            summarise(path).context(name.clone()).map(|summary| (name, summary))
        };
        let shards = self.files.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;
        check_shards(&shards)?;
        let first = &shards[0].1;
        let mut presenter = match self
            .output
            .format()
            .map_or(Some(first.form), |format| format.form())
        {
            Some(form) if form == first.form => None,
            None if first.form == Form::Jsonl => Some(self.output.presenter()),
            _ => return Err(usage("shards keep their format, but jsonl can become text or html")),
        };

        let open = |path: &PathBuf| input::open(path).with_context(|| path.display().to_string());
        let readers = self.files.iter().map(open).collect::<Result<_, _>>()?;
        let mut sink = Sink::open(&self.output.output, self.files.iter().map(PathBuf::as_path))?;
        sink.keep(0)?;
        presenter.iter().try_for_each(|presenter| sink.write(&presenter.start()))?;
        for record in merge(readers) {
            let record =
                record.map_err(|(index, error)| anyhow!("{}: {error}", shards[index].0))?;
            match &mut presenter {
                Some(presenter) => {
                    let report = Report::from_json(record.body());
                    let place = || format!("line {} of a shard", record.line);
                    sink.write(&presenter.game(&report.with_context(place)?))
                }
                None => sink.write(record.body()),
            }?;
        }
        presenter.iter().try_for_each(|presenter| sink.write(&presenter.end()))?;

        let (games, all) =
            (shards.iter().map(|(_, shard)| shard.games).sum::<u64>(), first.input.games);
        if games < all {
            warn(format_args!("the analysis had skipped {} of the {all} games", all - games));
        }
        Ok(Outcome::Done)
    }
}

fn summarise(path: &Path) -> anyhow::Result<ShardSummary> {
    ensure!(is_regular(path), "a shard must be a file, as it is read twice");
    ShardSummary::read(input::open(path)?).map_err(|error| match error {
        ReadError::NoFooter(_) => anyhow!("{error}; finish it with `analyse --resume`"),
        other => other.into(),
    })
}
