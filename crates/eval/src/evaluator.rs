//! Static evaluation.

use kibitzer_board::Position;

use crate::{Scale, Score, SearchResult};

/// Puts a number on a position without searching.
///
/// Only [`evaluate`](Self::evaluate) is required. An evaluator that updates incrementally can also
/// follow the search: it is told the root by [`reset`](Self::reset), then each step down by
/// [`push`](Self::push) and each step back by [`pop`](Self::pop).
///
/// A value must depend on the position's [`board`](Position::board) alone, not on its clocks or on
/// the way there. The search itself weights it by the material left and by the fifty-move counter.
///
/// ```
/// use kibitzer_board::{Position, Role};
/// use kibitzer_eval::Evaluator;
///
/// struct PawnCounter;
///
/// impl Evaluator for PawnCounter {
///     fn evaluate(&mut self, position: &Position) -> i32 {
///         let pawns = |color| position.pieces().of(color, Role::Pawn).count() as i32;
///         100 * (pawns(position.turn()) - pawns(!position.turn()))
///     }
/// }
///
/// fn at_the_start(mut evaluator: impl Evaluator) -> i32 {
///     evaluator.centipawns(&Position::start())
/// }
///
/// assert_eq!(at_the_start(&mut PawnCounter), 0);
/// ```
pub trait Evaluator {
    /// The value of `position` for the side to move, in the units of [`scale`](Self::scale).
    /// `position` is the one that `reset`, `push` and `pop` have led to.
    fn evaluate(&mut self, position: &Position) -> i32;

    /// What the values mean. By default they are centipawns.
    fn scale(&self) -> Scale {
        Scale::CENTIPAWNS
    }

    /// Starts again from a position.
    #[inline]
    fn reset(&mut self, _root: &Position) {}

    /// Steps to the position after a move or a null move. Many are never evaluated.
    #[inline]
    fn push(&mut self, _position: &Position) {}

    /// Undoes the last [`push`](Self::push).
    #[inline]
    fn pop(&mut self) {}

    /// Resets to any position, and evaluates it in centipawns for the side to move.
    fn centipawns(&mut self, position: &Position) -> i32 {
        self.reset(position);
        let value = self.evaluate(position);
        self.scale().centipawns(value, position)
    }

    /// The same as a score, which at a checkmate or a stalemate is the game's result.
    fn static_score(&mut self, position: &Position) -> Score {
        SearchResult::without_moves(position)
            .map_or_else(|| Score::Cp(self.centipawns(position)), |result| result.score())
    }
}

macro_rules! forward_evaluator {
    ($($pointer:ty),*) => {$(
        impl<E: Evaluator + ?Sized> Evaluator for $pointer {
            fn evaluate(&mut self, position: &Position) -> i32 {
                (**self).evaluate(position)
            }

            fn scale(&self) -> Scale {
                (**self).scale()
            }

            fn reset(&mut self, root: &Position) {
                (**self).reset(root);
            }

            fn push(&mut self, position: &Position) {
                (**self).push(position);
            }

            fn pop(&mut self) {
                (**self).pop();
            }

            fn centipawns(&mut self, position: &Position) -> i32 {
                (**self).centipawns(position)
            }
        }
    )*};
}

forward_evaluator!(&mut E, Box<E>);
