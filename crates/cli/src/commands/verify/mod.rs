mod claim;
mod sample;

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::{Context, anyhow, bail};
use kibitzer_analysis::Analyst;
use kibitzer_report::Provenance;

use super::analyse::{engine::EngineFlags, input, progress::Progress};
use crate::{outcome::Outcome, output::Output};
use claim::Claim;
use sample::{ALL, Sampler};

#[derive(clap::Args)]
#[command(after_help = "The settings are read from the files, but a network or an outside engine \
    must be given again. The exit status is 1 if any game differs.")]
pub struct Args {
    /// What `analyse` or `merge` wrote as pgn or jsonl; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How many games of each file to analyse again
    #[arg(long, value_name = "N|all", default_value = "10", value_parser = parse_sample)]
    sample: usize,

    /// Repeat an earlier choice of games [default: a new one, which no worker can foresee]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<Outcome> {
        self.files.iter().try_for_each(|path| input::check(path))?;
        let mut output = Output::create(None, self.files.iter().map(PathBuf::as_path))?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let progress = &Progress::start();
        let mut sampler = Sampler::new(self.sample, seed);
        let mut checker = None;
        let (mut checked, mut different) = (0, 0);
        for path in &self.files {
            let sample = sampler.draw(path).filter_map(|found| {
                let claim = found.and_then(Claim::read).map_err(|why| progress.fail(why)).ok()?;
                progress.expect(&claim.game);
                Some(claim)
            });
            let mut sample = sample.peekable();
            let Some(first) = sample.peek() else { continue };
            let analyst = match &checker {
                Some(analyst) => analyst,
                None => {
                    checker.insert(prepare(&mut self.engine, &first.found.provenance, progress)?)
                }
            };
            let flow = analyst.analyse_all(sample, |claim, analysis| {
                let compare = || {
                    let origin = &claim.found.origin;
                    let analysis = analysis.with_context(|| origin.clone())?;
                    checked += 1;
                    if let Some(what) = claim.difference(analysis)? {
                        different += 1;
                        progress.fail(anyhow!("{origin} differs {what}"));
                    }
                    anyhow::Ok(())
                };
                compare().map_or_else(ControlFlow::Break, ControlFlow::Continue)
            });
            flow.break_value().map_or(Ok(()), Err)?;
        }
        let word = if progress.outcome() == Outcome::Done { "Passed." } else { "FAILED." };
        let choice = if self.sample == ALL { String::new() } else { format!(" (--seed {seed})") };
        let mut verdict =
            format!("Games analysed again: {checked}{choice}. Different: {different}. {word}\n");
        // It equals this run's own, so it holds no text of the files' choosing.
        if let Some(provenance) = sampler.provenance().filter(|_| checker.is_some()) {
            verdict += &format!("{provenance}\n");
        }
        // A closed pipe must not turn a failure into a success.
        let written = progress.aside(|| output.write(&verdict));
        if progress.outcome() == Outcome::Done {
            written?
        }
        Ok(progress.outcome())
    }
}

/// An analyst like the one that the files name. They never choose a program or a file to load.
fn prepare(
    flags: &mut EngineFlags,
    stated: &Provenance,
    progress: &Progress,
) -> anyhow::Result<Analyst<'static>> {
    flags.evaluation.classical |= stated.network == crate::flags::CLASSICAL;
    let (engine, ours) = flags.load(stated.settings)?;
    if let Some(difference) = stated.difference(&ours) {
        bail!("cannot verify: the games were analysed with {difference}");
    }
    Ok(flags.analyst(engine, stated.settings)?.on_progress(progress.counter()))
}

fn parse_sample(text: &str) -> Result<usize, &'static str> {
    let size = if text == "all" { Some(ALL) } else { text.parse().ok().filter(|&size| size > 0) };
    size.ok_or("expected a number from 1, or \"all\"")
}
