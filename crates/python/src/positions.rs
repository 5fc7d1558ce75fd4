//! Positions and moves from text and from python-chess, which is never imported.

use kibitzer::{
    History, Move, Position,
    board::{ParseHistoryError, Variant},
};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{IntoPyDict, PyString},
};

use crate::errors::{MoveError, PositionError, raise};

/// Each of some moves as text. `chess.Move` and our own print as UCI.
pub fn texts(moves: Option<&Bound<'_, PyAny>>) -> PyResult<Vec<String>> {
    let Some(moves) = moves else { return Ok(Vec::new()) };
    if moves.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("expected a list of moves, not one string"));
    }
    moves.try_iter()?.map(|mv| Ok(mv?.str()?.to_string())).collect()
}

pub fn legal_moves(position: &Position, texts: &[String]) -> PyResult<Vec<Move>> {
    texts.iter().map(|text| position.parse_move(text).map_err(raise::<MoveError>)).collect()
}

/// Fails unless `board` is a python-chess board of chess or Chess960.
pub fn check_board(board: &Bound<'_, PyAny>) -> PyResult<()> {
    let Some(variant) = board.getattr_opt(pyo3::intern!(board.py(), "uci_variant"))? else {
        let found = board.get_type().name()?;
        return Err(PyTypeError::new_err(format!("expected a FEN or a chess.Board, not {found}")));
    };
    match variant.eq(pyo3::intern!(board.py(), "chess"))? {
        true => Ok(()),
        false => Err(PositionError::new_err(format!("{variant} is not chess or Chess960"))),
    }
}

/// A FEN, or a board with the moves that led to it, and then `more` moves.
pub fn history(
    position: &Bound<'_, PyAny>,
    more: Vec<String>,
    chess960: bool,
) -> PyResult<History> {
    let (fen, chess960, mut moves) = match position.cast::<PyString>() {
        Ok(fen) => (fen.to_string(), chess960, Vec::new()),
        Err(_) => {
            check_board(position)?;
            let chess960 = chess960 || position.getattr("chess960")?.is_truthy()?;
            let options = [("shredder", chess960)].into_py_dict(position.py())?;
            let fen = position.call_method0("root")?.call_method("fen", (), Some(&options))?;
            (fen.extract()?, chess960, texts(Some(&position.getattr("move_stack")?))?)
        }
    };
    moves.extend(more);
    let variant = if chess960 { Variant::Chess960 } else { Variant::Standard };
    History::parse(&fen, variant, moves).map_err(|error| match error {
        ParseHistoryError::Move(..) => raise::<MoveError>(error),
        _ => raise::<PositionError>(error),
    })
}
