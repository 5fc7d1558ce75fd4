//! Changing the tree of a game.

use alloc::{string::String, vec::Vec};
use core::{mem, ops::Deref};

use crate::{IllegalMove, Move, Notes, Variation, VariationError};

/// A line of a game, to edit. It derefs to [`Variation`] for reading.
///
/// A plain `&mut Variation` could be replaced by one from another position. With this, every move
/// stays legal, and an edit that fails changes nothing. `index` counts the line's moves from 0, and
/// `which` counts the alternatives to that move.
///
/// ```
/// use kibitzer_board::Game;
///
/// let mut game = Game::default();
/// game.play(game.position().parse_san("e4")?)?;
/// game.play(game.position().parse_san("e5")?)?;
///
/// let c5 = game.history().positions()[1].parse_san("c5")?;
/// let mut main = game.edit();
/// let mut sicilian = main.branch(1, &[c5])?;
/// sicilian.play(sicilian.history().position().parse_san("Nf3")?)?;
/// main.promote(1, 0)?;
/// assert!(game.to_string().contains("1. e4 c5 (1... e5) 2. Nf3 *"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct VariationMut<'a> {
    line: &'a mut Variation,
    /// How many variations it is nested in.
    level: usize,
}

impl Variation {
    /// This line, to add, promote, cut and remove variations.
    pub fn edit(&mut self) -> VariationMut<'_> {
        VariationMut { line: self, level: 0 }
    }

    /// The variation at the end of a path. Each step is the index of a move, and which of its
    /// alternatives to enter.
    pub fn descendant(&self, path: &[(usize, usize)]) -> Option<&Self> {
        path.iter().try_fold(self, |line, &(index, which)| line.alternatives(index).get(which))
    }
}

