//! What a search finds.

use kibitzer::board::Variant;
use pyo3::prelude::*;

pub fn in_uci(moves: &[kibitzer::Move], variant: Variant) -> Vec<String> {
    moves.iter().map(|mv| mv.to_uci(variant).to_string()).collect()
}

/// Centipawns, a mate, or a win or loss that endgame tables prove. A better score is greater.
#[pyclass(module = "kibitzer", frozen, eq, ord, hash)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub struct Score(pub kibitzer::Score);

#[pymethods]
impl Score {
    #[getter]
    fn cp(&self) -> Option<i32> {
        self.0.centipawns()
    }

    /// The moves to a mate; negative if the side is mated.
    #[getter]
    fn mate(&self) -> Option<i32> {
        self.0.signed_mate()
    }

    /// "win" or "loss", if endgame tables prove it. Then `cp` and `mate` are None.
    #[getter]
    fn table(&self) -> Option<&'static str> {
        self.0.table_result()
    }

    fn __neg__(&self) -> Self {
        Self(-self.0)
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}

/// A line of play, with its score for the side to move.
#[pyclass(module = "kibitzer", frozen, get_all, eq)]
#[derive(Clone, PartialEq)]
pub struct Line {
    score: Score,
    /// Win, draw and loss, per mille.
    wdl: (u16, u16, u16),
    pv: Vec<String>,
}

impl Line {
    pub fn new(kibitzer::Line { score, wdl, pv, .. }: &kibitzer::Line, variant: Variant) -> Self {
        Self { score: Score(*score), wdl: (wdl.win, wdl.draw, wdl.loss), pv: in_uci(pv, variant) }
    }
}

#[pymethods]
impl Line {
    fn __repr__(&self) -> String {
        let moves = self.pv.iter().map(|mv| format!(" {mv}"));
        format!("<Line {}{}>", self.score.0, String::from_iter(moves))
    }
}

/// What a search found. Scores are for the side to move.
#[pyclass(module = "kibitzer", frozen, get_all)]
pub struct SearchResult {
    /// That of the chosen move first.
    lines: Vec<Line>,
    depth: u32,
    nodes: u64,
    seconds: f64,
}

impl SearchResult {
    pub fn new(result: &kibitzer::SearchResult, variant: Variant) -> Self {
        let lines = result.lines().map(|line| Line::new(line, variant)).collect();
        Self {
            lines,
            depth: result.depth,
            nodes: result.nodes,
            seconds: result.elapsed.as_secs_f64(),
        }
    }
}

#[pymethods]
impl SearchResult {
    /// `None` if no move is legal.
    #[getter]
    fn best(&self) -> Option<String> {
        self.lines[0].pv.first().cloned()
    }

    #[getter]
    fn pv(&self) -> Vec<String> {
        self.lines[0].pv.clone()
    }

    #[getter]
    fn score(&self) -> Score {
        self.lines[0].score
    }

    #[getter]
    fn wdl(&self) -> (u16, u16, u16) {
        self.lines[0].wdl
    }

    fn __repr__(&self) -> String {
        format!("<SearchResult depth {} {}>", self.depth, self.lines[0].__repr__())
    }
}
