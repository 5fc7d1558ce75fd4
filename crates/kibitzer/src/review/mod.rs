//! From games to their reports, in one call.

mod error;
mod games;

use std::{convert::Infallible, ops::ControlFlow};

use kibitzer_analysis::{AnalysisError, Analyst, Settings};
use kibitzer_report::Report;

use crate::Engine;
pub use error::{Problem, ReviewError};
pub use games::{Games, NumberedGame};

/// Reviews PGN text or a [`Game`](crate::Game) as `kibitzer analyse` does, on every core.
///
/// It gives a report for each game, in order. [`Format::present`](crate::Format::present) writes them:
///
/// ```
/// let reports = kibitzer::review("1. f3 e5 2. g4 Qh4#")?;
/// let page = kibitzer::Format::Html.present(&reports);
/// assert!(page.contains("Qh4#"));
/// # Ok::<(), kibitzer::ReviewError>(())
/// ```
///
/// # Errors
///
/// If there is no game, or any is not reviewed whole. The error holds the reports that were made.
pub fn review(games: impl Into<Games>) -> Result<Vec<Report>, ReviewError> {
    let analyst = Analyst::new(Engine::new(), Settings::default());
    review_with(&analyst.map_err(Problem::Start)?, games)
}

/// Like [`review`], with your own engine, settings, threads and stop handle.
///
/// ```
/// use kibitzer::{Analyst, Budget, Engine, Settings};
///
/// let analyst = Analyst::new(Engine::new(), Settings::new(Budget::PerPosition(2000)))?;
/// let reports = kibitzer::review_with(&analyst, "1. e4 e5 *  1. d4 d5 *")?;
/// assert_eq!(reports.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If there is no game, or any is not reviewed whole. The error holds the reports that were made.
pub fn review_with(analyst: &Analyst, games: impl Into<Games>) -> Result<Vec<Report>, ReviewError> {
    review_games(analyst, games.into())
}

/// Not generic, so that it is compiled in this crate, which a debug build may optimise.
fn review_games(analyst: &Analyst, games: Games) -> Result<Vec<Report>, ReviewError> {
    let Games { games, mut problems } = games;
    if games.is_empty() && problems.is_empty() {
        return Err(Problem::NoGames.into());
    }
    let (mut reports, mut unfinished) = (Vec::new(), games.len());
    let ControlFlow::Continue(()) =
        analyst.analyse_all(games, |NumberedGame { number, game, surroundings }, analysis| {
            let report = analysis.and_then(|analysis| match Report::new(number, game, analysis) {
                Ok(report) => report.analyse_variations(analyst).map(Ok),
                Err(mismatch) => Ok(Err(mismatch)),
            });
            match report {
                Ok(Ok(report)) => reports.push(report.with_surroundings(surroundings)),
                Ok(Err(source)) => problems.push(Problem::Mismatch { game: number, source }),
                Err(AnalysisError::Stopped) => return ControlFlow::<Infallible>::Continue(()),
                Err(source) => problems.push(Problem::Analysis { game: number, source }),
            }
            unfinished -= 1;
            ControlFlow::Continue(())
        });
    if unfinished > 0 {
        problems.push(Problem::Stopped { unfinished });
    }
    if problems.is_empty() { Ok(reports) } else { Err(ReviewError { problems, reports }) }
}
