//! The flags that say what searches, and how to name that in the output.

use std::{env, num::NonZeroUsize, path::PathBuf};

use anyhow::{Context, anyhow};
use clap::builder::RangedU64ValueParser;
use kibitzer::{Analyser, Engine};
use kibitzer_analysis::{AnalysisError, Analyst, Settings};
use kibitzer_report::Provenance;
use kibitzer_study::Study;

use crate::{digest::digest, engine_choice::EngineChoice, flags::CLASSICAL};

#[derive(clap::Args)]
pub struct EngineFlags {
    /// How many searches run at a time. It never changes the results [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    jobs: Option<usize>,

    #[command(flatten)]
    choice: EngineChoice,
}

impl EngineFlags {
    pub fn analyst(&self, settings: Settings) -> anyhow::Result<(Analyst<'static>, Provenance)> {
        let (engine, provenance) = self.load(settings)?;
        let analyst =
            Analyst::new(engine, settings)?.with_jobs(self.jobs.and_then(NonZeroUsize::new));
        if self.choice.is_outside() {
            analyst.check_node_limit().map_err(|error| match error {
                AnalysisError::IgnoresNodes { .. } => anyhow!("{error}; use --depth or --movetime"),
                other => other.into(),
            })?;
        }
        Ok((analyst, provenance))
    }

    fn load(&self, settings: Settings) -> anyhow::Result<(Box<dyn Analyser>, Provenance)> {
        if self.choice.is_outside() {
            let engine = self.choice.analyser()?;
            let provenance = Provenance::new(&engine.name(), settings);
            let settings = self.choice.settings();
            let (declared, hidden) = settings.split_at(self.choice.outside.option.len());
            return Ok((engine, provenance.with_options(declared, hidden)));
        }
        let engine: Engine = self.choice.evaluation.engine()?;
        let provenance =
            engine.provenance(settings, self.choice.evaluation.id(engine.evaluation())?);
        Ok((Box::new(engine), provenance))
    }

    /// A study that keeps its runs in a folder, and knows the engine by the content of its files.
    pub fn study(&self, runs: PathBuf) -> anyhow::Result<Study<'static>> {
        let (engine, provenance) = self.load(Settings::default())?;
        let mut identity = vec![provenance.network, provenance.options, provenance.tables];
        // This program counts even beside an outside engine, as it holds the strategies.
        let program = env::current_exe().context("cannot find this program")?;
        for path in [program].into_iter().chain(self.choice.files()) {
            identity
                .push(digest(&path).with_context(|| format!("cannot read {}", path.display()))?);
        }
        let study = Study::new(engine).with_runs(runs, &identity.join(", "));
        let study = study.with_node_check(self.choice.is_outside());
        Ok(self.jobs.and_then(NonZeroUsize::new).into_iter().fold(study, Study::with_jobs))
    }

    /// Follows a file's word that it needs no network. A file never chooses what is loaded or run.
    pub fn follow(&mut self, stated: &Provenance) {
        self.choice.evaluation.classical |= stated.network == CLASSICAL;
    }

    /// The files that the engine is made of.
    pub fn files(&self) -> Vec<PathBuf> {
        self.choice.files()
    }
}
