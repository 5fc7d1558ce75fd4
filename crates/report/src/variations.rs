//! The verdicts on a game's variations, and the holes in a repertoire.

use std::collections::HashSet;

use kibitzer_analysis::{AnalysisError, Analyst, PositionAnalysis, review::MoveReview};
use kibitzer_board::{Move, Node, Position};

use crate::{Mismatch, Report, report::fits};

/// A move of a game's tree, as [`Report::walk`] gives it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReviewedNode<'a, 'walk> {
    /// The move and its place.
    pub node: Node<'walk>,
    /// The analysis of the position before it.
    pub before: &'a PositionAnalysis,
    /// That of the position after it.
    pub after: &'a PositionAnalysis,
    /// The verdict.
    pub review: &'a MoveReview,
}

/// An error anywhere in a game's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hole {
    /// The moves from the start up to and including it, in SAN with numbers.
    pub line: String,
    /// How many moves that is.
    pub ply: usize,
    /// The position in which it is played.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// The engine's choice, in SAN with its number.
    pub better: String,
    /// The verdict.
    pub review: MoveReview,
}

impl Report {
    /// Judges every move of the game's variations too, if the analyst's
    /// [settings](kibitzer_analysis::Settings::variations) ask for that. Lines that an earlier analysis
    /// added are not among them.
    ///
    /// # Errors
    ///
    /// If the engine fails.
    pub fn analyse_variations(mut self, analyst: &Analyst<'_>) -> Result<Self, AnalysisError> {
        if !analyst.settings().variations {
            return Ok(self);
        }
        let found = analyst.analyse_variations(self.game(), self.analysis())?;
        self.analysis.nodes = self.analysis.nodes.saturating_add(found.nodes);
        Ok(self.with_variations(found.positions).expect("an analyst checks its lines"))
    }

    /// Takes what [`Analyst::analyse_variations`] gives.
    pub(crate) fn with_variations(
        mut self,
        found: Vec<PositionAnalysis>,
    ) -> Result<Self, Mismatch> {
        let (main, mut reviews) = (&self.analysis.positions, Vec::new());
        let (mut afters, mut rest) = (Vec::<&PositionAnalysis>::new(), found.iter());
        self.game.try_walk(|node| {
            if node.path.is_empty() {
                afters.push(&main[node.index + 1]);
                return Ok(());
            }
            let ply = node.history.moves().len();
            let is_fit =
                |it: &&PositionAnalysis| it.lines().all(|line| fits(line, node.history.position()));
            let after = rest.next().filter(is_fit).ok_or(Mismatch::Line { ply })?;
            let mut before = node.parent.map_or(&main[0], |it| afters[it]).clone();
            (before.is_book, before.doubts_mate) = (after.is_book, after.doubts_mate);
            reviews.push(MoveReview::of(node.history, ply - 1, &before, after));
            afters.push(after);
            Ok(())
        })?;
        if rest.next().is_some() {
            return Err(Mismatch::Length { game: reviews.len(), analysis: found.len() });
        }
        self.variations = Some(found.into_iter().zip(reviews).collect());
        Ok(self)
    }

    /// Visits each move that has a verdict, in the order of [`Game::walk`](kibitzer_board::Game::walk):
    /// those of the main line, and of the variations if they were [analysed](Self::analyse_variations).
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(ReviewedNode<'a, '_>)) {
        let (main, mut rest) = (&self.analysis.positions, self.variations.iter().flatten());
        let mut afters = Vec::<Option<&PositionAnalysis>>::new();
        self.game.walk(|node| {
            let found = match node.path {
                [] => Some((&main[node.index + 1], &self.review().moves()[node.index])),
                _ => rest.next().map(|(after, review)| (after, review)),
            };
            afters.push(found.map(|(after, _)| after));
            let before = node.parent.map_or(Some(&main[0]), |it| afters[it]);
            if let (Some(before), Some((after, review))) = (before, found) {
                visit(ReviewedNode { node, before, after, review });
            }
        });
    }

    /// The errors of both sides among those moves, the worst first. One that transposes is listed once.
    pub fn holes(&self) -> Vec<Hole> {
        let (mut holes, mut seen) = (Vec::new(), HashSet::new());
        self.walk(|ReviewedNode { node, review, .. }| {
            if let Some(better) = &review.better
                // A pass only shows a threat or a plan.
                && node.mv != Move::NULL
                && seen.insert((node.before().key(), node.mv))
            {
                let better = crate::text::numbered(node.before(), &better.pv[..1]);
                holes.push(Hole {
                    line: node.history.numbered_san(),
                    ply: node.history.moves().len(),
                    position: *node.before(),
                    mv: node.mv,
                    better,
                    review: review.clone(),
                });
            }
        });
        holes.sort_by(|a, b| {
            let by_loss = b.review.win_percent_loss().total_cmp(&a.review.win_percent_loss());
            b.review.judgement.cmp(&a.review.judgement).then(by_loss)
        });
        holes
    }
}
