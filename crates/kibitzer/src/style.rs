//! How an engine chooses its move in a game: from a book, at a rating, or as well as it can.

use std::hash::{BuildHasher, RandomState};
#[cfg(feature = "book")]
use std::sync::Arc;

use kibitzer_board::History;
use kibitzer_eval::{Limits, Random, SearchResult};
use kibitzer_search::{Progress, Search};

use crate::{Rating, evaluation::Either};

#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub rating: Rating,
    /// With the plies of a game for which it is used.
    #[cfg(feature = "book")]
    pub book: Option<(Arc<kibitzer_book::Book>, u32)>,
    pub seed: Option<u64>,
}

impl Style {
    pub const FULL: Self = Self {
        rating: Rating::FULL,
        #[cfg(feature = "book")]
        book: None,
        seed: None,
    };

    pub fn play(
        &self,
        search: &mut Search<Either>,
        game: &History,
        limits: &Limits,
        observer: Option<&mut dyn FnMut(&Progress)>,
    ) -> SearchResult {
        #[cfg(feature = "book")]
        if let Some(limits) = self.limits_in_book(game, limits) {
            let mut result = search.run(game, &limits);
            result.source = kibitzer_eval::Source::Book;
            return result;
        }
        if self.rating < Rating::FULL {
            // A rating's errors are sized in the search's own centipawns.
            let (curve, random) =
                (search.curve().filter(|_| !limits.is_raw), &mut self.random(game));
            let mut result = self.rating.play(game, limits, random, &mut |game, limits| {
                let mut limits = limits.clone();
                limits.is_raw = true;
                search.run(game, &limits)
            });
            for line in std::iter::once(&mut result.best).chain(&mut result.alternatives) {
                line.score =
                    curve.map_or(line.score, |curve| curve.apply(line.score, game.position()));
            }
            return result;
        }
        match observer {
            Some(observer) => search.run_observed(game, limits, observer),
            None => search.run(game, limits),
        }
    }

    fn random(&self, game: &History) -> Random {
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        Random::stream(seed, game.position().key() ^ game.moves().len() as u64)
    }

    /// A glance at a book move, which gives it a score and a reply to ponder on.
    #[cfg(feature = "book")]
    fn limits_in_book(&self, game: &History, limits: &Limits) -> Option<Limits> {
        const NODES: u64 = 1000;
        let (book, plies) = self.book.as_ref()?;
        let Limits { nodes, depth, move_time, clock, .. } = limits;
        let has_end = nodes.is_some() || depth.is_some() || move_time.is_some() || clock.is_some();
        let is_play = has_end && limits.multipv <= 1 && limits.search_moves.is_empty();
        if !is_play || u64::from(game.position().game_ply()) >= u64::from(*plies) {
            return None;
        }
        let mv = book.choose(game, |bound| self.random(game).below(bound))?;
        Some(limits.clone().with_nodes(nodes.unwrap_or(NODES).min(NODES)).with_search_moves([mv]))
    }
}
