//! Scores and win/draw/loss estimates.

use std::{cmp::Ordering, fmt, ops::Neg};

use kibitzer_board::Color;

/// How good a position is for one side: the side to move, unless a name says otherwise.
///
/// Scores are ordered from worst to best, and `-score` is the same for the other side.
///
/// ```
/// use kibitzer_eval::Score;
///
/// assert!(Score::Mating(2) > Score::Mating(5) && Score::Mating(5) > Score::Cp(900));
/// assert_eq!((-Score::Mating(2)).to_string(), "#-2");
/// assert_eq!(Score::Cp(25).to_string(), "+0.25");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Score {
    /// An advantage in centipawns, or a [table win](Self::is_table_win) or loss.
    Cp(i32),
    /// This side mates in so many of its own moves. 0: it has mated.
    Mating(u32),
    /// This side is mated in so many of the opponent's moves. 0: it is checkmated.
    Mated(u32),
}

const TABLE_WIN: i32 = 20_000;
const TABLE_WIN_PLIES: i32 = 1000;

impl Score {
    /// An even position.
    pub const DRAW: Self = Self::Cp(0);

    /// A win that endgame tables prove after so many plies: 20,000 centipawns less the plies, as
    /// Stockfish writes it. That is above every evaluation and below every mate.
    ///
    /// ```
    /// use kibitzer_eval::Score;
    ///
    /// assert_eq!(Score::table_win(3), Score::Cp(19_997));
    /// assert!(Score::table_win(3).is_table_win() && (-Score::table_win(3)).is_table_loss());
    /// assert!(!Score::Cp(5000).is_table_win() && !Score::Mating(1).is_table_win());
    /// ```
    pub fn table_win(plies: u32) -> Self {
        Self::Cp(TABLE_WIN - plies.min(TABLE_WIN_PLIES as u32) as i32)
    }

    /// Whether this is a [`table_win`](Self::table_win).
    pub const fn is_table_win(self) -> bool {
        matches!(self, Self::Cp(cp) if TABLE_WIN - TABLE_WIN_PLIES <= cp && cp <= TABLE_WIN)
    }

    /// Whether the opponent has a [`table_win`](Self::table_win).
    pub fn is_table_loss(self) -> bool {
        (-self).is_table_win()
    }

    /// The centipawns of an estimate: neither a mate nor a table win or loss.
    pub fn estimate(self) -> Option<i32> {
        self.centipawns().filter(|_| !self.is_table_win() && !self.is_table_loss())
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
            Self::Cp(_) => None,
            Self::Mating(moves) => Some(0_i32.saturating_add_unsigned(moves)),
            Self::Mated(moves) => Some(0_i32.saturating_sub_unsigned(moves)),
        }
    }

    /// The centipawns, unless this is a mate.
    pub const fn centipawns(self) -> Option<i32> {
        match self {
            Self::Cp(centipawns) => Some(centipawns),
            _ => None,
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
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |score: &Self| match *score {
            Self::Mated(moves) => (-1, i64::from(moves)),
            Self::Cp(centipawns) => (0, i64::from(centipawns)),
            Self::Mating(moves) => (1, -i64::from(moves)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes signed pawns (`+0.25`, `0.00`) or a mate (`#3`, `#-3`).
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Cp(0) => "0.00".to_owned(),
            Self::Cp(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mating(moves) => format!("#{moves}"),
            Self::Mated(moves) => format!("#-{moves}"),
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
        let rising = [Mated(0), Mated(4), Cp(-5000), Cp(0), Cp(7), Mating(9), Mating(1), Mating(0)];
        assert!(rising.is_sorted_by(|a, b| a < b));
        assert!(rising.map(|score| -score).is_sorted_by(|a, b| a > b));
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
