//! Scores and win/draw/loss estimates.

use std::{cmp::Ordering, fmt, ops::Neg};

use kibitzer_board::Color;

#[cfg(feature = "serde")]
use crate::stored_score::StoredScore;

/// How good a position is for one side: the side to move, unless a name says otherwise.
///
/// Scores are ordered from worst to best, and `-score` is the same for the other side.
///
/// ```
/// use kibitzer_eval::Score;
///
/// assert!(Score::Mating(2) > Score::Mating(5) && Score::Mating(5) > Score::TableWin(0));
/// assert_eq!((-Score::Mating(2)).to_string(), "#-2");
/// assert_eq!(Score::Cp(25).to_string(), "+0.25");
/// assert_eq!(Score::TableWin(3).to_string(), "table win");
/// ```
///
/// Serde writes `{"cp":25}`, `{"mate":-2}` or `{"table":4}`, each positive for the side that is ahead.
/// `table` is one more than the plies. As in UCI, `{"mate":0}` is checkmated, so the side that has
/// mated is `{"mating":0}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "StoredScore", into = "StoredScore"))]
pub enum Score {
    /// An estimated advantage in centipawns.
    Cp(i32),
    /// This side mates in so many of its own moves. 0: it has mated.
    Mating(u32),
    /// This side is mated in so many of the opponent's moves. 0: it is checkmated.
    Mated(u32),
    /// After so many plies, this side reaches a position that endgame tables call won. That is
    /// above every estimate and below every mate.
    TableWin(u32),
    /// After so many plies, the opponent does.
    TableLoss(u32),
}

/// A table win in UCI's centipawns. Each ply before it takes one off, up to a limit.
const UCI_TABLE_WIN: u32 = 20_000;
const UCI_TABLE_PLIES: u32 = 1000;

impl Score {
    /// An even position.
    pub const DRAW: Self = Self::Cp(0);

    /// Whether this is a [`TableWin`](Self::TableWin).
    pub const fn is_table_win(self) -> bool {
        matches!(self, Self::TableWin(_))
    }

    /// Whether this is a [`TableLoss`](Self::TableLoss).
    pub const fn is_table_loss(self) -> bool {
        matches!(self, Self::TableLoss(_))
    }

    /// `"win"` or `"loss"`, if endgame tables prove it.
    pub const fn table_result(self) -> Option<&'static str> {
        match self {
            Self::TableWin(_) => Some("win"),
            Self::TableLoss(_) => Some("loss"),
            _ => None,
        }
    }

    /// Reads UCI's `cp`, in which Stockfish writes a table win as 20,000 less the plies.
    pub fn from_uci_centipawns(centipawns: i32) -> Self {
        match UCI_TABLE_WIN.checked_sub(centipawns.unsigned_abs()) {
            Some(plies @ ..=UCI_TABLE_PLIES) if centipawns > 0 => Self::TableWin(plies),
            Some(plies @ ..=UCI_TABLE_PLIES) => Self::TableLoss(plies),
            _ => Self::Cp(centipawns),
        }
    }

    /// Anything but a mate as UCI's `cp`, for formats that have no word for a table win.
    pub fn uci_centipawns(self) -> Option<i32> {
        let win = |plies: u32| (UCI_TABLE_WIN - plies.min(UCI_TABLE_PLIES)) as i32;
        match self {
            Self::TableWin(plies) => Some(win(plies)),
            Self::TableLoss(plies) => Some(-win(plies)),
            other => other.centipawns(),
        }
    }

    /// A mate as UCI writes it: positive if this side mates, else it is mated.
    pub const fn from_signed_mate(moves: i32) -> Self {
        if moves > 0 {
            Self::Mating(moves.unsigned_abs())
        } else {
            Self::Mated(moves.unsigned_abs())
        }
    }

    /// The moves to mate as UCI writes them, negative if this side is mated.
    pub fn signed_mate(self) -> Option<i32> {
        match self {
            Self::Mating(moves) => Some(0_i32.saturating_add_unsigned(moves)),
            Self::Mated(moves) => Some(0_i32.saturating_sub_unsigned(moves)),
            _ => None,
        }
    }

    /// The centipawns of an estimate: neither a mate nor a table win or loss.
    pub const fn centipawns(self) -> Option<i32> {
        match self {
            Self::Cp(centipawns) => Some(centipawns),
            _ => None,
        }
    }

    /// Centipawns within `±limit`, which is also what a mate or a table win counts as.
    pub fn clamped(self, limit: i32) -> i32 {
        match self {
            Self::Cp(centipawns) => centipawns.min(limit).max(-limit),
            Self::Mating(_) | Self::TableWin(_) => limit,
            Self::Mated(_) | Self::TableLoss(_) => -limit,
        }
    }

    /// Turns the score of the side to move into White's, or White's into that of the side to move.
    #[must_use]
    pub fn for_white(self, turn: Color) -> Self {
        if turn == Color::White { self } else { -self }
    }

    /// Takes the score of the side to move, and gives that of the move that led here, for its mover.
    #[must_use]
    pub fn one_ply_earlier(self) -> Self {
        match self {
            Self::Mated(moves) => Self::Mating(moves.saturating_add(1)),
            other => -other,
        }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Cp(centipawns) => Self::Cp(centipawns.saturating_neg()),
            Self::Mating(moves) => Self::Mated(moves),
            Self::Mated(moves) => Self::Mating(moves),
            Self::TableWin(plies) => Self::TableLoss(plies),
            Self::TableLoss(plies) => Self::TableWin(plies),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |score: &Self| match *score {
            Self::Mated(moves) => (-2, i64::from(moves)),
            Self::TableLoss(plies) => (-1, i64::from(plies)),
            Self::Cp(centipawns) => (0, i64::from(centipawns)),
            Self::TableWin(plies) => (1, -i64::from(plies)),
            Self::Mating(moves) => (2, -i64::from(moves)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes signed pawns (`+0.25`, `0.00`), a mate (`#3`, `#-3`), `table win` or `table loss`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Cp(0) => "0.00".to_owned(),
            Self::Cp(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mating(moves) => format!("#{moves}"),
            Self::Mated(moves) => format!("#-{moves}"),
            Self::TableWin(_) => "table win".to_owned(),
            Self::TableLoss(_) => "table loss".to_owned(),
        })
    }
}

