//! Backwards analysis in overlapping chunks.

use std::{num::NonZeroUsize, ops::Range};

use crate::{AnalysisError, PositionAnalysis, Strategy, session::Session};

struct Chunk {
    /// The plies that are searched first, only to fill the table.
    overlap: Range<usize>,
    reported: Range<usize>,
}

pub(crate) fn plain(
    session: &mut Session<'_>,
    size: NonZeroUsize,
    overlap: usize,
) -> Result<Vec<PositionAnalysis>, AnalysisError> {
    analyse(session, &cut(session.game.positions().len(), size, overlap))
}

pub(crate) fn fishnet(session: &mut Session<'_>) -> Result<Vec<PositionAnalysis>, AnalysisError> {
    let positions = session.game.positions().len();
    let mut chunks = cut(positions, Strategy::USUAL_CHUNK, 1);
    chunks[0].overlap = positions - 1..positions;
    analyse(session, &chunks)
}

fn analyse(
    session: &mut Session<'_>,
    chunks: &[Chunk],
) -> Result<Vec<PositionAnalysis>, AnalysisError> {
    let searches = chunks.iter().map(|chunk| chunk.overlap.len() + chunk.reported.len()).sum();
    let nodes = session.analyst.settings().budget.share(session.game.positions().len(), searches);
    let part = 1.0 / session.game.positions().len() as f64;
    let results = session.pass(chunks, |worker, chunk| {
        chunk.overlap.clone().rev().try_for_each(|ply| worker.search(ply, nodes).map(drop))?;
        let report = |ply| worker.search(ply, nodes).inspect(|_| worker.advance(part));
        chunk.reported.clone().rev().map(report).collect::<Result<Vec<_>, _>>()
    })?;
    Ok(results.into_iter().flatten().rev().map(PositionAnalysis::from).collect())
}

/// The chunks from the last to the first.
fn cut(positions: usize, size: NonZeroUsize, overlap: usize) -> Vec<Chunk> {
    let chunk = |end: usize| Chunk {
        overlap: end..end.saturating_add(overlap).min(positions),
        reported: end.saturating_sub(size.get())..end,
    };
    (1..=positions).rev().step_by(size.get()).map(chunk).collect()
}
