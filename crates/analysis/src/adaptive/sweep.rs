//! The main search of one segment: backwards with one table, and with the plan mended on the way.

use std::ops::Range;

use super::{
    evidence::{Evidence, Finding},
    need, verify,
};
use crate::{AnalysisError, session::Worker};

/// The need of the position after the segment, which only fills the table, beside the last one's.
const OVERLAP: f64 = 0.3;
/// A position is searched on if its result multiplies its need by more than this.
const SURPRISE: f64 = 2.0;
/// The need of asking whether any other move was good. The table already holds their refutations.
const SECOND_BEST: f64 = 0.06;
/// A need that is never met, so that the last search leaves something for a second one.
const SPARE: f64 = 0.05;
/// The need of checking a verdict that is wholly in doubt.
const CHECK: f64 = 0.5;
/// A check's shares for the position after the move, and for both moves from one root.
const AFTER: f64 = 0.45;
const TOGETHER: f64 = 0.2;

/// Nodes, and the need that they are to cover.
pub struct NodeBudget {
    nodes: u64,
    need: f64,
}

impl NodeBudget {
    pub fn new(nodes: u64, need: f64) -> Self {
        Self { nodes, need }
    }

    /// The share of a need that was planned for.
    pub fn take(&mut self, need: f64) -> u64 {
        let share = if need < self.need { need / self.need } else { 1.0 };
        let nodes = ((self.nodes as f64 * share) as u64).min(self.nodes);
        (self.nodes, self.need) = (self.nodes - nodes, self.need - need);
        nodes
    }
}

struct Sweep<'a, 'b> {
    worker: &'a mut Worker<'b>,
    evidence: Evidence<'a>,
    budget: NodeBudget,
    found: Vec<Finding>,
}

/// A position's need, and that of checking its move. The first pass only hints at which moves.
pub fn planned_need(evidence: &Evidence<'_>, ply: usize) -> f64 {
    let chance = if evidence.played(ply).is_some() {
        0.15 + 0.5 * verify::doubt(evidence, ply)
    } else {
        0.0
    };
    need::of(evidence, ply) + CHECK * chance
}

/// Spends at most `nodes` on `plies` and the one after them, and gives the findings as they were made.
pub fn run(
    worker: &mut Worker<'_>,
    known: &Evidence<'_>,
    plies: Range<usize>,
    nodes: u64,
) -> Result<Vec<Finding>, AnalysisError> {
    let planned: Vec<f64> = plies.clone().map(|ply| planned_need(known, ply)).collect();
    let budget = NodeBudget::new(nodes, planned.iter().sum::<f64>() + SPARE);
    let mut sweep = Sweep { worker, evidence: known.around(&plies), budget, found: Vec::new() };
    if known.played(plies.end - 1).is_some() {
        sweep.search(plies.end, OVERLAP * need::of(known, plies.end - 1))?;
    }
    for (ply, planned) in plies.clone().zip(planned).rev() {
        // The plan gives way to what the next position has since shown.
        sweep.budget.need -= planned;
        sweep.settle(ply)?;
        sweep.worker.report_progress();
    }
    Ok(sweep.found)
}

impl Sweep<'_, '_> {
    /// Searches a position, and checks the verdict on its move if the result calls for it.
    fn settle(&mut self, ply: usize) -> Result<(), AnalysisError> {
        let expected = need::of(&self.evidence, ply);
        self.search(ply, expected)?;
        let need = need::of(&self.evidence, ply);
        let check = CHECK * verify::doubt(&self.evidence, ply);
        if check > 0.0 {
            self.check(ply, check)?;
        } else if need > SURPRISE * expected {
            self.search(ply, need - expected)?;
        }
        if verify::may_be_only_move(&self.evidence, ply) {
            self.spend(SECOND_BEST, |worker, evidence, nodes| {
                verify::second_best(worker, evidence, ply, nodes)
            })?;
        }
        Ok(())
    }

    /// Looks deeper after the move, then before it, and last at it and the best move together.
    fn check(&mut self, ply: usize, need: f64) -> Result<(), AnalysisError> {
        self.search(ply + 1, AFTER * need)?;
        self.search(ply, (1.0 - AFTER - TOGETHER) * need)?;
        if verify::is_refuted(&self.evidence, ply) {
            self.spend(TOGETHER * need, |worker, evidence, nodes| {
                verify::other_moves(worker, evidence, ply, nodes)
            })
        } else if self.evidence.step(ply).is_some_and(|(before, played, _)| before.pv[0] != played)
        {
            self.spend(TOGETHER * need, |worker, evidence, nodes| {
                verify::compare(worker, evidence, ply, nodes)
            })
        } else {
            Ok(())
        }
    }

    fn search(&mut self, ply: usize, need: f64) -> Result<(), AnalysisError> {
        self.spend(need, |worker, _, nodes| Finding::search(worker, ply, nodes).map(Some))
    }

    /// The nodes come out of those for the positions that are still to be searched.
    fn spend<F: IntoIterator<Item = Finding>>(
        &mut self,
        need: f64,
        search: impl FnOnce(&mut Worker<'_>, &Evidence<'_>, u64) -> Result<F, AnalysisError>,
    ) -> Result<(), AnalysisError> {
        self.budget.need += need;
        let nodes = self.budget.take(need);
        if nodes > 0 {
            let mut cost = 0_u64;
            for finding in search(self.worker, &self.evidence, nodes)? {
                cost = cost.saturating_add(finding.cost);
                self.evidence.add(finding.clone());
                self.found.push(finding);
            }
            self.budget.nodes = self.budget.nodes.saturating_add(nodes).saturating_sub(cost);
        }
        Ok(())
    }
}