/// The chances of one side to win, draw and lose, per mille. `-wdl` is the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Wdl {
    /// The chance to win.
    pub win: u16,
    /// The chance to draw.
    pub draw: u16,
    /// The chance to lose. The three add up to 1,000.
    pub loss: u16,
}

impl Wdl {
    /// A certain win.
    pub const WIN: Self = Self { win: 1000, draw: 0, loss: 0 };
    /// A certain draw.
    pub const DRAW: Self = Self { win: 0, draw: 1000, loss: 0 };
    /// A certain loss.
    pub const LOSS: Self = Self { win: 0, draw: 0, loss: 1000 };

    /// The expected result, from 0 to 1: the wins and half the draws.
    pub fn expectation(self) -> f64 {
        (f64::from(self.win) + f64::from(self.draw) / 2.0) / 1000.0
    }
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        Self { win: self.loss, draw: self.draw, loss: self.win }
    }
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}/{}/{}", self.win, self.draw, self.loss))
    }
}

#[cfg(test)]
mod tests {
    use super::Score::{self, *};

    #[test]
    fn negation_reverses_the_order() {
        let rising = [
            Mated(0),
            Mated(4),
            TableLoss(0),
            TableLoss(9),
            Cp(-50_000),
            Cp(0),
            Cp(50_000),
            TableWin(9),
            TableWin(0),
            Mating(9),
            Mating(0),
        ];
        assert!(rising.is_sorted_by(|a, b| a < b));
        assert!(rising.map(|score| -score).is_sorted_by(|a, b| a > b));
    }

    #[test]
    fn only_uci_writes_a_table_win_as_centipawns() {
        for (score, cp) in [(TableWin(3), 19_997), (TableLoss(0), -20_000), (Cp(20_001), 20_001)] {
            assert_eq!((score.uci_centipawns(), Score::from_uci_centipawns(cp)), (Some(cp), score));
        }
        assert_eq!((TableWin(3).centipawns(), TableWin(3).signed_mate()), (None, None));
        assert_eq!(TableLoss(3).to_string(), "table loss");
    }

    #[test]
    fn mates_count_moves_not_plies() {
        assert_eq!(Mated(0).one_ply_earlier(), Mating(1));
        assert_eq!(Mating(1).one_ply_earlier(), Mated(1));
        for moves in [-3, 0, 2] {
            assert_eq!(Score::from_signed_mate(moves).signed_mate(), Some(moves));
        }
    }
}
