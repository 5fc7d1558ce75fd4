//! Checking a verdict before it is given.
//!
//! A verdict is the difference of two searches, each with its own noise and horizon. So the move
//! played and the best one are also searched together, from one root and to one depth.

use kibitzer_eval::{Line, Score};

use super::{
    evidence::{Evidence, Finding},
    lines::{after_first_move, promote, through},
};
use crate::{
    AnalysisError, PositionAnalysis,
    review::{MateSwing, is_worth_finding, win_percent},
    session::Worker,
};

/// A best move is refuted if the next position is worse by so many points of Win%.
const REFUTED: f64 = 5.0;

/// From 0 to 1: how much the verdict on a move stands to gain from a check.
pub fn doubt(evidence: &Evidence<'_>, ply: usize) -> f64 {
    let Some((before, played, after)) = evidence.step(ply) else { return 0.0 };
    let (is_best, after) = (before.pv[0] == played, -after.score);
    if evidence.exact[ply].is_some() && before.score.signed_mate().is_none() {
        return 0.0;
    }
    let swings = MateSwing::of(before.score, after).is_some();
    if swings || evidence.is_contradicted(ply) || is_refuted(evidence, ply) {
        return 1.0;
    }
    // An inaccuracy starts at 5 points, and a blunder at 15.
    let fall = win_percent(before.score) - win_percent(after);
    let rising = (fall - 2.0) / 4.0;
    if is_best {
        0.0
    } else {
        rising.min((35.0 - fall) / 15.0).clamp(if fall > 20.0 { 0.3 } else { 0.0 }, 1.0)
    }
}

/// Whether the best move was played, and the next position shows it to be bad.
pub fn is_refuted(evidence: &Evidence<'_>, ply: usize) -> bool {
    evidence.step(ply).is_some_and(|(before, played, after)| {
        let is_mated = MateSwing::of(before.score, -after.score) == Some(MateSwing::Allowed);
        let fall = win_percent(before.score) - win_percent(-after.score);
        before.pv[0] == played && (is_mated || fall >= REFUTED)
    })
}

/// Searches the move played beside the best one. Gives what that says of this position and the next.
pub fn compare(
    worker: &mut Worker<'_>,
    evidence: &Evidence<'_>,
    ply: usize,
    nodes: u64,
) -> Result<Vec<Finding>, AnalysisError> {
    let Some((before, played, _)) = evidence.step(ply) else { return Ok(Vec::new()) };
    let result = worker.search_among(ply, nodes, &[before.pv[0], played], 2)?;
    let cost = result.nodes.max(nodes);
    let next = result.lines().find(|line| line.pv[0] == played).and_then(after_first_move);
    // That two moves lose does not prove that all do.
    let is_bound = matches!(result.score(), Score::Mated(_)) || result.score().is_table_loss();
    let own = if is_bound { before.clone() } else { result.best.clone() };
    let finding = |ply, line, cost| Finding {
        ply,
        analysis: PositionAnalysis::new(line, Vec::new()),
        cost,
        is_partial: true,
    };
    let share = if next.is_some() { cost / 2 } else { 0 };
    Ok([finding(ply, own, cost - share)]
        .into_iter()
        .chain(next.map(|line| finding(ply + 1, line, share)))
        .collect())
}

/// Whether the best move was played, and it would be worth a remark if no other were good.
pub fn may_be_only_move(evidence: &Evidence<'_>, ply: usize) -> bool {
    evidence.step(ply).is_some_and(|(before, played, _)| {
        before.pv[0] == played
            && evidence.multipv <= 1
            && is_worth_finding(&evidence.game.positions()[ply], played, before.score)
    })
}

/// Finds the score of the best move but the one played.
pub fn second_best(
    worker: &mut Worker<'_>,
    evidence: &Evidence<'_>,
    ply: usize,
    nodes: u64,
) -> Result<Option<Finding>, AnalysisError> {
    let Some((mut finding, line)) = search_others(worker, evidence, ply, nodes)? else {
        return Ok(None);
    };
    finding.analysis.second_score =
        (Some(line.pv[0]) != evidence.played(ply)).then_some(line.score);
    Ok(Some(finding))
}

/// Searches all moves but a best one that was refuted, for an engine that chooses it again.
pub fn other_moves(
    worker: &mut Worker<'_>,
    evidence: &Evidence<'_>,
    ply: usize,
    nodes: u64,
) -> Result<Option<Finding>, AnalysisError> {
    let Some((_, played, after)) = evidence.step(ply) else { return Ok(None) };
    let Some((mut finding, other)) = search_others(worker, evidence, ply, nodes)? else {
        return Ok(None);
    };
    let refuted = through(played, after);
    promote(&mut finding.analysis, if other.score > refuted.score { other } else { refuted });
    Ok(Some(finding))
}

/// The best line of the moves that were not played, and what was known before at this search's cost.
fn search_others(
    worker: &mut Worker<'_>,
    evidence: &Evidence<'_>,
    ply: usize,
    nodes: u64,
) -> Result<Option<(Finding, Line)>, AnalysisError> {
    let mut others = evidence.game.positions()[ply].legal_moves();
    others.retain(|&mv| Some(mv) != evidence.played(ply));
    let Some(trusted) = evidence.trusted(ply).filter(|_| !others.is_empty()) else {
        return Ok(None);
    };
    let result = worker.search_among(ply, nodes, &others, 1)?;
    let finding = Finding {
        ply,
        analysis: trusted.clone(),
        cost: result.nodes.max(nodes),
        is_partial: false,
    };
    Ok(Some((finding, result.best)))
}
