//! What a search found.

use std::time::Duration;

use kibitzer_board::{Move, Position};

use crate::{Score, Wdl};

/// A line of play with its worth for the side to move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line {
    /// The score that the line leads to.
    pub score: Score,
    /// The same as chances.
    pub wdl: Wdl,
    /// The principal variation: legal moves, none only if the position has none.
    pub pv: Vec<Move>,
}

impl Line {
    /// A line from its parts.
    pub fn new(score: Score, wdl: Wdl, pv: Vec<Move>) -> Self {
        Self { score, wdl, pv }
    }
}

/// Where a result's best move comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Source {
    /// A search, or an outside engine, which does not say.
    #[default]
    Search,
    /// An opening book. The score is that of a short search of the move.
    Book,
    /// Endgame tables, which prove the position's result.
    Table,
}

impl Source {
    /// The name, in lower case.
    pub fn as_str(self) -> &'static str {
        ["search", "book", "table"][self as usize]
    }
}

/// What a search found.
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SearchResult {
    /// The best line.
    pub best: Line,
    /// The next best, in order, if [`Limits::multipv`](crate::Limits::multipv) asked for them.
    pub alternatives: Vec<Line>,
    /// The depth that the best line comes from, in plies.
    pub depth: u32,
    /// The length of the longest line looked at, in plies.
    pub selective_depth: u32,
    /// The nodes searched.
    pub nodes: u64,
    /// How many positions endgame tables gave a result for.
    #[cfg_attr(feature = "serde", serde(default))]
    pub tablebase_hits: u64,
    /// Where the best move comes from.
    #[cfg_attr(feature = "serde", serde(default))]
    pub source: Source,
    /// How long the search took. As it differs from run to run, it is neither compared nor
    /// serialised.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub elapsed: Duration,
}

impl PartialEq for SearchResult {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            best,
            alternatives,
            depth,
            selective_depth,
            nodes,
            tablebase_hits,
            source,
            elapsed: _,
        } = self;
        (best, alternatives) == (&other.best, &other.alternatives)
            && (*depth, *selective_depth) == (other.depth, other.selective_depth)
            && (*nodes, *tablebase_hits, *source)
                == (other.nodes, other.tablebase_hits, other.source)
    }
}

impl SearchResult {
    /// A result with one line. Set the other fields as they are known.
    pub fn new(best: Line) -> Self {
        Self {
            best,
            alternatives: Vec::new(),
            depth: 0,
            selective_depth: 0,
            nodes: 0,
            tablebase_hits: 0,
            source: Source::Search,
            elapsed: Duration::ZERO,
        }
    }

    /// The result for checkmate or stalemate; `None` if the position has a legal move.
    pub fn without_moves(position: &Position) -> Option<Self> {
        let (score, wdl) = if position.is_check() {
            (Score::Mated(0), Wdl::LOSS)
        } else {
            (Score::DRAW, Wdl::DRAW)
        };
        (position.count_moves() == 0).then(|| Self::new(Line::new(score, wdl, Vec::new())))
    }

    /// The move to play; `None` only if no move is legal.
    pub fn best_move(&self) -> Option<Move> {
        self.best.pv.first().copied()
    }

    /// The position's score for the side to move.
    pub fn score(&self) -> Score {
        self.best.score
    }

    /// Every line, the best first.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        std::iter::once(&self.best).chain(&self.alternatives)
    }
}
