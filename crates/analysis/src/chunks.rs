//! Backwards analysis in overlapping chunks.

use std::num::NonZeroUsize;

use crate::{
    AnalysisError, GameAnalysis, Strategy,
    session::{Run, Search, Session},
};

pub(crate) fn plain(
    session: &Session<'_>,
    size: NonZeroUsize,
    overlap: usize,
) -> Result<GameAnalysis, AnalysisError> {
    analyse(session, cut(session.game.positions().len(), size, overlap))
}

pub(crate) fn fishnet(session: &Session<'_>) -> Result<GameAnalysis, AnalysisError> {
    let mut runs = cut(session.game.positions().len(), Strategy::USUAL_CHUNK, 1);
    let overlap = Search { reported: false, ..runs[0][0] };
    runs[0].insert(0, overlap);
    analyse(session, runs)
}

fn analyse(session: &Session<'_>, mut runs: Vec<Run>) -> Result<GameAnalysis, AnalysisError> {
    let positions = session.game.positions().len();
    let searches = runs.iter().map(Vec::len).sum();
    let nodes = session.analyst.settings().budget.share(positions, searches);
    runs.iter_mut().flatten().for_each(|search| search.nodes = nodes);

    let mut analysis = GameAnalysis::new(Vec::with_capacity(positions), 0);
    let results = session.pass(&runs)?;
    for (search, result) in runs.iter().flatten().zip(results.into_iter().flatten()) {
        analysis.nodes = analysis.nodes.saturating_add(result.nodes);
        analysis.positions.extend(search.reported.then(|| result.into()));
    }
    analysis.positions.reverse();
    Ok(analysis)
}

/// The chunks from the last to the first, without their node limits.
fn cut(positions: usize, size: NonZeroUsize, overlap: usize) -> Vec<Run> {
    let chunk = |last: usize| {
        let first = (last + 1).saturating_sub(size.get());
        let primed_from = last.saturating_add(overlap).min(positions - 1);
        (first..=primed_from)
            .rev()
            .map(|ply| Search { ply, nodes: 0, reported: ply <= last })
            .collect()
    };
    (0..positions).rev().step_by(size.get()).map(chunk).collect()
}
