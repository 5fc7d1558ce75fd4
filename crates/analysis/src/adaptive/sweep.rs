//! The main search of one segment: backwards with one table, and with the plan mended on the way.

use std::ops::Range;

use super::{
    evidence::{Evidence, Finding},
    need,
};
use crate::{AnalysisError, session::Worker};

/// The need of the position after the segment, which only fills the table, beside the last one's.
const OVERLAP: f64 = 0.3;
/// A position is searched on if its result multiplies its need by more than this.
const SURPRISE: f64 = 2.0;
/// A need that is never met, so that the last search leaves something for a second one.
const SPARE: f64 = 0.05;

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

/// Spends at most `nodes` on `plies` and the one after them, and gives the findings as they were made.
pub fn run(
    worker: &mut Worker<'_>,
    known: &Evidence<'_>,
    plies: Range<usize>,
    nodes: u64,
) -> Result<Vec<Finding>, AnalysisError> {
    let planned: Vec<f64> = plies.clone().map(|ply| need::of(known, ply)).collect();
    let budget = NodeBudget::new(nodes, planned.iter().sum::<f64>() + SPARE);
    let mut sweep = Sweep { worker, evidence: known.around(&plies), budget, found: Vec::new() };
    if known.played(plies.end - 1).is_some() {
        sweep.search(plies.end, OVERLAP * planned[planned.len() - 1])?;
    }
    for (ply, planned) in plies.clone().zip(planned).rev() {
        // The plan gives way to what the next position has since shown.
        sweep.budget.need -= planned;
        sweep.settle(ply, ply + 1 < plies.end)?;
        sweep.worker.report_progress();
    }
    Ok(sweep.found)
}

impl Sweep<'_, '_> {
    /// Searches a position, and once more if the result calls for it.
    fn settle(&mut self, ply: usize, owns_next: bool) -> Result<(), AnalysisError> {
        let expected = need::of(&self.evidence, ply);
        self.search(ply, expected)?;
        let need = need::of(&self.evidence, ply);
        if owns_next && self.evidence.is_contradicted(ply) {
            self.search(ply + 1, need / 2.0)?;
            self.search(ply, need / 2.0)?;
        } else if need > SURPRISE * expected {
            self.search(ply, need - expected)?;
        }
        Ok(())
    }

    /// The nodes come out of those for the positions that are still to be searched.
    fn search(&mut self, ply: usize, need: f64) -> Result<(), AnalysisError> {
        self.budget.need += need;
        let nodes = self.budget.take(need);
        if nodes > 0 {
            let finding = Finding::search(self.worker, ply, nodes)?;
            self.budget.nodes =
                self.budget.nodes.saturating_sub(finding.cost.saturating_sub(nodes));
            self.evidence.add(finding.clone());
            self.found.push(finding);
        }
        Ok(())
    }
}
