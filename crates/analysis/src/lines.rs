//! Moving lines from one position to its neighbour, replacing refuted ones, and lengthening short ones.

use std::{cmp::Reverse, iter::once};

use kibitzer_board::Move;
use kibitzer_eval::{Line, Score};

use crate::{
    AnalysisError, GameAnalysis, PositionAnalysis,
    review::{Judgement, Review},
    session::Session,
};

/// Lines that are joined together end here, or those of a long game could grow with it.
const LONGEST_LINE: usize = 256;
/// An error's better line and its refutation have at least so many plies, unless the game ends.
const SHORTEST_LINE: usize = 4;

/// A move, followed by the line of the position that it leads to.
pub fn through(mv: Move, after: &Line) -> Line {
    let pv = once(mv).chain(after.pv.iter().copied()).take(LONGEST_LINE).collect();
    Line::new(after.score.one_ply_earlier(), -after.wdl, pv)
}

/// What a line says of the position after its first move, if it goes on.
pub fn after_first_move(line: &Line) -> Option<Line> {
    let score = match line.score {
        Score::Mating(..=1) | Score::Mated(0) => return None,
        Score::Mating(moves) => Score::Mated(moves - 1),
        other => -other,
    };
    (line.pv.len() > 1).then(|| Line::new(score, -line.wdl, line.pv[1..].to_vec()))
}

/// Makes a line the best. The others keep their number and their order, and none is worth more.
pub fn promote(verdict: &mut PositionAnalysis, line: Line) {
    let others = verdict.lines().filter(|other| other.pv.first() != line.pv.first());
    let capped = others.take(verdict.alternatives.len()).map(|other| {
        let worth = if other.score > line.score { &line } else { other };
        Line::new(worth.score, worth.wdl, other.pv.clone())
    });
    let (alternatives, is_same_move) =
        (capped.collect(), verdict.best.pv.first() == line.pv.first());
    verdict.second_score = verdict.second_score.filter(|_| is_same_move);
    (verdict.alternatives, verdict.best) = (alternatives, line);
}

/// Looks for another move wherever the best by an estimate was played, and the next position shows it to be an error.
pub fn replace_refuted(
    session: &mut Session<'_>,
    verdicts: &mut [PositionAnalysis],
    nodes: u64,
) -> Result<(), AnalysisError> {
    let (positions, moves) = (session.game.positions(), session.game.moves());
    let plies = Vec::from_iter((0..moves.len()).filter(|&ply| {
        verdicts[ply].best_move() == Some(moves[ply])
            && verdicts[ply].score().centipawns().is_some()
            && positions[ply].count_moves() > 1
            && nodes > 0
            && Judgement::of(verdicts[ply].score(), -verdicts[ply + 1].score()).is_error()
    }));
    let found = session.pass(&plies, |worker, &ply| {
        let mut others = positions[ply].legal_moves();
        others.retain(|mv| *mv != moves[ply]);
        worker.search_among(ply, nodes, &others)
    })?;
    for (ply, other) in plies.into_iter().zip(found) {
        let played = through(moves[ply], &verdicts[ply + 1].best);
        // An outside engine may ignore the list.
        if other.best_move() != Some(moves[ply]) {
            let best = if other.score() > played.score { other.best } else { played.clone() };
            verdicts[ply].best = played;
            promote(&mut verdicts[ply], best);
            verdicts[ply].alternatives.sort_by_key(|line| Reverse(line.score));
        }
    }
    Ok(())
}

/// Continues the short lines before and after each error, with searches of so many nodes.
pub fn lengthen(
    session: &mut Session<'_>,
    verdicts: Vec<PositionAnalysis>,
    nodes: u64,
) -> Result<Vec<PositionAnalysis>, AnalysisError> {
    let analysis = GameAnalysis::new(verdicts, 0);
    let (review, mut verdicts) = (Review::new(session.game, &analysis), analysis.positions);
    let errors = review.moves().iter().enumerate().filter(|(_, mv)| mv.judgement.is_error());
    let mut plies: Vec<_> = errors.flat_map(|(ply, _)| [ply, ply + 1]).collect();
    plies.dedup();
    plies.retain(|&ply| (1..SHORTEST_LINE).contains(&verdicts[ply].best.pv.len()));
    plies.retain(|&ply| nodes > 0 && !session.ends_in_draw(ply));

    let lines = session.pass(&plies, |worker, &ply| {
        let mut pv = verdicts[ply].best.pv.clone();
        while pv.len() < SHORTEST_LINE
            && let Some(rest) = worker.search_after(ply, &pv, nodes, 1)?
        {
            pv.extend(rest.best.pv);
        }
        Ok(pv)
    })?;
    plies.into_iter().zip(lines).for_each(|(ply, pv)| verdicts[ply].best.pv = pv);
    Ok(verdicts)
}
