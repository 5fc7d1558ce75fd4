//! The exceptions.

use std::error::Error as StdError;

use pyo3::{PyErr, PyTypeInfo, create_exception, exceptions::PyException};

create_exception!(kibitzer, Error, PyException, "The base of Kibitzer's exceptions.");
create_exception!(kibitzer, PositionError, Error, "A position is not legal.");
create_exception!(kibitzer, MoveError, Error, "A move is not legal.");
create_exception!(kibitzer, PgnError, Error, "A game cannot be read.");
create_exception!(kibitzer, NetworkError, Error, "A network cannot be loaded.");
create_exception!(kibitzer, EngineError, Error, "The engine lacks memory, threads or a table.");

/// An exception that says what the error and its sources say.
pub fn raise<T: PyTypeInfo>(error: impl StdError) -> PyErr {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    PyErr::new::<T, _>(causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
}
