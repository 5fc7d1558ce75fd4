//! One move that somebody tries, and what the opponent threatens.

use kibitzer_board::{History, Move, Position};
use kibitzer_eval::Line;

use crate::{
    AnalysisError, Analyst, GameAnalysis, Request,
    review::{Explanation, MoveReview},
    session::Session,
};

/// What the opponent would do if they could move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Threat {
    /// Their best line after a [pass](Position::pass), with their score.
    pub line: Line,
    /// What it wins, in a sentence that starts with "Threatens".
    pub explanation: Explanation,
}

impl Analyst<'_> {
    /// Judges a move at the end of a game, by the rules of a review and at the cost of two of its positions.
    ///
    /// # Errors
    ///
    /// If the move is not legal, or the engine fails.
    pub fn judge(&self, game: impl Into<History>, mv: Move) -> Result<MoveReview, AnalysisError> {
        let mut game = game.into();
        game.play(mv).map_err(AnalysisError::IllegalMove)?;
        let found = self.analyse_last(&game, 1)?.positions;
        Ok(MoveReview::of(&game, game.moves().len() - 1, &found[0], &found[1]))
    }

    /// Analyses only the positions around the last `plies` moves, or with 0 the last position. The
    /// earlier moves count for repetitions.
    ///
    /// # Errors
    ///
    /// If the engine fails.
    pub fn analyse_last(
        &self,
        game: &History,
        plies: usize,
    ) -> Result<GameAnalysis, AnalysisError> {
        let (end, request) = (last_plies(game, plies), Request::new());
        Session::new(self, game, &end, &request, &self.stop)?.analyse()
    }

    /// The mate or the material that the opponent would get if the side to move passed. There is none in check.
    ///
    /// # Errors
    ///
    /// If the engine fails.
    pub fn threat(&self, game: impl Into<History>) -> Result<Option<Threat>, AnalysisError> {
        let game = game.into();
        let passed = game.position().pass().filter(|_| game.ending().is_none());
        let Some(passed) = passed else { return Ok(None) };
        let line = self.analyse(&History::new(passed))?.positions.remove(0).best;
        Ok(Explanation::of_threat(&passed, &line).map(|explanation| Threat { line, explanation }))
    }
}

/// The last moves of a game, as a game of their own.
pub(crate) fn last_plies(game: &History, plies: usize) -> History {
    let first = game.moves().len().saturating_sub(plies);
    played(&game.positions()[first], &game.moves()[first..])
}

/// A line as far as it is legal.
pub(crate) fn played(start: &Position, moves: &[Move]) -> History {
    let mut line = History::with_capacity(*start, moves.len());
    let _ = moves.iter().try_for_each(|&mv| line.play(mv));
    line
}
