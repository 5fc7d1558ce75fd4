//! A cheap first pass, then the rest of the budget where it can change the verdict.
//!
//! 1. Every position gets a short search, which tells how much it [needs](need).
//! 2. The game is cut into segments of equal need, and each is searched backwards in one [`sweep`].
//!    Each move that may be an error is [checked](verify) on the way.
//! 3. Contradictions between segments are searched again.
//! 4. All that was found is [reconciled](reconcile), and the [lines](lines) of errors are filled up.
//!
//! No table outlives its task, so memory does not grow with the game.

mod evidence;
mod lines;
mod mates;
mod need;
mod reconcile;
mod sweep;
mod verify;

use std::ops::Range;

use crate::{AnalysisError, PositionAnalysis, session::Session};
use evidence::{Evidence, Finding};

/// The first pass takes one part in so many of the budget.
const FIRST_PASS_SHARE: u64 = 20;
/// One part in so many is kept for contradictions between segments, and for short lines.
const RESERVE_SHARE: u64 = 64;
/// The positions of a typical segment. Shorter ones use more cores, and know less of what follows.
pub(crate) const SEGMENT: usize = 12;

pub(crate) fn analyse(session: &mut Session<'_>) -> Result<Vec<PositionAnalysis>, AnalysisError> {
    let (game, settings) = (session.game, *session.analyst.settings());
    let (positions, mean) = (game.positions().len(), settings.budget.nodes());
    let (budget, count) = (mean.saturating_mul(positions as u64), segment_count(positions));

    let first_nodes = mean.div_ceil(FIRST_PASS_SHARE);
    let first_pass = session.pass(&cut(&vec![1.0; positions], count), |worker, plies| {
        let search = |ply| Finding::search(worker, ply, first_nodes);
        plies.clone().rev().map(search).collect::<Result<Vec<_>, _>>()
    })?;
    let first_pass = first_pass.into_iter().flat_map(|segment| segment.into_iter().rev());
    let exact = session.exact.clone();
    let mut evidence = Evidence::new(game, settings.multipv, &exact, first_pass);

    let needs: Vec<f64> = (0..positions).map(|ply| sweep::planned_need(&evidence, ply)).collect();
    let segments = cut(&needs, count);
    let reserve = budget / RESERVE_SHARE;
    let left = budget.saturating_sub(evidence.cost()).saturating_sub(reserve);
    let mut left = sweep::NodeBudget::new(left, needs.iter().sum());
    let with_budget =
        |plies: &Range<usize>| (plies.clone(), left.take(needs[plies.clone()].iter().sum()));
    let tasks: Vec<_> = segments.iter().map(with_budget).collect();
    let found = session.pass(&tasks, |worker, (plies, nodes)| {
        sweep::run(worker, &evidence, plies.clone(), *nodes)
    })?;
    // In this order, a segment's own findings come after the overlap of the one before it.
    found.into_iter().flatten().for_each(|finding| evidence.add(finding));

    // Within a segment too, as checking a move searches the position after it again.
    let is_open =
        |&ply: &usize| evidence.is_contradicted(ply) || verify::is_refuted(&evidence, ply);
    let open: Vec<_> = (0..positions).filter(is_open).collect();
    let nodes = budget.saturating_sub(evidence.cost()) / 4 * 3 / (2 * open.len().max(1)) as u64;
    if nodes > 0 {
        let found = session.pass(&open, |worker, &ply| {
            Ok([Finding::search(worker, ply + 1, nodes)?, Finding::search(worker, ply, nodes)?])
        })?;
        found.into_iter().flatten().for_each(|finding| evidence.add_second_opinion(finding));
    }
    let verdicts = reconcile::verdicts(&evidence, session.analyst.scale.as_ref());
    // A part stays unspent, as some engines pass a limit a little.
    lines::lengthen(session, verdicts, budget.saturating_sub(evidence.cost()) / 4 * 3)
}

/// A multiple of four, which two and four cores share evenly, unless the game is very short.
fn segment_count(positions: usize) -> usize {
    let fours = (positions + 2 * SEGMENT) / (4 * SEGMENT);
    (4 * fours.max(1)).min(positions.div_ceil(SEGMENT / 2))
}

/// At most `count` ranges that cover the weights in order, with sums as equal as may be.
fn cut(weights: &[f64], count: usize) -> Vec<Range<usize>> {
    let share = weights.iter().sum::<f64>() / count as f64;
    let (mut ranges, mut start, mut sum) = (Vec::with_capacity(count), 0, 0.0);
    for (end, pair) in (1..).zip(weights.windows(2)) {
        sum += pair[0];
        if ranges.len() + 1 < count && sum + pair[1] / 2.0 >= share * (ranges.len() + 1) as f64 {
            ranges.push(start..end);
            start = end;
        }
    }
    ranges.push(start..weights.len());
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_cover_the_game_with_equal_need() {
        assert_eq!(cut(&[1.0; 7], 3), [0..2, 2..5, 5..7]);
        assert_eq!(cut(&[4.0, 1.0, 1.0, 1.0, 1.0], 2), [0..1, 1..5]);
        assert_eq!(cut(&[0.0, 0.0, 9.0], 3), [0..2, 2..3]);
        assert_eq!([1, 7, 23, 71, 72, 81, 301].map(segment_count), [1, 2, 4, 4, 8, 8, 24]);
    }
}
