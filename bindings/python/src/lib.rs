//! `mope._native`: the meter for Python. `mope/_native.pyi` has the types and the documentation.

mod batch;

use std::borrow::Cow;
use std::time::Instant;

use mope::zxcvbn::{self, Indices};
use mope::{Policy, Standard};
use mope_request::{Error, MeterOptions, Request, replace_surrogates};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyInt, PyString};
use pythonize::pythonize;

#[pyclass(frozen, subclass, module = "mope._native")]
struct Meter(mope::Meter);

#[pymethods]
impl Meter {
    #[new]
    fn new(
        model: Option<&[u8]>,
        words: &Bound<'_, PyAny>,
        names: Vec<PyBackedStr>,
        files: Vec<PyBackedBytes>,
        dictionary: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let words = strings(words, "words must be a list of strings")?;
        let dictionary = strings(dictionary, "dictionary must be a list of strings")?;
        let (words, dictionary) = (texts(&words)?, texts(&dictionary)?);
        let options = MeterOptions {
            names: names.iter().map(AsRef::as_ref).collect(),
            model,
            files: files.iter().map(AsRef::as_ref).collect(),
            dictionary: dictionary.iter().map(AsRef::as_ref).collect(),
            words: words.iter().map(AsRef::as_ref).collect(),
        };
        options.open().map(Self).map_err(value_error)
    }

    /// The id of its packs together. Scores can change when it does.
    #[getter]
    fn id(&self) -> String {
        self.0.id().to_string()
    }

    /// Rates a password, and returns the object of `mope check --json` as a dict.
    #[pyo3(signature = (password, user_inputs=None, *, previous=None, policy=None, min_score=None, min_length=None, explain=false))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
    fn estimate<'py>(
        &self,
        password: &Bound<'py, PyString>,
        user_inputs: Option<&Bound<'py, PyAny>>,
        previous: Option<&Bound<'py, PyString>>,
        policy: Option<&str>,
        min_score: Option<&Bound<'py, PyInt>>,
        min_length: Option<&Bound<'py, PyInt>>,
        explain: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let user_inputs = match user_inputs {
            Some(inputs) => strings(inputs, "user_inputs must be a list of strings")?,
            None => Vec::new(),
        };
        let standard = policy.map(str::parse::<Standard>).transpose();
        let min_score = min_score.map(|score| score.extract::<u8>()).transpose();
        let min_length = min_length.map(|length| length.extract::<usize>()).transpose();
        let request = Request {
            password: text(password)?,
            user_inputs: texts(&user_inputs)?,
            previous: previous.map(text).transpose()?,
            policy: Policy {
                standard: standard.map_err(|_| value_error(Error::Policy))?,
                min_score: min_score.map_err(|_| value_error(Error::MinScore))?,
            },
            min_length: min_length.map_err(|_| value_error(Error::MinLength))?,
            explain,
        };
        Ok(pythonize(password.py(), &request.estimate(&self.0).map_err(value_error)?)?)
    }

    /// Rates a password, and returns a dict with the keys of zxcvbn's.
    #[pyo3(signature = (password, user_inputs=None, max_length=None))]
    fn zxcvbn<'py>(
        &self,
        password: &Bound<'py, PyString>,
        user_inputs: Option<&Bound<'py, PyAny>>,
        max_length: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, start) = (password.py(), Instant::now());
        if let Some(limit) = max_length
            && password.len()? > limit
        {
            return Err(value_error(format!("the password is over {limit} characters long")));
        }
        // zxcvbn takes any object as an input, by its `str`.
        let user_inputs: Vec<_> = match user_inputs {
            Some(inputs) if inputs.is_instance_of::<PyString>() => vec![inputs.str()?],
            Some(inputs) => {
                inputs.try_iter()?.map(|input| input?.str()).collect::<PyResult<_>>()?
            }
            None => Vec::new(),
        };
        let text = text(password)?;
        let rating = zxcvbn::rate(&self.0, &text, &texts(&user_inputs)?, Indices::CodePoints);
        let result = pythonize(py, &rating)?;
        result.set_item(intern!(py, "password"), password)?;
        result.set_item(intern!(py, "calc_time"), start.elapsed())?;
        Ok(result)
    }

    /// Rates each password, and returns the columns that [`batch::rate`] describes.
    fn _rate_strings(
        &self,
        py: Python<'_>,
        passwords: &Bound<'_, PyAny>,
        threads: usize,
    ) -> PyResult<batch::Columns> {
        let passwords = strings(passwords, "passwords must be a list of strings")?;
        batch::rate(py, &self.0, &texts(&passwords)?, threads)
    }

    /// The same for the buffers of an Arrow `large_string` array.
    fn _rate_packed(
        &self,
        py: Python<'_>,
        offsets: &[u8],
        data: &[u8],
        threads: usize,
    ) -> PyResult<batch::Columns> {
        let passwords = py.detach(|| batch::unpack(offsets, data));
        let passwords = passwords.ok_or_else(|| value_error("the Arrow array is malformed"))?;
        batch::rate(py, &self.0, &passwords, threads)
    }
}

/// A string's text, with U+FFFD for each lone surrogate.
fn text<'a>(string: &'a Bound<'_, PyString>) -> PyResult<Cow<'a, str>> {
    string.to_str().map(Cow::Borrowed).or_else(|_| {
        let bytes = string.call_method1("encode", ("utf-8", "surrogatepass"))?;
        Ok(replace_surrogates(bytes.cast::<PyBytes>()?.as_bytes()).into_owned().into())
    })
}

fn texts<'a>(strings: &'a [Bound<'_, PyString>]) -> PyResult<Vec<Cow<'a, str>>> {
    strings.iter().map(text).collect()
}

/// The strings of an iterable. One string is refused, since it would be read letter by letter.
fn strings<'py>(
    iterable: &Bound<'py, PyAny>,
    error: &'static str,
) -> PyResult<Vec<Bound<'py, PyString>>> {
    if iterable.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(error));
    }
    let string =
        |item: Bound<'py, PyAny>| item.cast_into().map_err(|_| PyTypeError::new_err(error));
    iterable.try_iter()?.map(|item| string(item?)).collect()
}

fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Meter>()?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
