//! Tables in Arrow's format, which data frame libraries take over without a copy.

mod names;
mod objects;
mod results;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::ArrowError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyList};

pub(crate) use self::names::Names;
pub(crate) use self::results::{of_results, timestamps};
use crate::error;

/// Few enough that the threads share a table evenly, and that 32 bits reach every name in a batch.
pub(crate) const BATCH_ROWS: usize = 1 << 14;

/// A table as one or more batches of rows.
#[pyclass(frozen, module = "basketry._native")]
pub(crate) struct Batches(Vec<RecordBatch>);

impl Batches {
    /// `batches` has at least one, which may be empty, since that is where the schema is.
    pub(crate) fn new(batches: Result<Vec<RecordBatch>, ArrowError>) -> PyResult<Self> {
        batches.map(Self).map_err(|why| error::limit(format!("the table is too large: {why}")))
    }
}

#[pymethods]
impl Batches {
    fn __len__(&self) -> usize {
        self.0.iter().map(RecordBatch::num_rows).sum()
    }

    /// The Arrow C stream. Dropping the capsule releases a stream that nobody has taken.
    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let reader =
            RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), self.0[0].schema());
        let stream = FFI_ArrowArrayStream::new(Box::new(reader));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }

    /// A list of Python objects for each column.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        for (place, field) in self.0[0].schema().fields().iter().enumerate() {
            let mut cells = Vec::with_capacity(self.__len__());
            for batch in &self.0 {
                py.check_signals()?;
                cells.extend(objects::of_array(py, batch.column(place))?);
            }
            columns.set_item(field.name(), PyList::new(py, cells)?)?;
        }
        Ok(columns)
    }
}
