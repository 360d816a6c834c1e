//! Keyword arguments as values. Each is spelled as text and parsed as its flag would be, so a
//! float stands for its shortest decimal and a date for its ISO form.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyString};

use crate::error;

/// The keywords of one call that have not been taken yet. `None` is as good as none.
pub(crate) struct Keywords<'py>(Bound<'py, PyDict>);

/// What a keyword holds that takes a dictionary or a file.
pub(crate) enum Entries<'py> {
    File(PathBuf),
    Given(Vec<(String, Bound<'py, PyAny>)>),
}

impl<'py> Keywords<'py> {
    pub(crate) fn new(given: &Bound<'py, PyDict>) -> PyResult<Self> {
        given.copy().map(Self)
    }

    pub(crate) fn take(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(value) = self.0.get_item(name)? else { return Ok(None) };
        self.0.del_item(name)?;
        Ok(Some(value).filter(|value| !value.is_none()))
    }

    pub(crate) fn one<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.take(name)?.map(|value| parsed(name, &value)).transpose()
    }

    /// A count, which is not negative.
    pub(crate) fn whole<T: FromStr>(&self, name: &str) -> PyResult<Option<T>> {
        let number = |text: String| {
            let problem = || format!("{name}={text} is not a whole number in range");
            text.parse().map_err(|_| error::usage(problem()))
        };
        self.one(name)?.map(number).transpose()
    }

    /// What a flag that can be repeated holds: one value, or any collection of them.
    pub(crate) fn many<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Vec<T>> {
        self.take(name)?.map_or(Ok(Vec::new()), |value| each(name, &value))
    }

    pub(crate) fn switch(&self, name: &str) -> PyResult<bool> {
        let Some(value) = self.take(name)? else { return Ok(false) };
        value.extract().map_err(|_| mistyped(name, "True or False", &value))
    }

    pub(crate) fn entries(&self, name: &str) -> PyResult<Option<Entries<'py>>> {
        let Some(value) = self.take(name)? else { return Ok(None) };
        Ok(Some(match value.extract() {
            Ok(path) => Entries::File(path),
            Err(_) => Entries::Given(pairs(name, &value)?),
        }))
    }

    /// The names of those that ask for something.
    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        let asks = |value: &Bound<'py, PyAny>| {
            !value.is_none() && !value.is(PyBool::new(value.py(), false))
        };
        self.0.iter().filter(move |(_, value)| asks(value)).map(|(name, _)| name.to_string())
    }

    /// Refuses what nobody took, so that no setting is ignored.
    pub(crate) fn finish(self) -> PyResult<()> {
        match self.0.keys().iter().next() {
            Some(name) => Err(PyTypeError::new_err(format!("unexpected keyword '{name}'"))),
            None => Ok(()),
        }
    }
}

/// The entries of a dictionary, or of anything with `items`, such as a pandas series.
pub(crate) fn pairs<'py>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
    let items = value.call_method0("items").map_err(|_| mistyped(name, "a dict", value))?;
    let pair = |item: PyResult<Bound<'py, PyAny>>| {
        let (key, value): (Bound<'py, PyAny>, Bound<'py, PyAny>) = item?.extract()?;
        Ok((spelled(name, &key)?, value))
    };
    items.try_iter()?.map(pair).collect()
}

pub(crate) fn each<T: FromStr<Err: Display>>(
    name: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<Vec<T>> {
    match is_collection(value) {
        true => value.try_iter()?.map(|value| parsed(name, &value?)).collect(),
        false => Ok(vec![parsed(name, value)?]),
    }
}

pub(crate) fn parsed<T: FromStr<Err: Display>>(
    name: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<T> {
    spelled(name, value)?.parse().map_err(|why| error::usage(format!("{name}: {why}")))
}

fn spelled(name: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    if value.is_instance_of::<PyBool>() || value.is_none() || is_collection(value) {
        return Err(mistyped(name, "a string or a number", value));
    }
    // Rust's spelling has no `.0`, so that 1e6 is a count.
    match value.cast::<PyFloat>() {
        Ok(number) => Ok(number.value().to_string()),
        Err(_) => value.str()?.extract(),
    }
}

fn is_collection(value: &Bound<'_, PyAny>) -> bool {
    !value.is_instance_of::<PyString>() && value.try_iter().is_ok()
}

pub(crate) fn mistyped(name: &str, wanted: &str, value: &Bound<'_, PyAny>) -> PyErr {
    match value.get_type().name() {
        Ok(given) => PyTypeError::new_err(format!("{name} takes {wanted}, not {given}")),
        Err(error) => error,
    }
}
