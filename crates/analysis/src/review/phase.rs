//! Opening, middlegame and endgame.

use std::fmt;

use kibitzer_board::{Bitboard, Color, History, Position, Rank, Role};

/// A part of the game. `Display` writes its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Phase {
    /// Before the middlegame.
    Opening,
    /// From when at most 10 pieces are left besides kings and pawns, or a side has fewer than 4 men
    /// on its back rank. Lichess also starts it once the armies are well mixed; we do not.
    Middlegame,
    /// From when at most 6 pieces are left.
    Endgame,
}

impl Phase {
    /// The phase of each position of a game. It never goes back.
    pub fn of_game(game: &History) -> impl Iterator<Item = Self> {
        game.positions().iter().scan(Self::Opening, |phase, position| {
            *phase = Self::at_least(position).max(*phase);
            Some(*phase)
        })
    }

    fn at_least(position: &Position) -> Self {
        let pieces = position.pieces();
        let count = (pieces.occupied() ^ pieces.by_role(Role::Pawn)).count() - 2;
        let at_home = |color| {
            (pieces.by_color(color) & Bitboard::rank(Rank::First.relative_to(color))).count()
        };
        match count {
            ..=6 => Self::Endgame,
            _ if count <= 10 || Color::ALL.into_iter().any(|color| at_home(color) < 4) => {
                Self::Middlegame
            }
            _ => Self::Opening,
        }
    }

    /// The name, in lower case.
    pub fn as_str(self) -> &'static str {
        ["opening", "middlegame", "endgame"][self as usize]
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
