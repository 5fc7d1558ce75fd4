//! All that the searches have found so far.

use std::ops::Range;

use kibitzer_board::{History, Move};
use kibitzer_eval::{Line, TableWdl};

use crate::{AnalysisError, Contradiction, PositionAnalysis, session::Worker};

/// Under [`Contradiction::MARGIN`], so that a slightly different model of chances finds none either.
pub const TOLERANCE: f64 = 0.04;

/// The result of one search.
#[derive(Clone)]
pub struct Finding {
    pub ply: usize,
    pub analysis: PositionAnalysis,
    /// At least the limit, even if the search ended early: an engine may report fewer nodes than it
    /// has searched.
    pub cost: u64,
    /// Whether it comes from a search of only some moves. Its score then counts, but not its line.
    pub is_partial: bool,
}

impl Finding {
    pub fn search(worker: &mut Worker<'_>, ply: usize, nodes: u64) -> Result<Self, AnalysisError> {
        let result = worker.search(ply, nodes)?;
        let cost = if result.best_move().is_some() { result.nodes.max(nodes) } else { 0 };
        Ok(Self { ply, analysis: result.into(), cost, is_partial: false })
    }
}

/// The findings for some positions in a row.
pub struct Evidence<'a> {
    pub game: &'a History,
    pub multipv: usize,
    /// One for each position of the game.
    pub exact: &'a [Option<TableWdl>],
    first_ply: usize,
    /// At least one for each position. The last is the most trusted.
    findings: Vec<Vec<Finding>>,
}

impl<'a> Evidence<'a> {
    /// From one finding for each position of the game.
    pub fn new(
        game: &'a History,
        multipv: usize,
        exact: &'a [Option<TableWdl>],
        findings: impl Iterator<Item = Finding>,
    ) -> Self {
        Self {
            game,
            multipv,
            exact,
            first_ply: 0,
            findings: findings.map(|first| vec![first]).collect(),
        }
    }

    /// A copy for these plies and their two neighbours.
    pub fn around(&self, plies: &Range<usize>) -> Self {
        let wider = plies.start.saturating_sub(1)..(plies.end + 1).min(self.findings.len());
        Self { first_ply: wider.start, findings: self.findings[wider].to_vec(), ..*self }
    }

    pub fn add(&mut self, finding: Finding) {
        let all = &mut self.findings[finding.ply - self.first_ply];
        all.insert(all.len() - usize::from(finding.is_partial), finding);
    }

    /// Adds a search that had no table to build on, so that it is trusted only if it was larger.
    pub fn add_second_opinion(&mut self, finding: Finding) {
        let all = &mut self.findings[finding.ply - self.first_ply];
        let is_smaller = all.last().is_some_and(|trusted| finding.cost < trusted.cost);
        all.insert(all.len() - usize::from(is_smaller || finding.is_partial), finding);
    }

    /// None outside the positions that are held.
    pub fn at(&self, ply: usize) -> &[Finding] {
        let index = ply.checked_sub(self.first_ply);
        index.and_then(|index| self.findings.get(index)).map_or(&[], Vec::as_slice)
    }

    pub fn trusted(&self, ply: usize) -> Option<&PositionAnalysis> {
        self.at(ply).last().map(|finding| &finding.analysis)
    }

    pub fn line(&self, ply: usize) -> Option<&Line> {
        self.trusted(ply).map(|analysis| &analysis.best)
    }

    /// The move played in a position, unless it is the last or the player passed.
    pub fn played(&self, ply: usize) -> Option<Move> {
        self.game.moves().get(ply).copied().filter(|&mv| mv != Move::NULL)
    }

    /// The move played, between the best line before it and that after it.
    pub fn step(&self, ply: usize) -> Option<(&Line, Move, &Line)> {
        Some((self.line(ply)?, self.played(ply)?, self.line(ply + 1)?))
    }

    /// Whether the next position's line contradicts this one's.
    pub fn is_contradicted(&self, ply: usize) -> bool {
        let between =
            |(before, played, after)| Contradiction::between(before, played, after, TOLERANCE);
        self.step(ply).and_then(between).is_some()
    }

    pub fn cost(&self) -> u64 {
        self.findings.iter().flatten().map(|finding| finding.cost).fold(0, u64::saturating_add)
    }
}
