//! The libraries' errors as Python exceptions. `_errors.py` defines those, and turns the flags in
//! a message into keywords.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use basketry::io::ReadError;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;

pub(crate) fn from_query(error: basketry::Error) -> PyErr {
    match error {
        basketry::Error::Usage(message) => usage(message),
        basketry::Error::Limit(message) => limit(message),
        basketry::Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        basketry::Error::Sink => raised("Error", error),
        basketry::Error::Storage(why) => PyOSError::new_err(why.0),
    }
}

/// A failure to read `paths`. One that cannot be opened gives the `OSError` that `open` would.
pub(crate) fn from_read(error: &ReadError, paths: &[PathBuf]) -> PyErr {
    let unopened = |path: &PathBuf| {
        // Opening a pipe would wait for a writer.
        let opened =
            path.metadata().and_then(|it| it.is_file().then(|| File::open(path)).transpose());
        opened.err().map(|error| from_io(error, path))
    };
    if error.is_usage() {
        usage(error)
    } else if error.is_limit() {
        limit(error)
    } else if error.is_storage() {
        PyOSError::new_err(error.to_string())
    } else {
        let unopened = paths.iter().filter(|&path| path != "-").find_map(unopened);
        unopened.unwrap_or_else(|| input(error))
    }
}

/// `OSError` picks its subclass, such as `FileNotFoundError`, by the number.
pub(crate) fn from_io(error: io::Error, path: &Path) -> PyErr {
    let text = error.to_string();
    match error.raw_os_error() {
        Some(code) => {
            let reason = text.trim_end_matches(&format!(" (os error {code})")).to_owned();
            PyOSError::new_err((code, reason, path.as_os_str().to_owned()))
        }
        None if error.kind() == io::ErrorKind::InvalidInput => usage(text),
        None => error.into(),
    }
}

pub(crate) fn usage(message: impl Display) -> PyErr {
    raised("UsageError", message)
}

pub(crate) fn input(message: impl Display) -> PyErr {
    raised("InputError", message)
}

pub(crate) fn limit(message: impl Display) -> PyErr {
    raised("LimitError", message)
}

fn raised(class: &str, message: impl Display) -> PyErr {
    Python::attach(|py| {
        let exception = py.import("basketry._errors").and_then(|errors| {
            let message = errors.call_method1("reword", (message.to_string(),))?;
            errors.call_method1(class, (message,))
        });
        exception.map_or_else(|error| error, PyErr::from_value)
    })
}
