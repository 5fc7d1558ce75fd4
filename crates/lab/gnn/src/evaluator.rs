//! Judging positions and moves with a model.

use std::{fmt, sync::Arc};

use kibitzer_board::{Move, Position, Square};
use kibitzer_eval::{Evaluator, Scale};

use crate::{Error, Graph, Scaling, Weights, forward::Forward};

/// Finer than centipawns, as a model of logarithms tells small advantages well apart.
const UNITS_PER_PAWN: i32 = 300;

/// Runs a model on one position at a time, with the same bits on every machine. Clones share it.
///
/// The default has the built-in [`Weights`].
#[derive(Clone)]
pub struct GraphEvaluator {
    forward: Arc<Forward>,
    scaling: Scaling,
    vectors: pulp::Arch,
}

/// What a model makes of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assessment {
    output: f32,
    scaling: Scaling,
    attention: [f32; 64],
}

impl Assessment {
    /// The model's own number, for the side that has just moved. See [`Scaling`].
    pub fn output(&self) -> f32 {
        self.output
    }

    /// The score for the side to move.
    pub fn centipawns(&self) -> f32 {
        self.scaling.centipawns(self.output)
    }

    /// How much a square counted for. The 64 shares add up to 1.
    pub fn attention(&self, square: Square) -> f32 {
        self.attention[square.index()]
    }
}

impl GraphEvaluator {
    /// An evaluator with these weights.
    pub fn new(weights: &Weights) -> Self {
        let forward = Arc::new(Forward::new(weights));
        Self { forward, scaling: weights.scaling(), vectors: pulp::Arch::new() }
    }

    /// Judges a position.
    pub fn run(&self, position: &Position) -> Assessment {
        let graph = Graph::new(position);
        let (output, attention) = self.vectors.dispatch(
            #[inline(always)]
            || self.forward.run(&graph),
        );
        Assessment { output, scaling: self.scaling, attention }
    }

    /// The [output](Assessment::output) after a move in SAN or UCI form. The higher it is, the better
    /// the move.
    ///
    /// # Errors
    ///
    /// If the text is no move, or the move is not legal.
    pub fn score_move(&self, position: &Position, text: &str) -> Result<f32, Error> {
        let mv = position.parse_uci(text).or_else(|_| position.parse_san(text));
        let mv = mv.map_err(|error| Error::Move { fen: position.to_string(), error })?;
        if mv == Move::NULL {
            return Err(Error::Setting(format!("{text:?} is a null move, which has no score")));
        }
        Ok(self.run(&position.play_unchecked(mv)).output)
    }

    /// Like [`score_move`](Self::score_move), at the end of a game in PGN. No text means no moves.
    ///
    /// ```
    /// let model = kibitzer_gnn::GraphEvaluator::default();
    /// assert!(model.score("1. e4 e5 2. Nf3 Qh4", "Nxh4")? > 0.0);
    /// # Ok::<(), kibitzer_gnn::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not one game, or the move is not legal after it.
    #[cfg(feature = "pgn")]
    pub fn score(&self, pgn: &str, text: &str) -> Result<f32, Error> {
        let mut games = kibitzer_pgn::Reader::new(pgn.as_bytes());
        let position = match (games.next().transpose()?, games.next()) {
            (Some(game), None) => *game.position(),
            (None, _) if pgn.trim().is_empty() => Position::start(),
            (None, _) => return Err(Error::malformed("the PGN holds no game")),
            (_, Some(_)) => return Err(Error::malformed("the PGN holds more than one game")),
        };
        self.score_move(&position, text)
    }
}

impl Default for GraphEvaluator {
    fn default() -> Self {
        Self::new(&Weights::default())
    }
}

impl Evaluator for GraphEvaluator {
    fn evaluate(&mut self, position: &Position) -> i32 {
        (self.run(position).centipawns() * (UNITS_PER_PAWN / 100) as f32).round() as i32
    }

    fn scale(&self) -> Scale {
        Scale::linear(UNITS_PER_PAWN)
    }
}

impl fmt::Debug for GraphEvaluator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphEvaluator").field("scaling", &self.scaling).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_vectors_give_the_bits_of_plain_code() {
        let weights = Weights::random("40,177,33,7".parse().unwrap(), Scaling::Log, 1);
        let wide = GraphEvaluator::new(&weights);
        let plain = GraphEvaluator { vectors: pulp::Arch::Scalar, ..GraphEvaluator::new(&weights) };
        assert_eq!(wide.run(&Position::start()), plain.run(&Position::start()));
    }
}
