//! Where the games come from: self-play or PGN files.

use std::path::PathBuf;

use kibitzer::{
    eval::Evaluator,
    train::data::{Counts, Generator, SelfPlay},
};
use kibitzer_report::archive::Shard;

use super::Job;
use crate::{
    commands::analyse::{
        input::{self, Games},
        progress::Progress,
        sink::is_regular,
    },
    outcome::{Outcome, usage},
};

pub fn play(
    job: Job,
    generator: &Generator<impl Evaluator + Clone + Send + Sync>,
    rules: &SelfPlay,
    shard: Option<Shard>,
) -> anyhow::Result<Counts> {
    let (first, stride) = shard.map_or((0, 1), |shard| (shard.index() - 1, shard.count()));
    let numbers = (job.games_done()..).map(|done| u64::from(first) + done * u64::from(stride));
    job.run(|sink| generator.play(rules, numbers, sink))
}

pub fn read(
    job: Job,
    generator: &Generator<impl Evaluator + Clone + Send + Sync>,
    files: &[PathBuf],
    shard: Option<Shard>,
) -> anyhow::Result<(Counts, Outcome)> {
    let skipped = Progress::without_bar();
    let games = Games::new(files, shard, Some(&skipped)).skip(job.games_done().try_into()?);
    let counts = job.run(|sink| generator.sample(games.map(|numbered| numbered.game), sink))?;
    Ok((counts, skipped.outcome()))
}

/// The input by its content, so that a resumed run is sure to meet the same games.
pub fn identify(files: &[PathBuf], resume: bool) -> anyhow::Result<String> {
    files.iter().try_for_each(|path| input::check(path))?;
    match files.iter().all(|path| is_regular(path)) {
        true => Ok(input::digest(files)),
        false if resume => Err(usage("--resume needs files, not pipes")),
        false => Ok("a pipe".into()),
    }
}
