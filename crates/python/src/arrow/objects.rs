//! The cells of our own Arrow columns as Python objects, for those who have no data frames.

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, TimestampMillisecondType};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use basketry::model::Time;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDate, PyDateTime, PyList};

use super::results::SECONDS_PER_DAY;

pub(super) fn of_array<'py>(py: Python<'py>, array: &ArrayRef) -> PyResult<Vec<Bound<'py, PyAny>>> {
    match array.data_type() {
        DataType::Int64 => all(py, array.as_primitive::<Int64Type>()),
        DataType::Float64 => all(py, array.as_primitive::<Float64Type>()),
        DataType::Utf8 => all(py, array.as_string::<i32>()),
        DataType::List(_) => {
            let lists = array.as_list::<i32>();
            let values = of_array(py, lists.values())?;
            let list = |ends: &[i32]| PyList::new(py, &values[ends[0] as usize..ends[1] as usize]);
            lists.value_offsets().windows(2).map(|ends| Ok(list(ends)?.into_any())).collect()
        }
        DataType::Date32 => {
            let date = |&days: &i32| {
                let it = Time(i64::from(days) * SECONDS_PER_DAY).to_civil();
                Ok(PyDate::new(py, it.year().into(), it.month() as u8, it.day() as u8)?.into_any())
            };
            array.as_primitive::<Date32Type>().values().iter().map(date).collect()
        }
        DataType::Timestamp(..) => {
            let moment = |&milliseconds: &i64| {
                let it = Time(milliseconds / 1000).to_civil();
                let [month, day, hour, minute, second] =
                    [it.month(), it.day(), it.hour(), it.minute(), it.second()].map(|it| it as u8);
                let year = it.year().into();
                Ok(PyDateTime::new(py, year, month, day, hour, minute, second, 0, None)?.into_any())
            };
            array.as_primitive::<TimestampMillisecondType>().values().iter().map(moment).collect()
        }
        other => unreachable!("no column is made of {other}"),
    }
}

fn all<'py>(
    py: Python<'py>,
    cells: impl IntoIterator<Item: IntoPyObject<'py>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    cells.into_iter().map(|cell| cell.into_bound_py_any(py)).collect()
}
