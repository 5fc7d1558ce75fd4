//! Growing a game's moves, notes and variations in the order that PGN has them.

use std::{borrow::Cow, mem};

use kibitzer_board::{Board, Isa, Move, Nag, Notes, Position, Variation};

use crate::limits::VARIATION_DEPTH;

/// Takes the parts of movetext that has been checked.
pub(crate) trait Sink {
    /// A legal move, or a pass.
    fn play(&mut self, isa: impl Isa, mv: Move);
    fn nag(&mut self, nag: Nag);
    fn comment<'t>(&mut self, text: impl FnOnce() -> Cow<'t, str>);
    fn open(&mut self);
    fn close(&mut self);

    /// Sees the board before each token, and may end the reading there.
    #[inline(always)]
    fn goes_on(&mut self, _: &Board) -> bool {
        true
    }
}

#[derive(Debug)]
pub(crate) struct Tree {
    current: Variation,
    /// The lines that `current` branches off, the main line first.
    parents: Vec<Variation>,
    /// Glyphs ahead of a line's first move, which go to that move.
    early_nags: Vec<Nag>,
}

impl Tree {
    pub fn new(start: Position, likely_plies: usize) -> Self {
        let current = Variation::with_capacity(start, likely_plies);
        Self { current, parents: Vec::new(), early_nags: Vec::new() }
    }

    pub fn position(&self) -> &Position {
        self.current.history().position()
    }

    /// Whether a variation may start here.
    pub fn can_open(&self) -> bool {
        self.last_move().is_some() && self.parents.len() < VARIATION_DEPTH
    }

    /// The main line, with any variation that is still open closed.
    pub fn finish(mut self) -> Variation {
        while !self.parents.is_empty() {
            self.close();
        }
        self.keep_early_nags();
        self.current
    }

    /// Drops the present variation.
    pub fn abandon(&mut self) {
        self.early_nags.clear();
        self.current = self.parents.pop().expect("a variation is open");
    }

    /// In a line without moves, a glyph can only be a comment.
    fn keep_early_nags(&mut self) {
        if !self.early_nags.is_empty() {
            self.current.introduction.extend(self.early_nags.drain(..).map(|nag| nag.to_string()));
        }
    }

    #[inline]
    fn last_move(&self) -> Option<usize> {
        self.current.history().moves().len().checked_sub(1)
    }

    #[inline]
    fn last_notes(&mut self) -> Option<&mut Notes> {
        self.current.notes_mut(self.last_move()?)
    }
}

impl Sink for Tree {
    #[inline(always)]
    fn play(&mut self, isa: impl Isa, mv: Move) {
        let notes = match mv {
            Move::NULL => self.current.play(mv).expect("the pass was checked"),
            _ => self.current.play_unchecked_with(isa, mv),
        };
        if !self.early_nags.is_empty() {
            notes.nags.append(&mut self.early_nags);
        }
    }

    fn nag(&mut self, nag: Nag) {
        match self.last_notes() {
            Some(notes) => notes.nags.push(nag),
            None => self.early_nags.push(nag),
        }
    }

    #[inline]
    fn comment<'t>(&mut self, text: impl FnOnce() -> Cow<'t, str>) {
        let text = text().into_owned();
        match self.last_notes() {
            // Most moves have one, and pushing would make room for four.
            Some(notes) if notes.comments.is_empty() => notes.comments = vec![text],
            Some(notes) => notes.comments.push(text),
            None => self.current.introduction.push(text),
        }
    }

    fn open(&mut self) {
        let replaced = self.last_move().expect("a variation opens only after a move");
        let branch = Variation::new(self.current.history().positions()[replaced]);
        self.parents.push(mem::replace(&mut self.current, branch));
    }

    fn close(&mut self) {
        let Some(parent) = self.parents.pop() else { return };
        self.keep_early_nags();
        let branch = mem::replace(&mut self.current, parent);
        let replaced = self.last_move().expect("a variation opens only after a move");
        self.current.add_alternative(replaced, branch).expect("the depth was checked");
    }
}
