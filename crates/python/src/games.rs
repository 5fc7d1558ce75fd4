//! Games, and reading them as a stream.

use std::{
    io::{self, Cursor, Read},
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use kibitzer::{
    Games, NumberedGame, Problem,
    board::{self, Variant},
    pgn::{self, Options, Reader},
};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::{IntoPyDict, PyDict, PyString, PyType},
};
use serde::{Deserialize, Serialize};

use crate::{
    errors::{PgnError, raise},
    node::Node,
    pickle::{Reduced, reduce, restore},
    results::in_uci,
};

/// A legal game. It prints as PGN, with its comments and variations.
#[pyclass(module = "kibitzer", frozen)]
#[derive(Serialize, Deserialize)]
pub struct Game {
    /// Its number in its input, from 1.
    #[pyo3(get)]
    pub number: u64,
    pub game: board::Game,
}

#[pymethods]
impl Game {
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.game.tags.iter().into_py_dict(py)
    }

    /// The main line.
    #[getter]
    fn moves(&self) -> Vec<String> {
        in_uci(self.game.moves(), self.game.start().variant())
    }

    #[getter]
    fn san(&self) -> Vec<String> {
        let moves = self.game.main_line.iter();
        moves.filter_map(|(position, mv, _)| Some(position.san(mv).ok()?.to_string())).collect()
    }

    /// Each position of the main line, from the start.
    #[getter]
    fn fens(&self) -> Vec<String> {
        self.game.history().positions().iter().map(ToString::to_string).collect()
    }

    #[getter]
    fn result(&self) -> &str {
        self.game.result.as_str()
    }

    #[getter]
    fn chess960(&self) -> bool {
        self.game.start().variant() == Variant::Chess960
    }

    /// Every move of the tree, in the order of PGN.
    fn walk(&self) -> Vec<Node> {
        let mut nodes = Vec::new();
        self.game.walk(|node| nodes.push(Node::new(&node)));
        nodes
    }

    fn __str__(&self) -> String {
        self.game.to_string()
    }

    fn __repr__(&self) -> String {
        let [white, black] = ["White", "Black"].map(|tag| self.game.tags.get(tag).unwrap_or("?"));
        format!("<Game {white:?} {black:?} {}>", self.result())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, self)
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        restore(json)
    }
}

/// The games of a file, one at a time. After a `PgnError` it can go on with the next.
#[pyclass(module = "kibitzer", frozen)]
pub struct GameReader {
    reader: Mutex<Box<Reader<Box<dyn Read + Send>>>>,
    /// What messages start with.
    place: String,
    on_error: Option<Py<PyAny>>,
}

#[pymethods]
impl GameReader {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Game>> {
        loop {
            let next = py.detach(|| {
                let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
                Some(reader.next()?.map(|game| Game { number: reader.games_seen(), game }))
            });
            py.check_signals()?;
            let error = match next.transpose() {
                Ok(game) => return Ok(game),
                Err(pgn::Error::Io(error)) => return Err(error.into()),
                Err(error) => PgnError::new_err(format!("{}{error}", self.place)),
            };
            match &self.on_error {
                Some(on_error) => on_error.call1(py, (error,))?,
                None => return Err(error),
            };
        }
    }
}

/// A Python file, of text or of bytes.
struct Stream {
    file: Py<PyAny>,
    unread: Cursor<Vec<u8>>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let bytes = Python::attach(|py| {
                let chunk = self.file.bind(py).call_method1("read", (1 << 16,))?;
                match chunk.cast::<PyString>() {
                    Ok(text) => Ok(text.to_str()?.as_bytes().to_vec()),
                    Err(_) => chunk.extract::<Vec<u8>>(),
                }
            });
            self.unread = Cursor::new(bytes.map_err(io::Error::other)?);
        }
        self.unread.read(buffer)
    }
}

/// Reads PGN from a path or an open file. Bytes may be gzip or Zstandard.
#[pyfunction]
#[pyo3(signature = (source, *, encoding=None, language=None, on_error=None))]
pub fn read_games(
    source: &Bound<'_, PyAny>,
    encoding: Option<&str>,
    language: Option<&str>,
    on_error: Option<Py<PyAny>>,
) -> PyResult<GameReader> {
    let mut options = Options::default();
    options.encoding = encoding.map(str::parse).transpose().map_err(raise::<PyValueError>)?;
    options.language =
        language.map(str::parse).transpose().map_err(raise::<PyValueError>)?.unwrap_or_default();
    let (input, place) = if source.hasattr("read")? {
        if source.call_method1("read", (0,))?.is_instance_of::<PyString>() {
            options.encoding = "utf-8".parse().ok();
        }
        let stream = Stream { file: source.clone().unbind(), unread: Cursor::default() };
        (kibitzer_text::decompressed(stream)?, String::new())
    } else {
        let path: PathBuf = source.extract()?;
        let place = format!("{}: ", path.display());
        let name = |error: io::Error| io::Error::new(error.kind(), format!("{place}{error}"));
        let file = std::fs::File::open(&path).and_then(kibitzer_text::decompressed);
        (file.map_err(name)?, place)
    };
    let reader = Reader::with_options(Box::new(input) as Box<dyn Read + Send>, options);
    Ok(GameReader { reader: Mutex::new(Box::new(reader)), place, on_error })
}

/// The games of PGN text or an open file, of a game of ours or of python-chess, or of any number of those.
pub fn collect_games(source: &Bound<'_, PyAny>) -> PyResult<Vec<NumberedGame>> {
    let mut games = Vec::new();
    if !add_games(source, &mut games)? {
        for item in source.try_iter()? {
            let item = item?;
            if !add_games(&item, &mut games)? {
                let found = item.get_type().name()?;
                return Err(PyTypeError::new_err(format!("expected a game or PGN, not {found}")));
            }
        }
    }
    Ok(games)
}

/// `false` if `item` is no game, text or file.
fn add_games(item: &Bound<'_, PyAny>, games: &mut Vec<NumberedGame>) -> PyResult<bool> {
    let read = if item.hasattr("read")? {
        let reader = read_games(item, None, None, None)?.reader.into_inner();
        Games::from(*reader.unwrap_or_else(PoisonError::into_inner))
    } else if let Ok(ours) = item.cast::<Game>() {
        let mut one = Games::from(&ours.get().game);
        one.games[0].number = ours.get().number;
        one
    } else if item.is_instance_of::<PyString>() || item.hasattr("mainline_moves")? {
        // python-chess keeps the moves before an error, and only lists that.
        if let Some(errors) =
            item.getattr_opt("errors")?.filter(|it| it.len().is_ok_and(|count| count > 0))
        {
            return Err(PgnError::new_err(errors.get_item(0)?.str()?.to_string()));
        }
        let read = Games::from(item.str()?.to_str()?);
        if read.games.is_empty() && read.problems.is_empty() {
            return Err(PgnError::new_err("the text holds no games"));
        }
        read
    } else {
        return Ok(false);
    };
    match read.problems.into_iter().next() {
        Some(Problem::Pgn(pgn::Error::Io(error))) => return Err(error.into()),
        Some(problem) => return Err(raise::<PgnError>(problem)),
        None => {}
    }
    for game in read.games {
        // Numbers stay those of the input where they can, and always rise.
        let number = game.number.max(games.last().map_or(1, |last| last.number + 1));
        games.push(NumberedGame { number, ..game });
    }
    Ok(true)
}
