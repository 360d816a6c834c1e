//! Every way to split the itemsets of a frame into two sides, as numbers of its rows.
//!
//! mlxtend selects rules by any of its metrics, from supports that need not come from any data.
//! So nothing can be pruned by confidence, as `basketry::rules` does.

use basketry::MaxResults;
use hashbrown::HashMap;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFrozenSet, PyList};

use super::too_many;

/// A batch ends with the itemset that takes it past this many splits.
const BATCH: usize = 1 << 16;

/// Yields batches of splits. Each is three 32-bit places in `sets`: those of the itemset, the
/// antecedent and the consequent.
#[pyclass(module = "basketry._native")]
pub(super) struct Splits {
    /// The given itemsets, and then any subsets that were made for them.
    #[pyo3(get)]
    sets: Py<PyList>,
    /// For each set and each of its items in order, the place of the set without that item.
    parents: Vec<Box<[u32]>>,
    unsplit: std::ops::Range<usize>,
}

#[pymethods]
impl Splits {
    /// Takes distinct itemsets. A missing subset is made if `complete`, or else is a `KeyError`.
    #[new]
    fn new(py: Python<'_>, sets: Vec<Bound<'_, PyFrozenSet>>, complete: bool) -> PyResult<Self> {
        let numbers = PyDict::new(py);
        let mut itemsets = Vec::with_capacity(sets.len());
        for set in &sets {
            let items = set.iter().map(|label| number(&numbers, label));
            let mut items = items.collect::<PyResult<Box<[u32]>>>()?;
            items.sort_unstable();
            itemsets.push(items);
        }
        if complete {
            // Every split is then a rule, and one long itemset has too many subsets to make.
            let rules = itemsets.iter().map(|items| 2f64.powi(items.len() as i32) - 2.0);
            Self::check_limit(rules.sum::<f64>() as u64)?;
        }

        let (labels, unsplit, sets) = (numbers.keys(), 0..sets.len(), PyList::new(py, sets)?);
        let mut places: HashMap<_, _> = itemsets.iter().cloned().zip(0u32..).collect();
        let (mut parents, mut subset) = (Vec::with_capacity(itemsets.len()), Vec::new());
        while let Some(items) = itemsets.get_mut(parents.len()).map(std::mem::take) {
            let without = |position: usize| {
                subset.clear();
                subset.extend(items[..position].iter().chain(&items[position + 1..]));
                if let Some(&place) = places.get(&subset[..]) {
                    return Ok(place);
                }
                let members = subset.iter().map(|&item: &u32| labels.get_item(item as usize));
                let set = PyFrozenSet::new(py, members.collect::<PyResult<Vec<_>>>()?)?;
                if !complete {
                    return Err(PyKeyError::new_err(format!(
                        "{set} is a side of a rule, and df does not give its support: keep all \
                         the frequent itemsets, or pass support_only=True"
                    )));
                }
                let place = itemsets.len() as u32;
                places.insert(subset[..].into(), place);
                itemsets.push(subset[..].into());
                sets.append(set).map(|()| place)
            };
            let positions = if items.len() < 2 { 0..0 } else { 0..items.len() };
            parents.push(positions.map(without).collect::<PyResult<_>>()?);
            py.check_signals()?;
        }
        Ok(Self { sets: sets.unbind(), parents, unsplit })
    }

    /// Raises if that many rules are more than a query may give.
    #[staticmethod]
    fn check_limit(rules: u64) -> PyResult<()> {
        if rules > MaxResults::default().0 {
            return Err(too_many("rules", "min_threshold, or mine fewer or shorter itemsets"));
        }
        Ok(())
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Option<Bound<'py, PyBytes>> {
        let (mut batch, mut subsets) = (Vec::<[[u8; 4]; 3]>::new(), Vec::new());
        while batch.len() < BATCH
            && let Some(itemset) = self.unsplit.next()
        {
            // A mask says which items are taken out. Those below its lowest bit are all still
            // there, so that bit is also the item's position in the set that it is taken from.
            let all = (1usize << self.parents[itemset].len()) - 1;
            subsets.clear();
            subsets.push(itemset as u32);
            for mask in 1..all {
                let larger = subsets[mask & (mask - 1)] as usize;
                subsets.push(self.parents[larger][mask.trailing_zeros() as usize]);
            }
            let split = |mask: usize| [0, mask, all ^ mask].map(|it| subsets[it].to_ne_bytes());
            batch.extend((1..all).map(split));
        }
        (!batch.is_empty()).then(|| PyBytes::new(py, batch.as_flattened().as_flattened()))
    }
}

/// The number of a label: the next, if it is new.
fn number(numbers: &Bound<'_, PyDict>, label: Bound<'_, PyAny>) -> PyResult<u32> {
    if let Some(known) = numbers.get_item(&label)? {
        return known.extract();
    }
    let next = numbers.len() as u32;
    numbers.set_item(label, next).map(|()| next)
}
