//! How much a position stands to gain from more nodes. Only the ratios matter.

use kibitzer_eval::Line;

use super::evidence::Evidence;

/// A forced move takes its score from the next position, which the table knows.
const FORCED: f64 = 0.03;
/// Finding the move, beside finding the score where that is most in doubt.
const MOVE: f64 = 0.25;
/// What is left of that once a mate is found, which can only get shorter.
const MATE: f64 = 0.3;
/// The advantage that wins half its games. Around it, centipawns move the expected result most.
const TIPPING_POINT: f64 = 100.0;
/// How far from there a search may still cross it, in centipawns.
const REACH: f64 = 55.0;
/// Verdicts go by Win%, which still moves where the result is long decided: a second, wider bell.
const WIDE_SHARE: f64 = 0.6;
const WIDE_CENTRE: f64 = 300.0;
const WIDE_REACH: f64 = 350.0;

pub fn of(evidence: &Evidence<'_>, ply: usize) -> f64 {
    let position = &evidence.game.positions()[ply];
    let (Some(line), moves @ 1..) = (evidence.line(ply), position.count_moves()) else {
        return 0.0;
    };
    if evidence.exact[ply].is_some() {
        return MOVE * MATE;
    }
    if moves == 1 && evidence.played(ply).is_some() {
        return FORCED;
    }
    // Where player and engine agree, the move seldom changes, and the next position shares the score.
    let agreed = evidence.played(ply).filter(|&played| {
        let mut latest = evidence.at(ply).iter().rev().take(2);
        evidence.multipv <= 1 && latest.all(|finding| finding.analysis.best_move() == Some(played))
    });
    let (move_doubt, score_doubt) = match agreed {
        Some(mv) if position.is_check() || position.captured(mv).is_some() => (0.1, 0.3),
        Some(_) => (0.3, 0.6),
        None => (1.0, 1.0),
    };
    // One cheap search is noisy, so the neighbours have a say.
    let neighbour = |other| stakes(evidence.line(other).unwrap_or(line));
    let stakes = 0.6 * stakes(line) + 0.2 * (neighbour(ply.saturating_sub(1)) + neighbour(ply + 1));
    let open = if line.score.centipawns().is_some() { 1.0 } else { MATE };
    MOVE * open * move_doubt + stakes * score_doubt
}

/// From 0 to 1: how much an error in the score would change the expected result.
fn stakes(line: &Line) -> f64 {
    let Some(centipawns) = line.score.centipawns() else { return 0.0 };
    let bell = |centre: f64, reach: f64| {
        let distance = (f64::from(centipawns).abs() - centre) / reach;
        // A bell with long tails. Unlike `exp`, a square root is rounded alike on every machine.
        let spread = 1.0 + distance * distance;
        1.0 / (spread * spread.sqrt())
    };
    (1.0 - WIDE_SHARE) * bell(TIPPING_POINT, REACH) + WIDE_SHARE * bell(WIDE_CENTRE, WIDE_REACH)
}
