//! What analysis finds.

use kibitzer_board::Move;
use kibitzer_eval::{Line, Score, SearchResult, TableWdl};

/// The analysis of a game. Two are equal if their positions and nodes are.
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GameAnalysis {
    /// One for the start position, and one for the position after each move.
    pub positions: Vec<PositionAnalysis>,
    /// All the nodes that were searched, those of overlaps included.
    pub nodes: u64,
    /// The most nodes that had to be searched one after another, which bounds what more cores can
    /// gain. `None` for an analysis that was put together from its parts.
    pub longest_chain: Option<u64>,
    /// Whether its [`Request`](crate::Request) was stopped or had a deadline, so that the settings
    /// alone would not give it again.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub is_hurried: bool,
}

impl GameAnalysis {
    /// An analysis from its parts.
    pub fn new(positions: Vec<PositionAnalysis>, nodes: u64) -> Self {
        Self { positions, nodes, longest_chain: None, is_hurried: false }
    }
}

impl PartialEq for GameAnalysis {
    fn eq(&self, other: &Self) -> bool {
        self.positions == other.positions && self.nodes == other.nodes
    }
}

/// The analysis of one position. Scores are for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PositionAnalysis {
    /// The best line.
    pub best: Line,
    /// The next best, in order, if [`Settings::multipv`](crate::Settings::multipv) asked for them.
    pub alternatives: Vec<Line>,
    /// The depth of the search that the lines come from, if that is known.
    #[cfg_attr(feature = "serde", serde(default))]
    pub depth: Option<u32>,
    /// The score of the next best move, if it was looked for though it has no line.
    #[cfg_attr(feature = "serde", serde(default))]
    pub second_score: Option<Score>,
    /// The result with best play, if endgame tables or a rule prove it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub exact: Option<TableWdl>,
    /// Whether the move played here is a known opening move. It is recorded, so that a stored verdict
    /// does not change with the list of openings.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_book: bool,
    /// Whether a mate comes or goes with the move played here only because the other search could
    /// not see so far. The move is then no error.
    #[cfg_attr(feature = "serde", serde(default))]
    pub doubts_mate: bool,
}

impl PositionAnalysis {
    /// An analysis from its parts.
    pub fn new(best: Line, alternatives: Vec<Line>) -> Self {
        Self {
            best,
            alternatives,
            depth: None,
            second_score: None,
            exact: None,
            is_book: false,
            doubts_mate: false,
        }
    }

    /// The position's score.
    pub fn score(&self) -> Score {
        self.best.score
    }

    /// The move to play; `None` only if no move is legal.
    pub fn best_move(&self) -> Option<Move> {
        self.best.pv.first().copied()
    }

    /// Every line, the best first.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        std::iter::once(&self.best).chain(&self.alternatives)
    }
}

impl From<SearchResult> for PositionAnalysis {
    fn from(result: SearchResult) -> Self {
        Self { depth: Some(result.depth), ..Self::new(result.best, result.alternatives) }
    }
}
