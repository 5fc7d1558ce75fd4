//! Exact results of endings.

use std::{fmt, ops::Neg, sync::Arc};

use kibitzer_board::Position;

use crate::{Score, Wdl};

/// The result of a position with best play, for the side to move. `-result` is the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum TableWdl {
    /// The opponent wins.
    Loss = -2,
    /// Only the fifty-move rule saves this side.
    BlessedLoss = -1,
    /// Neither side can force mate.
    Draw = 0,
    /// Mate can be forced, but not within the fifty-move rule.
    CursedWin = 1,
    /// Mate can be forced within the fifty-move rule.
    Win = 2,
}

impl TableWdl {
    /// Every result, the worst first. Their numbers (`as i32`) run from −2 to 2, as in Syzygy.
    pub const ALL: [Self; 5] =
        [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    /// 1 for a win, −1 for a loss, and 0 for all that the rules call a draw.
    pub const fn signum(self) -> i32 {
        self as i32 / 2
    }

    /// A [table win](Score::TableWin) or loss, or else a centipawn at most.
    pub fn score(self) -> Score {
        match self {
            Self::Win => Score::TableWin(0),
            Self::Loss => Score::TableLoss(0),
            drawn => Score::Cp(drawn as i32),
        }
    }

    /// The same as chances.
    pub const fn wdl(self) -> Wdl {
        match self {
            Self::Win => Wdl::WIN,
            Self::Loss => Wdl::LOSS,
            _ => Wdl::DRAW,
        }
    }
}

impl Neg for TableWdl {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ALL[(2 - self as i32) as usize]
    }
}

/// Endgame tables. `kibitzer-endgame` has ours; implement this to bring another prober.
///
/// `None` means "not known", as for a missing table or a position with a castling right.
pub trait Tablebase: Send + Sync {
    /// Says which tables these are, for reports. Tables that answer differently differ in name.
    fn name(&self) -> String;

    /// The most pieces of any known position, kings and pawns included.
    fn max_pieces(&self) -> u32;

    /// The result if the halfmove clock were 0. See also [`result`](Self::result).
    ///
    /// # Errors
    ///
    /// If a table is damaged or cannot be read.
    fn wdl(&self, position: &Position) -> Result<Option<TableWdl>, TablebaseError>;

    /// The distance to zeroing: the plies up to and including the next capture, pawn move or mate,
    /// when the winner hurries and the loser delays. It is positive for the winner, 0 in a draw, −1
    /// when checkmated, and beyond ±100 for a cursed win or a blessed loss. It may be a ply short,
    /// unless it [is exact](Self::is_dtz_exact).
    ///
    /// # Errors
    ///
    /// If a table is damaged or cannot be read.
    fn dtz(&self, _position: &Position) -> Result<Option<i32>, TablebaseError> {
        Ok(None)
    }

    /// Whether no [`dtz`](Self::dtz) with this position's material is a ply short. Most Syzygy
    /// files round.
    fn is_dtz_exact(&self, _position: &Position) -> bool {
        false
    }

    /// A number of plies that no [`dtz`](Self::dtz) with this position's material exceeds. While
    /// the halfmove clock leaves that many, callers need not ask for the distance.
    fn longest_dtz(&self, _position: &Position) -> Option<u32> {
        None
    }

    /// The result with the position's own halfmove clock, which may have cursed a win. It is not known
    /// if it hangs on the one ply by which a distance may be short.
    ///
    /// # Errors
    ///
    /// If a table is damaged or cannot be read.
    fn result(&self, position: &Position) -> Result<Option<TableWdl>, TablebaseError> {
        let Some(wdl) = self.wdl(position)? else { return Ok(None) };
        let clock = position.halfmove_clock();
        let in_time = |plies: u32| plies.saturating_add(clock) <= 100;
        if wdl.signum() == 0
            || clock == 0
            || self.longest_dtz(position).is_some_and(in_time)
            || position.is_checkmate()
        {
            return Ok(Some(wdl));
        }
        let drawn = if wdl == TableWdl::Win { TableWdl::CursedWin } else { TableWdl::BlessedLoss };
        Ok(match self.dtz(position)?.map(i32::unsigned_abs) {
            Some(plies) if !in_time(plies) => Some(drawn),
            Some(plies) if in_time(plies + 1) || self.is_dtz_exact(position) => Some(wdl),
            _ => None,
        })
    }
}

impl fmt::Debug for dyn Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tablebase").field(&self.name()).finish()
    }
}

/// A table is damaged or cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {}", .0.0, .0.1)]
pub struct TablebaseError(Arc<(String, String)>);

impl TablebaseError {
    /// An error from the table's path or name, and what is wrong with it.
    pub fn new(table: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self(Arc::new((table.to_string(), problem.to_string())))
    }

    /// The table's path or name.
    pub fn table(&self) -> &str {
        &self.0.0
    }
}
