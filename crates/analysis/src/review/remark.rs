//! What else is worth saying of a move.

use std::fmt;

use kibitzer_board::{Move, PieceValues, Position};
use kibitzer_eval::Score::{self, Cp, Mating};

use super::{MateSwing, MoveReview, win_percent};
use crate::PositionAnalysis;

/// All other moves lose at least so many points of Win%, which would be a blunder.
const ONLY_MOVE_GAP: f64 = 15.0;
/// A sacrifice gives up at least so many centipawns, and loses at most so many points of Win%.
const SACRIFICE: (i32, f64) = (200, 2.0);
/// A slower mate is worth a remark only in place of one that is this short.
const SHORT_MATE: u32 = 3;

/// A remark on a move, beside its judgement. `Display` writes it in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Remark {
    /// It leads to a named opening, or is on the usual way to one. That is never an inaccuracy.
    Book,
    /// No other move was legal.
    Forced,
    /// Every other move would have been a blunder, and this one does not simply take what hangs.
    OnlyMove,
    /// It offers two pawns' worth or more, and keeps a position that is not worse.
    Sacrifice,
    /// An error that leaves less than one pawn of a lead of two.
    MissedWin,
    /// It loses a mate, or passes over one in up to three moves.
    MissedMate,
}

impl Remark {
    /// The name, in lower case.
    pub fn as_str(self) -> &'static str {
        ["book", "forced", "only move", "sacrifice", "missed win", "missed mate"][self as usize]
    }

    /// The remarks on a move, but for [`Book`](Self::Book).
    pub(super) fn of(
        position: &Position,
        played: Move,
        found: &PositionAnalysis,
        review: &MoveReview,
    ) -> Vec<Self> {
        if played == Move::NULL {
            return Vec::new();
        } else if position.count_moves() == 1 {
            return vec![Self::Forced];
        }
        let MoveReview { before, after, .. } = *review;
        let (is_best, is_error) = (found.best_move() == Some(played), review.judgement.is_error());
        let loses = |other: Score| win_percent(before) - win_percent(other);
        let second = found.alternatives.first().map(|line| line.score).or(found.second_score);
        let is_only = is_best
            && is_worth_finding(position, played, before)
            && second.is_some_and(|second| loses(second) >= ONLY_MOVE_GAP);
        let is_sacrifice =
            is_offer(position, played) && loses(after) <= SACRIFICE.1 && after >= Cp(-50);
        let misses_mate = review.mate_swing() == Some(MateSwing::Lost)
            || (!is_best
                && matches!(before, Mating(moves @ 1..=SHORT_MATE) if after < Mating(moves - 1)));
        let misses_win = is_error && before >= Cp(200) && after < Cp(100);
        let remarks = [
            (is_only, Self::OnlyMove),
            (
                is_sacrifice && !is_error && !misses_mate && (is_best || before < Cp(400)),
                Self::Sacrifice,
            ),
            (misses_win && !misses_mate, Self::MissedWin),
            (misses_mate, Self::MissedMate),
        ];
        remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect()
    }
}

/// Whether a best move takes any finding, and saves anything.
pub(crate) fn is_worth_finding(position: &Position, mv: Move, score: Score) -> bool {
    score > Cp(-200)
        && position.count_moves() > 1
        && (position.captured(mv).is_none() || position.exchange(mv, &PieceValues::CLASSIC) < 0)
}

/// Whether the piece that moves can be taken, for too little in return.
fn is_offer(position: &Position, mv: Move) -> bool {
    let next = position.play_unchecked(mv);
    position.exchange(mv, &PieceValues::CLASSIC) <= -SACRIFICE.0
        && next.legal_moves().iter().any(|reply| {
            reply.to() == mv.to() && next.exchange(*reply, &PieceValues::CLASSIC) >= SACRIFICE.0
        })
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
