//! The default strategy: estimate every position, and search where that gains most.
//!
//! [`Evidence`] holds the searches so far. From its [`View`] of a position the [`Model`] makes an
//! [`Estimate`]: the Win%, and how far more nodes would move it. The plan turns that into the next
//! search. These parts are public so that the model can be fitted.
//!
//! A glance at every position cuts the game into segments of equal need. Each keeps one table, and
//! is swept backwards several times, with more nodes each time.

mod evidence;
mod model;
mod plan;
mod verdicts;

use kibitzer_eval::{Score, SearchResult};

pub use evidence::{Evidence, View};
pub use model::{Estimate, Model};

use crate::{
    AnalysisError, PositionAnalysis, lines,
    review::{is_worth_finding, win_percent},
    session::Session,
    worker::Worker,
};

/// The glance takes one part in so many of the budget.
const GLANCE_SHARE: f64 = 64.0;
/// Its nodes for each position before a deadline, which has to wait for it.
const TIMED_GLANCE: f64 = 64.0;
/// The position after a segment is searched as though it had so much of its need, to fill the table.
const OVERLAP: f64 = 0.4;
/// No segment spends more than so many times its even share of the budget.
const MOST_OF_SHARE: f64 = 3.0;
/// The next best move gets one part in so many of the level, and more if it lags by so much Win%.
const SECOND_SHARES: [f64; 2] = [32.0, 8.0];
const WIDE_GAP: f64 = 10.0;

pub(crate) fn analyse(session: &mut Session<'_>) -> Result<Vec<PositionAnalysis>, AnalysisError> {
    let (positions, budget) = (session.game.positions().len(), session.nodes_per_position());
    let glance = (budget / GLANCE_SHARE).min(session.deadline.map_or(budget, |_| TIMED_GLANCE));
    let count = session.lanes().unwrap_or(plan::segment_count(positions));
    let mut evidence = Evidence::new(session.game, session.settled());

    let glances = session.pass(&plan::cut(&vec![1.0; positions], count), |worker, plies| {
        let look = |ply| Ok((ply, worker.deepen(ply, glance.ceil() as u64)?));
        plies.clone().rev().map(look).collect::<Result<Vec<_>, _>>()
    })?;
    glances.into_iter().flatten().for_each(|(ply, result)| evidence.add(ply, result));

    let needs = Vec::from_iter((0..positions).map(|ply| plan::need(&evidence, ply)));
    let (segments, total) = (plan::cut(&needs, count), needs.iter().sum::<f64>());
    let most = MOST_OF_SHARE * budget * positions as f64 / segments.len() as f64;
    let lines = session.analyst.settings().multipv.max(1);
    let found = session.pass(&segments, |worker, plies| {
        let (mut evidence, mut done) = (evidence.clone(), 0.0);
        let with_overlap = plies.start..positions.min(plies.end + 1);
        let mut level = glance;
        while level < budget && !worker.is_over() {
            level = plan::next_level(level, worker.time_spent()).min(budget);
            for ply in with_overlap.clone().rev() {
                let is_own = ply < plies.end;
                let aim = if is_own { level } else { OVERLAP * level };
                while !worker.is_over()
                    && let Some(nodes) =
                        plan::step(&evidence, ply, lines, aim, most - worker.nodes as f64)
                {
                    evidence.add(ply, worker.deepen(ply, nodes)?);
                }
                worker.advance((level - done) / budget * needs[ply] / total * f64::from(is_own));
            }
            done = level;
        }
        let finish = |ply| {
            let second_score = second_score(worker, ply, evidence.latest(ply), level)?;
            Ok((ply, evidence.searches(ply).to_vec(), second_score))
        };
        Ok((plies.clone().map(finish).collect::<Result<Vec<_>, _>>()?, level))
    })?;

    let level = found.iter().fold(budget, |least, &(_, level)| level.min(least));
    let mut second_scores = Vec::new();
    for (ply, searches, second_score) in found.into_iter().flat_map(|(found, _)| found) {
        searches.into_iter().skip(1).for_each(|result| evidence.add(ply, result));
        second_scores.push(second_score);
    }
    let blend = |(ply, second_score)| PositionAnalysis {
        second_score,
        ..verdicts::blended(&evidence, ply)
    };
    let mut found = Vec::from_iter(second_scores.into_iter().enumerate().map(blend));
    lines::replace_refuted(session, &mut found, level as u64 / 4)?;
    lines::lengthen(session, verdicts::join(&evidence, found), level as u64 / 16)
}

/// The score of the next best move, where the best was played and may be the only good one.
fn second_score(
    worker: &mut Worker<'_>,
    ply: usize,
    found: &SearchResult,
    level: f64,
) -> Result<Option<Score>, AnalysisError> {
    let (game, best) = (worker.session.game, found.score());
    let (position, played) = (&game.positions()[ply], game.moves().get(ply).copied());
    let is_notable = |mv| found.best_move() == Some(mv) && is_worth_finding(position, mv, best);
    if !played.is_some_and(is_notable) || !found.alternatives.is_empty() {
        return Ok(None);
    }
    let (mut others, mut second) = (position.legal_moves(), None);
    others.retain(|mv| Some(*mv) != played);
    for nodes in SECOND_SHARES.map(|share| (level / share) as u64) {
        let is_close =
            second.is_some_and(|second| win_percent(best) - win_percent(second) < WIDE_GAP);
        if nodes > 0 && !is_close && !worker.is_stopped() {
            let other = worker.search_among(ply, nodes, &others)?;
            // An outside engine may ignore the list.
            second = (other.best_move() != played).then(|| other.score());
        }
    }
    Ok(second)
}
