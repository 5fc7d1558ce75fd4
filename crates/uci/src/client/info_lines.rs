//! Turning the `info` lines of one search into a result.

use kibitzer_board::{Move, Position, UciMove};
use kibitzer_eval::{Line, Scale, Score, SearchResult, Wdl};

use crate::{Bound, Info};

/// What an engine has said so far.
pub(super) struct InfoLines {
    /// One for each line asked for.
    ranks: Vec<Rank>,
    depth: u32,
    nodes: u64,
}

/// The greatest depth and node count that an engine has reported.
#[derive(Clone, Copy, Default)]
pub(super) struct Reached {
    pub depth: u32,
    pub nodes: u64,
}

#[derive(Clone, Default)]
struct Rank {
    exact: Option<Info>,
    /// A line with only a bound for a score, later than the exact one.
    bounded: Option<Info>,
}

impl InfoLines {
    pub fn new(lines: usize) -> Self {
        Self { ranks: vec![Rank::default(); lines], depth: 0, nodes: 0 }
    }

    /// Takes note of a message, and says how far the search has come.
    pub fn record(&mut self, mut info: Info) -> Reached {
        self.depth = self.depth.max(info.depth.unwrap_or(0));
        self.nodes = self.nodes.max(info.nodes.unwrap_or(0));
        let index = info.multipv.unwrap_or(1).saturating_sub(1) as usize;
        if let Some(rank) = self.ranks.get_mut(index)
            && info.score.is_some()
        {
            info.depth.get_or_insert(self.depth);
            if info.bound != Bound::Exact {
                rank.bounded = Some(info);
            } else {
                // Some engines end with a summary that has a score but no moves.
                if let Some(earlier) = rank.exact.take().filter(|_| info.pv.is_empty()) {
                    info.pv = earlier.pv;
                }
                *rank = Rank { exact: Some(info), bounded: None };
            }
        }
        Reached { depth: self.depth, nodes: self.nodes }
    }

    /// The result, given the engine's legal `bestmove`; `None` if it never gave a score.
    pub fn result(&self, position: &Position, best: Move) -> Option<SearchResult> {
        let all = || self.ranks.iter().flat_map(|rank| rank.exact.iter().chain(&rank.bounded));
        let starts_with_best =
            |info: &&Info| info.pv.first().is_some_and(|mv| mv.to_move(position) == Ok(best));
        let main = all().find(starts_with_best).or_else(|| all().next())?;
        let mut result = SearchResult::new(line(main, position)?);
        if result.best_move() != Some(best) {
            result.best.pv = vec![best];
        }
        result.depth = main.depth.unwrap_or(0);
        result.selective_depth = main.selective_depth.unwrap_or(result.depth);
        result.nodes = self.nodes;
        result.tablebase_hits = main.tablebase_hits.unwrap_or(0);

        // An iteration that was cut short can leave one move in two ranks.
        for rank in &self.ranks {
            let is_new = |line: &Line| {
                !line.pv.is_empty() && result.lines().all(|known| known.pv[0] != line.pv[0])
            };
            let infos = rank.exact.iter().chain(&rank.bounded);
            let found = infos.filter_map(|info| line(info, position)).find(is_new);
            result.alternatives.extend(found);
        }
        result.alternatives.truncate(self.ranks.len() - 1);
        Some(result)
    }

    /// The result for a move that came without a score.
    pub fn unscored(&self, best: Move) -> SearchResult {
        let mut result = SearchResult::new(Line::new(Score::DRAW, Wdl::DRAW, vec![best]));
        result.nodes = self.nodes;
        result
    }
}

fn line(info: &Info, position: &Position) -> Option<Line> {
    let score = info.score?;
    let estimate = || Scale::CENTIPAWNS.wdl_of_score(score, position);
    let wdl = info.wdl.and_then(normalized).unwrap_or_else(estimate);
    Some(Line::new(score, wdl, legal_prefix(&info.pv, *position)))
}

/// Engines round each of the three by itself, so the greatest takes up a small difference.
fn normalized(wdl: Wdl) -> Option<Wdl> {
    let mut parts = [wdl.win, wdl.draw, wdl.loss];
    let sum =
        parts.into_iter().try_fold(0, u16::checked_add).filter(|sum| sum.abs_diff(1000) <= 2)?;
    // Among equals it is the draw, which favours neither side.
    let greatest = [0, 2, 1].into_iter().max_by_key(|&index| parts[index])?;
    parts[greatest] = parts[greatest] + 1000 - sum;
    let [win, draw, loss] = parts;
    Some(Wdl { win, draw, loss })
}

fn legal_prefix(moves: &[UciMove], mut position: Position) -> Vec<Move> {
    let play = |text: &UciMove| {
        let mv = text.to_move(&position).ok().filter(|&mv| mv != Move::NULL)?;
        position = position.play_unchecked(mv);
        Some(mv)
    };
    moves.iter().map_while(play).collect()
}
