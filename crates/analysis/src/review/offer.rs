//! Material that a move leaves to be taken.

use kibitzer_board::{Move, PieceValues, Position, Role, Selection};

use super::why::material::{at_once, exchange, worth};

/// Less than so many pawns is no sacrifice.
const LEAST: i32 = 2;

/// A piece that the opponent can take, and that another move would have kept.
#[derive(Clone, Copy)]
pub struct Offer {
    /// The move that takes it.
    pub capture: Move,
    pub role: Role,
    /// What that costs once the exchanges are over, in pawns.
    pub pawns: i32,
}

impl Offer {
    pub fn of(position: &Position, mv: Move) -> Option<Self> {
        let offer = Self::left_by(position, mv)?;
        let saves = |other| {
            // A check only puts the loss off.
            (!position.gives_check(other) || position.captured(other).is_some())
                && Self::left_by(position, other).is_none_or(|it| it.pawns + LEAST <= offer.pawns)
        };
        position.legal_moves().into_iter().any(saves).then_some(offer)
    }

    /// The costliest piece that can be taken after a legal move or a pass, whether or not it could be kept.
    pub fn left_by(position: &Position, mv: Move) -> Option<Self> {
        let (next, won) = (position.play(mv).ok()?, at_once(position, mv));
        let offers = next.moves(Selection::Captures).into_iter().filter_map(|capture| {
            let role = next.captured(capture).filter(|&role| role != Role::Pawn)?;
            // This rules most captures out quickly.
            if next.exchange(capture, &PieceValues::CLASSIC) < 100 * (won + LEAST) {
                return None;
            }
            // The answer may be anywhere, as when the taker was pinned.
            let taken = next.play_unchecked(capture);
            let answers = taken.moves(Selection::Captures).into_iter();
            let regained = answers.map(|answer| exchange(&taken, answer)).fold(0, i32::max);
            Some(Self { capture, role, pawns: worth(role) - won - regained })
        });
        offers.filter(|offer| offer.pawns >= LEAST).max_by_key(|offer| offer.pawns)
    }

    /// Whether it is more than a trade or a trap, given the move that leaves it and the best reply.
    pub fn is_real(self, position: &Position, mv: Move, reply: Option<Move>) -> bool {
        let square = self.capture.to();
        let (is_taken, has_moved) = (reply.map(Move::to) == Some(square), mv.to() == square);
        let cost = worth(self.role) - at_once(position, mv);
        // A lesser piece that stands still and is not taken usually cannot be, for a reason too deep to see here.
        if !is_taken && !has_moved && self.role != Role::Queen {
            return false;
        }
        let next = position.play_unchecked(mv);
        let taken = next.play_unchecked(self.capture);
        let is_like_for_like = next.pieces().role_at(self.capture.from()) == Some(self.role);
        let is_trade =
            Chase { checks: false, mates: false }.wins(&taken, cost + 1 - LEAST, Chase::MOVES);
        let is_trap = || Chase { checks: true, mates: !is_taken }.wins(&taken, cost, Chase::MOVES);
        // A combination that starts by giving a piece is a sacrifice even if checks win it back,
        // unless that only trades it for its like.
        !is_trade && ((is_taken && has_moved && !is_like_for_like) || !is_trap())
    }
}

/// Whether the side to move stands to lose a piece, to a capture or to stop a promotion.
pub fn is_pressed(position: &Position) -> bool {
    let promotes =
        |passed: Position| passed.legal_moves().iter().any(|mv| mv.promotion().is_some());
    Offer::left_by(position, Move::NULL).is_some() || position.pass().is_some_and(promotes)
}

/// A search of captures for the side that has lost a piece.
#[derive(Clone, Copy)]
struct Chase {
    /// Whether it tries checks too.
    checks: bool,
    /// Whether a mate is as good as material.
    mates: bool,
}

impl Chase {
    const MOVES: u32 = 3;

    /// Whether the side to move wins so many pawns by force within so many moves.
    fn wins(self, position: &Position, pawns: i32, moves: u32) -> bool {
        if moves == 0 || (pawns <= 0 && !position.is_check()) {
            return pawns <= 0;
        }
        position.legal_moves().into_iter().any(|mv| {
            let (next, left) = (position.play_unchecked(mv), pawns - at_once(position, mv));
            if left > 0 && !(self.checks && next.is_check()) {
                return false;
            }
            let answers = next.legal_moves();
            let mut tries = answers.iter().filter(|&&it| next.is_check() || at_once(&next, it) > 0);
            (self.mates || !answers.is_empty())
                && tries.all(|&it| {
                    self.wins(&next.play_unchecked(it), left + at_once(&next, it), moves - 1)
                })
        })
    }
}
