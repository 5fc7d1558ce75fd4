//! From the evidence to one score and one best line for each position.

use kibitzer_board::Move;
use kibitzer_eval::{Line, Score, Wdl};

use super::{Evidence, Model, evidence::certainty};
use crate::{
    PositionAnalysis,
    lines::{after_first_move, promote, through},
    review::score_of_win_percent,
};

/// With a lead of so many centipawns, a mate in more than so many moves that comes or goes is more
/// often than not there on both sides of the move.
const DECIDED: i32 = 700;
const PLAIN_MATE: u32 = 2;

/// Makes the verdicts of neighbouring positions agree, as far as their searches prove.
pub fn join(evidence: &Evidence<'_>, mut verdicts: Vec<PositionAnalysis>) -> Vec<PositionAnalysis> {
    let moves =
        evidence.game.moves().iter().copied().enumerate().filter(|&(_, mv)| mv != Move::NULL);
    let ends_by_rule = |ply| ply == evidence.game.moves().len() && evidence.game.ending().is_some();

    // A proof holds along its line.
    for (ply, played) in moves.clone().filter(|&(ply, _)| !ends_by_rule(ply + 1)) {
        let (before, after) = (&verdicts[ply].best, verdicts[ply + 1].score());
        if before.pv[0] == played
            && certainty(before.score) > certainty(after)
            && let Some(line) = after_first_move(before)
        {
            promote(&mut verdicts[ply + 1], line);
        }
    }
    // The move played is the best if it comes out no worse. Only a proof changes the score.
    for (ply, played) in moves.rev() {
        let (best, line) = (&verdicts[ply].best, through(played, &verdicts[ply + 1].best));
        let is_forced = evidence.game.positions()[ply].count_moves() == 1;
        if (is_forced || line.score > best.score)
            && certainty(line.score) >= certainty(best.score).max(1)
        {
            promote(&mut verdicts[ply], line);
        } else if line.score > best.score && certainty(best.score) == 0 && best.pv[0] != played {
            let line = Line::new(best.score, best.wdl, line.pv);
            promote(&mut verdicts[ply], line);
        }
    }
    for ply in 1..verdicts.len() {
        verdicts[ply - 1].doubts_mate =
            is_doubtful(verdicts[ply - 1].score(), -verdicts[ply].score());
    }
    verdicts
}

fn is_doubtful(before: Score, after: Score) -> bool {
    match (before, after) {
        (Score::Mating(moves), Score::Cp(kept)) => moves > PLAIN_MATE && kept >= DECIDED,
        (Score::Cp(had), Score::Mated(moves)) => moves > PLAIN_MATE && had <= -DECIDED,
        _ => false,
    }
}

pub fn blended(evidence: &Evidence<'_>, ply: usize) -> PositionAnalysis {
    let (view, mut verdict) =
        (evidence.view(ply), PositionAnalysis::from(evidence.latest(ply).clone()));
    let is_drawn = evidence.searches(ply).iter().rev().take(2).all(|it| it.score() == Score::DRAW);
    if !is_drawn && view.opinions[1..].iter().any(Option::is_some) {
        let estimate = Model::fitted().estimate(&view);
        let mean = |part: fn(Wdl) -> u16| {
            let parts = view.opinions.iter().zip(estimate.shares);
            parts
                .filter_map(|(it, share)| Some(f32::from(part(it.as_ref()?.1)) * share))
                .sum::<f32>()
                .round() as u16
        };
        let win = mean(|wdl| wdl.win).min(1000);
        let loss = mean(|wdl| wdl.loss).min(1000 - win);
        let score = score_of_win_percent(50.0 + f64::from(estimate.lead));
        let line =
            Line::new(score, Wdl { win, draw: 1000 - win - loss, loss }, verdict.best.pv.clone());
        promote(&mut verdict, line);
    }
    verdict
}
