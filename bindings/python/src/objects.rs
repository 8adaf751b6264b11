//! A result as Python's dicts and lists.

use std::fmt;
use std::sync::OnceLock;

use mope_sink::{Item, Sink, pour};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use serde::Serialize;

/// What `json.loads` would make of the value's JSON.
pub fn build<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let mut builder = Builder { py, open: Vec::with_capacity(8), outcome: None };
    // A failure leaves Python's error, or nothing, as the outcome.
    let _ = pour(value, &mut builder);
    builder.outcome.unwrap_or_else(|| Err(PyRuntimeError::new_err("the result has no JSON")))
}

enum Open<'py> {
    List(Bound<'py, PyList>),
    /// With the key that waits for its value.
    Dict(Bound<'py, PyDict>, Option<Bound<'py, PyString>>),
}

struct Builder<'py> {
    py: Python<'py>,
    /// The innermost is last.
    open: Vec<Open<'py>>,
    outcome: Option<PyResult<Bound<'py, PyAny>>>,
}

impl Builder<'_> {
    fn add(&mut self, item: Item<'_>) -> PyResult<()> {
        let py = self.py;
        let value = match (item, self.open.last_mut()) {
            (Item::Text(name), Some(Open::Dict(_, waiting @ None))) => {
                *waiting = Some(key(py, name));
                return Ok(());
            }
            (Item::List, _) => {
                self.open.push(Open::List(PyList::empty(py)));
                return Ok(());
            }
            (Item::Object, _) => {
                self.open.push(Open::Dict(PyDict::new(py), None));
                return Ok(());
            }
            (Item::Null, _) => py.None().into_bound(py),
            (Item::Boolean(value), _) => value.into_bound_py_any(py)?,
            (Item::Integer(value), _) => value.into_bound_py_any(py)?,
            (Item::Float(value), _) => value.into_bound_py_any(py)?,
            (Item::Text(value), _) => value.into_bound_py_any(py)?,
            (Item::End, _) => match self.open.pop().expect("only what was opened ends") {
                Open::List(list) => list.into_any(),
                Open::Dict(dict, _) => dict.into_any(),
            },
        };
        match self.open.last_mut() {
            Some(Open::List(list)) => list.append(value)?,
            Some(Open::Dict(dict, key)) => dict.set_item(key.take(), value)?,
            None => self.outcome = Some(Ok(value)),
        }
        Ok(())
    }
}

impl Sink for Builder<'_> {
    fn take(&mut self, item: Item<'_>) -> fmt::Result {
        self.add(item).map_err(|error| {
            self.outcome = Some(Err(error));
            fmt::Error
        })
    }
}

/// A dict's key. Names are made and hashed once. A single character is not kept, since it can be
/// one of the password's.
fn key<'py>(py: Python<'py>, name: &str) -> Bound<'py, PyString> {
    /// Several times as many places as there are names.
    static KEYS: [OnceLock<(Box<str>, Py<PyString>)>; 256] = [const { OnceLock::new() }; 256];

    let mut characters = name.chars();
    let (Some(first), Some(last)) = (characters.next(), characters.next_back()) else {
        return PyString::new(py, name);
    };
    let home = 37 * name.len() + 11 * first as usize + last as usize;
    for place in (home..home + KEYS.len()).map(|place| &KEYS[place % KEYS.len()]) {
        // Python is called outside the lock, since it may let another thread run.
        let (known, key) = place.get().unwrap_or_else(|| {
            let key = PyString::intern(py, name).unbind();
            place.get_or_init(|| (name.into(), key))
        });
        if **known == *name {
            return key.bind(py).clone();
        }
    }
    PyString::new(py, name)
}
