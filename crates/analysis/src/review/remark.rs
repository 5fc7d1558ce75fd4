//! What else is worth saying of a move.

use std::fmt;

use kibitzer_board::{Move, PieceValues, Position, Role};
use kibitzer_eval::Score::{self, Cp, Mating};

use super::{
    Judged, MateSwing, MoveReview,
    offer::{Offer, is_pressed},
    win_percent,
};

/// All other moves lose at least so many points of Win%, which would be a blunder.
const ONLY_MOVE_GAP: f64 = 15.0;
/// A sacrifice loses at most so many points of Win%.
const SACRIFICE_LOSS: f64 = 2.0;
/// A giveaway loses at least so many centipawns.
const GIVEAWAY_LOSS: i32 = 100;
/// A slower mate is worth a remark only in place of one that is this short.
const SHORT_MATE: u32 = 3;

/// A remark on a move, beside its judgement. `Display` writes it in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Remark {
    /// It leads to a named opening, or is on the usual way to one. That is no inaccuracy, unless it is a trap.
    Book,
    /// No other move was legal.
    Forced,
    /// Every other move would have been a blunder, and this one does not simply mate or take what hangs.
    OnlyMove,
    /// It leaves a piece to be taken, at a cost of two pawns or more, and keeps a position that is not worse.
    Sacrifice,
    /// An error that leaves less than one pawn of a lead of two.
    MissedWin,
    /// It loses a mate, or passes over one in up to three moves.
    MissedMate,
    /// It loses a piece for too little, and is no error only because the game is decided.
    Giveaway,
}

impl Remark {
    /// The name, in lower case.
    pub fn as_str(self) -> &'static str {
        ["book", "forced", "only move", "sacrifice", "missed win", "missed mate", "giveaway"]
            [self as usize]
    }

    /// The remarks on a move, but for [`Book`](Self::Book).
    pub(super) fn of(mv: &Judged<'_>, review: &MoveReview) -> Vec<Self> {
        let Judged { position, played, before: found, .. } = *mv;
        if played == Move::NULL {
            return Vec::new();
        } else if position.count_moves() == 1 {
            return vec![Self::Forced];
        }
        let MoveReview { before, after, .. } = *review;
        let (is_best, is_error) = (mv.is_best(), review.judgement.is_error());
        let loses = |other: Score| win_percent(before) - win_percent(other);
        let second = found.alternatives.first().map(|line| line.score).or(found.second_score);
        let is_only = is_best
            && after != Mating(0)
            && is_worth_finding(position, played, before)
            && second.is_some_and(|second| loses(second) >= ONLY_MOVE_GAP);
        let misses_mate = review.mate_swing() == Some(MateSwing::Lost)
            || (!is_best
                && matches!(before, Mating(moves @ 1..=SHORT_MATE) if after < Mating(moves - 1)));
        let misses_win = is_error && before >= Cp(200) && after < Cp(100);
        let offer = (!is_error && !misses_mate).then(|| Offer::of(position, played)).flatten();
        // In a game that is won, a piece is more often shed than sacrificed.
        let is_needed = |offer: Offer| match before {
            Mating(_) => is_best && offer.capture.to() == played.to(),
            _ => before < Cp(if is_best { 600 } else { 400 }),
        };
        // A piece that is lost by force is either sold for what it can get, or left standing for no
        // more than equality.
        let is_chosen = |offer: Offer| {
            let is_sold = position.captured(played).is_some() && is_pressed(position);
            let stands = offer.capture.to() != played.to() && offer.role != Role::Queen;
            matches!(after, Mating(_)) || !(is_sold || (stands && after < Cp(150)))
        };
        let is_sacrifice = !position.is_check()
            && found.exact.is_none()
            && loses(after) <= SACRIFICE_LOSS
            && after >= Cp(-50)
            && offer.is_some_and(|offer| {
                is_needed(offer)
                    && is_chosen(offer)
                    && is_new(offer, mv)
                    && offer.is_real(position, played, mv.after.best_move())
            });
        let is_giveaway = !is_best
            && !is_sacrifice
            && after.centipawns().is_some()
            && offer.is_some_and(|offer| {
                offer.pawns >= 3 && mv.after.best_move().map(Move::to) == Some(offer.capture.to())
            })
            && before.clamped(10_000) - after.clamped(10_000) >= GIVEAWAY_LOSS;
        let remarks = [
            (is_only, Self::OnlyMove),
            (is_sacrifice, Self::Sacrifice),
            (is_giveaway, Self::Giveaway),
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

/// A piece that stays on offer is sacrificed once.
fn is_new(offer: Offer, mv: &Judged<'_>) -> bool {
    let earlier = mv.earlier(2).and_then(|(position, played)| Offer::of(position, played));
    earlier.is_none_or(|it| it.capture.to() != offer.capture.to() || it.role != offer.role)
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
