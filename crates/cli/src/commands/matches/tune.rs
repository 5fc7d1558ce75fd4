//! `kibitzer tune`: SPSA on an engine's options.

use std::{num::NonZeroU64, path::PathBuf, slice};

use anyhow::{Context, Result, ensure};
use kibitzer::{
    Engine,
    arena::Tuning,
    eval::AnalyserError,
    sprt::spsa::{Parameter, Spsa},
};

use super::{
    openings::{Openings, files_of},
    players::Candidate,
    shared,
    stages::{Limits, NO_LIMIT},
};
use crate::outcome::{Outcome, usage};

#[derive(clap::Args)]
#[command(after_help = "It prints the parameters with their new values. Example:
  kibitzer tune params.txt --engine ./mine --tc 2+0.02 --rounds 2000 --journal run.journal --plot run.svg")]
pub struct Args {
    /// A line for each UCI option, as for OpenBench: name, int or float, value, min, max, c_end, r_end
    #[arg(value_name = "FILE")]
    parameters: PathBuf,

    /// The number of steps
    #[arg(long, value_name = "N", default_value = "1000", value_parser = kibitzer_text::count::<u64>)]
    rounds: u64,

    /// The pairs of each round. No more jobs than this are used
    #[arg(long, value_name = "N", default_value = "8")]
    pairs: NonZeroU64,

    /// Draw each value's course as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// The table size of each side, in each job
    #[arg(long, value_name = "MIB", default_value_t = Engine::DEFAULT_HASH_MIB)]
    hash: usize,

    #[command(flatten)]
    player: Candidate,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    openings: Openings,

    #[command(flatten)]
    shared: shared::Flags,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let control = self.limits.control().ok_or_else(|| usage(NO_LIMIT))?;
        let parameters =
            self.read_parameters().with_context(|| self.parameters.display().to_string())?;
        let choice = self.player.choice(self.hash);
        ensure!(!choice.random, usage("a player of random moves has nothing to tune"));
        let books = self.openings.book.iter().flat_map(files_of);
        let inputs = books.chain([self.parameters.clone()]).collect();
        let (setup, mut claimed) =
            self.shared.setup(slice::from_ref(&choice), inputs, self.plot.as_deref())?;

        // Only the first player is described in the journal, and that takes a digest of its files.
        let needs_digest = std::cell::Cell::new(setup.digest_files);
        let make_player = |options: &[(String, String)]| {
            let (mut choice, mut setup) = (choice.clone(), setup.clone());
            choice.engine.outside.option.extend_from_slice(options);
            setup.digest_files = needs_digest.take();
            choice.load(&setup).map_err(AnalyserError::other)
        };
        let spsa = Spsa::new(parameters, self.rounds, self.openings.seed.unwrap_or(0));
        let book = self.openings.load(self.openings.book.as_deref(), 0)?;
        let conditions = self.shared.conditions(&setup, control.is_timed())?;
        let tuning = Tuning::new(make_player, spsa, book, control, self.pairs.get(), conditions)?;

        let plot = claimed.plot.take();
        let mut files = claimed.start(&tuning, self.shared.quiet)?;
        let tuned = tuning.run(files.journal.take().as_mut(), |contest, pair, tuned| {
            let values = tuned
                .spsa()
                .parameters()
                .iter()
                .take(8)
                .map(|it| format!("  {}={:.2}", it.name, it.value));
            files.record(contest, pair, || {
                format!("round {}/{}{}", pair.stage + 1, self.rounds, String::from_iter(values))
            })
        })?;
        let outcome = files.finish(&tuned.to_string())?;
        if let Some(plot) = plot {
            plot.finish_with(tuned.to_svg()?)?;
        }
        Ok(outcome)
    }

    fn read_parameters(&self) -> Result<Vec<Parameter>> {
        let entries =
            kibitzer_text::entries(kibitzer_text::open(&self.parameters)?, str::parse::<Parameter>);
        let parameters =
            entries.map(|entry| entry.map(|(_, it)| it)).collect::<Result<Vec<_>, _>>()?;
        ensure!(!parameters.is_empty(), "there is no parameter");
        Ok(parameters)
    }
}
