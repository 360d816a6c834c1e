//! A one-hot matrix, given by the places of its ones.

use basketry::model::Transactions;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::Input;
use super::baskets::assemble;

pub(crate) struct Matrix {
    height: usize,
    names: Vec<String>,
    has_text: bool,
    /// The row and the column of each one, in any order.
    rows: Vec<u32>,
    columns: Vec<u32>,
}

impl Matrix {
    pub(super) fn extract(content: &Bound<'_, PyAny>) -> PyResult<Self> {
        let places =
            |index: usize| PyBuffer::<u32>::get(&content.get_item(index)?)?.to_vec(content.py());
        let matrix = Self {
            height: content.get_item(0)?.extract()?,
            names: content.get_item(1)?.extract()?,
            has_text: content.get_item(2)?.extract()?,
            rows: places(3)?,
            columns: places(4)?,
        };
        if matrix.height > Transactions::MAX_LEN {
            return Err(PyValueError::new_err(format!(
                "a matrix can have {} rows at most",
                Transactions::MAX_LEN
            )));
        }
        Ok(matrix)
    }

    pub(super) fn into_input(self) -> Input {
        let mut cursors = vec![0; self.height];
        self.rows.iter().for_each(|&row| cursors[row as usize] += 1);
        cursors.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut items = vec![0; self.columns.len()];
        for (&row, &column) in self.rows.iter().zip(&self.columns) {
            items[cursors[row as usize]] = column;
            cursors[row as usize] += 1;
        }
        Input::new(
            assemble(&self.names, &items, &cursors),
            "a one-hot matrix".to_owned(),
            self.has_text,
        )
    }
}
