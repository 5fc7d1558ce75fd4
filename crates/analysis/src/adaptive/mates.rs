//! Mates that come and go only because they lie near the horizon.
//!
//! In a decided game a mate is nearly always there, and one search sees it where the next does not.
//! By Lichess's rules that would be an error. So a mate counts against a move only if a search that
//! could have found the other mate did not. Otherwise it is reported as a large advantage.

use kibitzer_eval::{Line, Score};

use super::{evidence::Evidence, lines::promote};
use crate::PositionAnalysis;

/// With a lead of so many centipawns a mate is likely to be there. With the second, it is certain.
const DECIDED: i32 = 500;
const OVERWHELMING: i32 = 1000;
/// Any search finds a mate in so many moves. Beyond the second, finding one is luck.
const PLAIN: u32 = 2;
const SHORT: u32 = 9;
/// A search would find a mate again if it has so many times the nodes that found it.
const MARGIN: u64 = 8;

/// Leaves out the mates that would make an error of a move without proof.
pub fn withdraw_unverified(evidence: &Evidence<'_>, verdicts: &mut [PositionAnalysis]) {
    let mut next_hides_mate = false;
    for ply in (0..verdicts.len() - 1).rev() {
        let (before, after) = (verdicts[ply].score(), -verdicts[ply + 1].score());
        let is_best = verdicts[ply].best_move() == Some(evidence.game.moves()[ply]);
        let still_mates = std::mem::take(&mut next_hides_mate);
        // An ending that was proven lost a ply ago is lost by more than any estimate says.
        let was_proven = ply > 0 && verdicts[ply - 1].score().is_table_win();
        let deficit = |had: i32| if was_proven { OVERWHELMING } else { -had };
        match (before, after, before.centipawns(), after.centipawns()) {
            (Score::Mating(_) | Score::Mated(_), _, _, Some(kept))
                if still_mates && (is_best || before > Score::DRAW) =>
            {
                withdraw(&mut verdicts[ply], kept);
                next_hides_mate = true;
            }
            (Score::Mating(moves), _, _, Some(kept))
                if kept >= DECIDED && !would_be_found(evidence, moves, ply, ply + 1, kept) =>
            {
                withdraw(&mut verdicts[ply], kept.max(last_estimate(evidence, ply)));
                next_hides_mate = true;
            }
            (_, Score::Mated(moves @ 1..), Some(had), _)
                if had <= -DECIDED
                    && !is_best
                    && !would_be_found(evidence, moves, ply + 1, ply, deficit(had)) =>
            {
                withdraw(&mut verdicts[ply + 1], (-had).max(last_estimate(evidence, ply + 1)));
            }
            _ => {}
        }
    }
}

/// Whether the searches of `other` were so much larger than the one that found a mate at `ply`, that
/// they would have found one of about its length.
fn would_be_found(
    evidence: &Evidence<'_>,
    moves: u32,
    ply: usize,
    other: usize,
    lead: i32,
) -> bool {
    let mates =
        evidence.at(ply).iter().filter(|it| matches!(it.analysis.score(), Score::Mating(_)));
    let needed = mates.map(|finding| finding.cost).min().unwrap_or(u64::MAX);
    let spent = evidence.at(other).iter().map(|finding| finding.cost).fold(0, u64::saturating_add);
    let longest = if lead >= OVERWHELMING { PLAIN } else { SHORT };
    moves <= PLAIN || (moves <= longest && needed <= spent / MARGIN)
}

fn last_estimate(evidence: &Evidence<'_>, ply: usize) -> i32 {
    evidence.at(ply).iter().rev().find_map(|it| it.analysis.score().centipawns()).unwrap_or(0)
}

/// The line and its chances stay, as they are proven.
fn withdraw(verdict: &mut PositionAnalysis, centipawns: i32) {
    let line = Line::new(Score::Cp(centipawns), verdict.best.wdl, verdict.best.pv.clone());
    promote(verdict, line);
}
