//! A picture of a position.

use kibitzer::{
    board::{Color, Square},
    report::Diagram,
};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    errors::raise,
    positions::{history, texts},
};

/// A board with its last move, as text or as SVG. An arrow that goes nowhere is a mark.
#[pyfunction]
#[pyo3(signature = (position, *, moves=None, chess960=false, flip=false, svg=false, arrows=Vec::new()))]
pub fn diagram(
    position: &Bound<'_, PyAny>,
    moves: Option<&Bound<'_, PyAny>>,
    chess960: bool,
    flip: bool,
    svg: bool,
    arrows: Vec<(String, String, String)>,
) -> PyResult<String> {
    if !svg && !arrows.is_empty() {
        return Err(PyValueError::new_err("arrows need svg=True"));
    }
    let game = history(position, texts(moves)?, chess960)?;
    let mut diagram = Diagram::of(&game).seen_by(if flip { Color::Black } else { Color::White });
    for (from, to, ink) in arrows {
        let [from, to] = [from, to].map(|it| it.parse::<Square>().map_err(raise::<PyValueError>));
        diagram = diagram.with_arrow(from?, to?, ink.parse().map_err(raise::<PyValueError>)?);
    }
    Ok(if svg { diagram.to_svg() } else { diagram.to_string() })
}
