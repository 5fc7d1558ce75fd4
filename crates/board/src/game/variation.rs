//! Sequences of annotated moves.

use alloc::{string::String, vec::Vec};

use crate::{History, IllegalMove, Isa, Move, Notes, Position, with_isa};

/// Legal moves from a position, each with its [`Notes`] and with the variations that could have
/// been played instead. Moves are counted from 0. [`edit`](Self::edit) has more ways to change them.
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
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Entry {
    notes: Notes,
    alternatives: Vec<Variation>,
}

/// Why a variation cannot be added or moved.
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
    /// The move has no alternative with that number.
    #[error("a move has no such variation")]
    NoSuchVariation,
    /// It has no moves, so it cannot take the place of one.
    #[error("a variation has no moves")]
    Empty,
    /// One of its moves cannot be played.
    #[error("a variation has an illegal move")]
    Illegal,
}

impl Variation {
    /// How deep variations may nest, so that walking them by recursion is safe.
    pub const MAX_DEPTH: usize = 128;

    /// A variation without moves.
    pub fn new(start: Position) -> Self {
        History::new(start).into()
    }

    /// A variation without moves, and with room for so many.
    pub fn with_capacity(start: Position, plies: usize) -> Self {
        let history = History::with_capacity(start, plies);
        Self { introduction: Vec::new(), history, entries: Vec::with_capacity(plies) }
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
        Ok(self.push_entry())
    }

    /// [`play`](Self::play) for a move that is known to be legal, as [`History::play_unchecked`].
    pub fn play_unchecked(&mut self, mv: Move) -> &mut Notes {
        with_isa!(|isa| self.history.play_unchecked_with(isa, mv));
        self.push_entry()
    }

    /// [`play_unchecked`](Self::play_unchecked) for a chosen instruction set.
    #[inline(always)]
    pub fn play_unchecked_with(&mut self, isa: impl Isa, mv: Move) -> &mut Notes {
        self.history.play_unchecked_with(isa, mv);
        self.push_entry()
    }

    #[inline]
    fn push_entry(&mut self) -> &mut Notes {
        let index = self.entries.len();
        self.entries.push(Entry::default());
        &mut self.entries[index].notes
    }

    /// Each move with the position before it and its notes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Position, Move, &Notes)> {
        let moves = self.history.positions().iter().zip(self.history.moves());
        moves.zip(&self.entries).map(|((before, &mv), entry)| (before, mv, &entry.notes))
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
        self.edit().add_alternative(index, other)
    }

    /// Removes the alternatives to a move and returns them, to be edited or dropped.
    pub fn take_alternatives(&mut self, index: usize) -> Vec<Self> {
        self.alternatives_mut(index).map(core::mem::take).unwrap_or_default()
    }

    /// Callers must keep each one's start, and the limit on depth.
    pub(super) fn alternatives_mut(&mut self, index: usize) -> Option<&mut Vec<Self>> {
        self.entries.get_mut(index).map(|entry| &mut entry.alternatives)
    }

    /// How deep the variations nest that branch off from a move onwards.
    pub(super) fn depth_from(&self, index: usize) -> usize {
        let below = self.entries.iter().skip(index).flat_map(|entry| &entry.alternatives);
        below.map(|other| other.depth_from(0) + 1).max().unwrap_or(0)
    }

    /// Cuts off and returns all after the first `plies` moves.
    pub(super) fn split_off(&mut self, plies: usize) -> Self {
        let plies = plies.min(self.entries.len());
        let (history, entries) = (self.history.split_off(plies), self.entries.split_off(plies));
        Self { introduction: Vec::new(), history, entries }
    }

    /// Adds the moves of a variation that starts from the last position.
    pub(super) fn append(&mut self, rest: Self) {
        self.history.append(&rest.history);
        self.entries.extend(rest.entries);
    }
}

impl From<History> for Variation {
    fn from(history: History) -> Self {
        let entries = alloc::vec![Entry::default(); history.moves().len()];
        Self { introduction: Vec::new(), history, entries }
    }
}

impl From<Variation> for History {
    fn from(variation: Variation) -> Self {
        variation.history
    }
}
