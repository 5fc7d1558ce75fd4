//! Seeded choices that are the same on every machine and with every version of every dependency.

use kibitzer_board::{History, Move, Position};
use kibitzer_eval::{Analyser, AnalyserError, Limits, Line, Score, SearchResult, Searcher, Wdl};

/// SplitMix64.
pub(crate) struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut x = self.0;
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// Sorts first, so that the choice does not depend on the order of move generation.
    pub fn legal_move(&mut self, position: &Position) -> Option<Move> {
        let mut moves = position.legal_moves();
        moves.sort_unstable_by_key(|mv| (mv.from(), mv.to(), mv.promotion()));
        moves.get(self.below(moves.len())).copied()
    }
}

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
            let seed = Random(self.seed).bits() ^ position.key() ^ u64::from(position.game_ply());
            let pv = Random(seed).legal_move(position).into_iter().collect();
            SearchResult::new(Line::new(Score::DRAW, Wdl::DRAW, pv))
        }))
    }
}
