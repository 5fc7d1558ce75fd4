//! Analyses the games that the store does not have yet.

use std::{env, num::NonZeroUsize, ops::ControlFlow, path::Path};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kibitzer::Analyser;
use kibitzer_analysis::{Analyst, Settings};

use super::{
    games::Game,
    store::{Record, Store},
};
use crate::{
    digest::{digest, find_program},
    flags::{EvaluationFlags, OutsideFlags},
};

pub struct Runner<'a> {
    engine: Box<dyn Analyser>,
    identity: String,
    jobs: Option<NonZeroUsize>,
    folder: &'a Path,
}

impl<'a> Runner<'a> {
    pub fn new(
        own: &EvaluationFlags,
        outside: &OutsideFlags,
        jobs: Option<NonZeroUsize>,
        folder: &'a Path,
    ) -> Result<Self> {
        let engine = outside.analyser(own)?;
        let identity = format!("{}, {}", engine.name(), identity(own, outside)?);
        Ok(Self { engine, identity, jobs, folder })
    }

    /// A record for each game.
    pub fn run(&self, settings: Settings, games: &[Game]) -> Result<Vec<Record>> {
        let Settings { strategy, budget, .. } = settings;
        let run = format!("{strategy}, {budget:?}, {} MiB", settings.effective_hash_mib());
        let mut store = Store::open(self.folder, &format!("{}, {run}", self.identity))?;
        let missing: Vec<_> =
            games.iter().filter(|game| store.get(&game.history).is_none()).collect();
        if !missing.is_empty() {
            self.analyse(settings, &missing, &mut store).with_context(|| strategy.to_string())?;
        }
        Ok(games.iter().filter_map(|game| store.get(&game.history).cloned()).collect())
    }

    fn analyse(&self, settings: Settings, games: &[&Game], store: &mut Store) -> Result<()> {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} positions, {eta} left");
        let bar =
            ProgressBar::new(games.iter().map(|game| game.history.positions().len() as u64).sum())
                .with_style(style?)
                .with_message(format!("{} at {} nodes", settings.strategy, settings.budget.nodes()))
                .with_finish(ProgressFinish::AndClear);
        let analyst = match self.jobs {
            Some(jobs) => Analyst::new_with_jobs(&self.engine, settings, jobs),
            None => Analyst::new(&self.engine, settings),
        }?;
        let flow = analyst.on_progress(|| bar.inc(1)).analyse_all(games, |game, analysis| {
            let analysis = analysis.with_context(|| format!("game {}", game.number));
            let kept = analysis.and_then(|analysis| store.add(&game.history, &analysis));
            kept.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(()), Err)
    }
}

/// The engine by content. This program counts even beside an outside one, as it holds the strategies.
fn identity(own: &EvaluationFlags, outside: &OutsideFlags) -> Result<String> {
    let file = |kind: &str, path: &Path| {
        let digest = digest(path).with_context(|| format!("cannot read {}", path.display()))?;
        anyhow::Ok(format!("{kind} {digest}"))
    };
    let mut parts =
        vec![file("program", &env::current_exe().context("cannot find this program")?)?];
    if let Some(name) = &outside.engine {
        parts.push(file("engine", &find_program(name).unwrap_or_else(|| name.clone()))?);
    }
    for (name, value) in &outside.option {
        // An option may name a file, such as a network.
        let content = Some(Path::new(value)).filter(|path| path.is_file());
        parts.push(format!("{name:?}={value:?}"));
        parts.extend(content.map(|path| file("file", path)).transpose()?);
    }
    parts.extend(own.net.as_deref().map(|path| file("net", path)).transpose()?);
    parts.extend(own.layout.map(|layout| layout.to_string()));
    parts.extend(own.classical.then(|| crate::flags::CLASSICAL.to_owned()));
    Ok(parts.join(", "))
}
