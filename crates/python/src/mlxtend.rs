//! The native half of `basketry.mlxtend`: itemsets as frozensets, and their splits into rules.

mod levels;
mod splits;

use basketry::io::ReadOptions;
use basketry::model::Target;
use basketry::{Error, Kind, MaxResults, Options, Query};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyFrozenSet};

use crate::input::{LoadError, Source};
use crate::{error, run};
use levels::{Level, Levels};

/// How many sets are made between looks for Ctrl-C.
const BETWEEN_SIGNALS: usize = 1 << 16;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(frozen_itemsets, module)?)?;
    module.add_class::<splits::Splits>()
}

/// The counts, as 32-bit integers, and the frozensets of `labels` of the itemsets in a one-hot
/// matrix. They come by length, and then in the order of the columns.
#[pyfunction]
fn frozen_itemsets<'py>(
    matrix: &Bound<'py, PyAny>,
    labels: Vec<Bound<'py, PyAny>>,
    min_count: u64,
    max_length: Option<usize>,
    maximal: bool,
) -> PyResult<(Bound<'py, PyByteArray>, Vec<Bound<'py, PyAny>>)> {
    let py = matrix.py();
    let options = Options {
        min_count: Some(min_count),
        max_length,
        target: maximal.then_some(Target::Maximal),
        ..Options::default()
    };
    let query = Query::new(Kind::Itemsets, options).map_err(error::from_query)?;
    let source = Source::extract(matrix)?;
    let levels = run::interruptible(py, None, |progress| -> PyResult<_> {
        let data = match source.load(&ReadOptions::default()) {
            Ok(input) => input.dataset,
            Err(LoadError::Read(why)) => return Err(error::from_read(&why, &[])),
            Err(LoadError::Usage(why)) => return Err(error::usage(why)),
        };
        let catalog = data.catalog();
        let columns = catalog.ids().map(|item| catalog.name(item).parse());
        let columns = columns.collect::<Result<Vec<u32>, _>>()?;
        let mut levels = Levels::new(&columns);
        match query.prepare(&data, progress).and_then(|job| job.stream(&mut levels)) {
            Ok(_) => Ok(levels.into_sorted()),
            Err(Error::Limit(_)) => Err(too_many("itemsets", "min_support, or set max_len")),
            Err(other) => Err(error::from_query(other)),
        }
    })??;
    let counts = levels.iter().flat_map(Level::counts).flat_map(u32::to_ne_bytes);
    let counts = PyByteArray::new(py, &Vec::from_iter(counts));
    Ok((counts, freeze(py, &levels, &labels)?))
}

/// The query's own advice names keywords that mlxtend's functions do not have.
fn too_many(results: &str, remedy: &str) -> PyErr {
    let millions = MaxResults::default().0 / 1_000_000;
    let message = format!("there are more than {millions} million {results}: raise {remedy}");
    error::limit(message)
}

/// Makes each set as the union of its prefix's set and one item, where the prefix is a result.
/// A union hashes nothing, and its table is often half that of a set that grew item by item.
fn freeze<'py>(
    py: Python<'py>,
    levels: &[Level],
    labels: &[Bound<'py, PyAny>],
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let singles = labels.iter().map(|label| PyFrozenSet::new(py, [label]));
    let singles = singles.collect::<PyResult<Vec<_>>>()?;
    let mut sets = Vec::<Bound<'py, PyAny>>::with_capacity(levels.iter().map(Level::len).sum());
    let mut shorter = None::<&Level>;
    for level in levels {
        let first_parent = sets.len() - shorter.map_or(0, Level::len);
        let mut parents =
            shorter.into_iter().flat_map(Level::itemsets).zip(first_parent..).peekable();
        for columns in level.itemsets() {
            let (prefix, last) = (&columns[..columns.len() - 1], columns[columns.len() - 1]);
            while parents.next_if(|&(parent, _)| parent < prefix).is_some() {}
            let set = match parents.peek().filter(|&&(parent, _)| parent == prefix) {
                Some(&(_, parent)) => sets[parent].bitor(&singles[last as usize])?,
                None => {
                    let items = columns.iter().map(|&column| &labels[column as usize]);
                    PyFrozenSet::new(py, items)?.into_any()
                }
            };
            untrack(set.cast()?);
            sets.push(set);
            if sets.len().is_multiple_of(BETWEEN_SIGNALS) {
                py.check_signals()?;
            }
        }
        shorter = Some(level);
    }
    Ok(sets)
}

/// Spares the cycle collector from walking millions of sets, now and at every later full pass.
/// They are bound for a NumPy array, through which it could not follow a cycle anyway.
#[expect(unsafe_code)]
fn untrack(set: &Bound<'_, PyFrozenSet>) {
    // SAFETY: the thread is attached, and a frozenset is a live object of a collected type. Such
    // an object may be untracked at any time, and its deallocator allows for that.
    unsafe { pyo3::ffi::PyObject_GC_UnTrack(set.as_ptr().cast()) }
}
