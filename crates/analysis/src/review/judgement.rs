//! What a move is called.

use std::fmt;

use kibitzer_board::Nag;
use kibitzer_eval::Score::{self, Cp, Mated, Mating};

use super::accuracy::winning_chances;

/// How good a move is, from the best to the worst. `Display` writes the name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Judgement {
    /// The engine's choice, however far the score falls after it, or a move that mates.
    Excellent,
    /// Another move that costs less than an inaccuracy.
    Good,
    /// It costs 5 points of [`win_percent`](super::win_percent) or more.
    Inaccuracy,
    /// It costs 10 or more.
    Mistake,
    /// It costs 15 or more.
    Blunder,
}

/// How a move changed who has a forced mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum MateSwing {
    /// Nobody had one, and now the opponent has.
    Allowed,
    /// The mover had one, and has it no longer.
    Lost,
}

impl Judgement {
    /// All of them, from the best to the worst.
    pub const ALL: [Self; 5] =
        [Self::Excellent, Self::Good, Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// Judges a move that was not the engine's choice, from the mover's scores.
    pub fn of(before: Score, after: Score) -> Self {
        // A mate that comes or goes matters less when the game is decided either way.
        let by_margin = |centipawns: i32| match centipawns {
            1000.. => Self::Inaccuracy,
            701.. => Self::Mistake,
            _ => Self::Blunder,
        };
        match comparable(before, after) {
            (_, Mating(0)) => Self::Excellent,
            (Cp(before), Cp(after)) => match winning_chances(before) - winning_chances(after) {
                0.3.. => Self::Blunder,
                0.2.. => Self::Mistake,
                0.1.. => Self::Inaccuracy,
                _ => Self::Good,
            },
            (Cp(before), Mated(_)) => by_margin(before.saturating_neg()),
            (Mating(_), Cp(after)) => by_margin(after),
            (Mating(_), Mated(_)) => Self::Blunder,
            _ => Self::Good,
        }
    }

    /// Whether it is an inaccuracy or worse.
    pub fn is_error(self) -> bool {
        self >= Self::Inaccuracy
    }

    /// The glyph of an error: `?!`, `?` or `??`.
    pub fn nag(self) -> Option<Nag> {
        match self {
            Self::Excellent | Self::Good => None,
            Self::Inaccuracy => Some(Nag::DUBIOUS),
            Self::Mistake => Some(Nag::MISTAKE),
            Self::Blunder => Some(Nag::BLUNDER),
        }
    }

    /// The name, in lower case.
    pub fn as_str(self) -> &'static str {
        ["excellent", "good", "inaccuracy", "mistake", "blunder"][self as usize]
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A move's two scores as Lichess's rules should see them. Those know no table win, which is a mate
/// of unknown length: it is as good as any mate, or as a lead that decides the game.
fn comparable(before: Score, after: Score) -> (Score, Score) {
    const DECIDED: Score = Cp(400);
    const SURE: Score = Cp(1000);
    let stand_in = |score: Score, other: Score| match other {
        _ if score.is_table_win() => {
            if other >= DECIDED {
                other
            } else {
                SURE
            }
        }
        _ if score.is_table_loss() => {
            if other <= -DECIDED {
                other
            } else {
                -SURE
            }
        }
        _ => score,
    };
    let before = stand_in(before, after);
    (before, stand_in(after, before))
}

impl MateSwing {
    pub(crate) fn of(before: Score, after: Score) -> Option<Self> {
        match comparable(before, after) {
            (Cp(_), Mated(_)) => Some(Self::Allowed),
            (Mating(_), Cp(_) | Mated(_)) => Some(Self::Lost),
            _ => None,
        }
    }
}
