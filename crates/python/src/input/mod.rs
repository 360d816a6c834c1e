//! Transactions from whatever `_data.prepare` has made of the user's data.

mod baskets;
mod matrix;

use std::path::PathBuf;

use arrow_array::RecordBatch;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use basketry::io::{Kept, Layout, Loaded, Memory, ReadError, ReadOptions};
use basketry::model::{Catalog, Dataset};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use self::baskets::Baskets;
use self::matrix::Matrix;

/// Data that no longer needs the interpreter.
pub(crate) enum Source {
    Files(Vec<PathBuf>),
    Frame(Vec<RecordBatch>),
    Baskets(Baskets),
    Matrix(Matrix),
}

pub(crate) struct Input<D = Dataset> {
    pub(crate) dataset: D,
    /// How it was read, in words.
    pub(crate) reading: String,
    /// Whether the items are to come back as integers.
    pub(crate) are_integers: bool,
}

#[derive(Debug)]
pub(crate) enum LoadError {
    Read(ReadError),
    Usage(String),
}

impl Source {
    /// Takes a pair of a kind and its content.
    pub(crate) fn extract(prepared: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (kind, content): (String, Bound<'_, PyAny>) = prepared.extract()?;
        Ok(match kind.as_str() {
            "files" => Self::Files(content.extract()?),
            "frame" => Self::Frame(batches(&content)?),
            "matrix" => Self::Matrix(Matrix::extract(&content)?),
            _ => Self::Baskets(Baskets::extract(&content)?),
        })
    }

    /// The files that it reads.
    pub(crate) fn paths(&self) -> &[PathBuf] {
        match self {
            Self::Files(paths) => paths,
            _ => &[],
        }
    }

    /// Keeps on disk the files that do not fit in `memory`. Other data is in memory already.
    pub(crate) fn load_within(
        self,
        options: &ReadOptions,
        memory: Memory,
    ) -> Result<Input<Kept>, LoadError> {
        let Self::Files(paths) = self else {
            let Input { dataset, reading, are_integers } = self.load(options)?;
            return Ok(Input { dataset: dataset.into(), reading, are_integers });
        };
        let Loaded { dataset, reading } =
            basketry::io::read_within(&paths, options, memory).map_err(LoadError::Read)?;
        let are_integers = !reading.has_text_items() && are_integers(dataset.catalog());
        Ok(Input { dataset, reading: reading.to_string(), are_integers })
    }

    pub(crate) fn load(self, options: &ReadOptions) -> Result<Input, LoadError> {
        let read = |loaded: Result<Loaded, ReadError>| {
            let Loaded { dataset, reading } = loaded.map_err(LoadError::Read)?;
            Ok(Input::new(dataset, reading.to_string(), reading.has_text_items()))
        };
        match self {
            Self::Files(paths) => read(basketry::io::read(&paths, options)),
            Self::Frame(batches) => read(basketry::io::read_arrow(&batches, options)),
            Self::Baskets(baskets) => {
                without_columns(baskets.into_input(), Layout::Baskets, options)
            }
            Self::Matrix(matrix) => without_columns(matrix.into_input(), Layout::OneHot, options),
        }
    }
}

impl Input {
    fn new(dataset: Dataset, reading: String, has_text_items: bool) -> Self {
        let are_integers = !has_text_items && are_integers(dataset.catalog());
        Self { dataset, reading, are_integers }
    }
}

fn are_integers(catalog: &Catalog) -> bool {
    catalog.ids().all(|item| integer(catalog.name(item)).is_some())
}

/// The integer that a name spells. `007` is none, since it would not come back as it was.
pub(crate) fn integer(name: &str) -> Option<i64> {
    name.parse().ok().filter(|number: &i64| number.to_string() == name)
}

/// Checks data that has no columns for a setting to name.
fn without_columns(
    input: Input,
    layout: Layout,
    options: &ReadOptions,
) -> Result<Input, LoadError> {
    let plain = ReadOptions { layout: options.layout.and(Some(layout)), ..ReadOptions::default() };
    let problem = if input.dataset.transactions().is_empty() {
        "there are no transactions".to_owned()
    } else if options.needs_time {
        format!(
            "--when needs times, which {} cannot have: give a data frame or a file",
            input.reading
        )
    } else if *options != plain {
        format!(
            "settings such as --id, --item and --layout apply to data frames and files, and this is {}",
            input.reading
        )
    } else {
        return Ok(input);
    };
    Err(LoadError::Usage(problem))
}

#[allow(unsafe_code)]
pub(crate) fn batches(frame: &Bound<'_, PyAny>) -> PyResult<Vec<RecordBatch>> {
    let capsule = frame.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: by Arrow's PyCapsule interface, a capsule of this name holds a valid stream. The
    // reader moves it out, and leaves a released one for the capsule to drop.
    let reader = unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr().cast()) };
    reader
        .and_then(Iterator::collect)
        .map_err(|error| PyValueError::new_err(format!("cannot read the Arrow data: {error}")))
}
