//! The names of openings.

use std::fmt;

use kibitzer_board::{History, Move, Position};

/// A string for each opening. Offsets, unlike pointers, need no relocation when a program loads.
struct Column {
    text: &'static str,
    bounds: &'static [u32],
}

impl Column {
    fn get(&self, row: u16) -> &'static str {
        let row = usize::from(row);
        &self.text[self.bounds[row] as usize..self.bounds[row + 1] as usize]
    }
}

// `KEYS` has the sorted `Position::key`s along all the lines, and `ROWS` the opening that ends in
// each, if one does. `TITLES` has the code and name of each opening, and `LINES` its moves.
include!(concat!(env!("OUT_DIR"), "/openings.rs"));

/// A named opening position. `Display` writes its code and name, and the order is that of the codes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opening(u16);

impl Opening {
    /// The opening that names exactly this position, however it was reached.
    pub fn of_position(position: &Position) -> Option<Self> {
        ROWS[find(position)?].map(Self)
    }

    /// The opening of a `Game` or a `History`: that of its last position that has a name.
    pub fn of_game(game: &impl AsRef<History>) -> Option<Self> {
        Self::last_named(game.as_ref().positions()).map(|(_, opening)| opening)
    }

    /// The index of the last of some positions that has a name, and its opening.
    pub fn last_named(positions: &[Position]) -> Option<(usize, Self)> {
        let mut latest_first = positions.iter().enumerate().rev();
        latest_first.find_map(|(index, position)| Some((index, Self::of_position(position)?)))
    }

    /// Every opening, in order. Several may have the same name.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..COUNT).map(Self)
    }

    /// The code in the Encyclopaedia of Chess Openings, from `A00` to `E99`.
    pub fn eco(self) -> &'static str {
        &TITLES.get(self.0)[..3]
    }

    /// The whole name, such as `Sicilian Defense: Najdorf Variation, English Attack`.
    pub fn name(self) -> &'static str {
        &TITLES.get(self.0)[4..]
    }

    /// The name up to its first colon or comma, such as `Sicilian Defense`.
    pub fn family(self) -> &'static str {
        self.name().split_once([':', ',']).map_or(self.name(), |(family, _)| family)
    }

    /// The name after its family, such as `Najdorf Variation, English Attack`.
    pub fn variation(self) -> Option<&'static str> {
        self.name().split_once([':', ',']).map(|(_, variation)| variation.trim_start())
    }

    /// The usual moves to the position, such as `1. e4 c5 2. Nf3`.
    pub fn pgn(self) -> &'static str {
        LINES.get(self.0)
    }

    /// The same moves, played.
    pub fn history(self) -> History {
        let mut history = History::default();
        for san in self.pgn().split(' ').filter(|word| !word.ends_with('.')) {
            let mv = history.position().parse_san(san).expect("the build played every line");
            history.play(mv).expect("a parsed move is legal");
        }
        history
    }
}

/// Whether a position has a name, or lies on the usual way to one that has.
pub fn is_known_position(position: &Position) -> bool {
    find(position).is_some()
}

/// Whether a move is legal and leads to a [known position](is_known_position), by transposition
/// too. Known does not mean good: the Fool's Mate has a name.
pub fn is_known_move(position: &Position, mv: Move) -> bool {
    position.is_legal(mv) && is_known_position(&position.play_unchecked(mv))
}

fn find(position: &Position) -> Option<usize> {
    // This spares the search for much of each game.
    if position.pieces().occupied().count() < FEWEST_PIECES {
        return None;
    }
    KEYS.binary_search(&position.key()).ok()
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(TITLES.get(self.0))
    }
}

impl fmt::Debug for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Opening({self})")
    }
}
