//! From the root's lines to what users see.

use std::time::Duration;

use kibitzer_board::{History, Move, Position};
use kibitzer_eval::{Classical, Evaluator, Line, Score, SearchResult, Source, Wdl};

use crate::{
    deepening::RootLine,
    node::is_dead_draw,
    value::{DRAW, is_mate},
    worker::Worker,
};

/// A shorter line is continued from what is known. The end of a longer one says little.
const WANTED_PLIES: usize = 8;

impl<E: Evaluator> Worker<E> {
    /// There must be a line.
    pub fn result(
        &self,
        game: &History,
        lines: &[RootLine],
        nodes: u64,
        elapsed: Duration,
    ) -> SearchResult {
        let convert = |line: &RootLine| {
            let (score, wdl) = self.score(game.position(), line);
            Line::new(score, wdl, self.whole_pv(game, line))
        };
        let mut result = SearchResult::new(convert(&lines[0]));
        result.alternatives = lines[1..].iter().map(convert).collect();
        result.depth = lines[0].depth as u32;
        result.selective_depth = self.selective_depth as u32;
        result.nodes = nodes;
        result.tablebase_hits = self.prober.hits;
        if self.root.ranking(lines[0].pv[0]).is_some_and(|ranking| ranking.result.is_some()) {
            result.source = Source::Table;
        }
        result.elapsed = elapsed;
        result
    }

    /// The tables' word counts before the search's, unless that has found the mate.
    fn score(&self, position: &Position, line: &RootLine) -> (Score, Wdl) {
        match self.root.ranking(line.pv[0]).and_then(|ranking| ranking.result) {
            Some(result) if !is_mate(line.value) || line.value.signum() != result.signum() => {
                (result.score(), result.wdl())
            }
            None if is_dead_draw(position) && (line.value == DRAW || line.depth == 0) => {
                (Score::DRAW, Wdl::DRAW)
            }
            _ => self.units.report(line.value, position),
        }
    }

    /// The PV up to any move that throws a table result away, and continued if it is short: a search
    /// that was stopped after a fail high, or that met the tables, knows only its first moves.
    fn whole_pv(&self, game: &History, line: &RootLine) -> Vec<Move> {
        let (mut pv, mut position) = (Vec::new(), *game.position());
        for &mv in &line.pv {
            if !pv.is_empty() && !is_mate(line.value) && !self.keeps_result(&position, mv) {
                break;
            }
            position = position.play_unchecked(mv);
            pv.push(mv);
        }
        if pv.len() < WANTED_PLIES && line.depth > 0 {
            let mut game = game.clone();
            pv.iter().for_each(|&mv| game.play(mv).expect("a PV is legal"));
            while pv.len() < WANTED_PLIES
                && game.ending().is_none()
                && let Some(mv) = self.known_move(game.position())
                && game.play(mv).is_ok()
            {
                pv.push(mv);
            }
        }
        pv
    }

    fn keeps_result(&self, position: &Position, mv: Move) -> bool {
        let after = |before| Some(-self.prober.peek(&position.play_unchecked(mv))? >= before);
        self.prober.peek(position).and_then(after).unwrap_or(true)
    }

    /// The transposition table's move, or else the most promising one that keeps a table result.
    fn known_move(&self, position: &Position) -> Option<Move> {
        let stored = self.table.probe(position.key()).and_then(|it| Move::from_bits(it.best_move));
        let is_sound = |&mv: &Move| position.is_legal(mv) && self.keeps_result(position, mv);
        let promise = |&mv: &Move| {
            let child = position.play_unchecked(mv);
            (child.is_checkmate(), -Classical.evaluate(&child))
        };
        stored.filter(|&mv| mv != Move::NULL).filter(is_sound).or_else(|| {
            self.prober.peek(position)?;
            position.legal_moves().into_iter().filter(is_sound).max_by_key(promise)
        })
    }
}