impl VariationMut<'_> {
    /// The comments before the first move.
    pub fn introduction_mut(&mut self) -> &mut Vec<String> {
        &mut self.line.introduction
    }

    /// The notes on a move; `None` past the end.
    pub fn notes_mut(&mut self, index: usize) -> Option<&mut Notes> {
        self.line.notes_mut(index)
    }

    /// One of the alternatives to a move.
    pub fn alternative_mut(&mut self, index: usize, which: usize) -> Option<VariationMut<'_>> {
        self.descendant_mut(&[(index, which)])
    }

    /// The variation at the end of a [path](Variation::descendant).
    pub fn descendant_mut(&mut self, path: &[(usize, usize)]) -> Option<VariationMut<'_>> {
        let mut line = &mut *self.line;
        for &(index, which) in path {
            line = line.alternatives_mut(index)?.get_mut(which)?;
        }
        Some(VariationMut { line, level: self.level + path.len() })
    }

    /// Adds a move at the end and returns its empty notes.
    ///
    /// # Errors
    ///
    /// As [`Position::play`](crate::Position::play).
    pub fn play(&mut self, mv: Move) -> Result<&mut Notes, IllegalMove> {
        self.line.play(mv)
    }

    /// Adds a variation as the last alternative to a move.
    ///
    /// # Errors
    ///
    /// If it does not start from the position before that move, or nests too deep.
    pub fn add_alternative(
        &mut self,
        index: usize,
        other: Variation,
    ) -> Result<(), VariationError> {
        self.check_move(index)?;
        if other.history().start() != &self.history().positions()[index] {
            return Err(VariationError::WrongStart);
        }
        self.check_room_for(other.depth_from(0))?;
        self.alternatives_of(index).push(other);
        Ok(())
    }

    /// Adds moves as the last alternative to a move, and returns that variation.
    ///
    /// # Errors
    ///
    /// If there is no such move, one of the new moves is illegal, or they nest too deep.
    pub fn branch(
        &mut self,
        index: usize,
        moves: &[Move],
    ) -> Result<VariationMut<'_>, VariationError> {
        self.check_move(index)?;
        let mut other = Variation::new(self.history().positions()[index]);
        for &mv in moves {
            other.play(mv).map_err(|_| VariationError::Illegal)?;
        }
        let which = self.alternatives(index).len();
        self.add_alternative(index, other)?;
        self.alternative_mut(index, which).ok_or(VariationError::NoSuchVariation)
    }

    /// Removes one of the alternatives to a move and returns it.
    pub fn remove_alternative(&mut self, index: usize, which: usize) -> Option<Variation> {
        let others = self.line.alternatives_mut(index)?;
        (which < others.len()).then(|| others.remove(which))
    }

    /// Removes the alternatives to every move.
    pub fn clear_alternatives(&mut self) {
        for index in 0..self.history().moves().len() {
            self.alternatives_of(index).clear();
        }
    }

    /// Moves one of the alternatives to a move to another place among them.
    ///
    /// # Errors
    ///
    /// If the move has no alternative in either place.
    pub fn move_alternative(
        &mut self,
        index: usize,
        which: usize,
        to: usize,
    ) -> Result<(), VariationError> {
        self.check_alternative(index, which.max(to))?;
        let others = self.alternatives_of(index);
        let moved = others.remove(which);
        others.insert(to, moved);
        Ok(())
    }

    /// Keeps the first `plies` moves, and returns the rest with its notes and alternatives.
    pub fn cut(&mut self, plies: usize) -> Variation {
        self.line.split_off(plies)
    }

    /// Makes an alternative the continuation of this line. The old continuation becomes the first
    /// alternative.
    ///
    /// No comment is lost. The promoted line's introduction follows the comments of the move before
    /// it, or at the first move joins the game's introduction. A variation's own introduction stays
    /// with its first move.
    ///
    /// # Errors
    ///
    /// If there is no such alternative, it has no moves, or the old continuation would nest too deep.
    pub fn promote(&mut self, index: usize, which: usize) -> Result<(), VariationError> {
        if self.check_alternative(index, which)?.history().moves().is_empty() {
            return Err(VariationError::Empty);
        }
        self.check_room_for(self.depth_from(index + 1))?;

        let mut others = self.line.take_alternatives(index);
        let mut promoted = others.remove(which);
        let mut demoted = self.line.split_off(index);
        if index == 0 && self.level > 0 {
            demoted.introduction = mem::take(&mut self.line.introduction);
        }
        let comments = match index.checked_sub(1).and_then(|last| self.line.notes_mut(last)) {
            Some(notes) => &mut notes.comments,
            None => &mut self.line.introduction,
        };
        comments.append(&mut promoted.introduction);
        self.line.append(promoted);
        self.alternatives_of(index).splice(..0, [demoted].into_iter().chain(others));
        Ok(())
    }

    /// Promotes the variation at the end of a [path](Variation::descendant), and each on the way,
    /// so that this line leads through it.
    ///
    /// # Errors
    ///
    /// As [`promote`](Self::promote).
    pub fn promote_descendant(&mut self, path: &[(usize, usize)]) -> Result<(), VariationError> {
        // Any step may fail, so they are made on a copy. The deepest comes first, which leaves the
        // path to the others as it is.
        let mut copy = self.line.clone();
        let mut root = VariationMut { line: &mut copy, level: self.level };
        for (steps, &(index, which)) in path.iter().enumerate().rev() {
            let parent = root.descendant_mut(&path[..steps]);
            parent.ok_or(VariationError::NoSuchVariation)?.promote(index, which)?;
        }
        *self.line = copy;
        Ok(())
    }

    fn check_move(&self, index: usize) -> Result<(), VariationError> {
        self.notes(index).map(drop).ok_or(VariationError::NoSuchMove)
    }

    fn check_alternative(&self, index: usize, which: usize) -> Result<&Variation, VariationError> {
        self.alternatives(index).get(which).ok_or(VariationError::NoSuchVariation)
    }

    /// `depth` is how deep variations nest within the one that is to become an alternative.
    fn check_room_for(&self, depth: usize) -> Result<(), VariationError> {
        (self.level + depth < Variation::MAX_DEPTH).then_some(()).ok_or(VariationError::TooDeep)
    }

    fn alternatives_of(&mut self, index: usize) -> &mut Vec<Variation> {
        self.line.alternatives_mut(index).expect("the index has been checked")
    }
}

impl Deref for VariationMut<'_> {
    type Target = Variation;

    fn deref(&self) -> &Variation {
        self.line
    }
}
