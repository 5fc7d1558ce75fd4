//! A game with an analysis that fits it.

use kibitzer_analysis::{
    GameAnalysis, PositionAnalysis,
    review::{MoveReview, Review},
};
use kibitzer_board::{Game, Move, Position};
use kibitzer_eval::Line;

use crate::{Provenance, marks::without_analysis};

/// The end of a longer line rests on too shallow a search to be worth replaying.
pub(crate) const VARIATION_PLIES: usize = 12;

/// A game with an analysis that fits it.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    number: u64,
    pub(crate) game: Game,
    pub(crate) analysis: GameAnalysis,
    review: Review,
    /// If they were analysed, for each move of the variations: the position after it, and its verdict.
    pub(crate) variations: Option<Vec<(PositionAnalysis, MoveReview)>>,
    provenance: Option<Provenance>,
    surroundings: [String; 2],
}

/// How an analysis does not fit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// It has too many or too few positions.
    #[error("the game has {game} positions, but its analysis has {analysis}")]
    Length {
        /// The positions of the game.
        game: usize,
        /// The positions of the analysis.
        analysis: usize,
    },
    /// A line is not legal, or is empty although a move is legal.
    #[error("a line at ply {ply} does not fit the position")]
    Line {
        /// The number of moves played before the position.
        ply: usize,
    },
}

impl Report {
    /// The report on a game, which is the `number`th of its input, counting from 1.
    ///
    /// # Errors
    ///
    /// If the analysis is not one of this game's main line.
    pub fn new(number: u64, game: Game, analysis: GameAnalysis) -> Result<Self, Mismatch> {
        check_length(game.moves().len() + 1, analysis.positions.len())?;
        let mut positions = game.history().positions().iter().zip(&analysis.positions);
        let misfit = positions.position(|(at, found)| !found.lines().all(|line| fits(line, at)));
        misfit.map_or(Ok(()), |ply| Err(Mismatch::Line { ply }))?;
        let review = Review::new(&game, &analysis);
        let (game, surroundings) = (without_analysis(game), Default::default());
        Ok(Self {
            number,
            game,
            analysis,
            review,
            variations: None,
            provenance: None,
            surroundings,
        })
    }

    /// Says what made the analysis. Every format then records it.
    #[must_use]
    pub fn with_provenance(self, provenance: Provenance) -> Self {
        Self { provenance: Some(provenance), ..self }
    }

    /// Keeps the input's text before and after the game that belongs to none, such as a game that
    /// cannot be read. Only [PGN](Self::to_pgn) holds it.
    #[must_use]
    pub fn with_surroundings(self, surroundings: [String; 2]) -> Self {
        Self { surroundings, ..self }
    }

    /// What [`with_surroundings`](Self::with_surroundings) was given.
    pub fn surroundings(&self) -> &[String; 2] {
        &self.surroundings
    }

    /// Gives the game another number.
    #[must_use]
    pub fn with_number(self, number: u64) -> Self {
        Self { number, ..self }
    }

    /// The game's number in its input, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The game as it was given, less what an earlier analysis by Kibitzer added.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The analysis.
    pub fn analysis(&self) -> &GameAnalysis {
        &self.analysis
    }

    /// The verdict on each move and on each side.
    pub fn review(&self) -> &Review {
        &self.review
    }

    /// What made the analysis, if that is known.
    pub fn provenance(&self) -> Option<&Provenance> {
        self.provenance.as_ref()
    }

    /// Each position of the main line with its analysis, from the start.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = (&Position, &PositionAnalysis)> {
        self.game.history().positions().iter().zip(&self.analysis.positions)
    }
}

pub(crate) fn check_length(game: usize, analysis: usize) -> Result<(), Mismatch> {
    if game == analysis { Ok(()) } else { Err(Mismatch::Length { game, analysis }) }
}

pub(crate) fn fits(line: &Line, position: &Position) -> bool {
    line.pv.is_empty() == (position.count_moves() == 0)
        && !line.pv.contains(&Move::NULL)
        && line.pv.iter().try_fold(*position, |position, &mv| position.play(mv)).is_ok()
}
