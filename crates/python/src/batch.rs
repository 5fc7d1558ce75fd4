//! Evaluating many positions into a NumPy array.

use kibitzer::{
    Evaluation, Position,
    board::{Bitboard, Color, Pieces, Setup},
    eval::Evaluator,
};
use pyo3::{
    exceptions::PyTypeError,
    intern,
    prelude::*,
    pybacked::PyBackedStr,
    types::{PyByteArray, PyString},
};

use crate::{errors::PositionError, positions::check_board};

/// The positions between two looks for Ctrl-C.
const CHUNK: usize = 8192;

/// What is taken from Python while its lock is held. Parsing waits until that is released.
enum Item {
    Fen(PyBackedStr),
    Board(Box<Setup>),
}

impl Item {
    fn of(object: Bound<'_, PyAny>) -> PyResult<Self> {
        let board = match object.cast_into::<PyString>() {
            Ok(fen) => return Ok(Self::Fen(fen.try_into()?)),
            Err(error) => error.into_inner(),
        };
        check_board(&board)?;
        let py = board.py();
        let squares = |name| Ok::<_, PyErr>(Bitboard(board.getattr(name)?.extract()?));
        let roles = [
            squares(intern!(py, "pawns"))?,
            squares(intern!(py, "knights"))?,
            squares(intern!(py, "bishops"))?,
            squares(intern!(py, "rooks"))?,
            squares(intern!(py, "queens"))?,
            squares(intern!(py, "kings"))?,
        ];
        let [black, white]: [u64; 2] = board.getattr(intern!(py, "occupied_co"))?.extract()?;
        let pieces = Pieces::from_bitboards(roles, [white, black].map(Bitboard));
        let mut setup = Setup::EMPTY;
        setup.pieces = pieces.ok_or_else(|| PositionError::new_err("the board is inconsistent"))?;
        let is_white = board.getattr(intern!(py, "turn"))?.is_truthy()?;
        setup.turn = if is_white { Color::White } else { Color::Black };
        Ok(Self::Board(Box::new(setup)))
    }

    fn position(&self) -> Result<Position, String> {
        match self {
            Self::Fen(fen) => fen.parse::<Position>().map_err(|error| error.to_string()),
            Self::Board(setup) => Position::try_from(**setup).map_err(|error| error.to_string()),
        }
    }
}

/// As EPD has it.
const MATED: i32 = -32767;

pub fn evaluate<'py>(
    evaluation: &Evaluation,
    positions: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    if positions.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("expected a list of positions, not one string"));
    }
    let (py, mut positions) = (positions.py(), positions.try_iter()?);
    let (mut evaluator, mut scores) = (evaluation.evaluator(), Vec::<[u8; 4]>::new());
    loop {
        let chunk = positions.by_ref().take(CHUNK).map(|object| Item::of(object?));
        let chunk = chunk.collect::<PyResult<Vec<_>>>()?;
        if chunk.is_empty() {
            let buffer = PyByteArray::new(py, scores.as_flattened());
            return py.import("numpy")?.call_method1("frombuffer", (buffer, "int32"));
        }
        let done = py.detach(|| {
            chunk.iter().try_for_each(|item| {
                let position = item.position()?;
                let score = match Evaluation::result(&position) {
                    None => evaluator.centipawns(&position),
                    Some(_) => MATED * i32::from(position.is_check()),
                };
                scores.push(score.to_ne_bytes());
                Ok(())
            })
        });
        done.map_err(|error: String| {
            PositionError::new_err(format!("position {}: {error}", scores.len()))
        })?;
        py.check_signals()?;
    }
}
