//! Sequences of annotated moves.

use alloc::{string::String, vec::Vec};
use core::fmt;

use crate::{History, IllegalMove, Move, Position};

/// A Numeric Annotation Glyph, such as `$2` for a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nag(pub u8);

impl Nag {
    /// `!`
    pub const GOOD: Self = Self(1);
    /// `?`
    pub const MISTAKE: Self = Self(2);
    /// `!!`
    pub const BRILLIANT: Self = Self(3);
    /// `??`
    pub const BLUNDER: Self = Self(4);
    /// `!?`
    pub const INTERESTING: Self = Self(5);
    /// `?!`
    pub const DUBIOUS: Self = Self(6);

    /// The mark that follows a move in print, for the six glyphs that judge one.
    pub fn suffix(self) -> Option<&'static str> {
        ["!", "?", "!!", "??", "!?", "?!"].get(usize::from(self.0).checked_sub(1)?).copied()
    }
}

impl fmt::Display for Nag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}", self.0)
    }
}

/// What is said about one move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Notes {
    /// The glyphs.
    pub nags: Vec<Nag>,
    /// The comments after the move, without braces. Commands such as `[%clk 0:03:00]` are part of
    /// their text.
    pub comments: Vec<String>,
}

/// Legal moves from a position, each with its [`Notes`] and with the variations that could have
/// been played instead. Moves are counted from 0.
///
/// ```
/// use kibitzer_board::{Game, Variation};
///
/// let mut game = Game::default();
/// game.play(game.position().parse_san("e4")?)?;
///
/// let mut instead = Variation::new(*game.start());
/// instead.play(game.start().parse_san("d4")?)?;
/// game.main_line.add_alternative(0, instead)?;
/// assert!(game.to_string().contains("1. e4 (1. d4) *"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// The comments before the first move.
    pub introduction: Vec<String>,
    history: History,
    /// One for each move of the history.
    entries: Vec<Entry>,
    depth: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Entry {
    notes: Notes,
    alternatives: Vec<Variation>,
}

/// Why a variation cannot be added to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VariationError {
    /// There is no move for it to replace.
    #[error("a variation has no move to replace")]
    NoSuchMove,
    /// It starts from another position than the move that it replaces.
    #[error("a variation starts from the wrong position")]
    WrongStart,
    /// It would nest deeper than [`Variation::MAX_DEPTH`].
    #[error("variations are nested more than {} deep", Variation::MAX_DEPTH)]
    TooDeep,
}

impl Variation {
    /// How deep variations may nest, so that walking them by recursion is safe.
    pub const MAX_DEPTH: usize = 128;

    /// A variation without moves.
    pub fn new(start: Position) -> Self {
        History::new(start).into()
    }

    /// The moves and positions.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Adds a move at the end and returns its empty notes.
    ///
    /// # Errors
    ///
    /// As [`Position::play`]; the variation is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<&mut Notes, IllegalMove> {
        self.history.play(mv)?;
        let index = self.entries.len();
        self.entries.push(Entry::default());
        Ok(&mut self.entries[index].notes)
    }

    /// The notes on a move; `None` past the end.
    pub fn notes(&self, index: usize) -> Option<&Notes> {
        self.entries.get(index).map(|entry| &entry.notes)
    }

    /// The notes on a move, to edit; `None` past the end.
    pub fn notes_mut(&mut self, index: usize) -> Option<&mut Notes> {
        self.entries.get_mut(index).map(|entry| &mut entry.notes)
    }

    /// The variations that could have been played instead of a move.
    pub fn alternatives(&self, index: usize) -> &[Self] {
        self.entries.get(index).map_or(&[], |entry| &entry.alternatives)
    }

    /// Adds a variation that could have been played instead of a move.
    ///
    /// # Errors
    ///
    /// If it does not start from the position before that move, or nests too deep.
    pub fn add_alternative(&mut self, index: usize, other: Self) -> Result<(), VariationError> {
        let entry = self.entries.get_mut(index).ok_or(VariationError::NoSuchMove)?;
        if other.history.start() != &self.history.positions()[index] {
            return Err(VariationError::WrongStart);
        }
        if other.depth >= Self::MAX_DEPTH {
            return Err(VariationError::TooDeep);
        }
        self.depth = self.depth.max(other.depth + 1);
        entry.alternatives.push(other);
        Ok(())
    }

    /// Removes the alternatives to a move and returns them, to be edited or dropped.
    pub fn take_alternatives(&mut self, index: usize) -> Vec<Self> {
        let entry = self.entries.get_mut(index);
        let taken = entry.map(|entry| core::mem::take(&mut entry.alternatives)).unwrap_or_default();
        if !taken.is_empty() {
            let rest = self.entries.iter().flat_map(|entry| &entry.alternatives);
            self.depth = rest.map(|other| other.depth + 1).max().unwrap_or(0);
        }
        taken
    }
}

impl From<History> for Variation {
    fn from(history: History) -> Self {
        let entries = alloc::vec![Entry::default(); history.moves().len()];
        Self { introduction: Vec::new(), history, entries, depth: 0 }
    }
}

impl From<Variation> for History {
    fn from(variation: Variation) -> Self {
        variation.history
    }
}
