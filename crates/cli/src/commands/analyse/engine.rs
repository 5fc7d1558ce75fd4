//! The flags that say what searches, and how to name that in the output.

use std::{
    fs::File,
    io,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use kibitzer::{Analyser, Engine, Network};
use kibitzer_analysis::{Analyst, Settings};
use kibitzer_report::Provenance;
use sha2::{Digest, Sha256};

use super::sink::is_regular;
use crate::flags::{EvaluationFlags, OutsideFlags};

/// What a provenance has for a network when there is none.
pub const CLASSICAL: &str = "classical";

#[derive(clap::Args)]
pub struct EngineFlags {
    /// How many searches run at a time. It never changes the results [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    jobs: Option<usize>,

    #[command(flatten)]
    pub evaluation: EvaluationFlags,

    #[command(flatten)]
    outside: OutsideFlags,
}

impl EngineFlags {
    pub fn load(&self, settings: Settings) -> anyhow::Result<(Box<dyn Analyser>, Provenance)> {
        if self.outside.engine.is_some() {
            let engine = self.outside.analyser(&self.evaluation)?;
            let provenance =
                Provenance::new(&engine.name(), settings).with_options(&self.outside.option);
            return Ok((engine, provenance));
        }
        let engine: Engine = self.evaluation.engine()?;
        let network = match engine.evaluation().network() {
            Some(network) => name(network, self.evaluation.net.as_deref()).context("--net")?,
            None => CLASSICAL.into(),
        };
        let provenance = Provenance::new(&engine.name(), settings).with_network(&network);
        Ok((Box::new(engine), provenance))
    }

    pub fn analyst(
        &self,
        engine: Box<dyn Analyser>,
        settings: Settings,
    ) -> anyhow::Result<Analyst<'static>> {
        Ok(match self.jobs.and_then(NonZeroUsize::new) {
            Some(jobs) => Analyst::with_jobs(engine, settings, jobs),
            None => Analyst::new(engine, settings),
        }?)
    }

    /// The files that the engine is made of.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.evaluation.net.iter().chain(&self.outside.engine).map(PathBuf::as_path)
    }
}

/// Named by its hash as Stockfish's networks are, and by its layout, which a file may leave open.
fn name(network: &Network, file: Option<&Path>) -> io::Result<String> {
    let mut hash = Sha256::new();
    match file.filter(|path| is_regular(path)) {
        Some(path) => drop(io::copy(&mut File::open(path)?, &mut hash)?),
        // These are the same bytes, but slower to get.
        None => network.export().write(&mut hash)?,
    }
    Ok(format!("nn-{:.12x} ({})", hash.finalize(), network.layout()))
}
