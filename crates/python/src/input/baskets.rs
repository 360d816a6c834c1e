//! Baskets from an iterable of iterables. Items are numbered as they are met.

use basketry::model::{Catalog, Dataset, TransactionsBuilder};
use hashbrown::HashMap;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyInt, PyList, PyString};

use super::Input;

/// Integers below this are numbered in a table, and not by their spelling.
const SMALL: usize = 1 << 20;
const UNSEEN: u32 = u32::MAX;
/// Ctrl-C is looked for once in so many baskets.
const BETWEEN_SIGNALS: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct Baskets {
    names: Vec<String>,
    by_name: HashMap<String, u32>,
    by_integer: Vec<u32>,
    /// Names of under eight bytes, as they were given, packed with their lengths.
    by_short_name: HashMap<u64, u32>,
    items: Vec<u32>,
    ends: Vec<usize>,
    has_text: bool,
}

impl Baskets {
    pub(super) fn extract(baskets: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut all = Self::default();
        for basket in baskets.try_iter()? {
            let basket = basket?;
            if let Ok(list) = basket.cast::<PyList>() {
                list.iter().try_for_each(|item| all.add(&item))?;
            } else {
                let is_text = basket.is_instance_of::<PyString>()
                    || basket.is_instance_of::<PyBytes>()
                    || basket.is_instance_of::<PyByteArray>();
                let Some(mut items) = basket.try_iter().ok().filter(|_| !is_text) else {
                    return Err(PyTypeError::new_err(format!(
                        "basket {} is {}, where a list of items belongs: one item is a list of one, and text must be split first",
                        all.ends.len(),
                        basket.repr()?,
                    )));
                };
                items.try_for_each(|item| all.add(&item?))?;
            }
            all.ends.push(all.items.len());
            if all.ends.len().is_multiple_of(BETWEEN_SIGNALS) {
                baskets.py().check_signals()?;
            }
        }
        Ok(all)
    }

    #[inline]
    fn add(&mut self, item: &Bound<'_, PyAny>) -> PyResult<()> {
        if item.is_exact_instance_of::<PyInt>()
            && let Ok(integer) = item.extract()
        {
            self.add_integer(integer);
        } else if let Ok(text) = item.cast_exact::<PyString>().or_else(|_| item.cast()) {
            self.add_text(text.to_str()?);
        } else {
            self.add_other(item)?;
        }
        Ok(())
    }

    /// NumPy's numbers, floats that a padded frame made of integers, and the spellings of nothing.
    #[cold]
    fn add_other(&mut self, item: &Bound<'_, PyAny>) -> PyResult<()> {
        // What is not plainly equal to itself is NaN, NaT or pandas' NA.
        if item.is_none() || (!item.hasattr("__len__")? && !item.eq(item).unwrap_or(false)) {
            return Ok(());
        }
        if item.hasattr("__len__")? && item.hash().is_err() {
            return Err(PyTypeError::new_err(format!("{} cannot be an item", item.repr()?)));
        }
        let whole = || item.extract::<f64>().ok().filter(|it| it.fract() == 0.0 && it.abs() < 9e15);
        match item.extract().ok().or_else(|| whole().map(|it| it as i64)) {
            Some(integer) if !item.is_instance_of::<PyBool>() => self.add_integer(integer),
            _ => self.add_text(item.str()?.to_str()?),
        }
        Ok(())
    }

    #[inline]
    fn add_integer(&mut self, integer: i64) {
        let place = usize::try_from(integer).unwrap_or(SMALL);
        let known = self.by_integer.get(place).copied().filter(|&number| number != UNSEEN);
        let number = known.unwrap_or_else(|| {
            let number = self.number(&integer.to_string());
            if place < SMALL {
                self.by_integer.resize(self.by_integer.len().max(place + 1), UNSEEN);
                self.by_integer[place] = number;
            }
            number
        });
        self.items.push(number);
    }

    #[inline]
    fn add_text(&mut self, text: &str) {
        let short = pack(text.as_bytes());
        if let Some(&number) = short.and_then(|short| self.by_short_name.get(&short)) {
            return self.items.push(number);
        }
        let name = text.trim();
        if !name.is_empty() {
            let number = self.number(name);
            self.by_short_name.extend(short.map(|short| (short, number)));
            self.items.push(number);
            self.has_text = true;
        }
    }

    #[inline]
    fn number(&mut self, name: &str) -> u32 {
        *self.by_name.entry_ref(name).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() as u32 - 1
        })
    }

    pub(super) fn into_input(self) -> Input {
        let dataset = assemble(&self.names, &self.items, &self.ends);
        Input::new(dataset, "a list of baskets".to_owned(), self.has_text)
    }
}

/// One to seven bytes as a number that no others give. The reads overlap, so that no loop has to
/// guess the length.
#[inline]
fn pack(bytes: &[u8]) -> Option<u64> {
    let length = bytes.len();
    let word = |part: &[u8; 4]| u64::from(u32::from_le_bytes(*part));
    let content = match length {
        1..4 => word(&[bytes[0], bytes[length / 2], bytes[length - 1], 0]),
        4..8 => word(bytes.first_chunk()?) | word(bytes.last_chunk()?) << (8 * (length - 4)),
        _ => return None,
    };
    Some(content << 8 | length as u64)
}

/// The data set whose transactions end at `ends` in `items`, which are places in `names`.
pub(super) fn assemble(names: &[String], items: &[u32], ends: &[usize]) -> Dataset {
    let (catalog, ids) = Catalog::new(names);
    let (mut builder, mut start) = (TransactionsBuilder::new(catalog.len()), 0);
    for &end in ends {
        builder.push(
            items[std::mem::replace(&mut start, end)..end].iter().map(|&item| ids[item as usize]),
        );
    }
    Dataset::new(catalog, builder.finish())
}
