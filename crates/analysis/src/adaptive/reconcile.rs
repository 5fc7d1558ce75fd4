//! From many searches to one verdict on each position, with no contradiction left.

use kibitzer_eval::{Line, Scale, Score, Wdl};

use super::{
    evidence::{Evidence, TOLERANCE},
    lines::{after_first_move, promote, through},
    mates,
};
use crate::{Contradiction, PositionAnalysis};

/// How many plies away a search still counts, and what each ply leaves of its weight.
const REACH: usize = 4;
const FADE: f64 = 0.75;
/// A search of chosen moves spends no nodes on the rest, so each of its nodes counts more.
const PARTIAL: f64 = 2.0;
/// A search that differs by so many centipawns counts half: one of the two has missed something.
const OUTLIER: f64 = 300.0;
/// Moves count as equal within so many centipawns, and one part in so many of the score.
const TIE: (i64, i64) = (8, 25);

pub fn verdicts(evidence: &Evidence<'_>, scale: Option<&Scale>) -> Vec<PositionAnalysis> {
    let plies = 0..evidence.game.positions().len();
    let mut verdicts: Vec<_> =
        plies.clone().filter_map(|ply| evidence.trusted(ply).cloned()).collect();
    let moves = || plies.clone().filter_map(|ply| Some((ply, evidence.played(ply)?)));

    // A proof holds, whichever search found it.
    for ply in plies.clone().filter(|&ply| !is_decided_by_rule(evidence, ply)) {
        for finding in evidence.at(ply).iter().rev() {
            if certainty(finding.analysis.score()) > certainty(verdicts[ply].score()) {
                promote(&mut verdicts[ply], finding.analysis.best.clone());
            }
        }
    }
    for (ply, played) in moves().rev() {
        if let Some(line) = break_tie(evidence, ply, &through(played, &verdicts[ply + 1].best)) {
            promote(&mut verdicts[ply], line);
        }
    }
    // And it holds along its line.
    for (ply, played) in moves().filter(|&(ply, _)| !is_decided_by_rule(evidence, ply + 1)) {
        let (before, after) = (&verdicts[ply].best, &verdicts[ply + 1].best);
        let is_gone = Contradiction::between(before, played, after, TOLERANCE)
            == Some(Contradiction::MateIsGone);
        let is_weaker = before.pv[0] == played && certainty(before.score) > certainty(after.score);
        if (is_gone || is_weaker)
            && let Some(line) = after_first_move(before)
        {
            promote(&mut verdicts[ply + 1], line);
        }
    }
    for ply in plies.clone().filter(|&ply| !is_decided_by_rule(evidence, ply)) {
        if evidence.exact[ply].is_none()
            && let Some(line) = average(evidence, &verdicts, ply, scale)
        {
            promote(&mut verdicts[ply], line);
        }
    }
    // Backwards, because each change can only trouble the position before it.
    for (ply, played) in moves().rev() {
        let (before, after) = (&verdicts[ply].best, &verdicts[ply + 1].best);
        let line = through(played, after);
        let wins_sooner = line.score > before.score
            && (matches!(line.score, Score::Mating(_))
                || certainty(line.score) > certainty(before.score));
        let is_now_proven =
            before.pv[0] == played && certainty(line.score) > certainty(before.score);
        if wins_sooner
            || is_now_proven
            || Contradiction::between(before, played, after, TOLERANCE).is_some()
        {
            promote(&mut verdicts[ply], line);
        }
    }
    mates::withdraw_unverified(evidence, &mut verdicts);
    verdicts
}

fn is_decided_by_rule(evidence: &Evidence<'_>, ply: usize) -> bool {
    ply == evidence.game.moves().len() && evidence.game.ending().is_some()
}

/// Mates before table wins, and those before estimates.
fn certainty(score: Score) -> u8 {
    u8::from(score.centipawns().is_none()) + u8::from(score.signed_mate().is_some())
}

/// The line of the move played, if it is as good as the best and another search has chosen it.
fn break_tie(evidence: &Evidence<'_>, ply: usize, played: &Line) -> Option<Line> {
    let (best, mv) = (evidence.line(ply)?, played.pv[0]);
    let (ours, theirs) =
        (i64::from(best.score.centipawns()?), i64::from(played.score.centipawns()?));
    let was_chosen =
        evidence.at(ply).iter().any(|finding| finding.analysis.best_move() == Some(mv));
    let was_foreseen = ply
        .checked_sub(1)
        .and_then(|ply| evidence.line(ply))
        .is_some_and(|line| line.pv.starts_with(&evidence.game.moves()[ply - 1..=ply]));
    let is_tied = ours - theirs <= TIE.0 + ours.abs() / TIE.1;
    (best.pv[0] != mv && evidence.exact[ply].is_none() && is_tied && (was_chosen || was_foreseen))
        .then(|| played.clone())
}

/// The best line with the mean score of all the searches that measure it.
///
/// Positions that best moves join have one true score, and each search of any of them has errors
/// of its own. Any other move ends the run, so that what it loses is not averaged away.
fn average(
    evidence: &Evidence<'_>,
    verdicts: &[PositionAnalysis],
    ply: usize,
    scale: Option<&Scale>,
) -> Option<Line> {
    let own = &verdicts[ply].best;
    let centre = f64::from(own.score.centipawns()?);
    let joins =
        |ply: usize| evidence.played(ply).is_some_and(|mv| verdicts[ply].best_move() == Some(mv));
    let first = ply - (0..ply).rev().take(REACH).take_while(|&ply| joins(ply)).count();
    let last = ply + (ply..).take(REACH).take_while(|&ply| joins(ply)).count();

    let (mut total, mut sums) = (0.0, [0.0; 3]);
    for finding in (first..=last).flat_map(|ply| evidence.at(ply)) {
        let (distance, Line { score, wdl, .. }) =
            (finding.ply.abs_diff(ply), &finding.analysis.best);
        let (score, wdl) = if distance % 2 == 0 { (*score, *wdl) } else { (-*score, -*wdl) };
        let Some(centipawns) = score.centipawns().map(f64::from) else { continue };
        let gap = (centipawns - centre) / OUTLIER;
        let weight = (0..distance).fold(
            finding.cost as f64 * if finding.is_partial { PARTIAL } else { 1.0 },
            |weight, _| weight * FADE,
        ) / (1.0 + gap * gap);
        total += weight;
        for (sum, value) in sums.iter_mut().zip([centipawns, wdl.win.into(), wdl.loss.into()]) {
            *sum += weight * value;
        }
    }
    let [centipawns, win, loss] = (total > 0.0).then(|| sums.map(|sum| (sum / total).round()))?;
    let score = Score::Cp(centipawns as i32);
    let wdl = match scale {
        Some(scale) => scale.wdl_of_score(score, &evidence.game.positions()[ply]),
        None => {
            let win = (win as u16).min(1000);
            let loss = (loss as u16).min(1000 - win);
            Wdl { win, draw: 1000 - win - loss, loss }
        }
    };
    Some(Line::new(score, wdl, own.pv.clone()))
}
