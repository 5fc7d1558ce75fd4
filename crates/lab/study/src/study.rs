//! An engine under study, and the runs that it has made.

use std::{fmt, num::NonZeroUsize, ops::ControlFlow, path::PathBuf};

use kibitzer_analysis::{Analyst, Budget, Settings, Strategy};
use kibitzer_eval::{Analyser, Curve};

use crate::{Game, Record, Reference, Row, Runs, StudyError, Table, fit_curve, reference};

/// A game is refitted by the games outside its fold, of so many.
const FOLDS: usize = 4;

/// How far a [`Study`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// So many positions are about to be analysed with these settings.
    Run(Settings, u64),
    /// One of them is done.
    Position,
}

/// Makes references with an engine, and scores its analyses against them.
pub struct Study<'a> {
    engine: Box<dyn Analyser + 'a>,
    jobs: Option<NonZeroUsize>,
    /// The folder of kept runs, and what the engine is known by there.
    kept: Option<(PathBuf, String)>,
    checks_nodes: bool,
    refits: bool,
    on_progress: Box<dyn Fn(Progress) + Send + Sync + 'a>,
}

impl<'a> Study<'a> {
    /// A study that searches on every core, and keeps nothing on disk.
    pub fn new(engine: impl Analyser + 'a) -> Self {
        let (engine, on_progress) = (Box::new(engine), Box::new(|_| {}));
        Self { engine, jobs: None, kept: None, checks_nodes: false, refits: false, on_progress }
    }

    /// Makes at most so many searches at a time. It never changes the results.
    #[must_use]
    pub fn with_jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Keeps each finished game in a folder, and uses it again. `identity` must change whenever
    /// anything does that the results depend on, besides the engine's name and the settings.
    #[must_use]
    pub fn with_runs(self, folder: impl Into<PathBuf>, identity: &str) -> Self {
        let identity = format!("{}, {identity}", self.engine.name());
        Self { kept: Some((folder.into(), identity)), ..self }
    }

    /// Whether to [check](Analyst::check_node_limit) that the engine keeps to limits on nodes.
    #[must_use]
    pub fn with_node_check(self, checks_nodes: bool) -> Self {
        Self { checks_nodes, ..self }
    }

    /// Whether to put each analysis on the reference's scale before scoring it, by a curve that is
    /// fitted to other games. The error that is left is what the search does not know.
    #[must_use]
    pub fn with_refit(self, refits: bool) -> Self {
        Self { refits, ..self }
    }

    /// Has a function called, from any thread, as the work goes on.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        Self { on_progress: Box::new(report), ..self }
    }

    /// The text of a [`Reference`], from searching each game backwards with one table and so many
    /// nodes for each position.
    ///
    /// # Errors
    ///
    /// If the engine fails, or the runs cannot be kept.
    pub fn make_reference(&self, games: &[Game], nodes: u64) -> Result<String, StudyError> {
        let settings = Settings::new(Budget::PerSearch(nodes)).with_strategy(Strategy::SEQUENTIAL);
        Ok(reference::text(games, &self.records(settings, games)?))
    }

    /// Analyses the reference's games with each of `settings`, and gives a row for each.
    ///
    /// # Errors
    ///
    /// If the engine fails, or the runs cannot be kept.
    pub fn score(
        &self,
        reference: &Reference,
        settings: impl IntoIterator<Item = Settings>,
    ) -> Result<Table, StudyError> {
        let row = |settings| {
            let mut records = self.records(settings, reference.games())?;
            if self.refits {
                let curves: [_; FOLDS] = std::array::from_fn(|fold| {
                    curve_of(reference, &records, |game| game % FOLDS != fold)
                });
                for ((record, game), curve) in
                    records.iter_mut().zip(reference.games()).zip(curves.iter().cycle())
                {
                    *record = record.through(curve, &game.history);
                }
            }
            Ok(Row::new(settings, &records, reference))
        };
        Ok(Table { rows: settings.into_iter().map(row).collect::<Result<_, StudyError>>()? })
    }

    /// The curve that brings the engine's scores nearest the reference's.
    ///
    /// # Errors
    ///
    /// If the engine fails, or the runs cannot be kept.
    pub fn fit(&self, reference: &Reference, settings: Settings) -> Result<Curve, StudyError> {
        Ok(curve_of(reference, &self.records(settings, reference.games())?, |_| true))
    }

    fn records(&self, settings: Settings, games: &[Game]) -> Result<Vec<Record>, StudyError> {
        let open = |(folder, identity): &(PathBuf, String)| {
            Runs::open(folder, format!("{identity}, {}", run_name(&settings)))
        };
        let mut runs = self.kept.as_ref().map(open).transpose()?.unwrap_or_default();
        let missing: Vec<_> =
            games.iter().filter(|game| runs.get(&game.history).is_none()).collect();
        if !missing.is_empty() {
            self.analyse(settings, &missing, &mut runs)?;
        }
        Ok(games.iter().filter_map(|game| runs.get(&game.history).cloned()).collect())
    }

    fn analyse(
        &self,
        settings: Settings,
        games: &[&Game],
        runs: &mut Runs,
    ) -> Result<(), StudyError> {
        let analyst = Analyst::new(&self.engine, settings)?.with_jobs(self.jobs);
        if self.checks_nodes {
            analyst.check_node_limit()?;
        }
        let positions = games.iter().map(|game| game.history.positions().len() as u64).sum();
        (self.on_progress)(Progress::Run(settings, positions));
        let analyst = analyst.on_progress(|| (self.on_progress)(Progress::Position));
        let flow = analyst.analyse_all(games, |game, analysis| {
            let kept = match analysis {
                Ok(analysis) => runs.add(Record::new(&game.history, &analysis)),
                Err(source) => Err(StudyError::Analysis {
                    strategy: settings.strategy,
                    game: game.number,
                    source,
                }),
            };
            kept.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(()), Err)
    }
}

/// Fitted to the games whose indices are chosen.
fn curve_of(reference: &Reference, records: &[Record], is_chosen: impl Fn(usize) -> bool) -> Curve {
    let games = records.iter().enumerate().filter(|&(game, _)| is_chosen(game));
    let positions = games.flat_map(|(game, record)| reference.scores(game).zip(&record.positions));
    fit_curve(
        positions.filter_map(|((position, truth), found)| Some((position, found.score(), truth?))),
    )
}

/// The settings in words. What is at its default is left out.
fn run_name(settings: &Settings) -> String {
    let Settings { strategy, budget, multipv, .. } = settings;
    let lines = if *multipv > 1 { format!(", {multipv} lines") } else { String::new() };
    format!("{strategy}, {budget:?}, {} MiB{lines}", settings.effective_hash_mib())
}

impl fmt::Debug for Study<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Study").field("engine", &self.engine.name()).finish_non_exhaustive()
    }
}
