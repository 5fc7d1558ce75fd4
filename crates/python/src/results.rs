//! What a search finds.

use kibitzer::{Position, board::Variant};
use pyo3::{prelude::*, types::PyType};
use serde::{Deserialize, Serialize};

use crate::pickle::{Reduced, reduce, restore};

pub fn in_uci(moves: &[kibitzer::Move], variant: Variant) -> Vec<String> {
    moves.iter().map(|mv| mv.to_uci(variant).to_string()).collect()
}

/// Centipawns, a mate, or a win or loss that endgame tables prove. A better score is greater.
#[pyclass(module = "kibitzer", frozen, eq, ord, hash)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash, Serialize, Deserialize)]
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

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, self)
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        restore(json)
    }
}

/// A line of play, with its score for the side to move.
#[pyclass(module = "kibitzer", frozen, get_all, eq)]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    score: Score,
    /// Win, draw and loss, per mille.
    wdl: (u16, u16, u16),
    pv: Vec<String>,
    /// The same moves in SAN with their numbers.
    san: String,
}

impl Line {
    pub fn new(kibitzer::Line { score, wdl, pv, .. }: &kibitzer::Line, start: &Position) -> Self {
        Self {
            score: Score(*score),
            wdl: (wdl.win, wdl.draw, wdl.loss),
            pv: in_uci(pv, start.variant()),
            san: start.numbered_san(pv).unwrap_or_default(),
        }
    }
}

#[pymethods]
impl Line {
    fn __repr__(&self) -> String {
        let moves = self.pv.iter().map(|mv| format!(" {mv}"));
        format!("<Line {}{}>", self.score.0, String::from_iter(moves))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, self)
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        restore(json)
    }
}

/// What a search found. Scores are for the side to move.
#[pyclass(module = "kibitzer", frozen, get_all)]
#[derive(Serialize, Deserialize)]
pub struct SearchResult {
    /// That of the chosen move first.
    lines: Vec<Line>,
    /// The position's value with no search.
    static_score: Score,
    depth: u32,
    nodes: u64,
    seconds: f64,
    /// "search", or "table" if endgame tables prove the result.
    source: String,
}

impl SearchResult {
    pub fn new(result: &kibitzer::SearchResult, start: &Position, value: kibitzer::Score) -> Self {
        Self {
            lines: result.lines().map(|line| Line::new(line, start)).collect(),
            static_score: Score(value),
            depth: result.depth,
            nodes: result.nodes,
            seconds: result.elapsed.as_secs_f64(),
            source: result.source.as_str().into(),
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

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, self)
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        restore(json)
    }
}

/// What the opponent would win if they could move.
#[pyclass(module = "kibitzer", frozen, get_all)]
#[derive(Serialize, Deserialize)]
pub struct Threat {
    /// Their line, with their score.
    line: Line,
    text: String,
}

impl Threat {
    pub fn new(threat: kibitzer::analysis::Threat, passed: &Position) -> Self {
        Self { line: Line::new(&threat.line, passed), text: threat.explanation.text }
    }
}

#[pymethods]
impl Threat {
    fn __repr__(&self) -> String {
        format!("<Threat {:?}>", self.text)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, self)
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        restore(json)
    }
}
