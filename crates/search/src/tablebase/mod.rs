//! Endgame tables, at the root and in the tree.

mod root;

use std::sync::Arc;

use kibitzer_board::Position;
use kibitzer_eval::{TableWdl, Tablebase, TablebaseError};

pub use self::root::Ranking;
use crate::value::TABLE_WIN;

/// How a search uses endgame tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProbeSettings {
    /// Positions with more pieces are not probed.
    pub max_pieces: u32,
    /// The least depth left at which a position with exactly `max_pieces` is probed.
    pub min_depth: u32,
    /// Whether a win that the fifty-move rule prevents counts as a draw.
    pub fifty_move_rule: bool,
}

impl Default for ProbeSettings {
    fn default() -> Self {
        Self { max_pieces: 7, min_depth: 1, fifty_move_rule: true }
    }
}

/// One thread's use of the tables.
#[derive(Clone, Default)]
pub struct Prober {
    pub tables: Option<Arc<dyn Tablebase>>,
    pub settings: ProbeSettings,
    /// The most pieces that this search probes below its root.
    pub pieces_in_tree: u32,
    pub hits: u64,
    /// The first failure. The search goes on as though the table were missing.
    pub error: Option<TablebaseError>,
}

impl Prober {
    pub fn prepare(&mut self) {
        (self.pieces_in_tree, self.hits, self.error) = (self.max_pieces(), 0, None);
    }

    fn max_pieces(&self) -> u32 {
        self.tables.as_ref().map_or(0, |tables| tables.max_pieces().min(self.settings.max_pieces))
    }

    fn covering(&self, position: &Position) -> Option<&dyn Tablebase> {
        self.tables.as_deref().filter(|_| position.pieces().occupied().count() <= self.max_pieces())
    }

    /// The result with the clock at 0, if it is known. For choosing among moves, so it counts no hit.
    pub fn peek(&self, position: &Position) -> Option<TableWdl> {
        self.covering(position)?.wdl(position).ok()?.map(|wdl| self.by_rule(wdl))
    }

    fn ask<T>(
        &mut self,
        position: &Position,
        question: impl FnOnce(&dyn Tablebase) -> Result<Option<T>, TablebaseError>,
    ) -> Option<T> {
        question(self.covering(position)?).unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            None
        })
    }

    fn by_rule(&self, wdl: TableWdl) -> TableWdl {
        match wdl {
            TableWdl::CursedWin if !self.settings.fifty_move_rule => TableWdl::Win,
            TableWdl::BlessedLoss if !self.settings.fifty_move_rule => TableWdl::Loss,
            other => other,
        }
    }

    /// The value of a position whose clock is 0. A win or a loss is only a bound: there may be a mate.
    #[inline(never)]
    pub fn value(&mut self, position: &Position, depth: i32, ply: usize) -> Option<i32> {
        let is_largest = position.pieces().occupied().count() == self.settings.max_pieces;
        if is_largest && (depth as u32) < self.settings.min_depth {
            return None;
        }
        let wdl = self.ask(position, |tables| tables.wdl(position))?;
        self.hits += 1;
        Some(match self.by_rule(wdl) {
            TableWdl::Win => TABLE_WIN - ply as i32,
            TableWdl::Loss => ply as i32 - TABLE_WIN,
            drawn => 2 * drawn as i32,
        })
    }
}
