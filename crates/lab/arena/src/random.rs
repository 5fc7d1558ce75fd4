//! A player that moves at random.

use kibitzer_board::History;
use kibitzer_eval::{
    Analyser, AnalyserError, Limits, Line, Random, Score, SearchResult, Searcher, Wdl,
};

/// A player that picks a legal move by a seed and the position: the floor for a new evaluator.
#[derive(Clone, Copy, Debug, Default)]
pub struct RandomMover {
    seed: u64,
}

impl RandomMover {
    /// Movers with the same seed play alike.
    pub fn new(seed: u64) -> Self {
        Self { seed }
    }
}

impl Analyser for RandomMover {
    fn name(&self) -> String {
        "Random mover".into()
    }

    fn open(&self, _hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        Ok(Box::new(*self))
    }
}

impl Searcher for RandomMover {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        Ok(())
    }

    fn search(&mut self, history: &History, _: &Limits) -> Result<SearchResult, AnalyserError> {
        let position = history.position();
        Ok(SearchResult::without_moves(position).unwrap_or_else(|| {
            let stream = position.key() ^ u64::from(position.game_ply());
            let pv = Random::stream(self.seed, stream).legal_move(position).into_iter().collect();
            SearchResult::new(Line::new(Score::DRAW, Wdl::DRAW, pv))
        }))
    }
}
