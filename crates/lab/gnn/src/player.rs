//! Playing by evaluation alone.

use std::cmp::Reverse;

use kibitzer_board::{Ending, History, Move, Position};
use kibitzer_eval::{
    Analyser, AnalyserError, Evaluator, Limits, Line, Random, Score, SearchResult, Searcher,
};

use crate::graph::pawns;

/// Counts material, at 1, 3, 3, 5 and 9 pawns: the least that a model should know.
#[derive(Clone, Copy, Debug, Default)]
pub struct Material;

impl Evaluator for Material {
    fn evaluate(&mut self, position: &Position) -> i32 {
        let worth = position.pieces().iter().map(|(_, piece)| {
            let sign = if piece.color() == position.turn() { 100 } else { -100 };
            sign * i32::from(pawns(piece.role()))
        });
        worth.sum()
    }
}

/// Plays the move after which its evaluator likes the position best, whatever the limits on nodes,
/// depth and time. It knows the rules: it mates if it can, and counts a drawn game as level.
///
/// ```
/// use kibitzer_board::History;
/// use kibitzer_eval::Limits;
/// use kibitzer_gnn::{GraphEvaluator, OnePly};
///
/// let mut player = OnePly::new(GraphEvaluator::default());
/// assert_eq!(player.choose(&History::default(), &Limits::none()).nodes, 20);
/// ```
#[derive(Clone, Debug)]
pub struct OnePly<E>(E);

impl<E: Evaluator> OnePly<E> {
    /// A player with this evaluator.
    pub fn new(evaluator: E) -> Self {
        Self(evaluator)
    }

    /// Ranks the moves in the last position of a game. A hash of the position breaks ties.
    pub fn choose(&mut self, game: &History, limits: &Limits) -> SearchResult {
        let position = game.position();
        if let Some(finished) = SearchResult::without_moves(position) {
            return finished;
        }
        let mut moves = position.legal_moves();
        if moves.iter().any(|mv| limits.search_moves.contains(mv)) {
            moves.retain(|mv| limits.search_moves.contains(mv));
        }
        moves.sort_unstable_by_key(|mv| mv.to_bits());
        Random::new(position.key()).shuffle(&mut moves);
        let mut game = game.clone();
        let mut ranked: Vec<_> = moves.iter().map(|&mv| (self.value(&mut game, mv), mv)).collect();
        ranked.sort_by_key(|&(value, _)| Reverse(value));
        let scale = self.0.scale();
        let mut lines = ranked.into_iter().take(limits.multipv.max(1)).map(|(value, mv)| {
            let score = match value {
                Score::Cp(units) => Score::Cp(scale.centipawns(units, position)),
                mate => mate,
            };
            Line::new(score, scale.wdl_of_score(score, position), vec![mv])
        });
        let mut result = SearchResult::new(lines.next().expect("there is a legal move"));
        result.alternatives = lines.collect();
        (result.depth, result.selective_depth, result.nodes) = (1, 1, moves.len() as u64);
        result
    }

    /// For the mover, and in the evaluator's own units.
    fn value(&mut self, game: &mut History, mv: Move) -> Score {
        game.play(mv).expect("the move is legal");
        let value = match game.ending() {
            Some(Ending::Checkmate { .. }) => Score::Mating(1),
            Some(_) => Score::DRAW,
            None => {
                self.0.reset(game.position());
                -Score::Cp(self.0.evaluate(game.position()))
            }
        };
        game.undo();
        value
    }
}

impl<E: Evaluator + Clone + Send + Sync + 'static> Analyser for OnePly<E> {
    fn name(&self) -> String {
        "One ply".into()
    }

    fn open(&self, _hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        Ok(Box::new(self.clone()))
    }
}

impl<E: Evaluator + Send> Searcher for OnePly<E> {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        Ok(())
    }

    fn search(&mut self, game: &History, limits: &Limits) -> Result<SearchResult, AnalyserError> {
        Ok(self.choose(game, limits))
    }
}
