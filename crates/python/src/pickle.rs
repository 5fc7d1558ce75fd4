//! Pickling, so that games and results can pass between processes.

use pyo3::{PyTypeInfo, exceptions::PyValueError, prelude::*};
use serde::{Serialize, de::DeserializeOwned};

use crate::errors::raise;

/// What `__reduce__` gives: a class's `_restore`, and the text to call it with.
pub type Reduced<'py> = PyResult<(Bound<'py, PyAny>, (String,))>;

/// For a value of the class `T`.
pub fn reduce<'py, T: PyTypeInfo>(py: Python<'py>, value: &impl Serialize) -> Reduced<'py> {
    let json = serde_json::to_string(value).map_err(raise::<PyValueError>)?;
    Ok((py.get_type::<T>().getattr("_restore")?, (json,)))
}

pub fn restore<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(raise::<PyValueError>)
}
