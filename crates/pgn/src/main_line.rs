//! The moves that were played, without notes or variations.

use std::{borrow::Cow, iter};

use kibitzer_board::{Board, Game, Isa, Move, Nag, Outcome, Position};

use crate::tree::Sink;

/// The moves that were played in a game. All of them are legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MainLine<'a> {
    /// The first position.
    pub start: Position,
    /// The moves.
    pub moves: &'a [Move],
    /// How the game ended.
    pub result: Outcome,
}

impl MainLine<'_> {
    /// Each position in turn, from the first to the last.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut moves = self.moves.iter();
        iter::successors(Some(self.start), move |position| match *moves.next()? {
            Move::NULL => position.pass(),
            mv => Some(position.play_unchecked(mv)),
        })
    }
}

impl<'a> From<&'a Game> for MainLine<'a> {
    fn from(game: &'a Game) -> Self {
        Self { start: *game.start(), moves: game.moves(), result: game.result }
    }
}

/// Collects a main line, until it has enough.
pub(crate) struct MainMoves {
    pub moves: Vec<Move>,
    pub enough: usize,
    pub depth: usize,
}

impl Sink for MainMoves {
    #[inline(always)]
    fn play(&mut self, _: impl Isa, mv: Move) {
        if self.depth == 0 {
            self.moves.push(mv);
        }
    }

    fn nag(&mut self, _: Nag) {}

    #[inline(always)]
    fn comment<'t>(&mut self, _: impl FnOnce() -> Cow<'t, str>) {}

    fn open(&mut self) {
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
    }

    #[inline(always)]
    fn goes_on(&mut self, _: &Board) -> bool {
        self.moves.len() < self.enough
    }
}
