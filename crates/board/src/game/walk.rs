//! Visiting every move of a game's tree.

use alloc::{string::String, vec::Vec};
use core::convert::Infallible;

use crate::{Game, History, Move, Notes, Position, Variation};

/// A move of a game or of one of its variations, as [`Game::walk`] gives it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Node<'a> {
    /// How many moves the walk gave before this one.
    pub number: usize,
    /// The number of the move that it answers; `None` for a first move.
    pub parent: Option<usize>,
    /// The way to its line, as for [`Variation::descendant`]. That of the main line is empty.
    pub path: &'a [(usize, usize)],
    /// Its place in that line, from 0.
    pub index: usize,
    /// The move.
    pub mv: Move,
    /// The comments ahead of it. Only the first move of a line has any.
    pub introduction: &'a [String],
    /// What is said about it.
    pub notes: &'a Notes,
    /// Every move from the game's start up to and including this one, so that repetitions count.
    pub history: &'a History,
}

impl Node<'_> {
    /// The position in which the move is played.
    pub fn before(&self) -> &Position {
        &self.history.positions()[self.history.moves().len() - 1]
    }
}

impl Game {
    /// Visits every move in the order of PGN: a move, the variations in its place, and then the next.
    ///
    /// ```
    /// use kibitzer_board::Game;
    ///
    /// let mut game = Game::default();
    /// game.play(game.position().parse_san("e4")?)?;
    /// game.play(game.position().parse_san("e5")?)?;
    /// let c5 = game.history().positions()[1].parse_san("c5")?;
    /// game.edit().branch(1, &[c5])?;
    ///
    /// let mut lines = Vec::new();
    /// game.walk(|node| lines.push((node.path.len(), node.history.numbered_san())));
    /// assert_eq!(lines, [(0, "1. e4".into()), (0, "1. e4 e5".into()), (1, "1. e4 c5".into())]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn walk(&self, mut visit: impl FnMut(Node<'_>)) {
        let Ok(()) = self.try_walk::<Infallible>(|node| {
            visit(node);
            Ok(())
        });
    }

    /// Like [`walk`](Self::walk), but it ends at the first error.
    ///
    /// # Errors
    ///
    /// Only those of `visit`.
    pub fn try_walk<E>(&self, mut visit: impl FnMut(Node<'_>) -> Result<(), E>) -> Result<(), E> {
        let mut walk = Walk { history: History::new(*self.start()), path: Vec::new(), visited: 0 };
        walk.line(&self.main_line, None, &mut visit)
    }
}

struct Walk {
    history: History,
    path: Vec<(usize, usize)>,
    visited: usize,
}

impl Walk {
    /// Leaves the history as it was.
    fn line<E>(
        &mut self,
        line: &Variation,
        mut parent: Option<usize>,
        visit: &mut dyn FnMut(Node<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let start = self.history.moves().len();
        for (index, (_, mv, notes)) in line.iter().enumerate() {
            let number = self.visited;
            self.visited += 1;
            self.play(mv);
            let (path, history) = (&self.path[..], &self.history);
            let introduction = if index == 0 { &line.introduction[..] } else { &[] };
            visit(Node { number, parent, path, index, mv, introduction, notes, history })?;
            for (which, other) in line.alternatives(index).iter().enumerate() {
                self.history.undo();
                self.path.push((index, which));
                self.line(other, parent, visit)?;
                self.path.pop();
                self.play(mv);
            }
            parent = Some(number);
        }
        self.history.truncate(start);
        Ok(())
    }

    fn play(&mut self, mv: Move) {
        self.history.play(mv).expect("a game's moves are legal");
    }
}
