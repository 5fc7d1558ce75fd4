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

/// Each of some moves as text. A `chess.Move` prints as UCI.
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
    let variant = if chess960 { Variant::Chess960 } else { Variant::Standard };
    let mut history = match position.cast::<PyString>() {
        Ok(fen) => return History::parse(fen.to_str()?, variant, more).map_err(refuse),
        Err(_) => of_board(position, chess960)?,
    };
    history.play_texts(more).map_err(refuse)?;
    Ok(history)
}

fn of_board(board: &Bound<'_, PyAny>, chess960: bool) -> PyResult<History> {
    check_board(board)?;
    let chess960 = chess960 || board.getattr("chess960")?.is_truthy()?;
    let variant = if chess960 { Variant::Chess960 } else { Variant::Standard };
    let options = [("shredder", chess960)].into_py_dict(board.py())?;
    let fen = |board: &Bound<'_, PyAny>| {
        board.call_method("fen", (), Some(&options))?.extract::<String>()
    };
    let now = History::parse(&fen(board)?, variant, [""; 0]).map_err(refuse)?;
    let moves = texts(Some(&board.getattr("move_stack")?))?;
    // A board that was edited since its moves were played is no longer where they lead.
    match History::parse(&fen(&board.call_method0("root")?)?, variant, moves) {
        Ok(played) if played.position().to_string() == now.position().to_string() => Ok(played),
        _ => Ok(now),
    }
}

fn refuse(error: ParseHistoryError) -> PyErr {
    match error {
        ParseHistoryError::Move(..) => raise::<MoveError>(error),
        _ => raise::<PositionError>(error),
    }
}
