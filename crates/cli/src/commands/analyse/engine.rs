//! The flags that say what searches, and how to name that in the output.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use clap::builder::RangedU64ValueParser;
use kibitzer::{Analyser, Engine};
use kibitzer_analysis::{Analyst, Settings};
use kibitzer_report::Provenance;

use crate::flags::{EvaluationFlags, OutsideFlags};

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
        let network = self.evaluation.name(engine.evaluation())?;
        let provenance = Provenance::new(&engine.name(), settings).with_network(&network);
        Ok((Box::new(engine), provenance))
    }

    pub fn analyst(
        &self,
        engine: Box<dyn Analyser>,
        settings: Settings,
    ) -> anyhow::Result<Analyst<'static>> {
        Ok(match self.jobs.and_then(NonZeroUsize::new) {
            Some(jobs) => Analyst::new_with_jobs(engine, settings, jobs),
            None => Analyst::new(engine, settings),
        }?)
    }

    /// The files that the engine is made of.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.evaluation.net.iter().chain(&self.outside.engine).map(PathBuf::as_path)
    }
}
