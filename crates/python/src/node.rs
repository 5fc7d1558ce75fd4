//! A move in a game's tree.

use kibitzer::board;
use pyo3::{prelude::*, types::PyType};
use serde::{Deserialize, Serialize};

use crate::{
    pickle::{Reduced, reduce, restore},
    results::in_uci,
};

/// A move of a game or of one of its variations.
#[pyclass(module = "kibitzer", frozen, get_all)]
#[derive(Serialize, Deserialize)]
pub struct Node {
    /// The way to its line, as pairs of a move's index and which variation. The main line's is empty.
    path: Vec<(usize, usize)>,
    /// Every move from the game's start up to and including this one.
    moves: Vec<String>,
    /// This one in SAN with its number.
    san: String,
    /// The position after it.
    fen: String,
    /// The comments ahead of it, if it starts a line.
    introduction: Vec<String>,
    nags: Vec<u32>,
    comments: Vec<String>,
}

impl Node {
    pub fn new(node: &board::Node<'_>) -> Self {
        Self {
            path: node.path.to_vec(),
            moves: in_uci(node.history.moves(), node.before().variant()),
            san: node.before().numbered_san(&[node.mv]).unwrap_or_default(),
            fen: node.history.position().to_string(),
            introduction: node.introduction.to_vec(),
            nags: node.notes.nags.iter().map(|nag| nag.0.into()).collect(),
            comments: node.notes.comments.clone(),
        }
    }
}

#[pymethods]
impl Node {
    fn __repr__(&self) -> String {
        format!("<Node {} {:?}>", self.san, self.path)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, self)
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        restore(json)
    }
}
