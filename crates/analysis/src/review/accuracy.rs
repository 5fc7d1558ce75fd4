//! Lichess's curves, which are fitted to human games and so flatter than an engine's own.

use kibitzer_eval::Score;

use super::MoveReview;

/// Beyond this many centipawns, all advantages count alike.
const DECISIVE: i32 = 1000;
const STEEPNESS: f64 = 0.00368208;

/// The chances of the side whose score this is, from 0 to 100 with 50 for an even game.
///
/// Scores are limited to ±1000 centipawns, which is also what a mate counts as.
pub fn win_percent(score: Score) -> f64 {
    win_percent_of_centipawns(limited(score).into())
}

/// The same for centipawns that need not be whole.
pub fn win_percent_of_centipawns(centipawns: f64) -> f64 {
    50.0 + 50.0 * winning_chances(centipawns.clamp((-DECISIVE).into(), DECISIVE.into()))
}

/// Undoes [`win_percent`].
pub(crate) fn score_of_win_percent(percent: f64) -> Score {
    Score::Cp((libm::log(percent / (100.0 - percent)) / STEEPNESS).round() as i32)
}

/// From -1 to 1.
pub(super) fn winning_chances(centipawns: impl Into<f64>) -> f64 {
    2.0 / (1.0 + libm::exp(-STEEPNESS * centipawns.into())) - 1.0
}

pub(super) fn limited(score: Score) -> i32 {
    score.clamped(DECISIVE)
}

pub(super) fn of_move(before: Score, after: Score) -> f64 {
    let fall = (win_percent(before) - win_percent(after)).max(0.0);
    let fitted = 103.1668100711649 * libm::exp(-0.04354415386753951 * fall) - 3.166924740191411;
    // One point is allowed for the uncertainty of the scores.
    (fitted + 1.0).clamp(0.0, 100.0)
}

/// White's accuracy and Black's, if both have a move that counts.
///
/// Each is the mean of two means: one that weighs sharp phases more, and the harmonic one, which
/// a single bad move pulls down.
pub(super) fn of_sides(moves: &[MoveReview]) -> Option<[f64; 2]> {
    let scored: Vec<_> = moves.iter().filter_map(|mv| Some((mv, mv.accuracy()?))).collect();
    let [(first, _), _, ..] = scored[..] else { return None };
    let afterwards = scored.iter().map(|(mv, _)| mv.after.for_white(mv.mover));
    let scores = [first.before.for_white(first.mover)].into_iter().chain(afterwards);
    let series: Vec<_> = scores.map(win_percent).collect();
    let window = (scored.len() / 10).clamp(2, 8);

    let mut sides = [Means::default(); 2];
    for (index, (mv, accuracy)) in scored.into_iter().enumerate() {
        let around = &series[(index + 2).saturating_sub(window)..][..window];
        let weight = deviation(around).clamp(0.5, 12.0);
        let side = &mut sides[mv.mover.index()];
        side.count += 1.0;
        side.weights += weight;
        side.weighted += weight * accuracy;
        side.reciprocals += 1.0 / accuracy.max(1.0);
    }
    let mean = |side: Means| (side.weighted / side.weights + side.count / side.reciprocals) / 2.0;
    // Rounding may carry a perfect game past the top.
    Some(sides.map(|side| mean(side).min(100.0)))
}

#[derive(Clone, Copy, Default)]
struct Means {
    count: f64,
    weights: f64,
    weighted: f64,
    reciprocals: f64,
}

fn deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt()
}
