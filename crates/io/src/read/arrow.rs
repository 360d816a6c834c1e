//! Arrow record batches in memory, as a typed table.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{DataType, TimeUnit};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;

use super::error::Problem;
use super::typed::{Cells, Column, Cursor, DAY, MICROSECOND, MILLISECOND, Table, Value};

/// Pushes the value at an index of some array.
type Push = Box<dyn Fn(usize, &mut Cells<'_>) + Send>;

/// Batches of one schema.
pub(super) struct Frame<'a>(pub(super) &'a [RecordBatch]);

impl Table for Frame<'_> {
    fn describe(&self) -> String {
        "data frame".to_owned()
    }

    fn columns(&self) -> Vec<Column> {
        let fields = self.0.first().into_iter().flat_map(|batch| batch.schema_ref().fields());
        let column = |field: &arrow_schema::FieldRef| Column {
            name: Some(field.name().trim().to_owned()),
            is_list: element(field.data_type()).is_some(),
            is_text: is_text(field.data_type()),
        };
        fields.map(column).collect()
    }

    fn parts(&self) -> Vec<usize> {
        self.0.iter().map(RecordBatch::num_rows).collect()
    }

    fn cursor(&self, part: usize, column: usize) -> Result<Box<dyn Cursor>, Problem> {
        let array = self.0[part].column(column);
        let push = if element(array.data_type()).is_some() { lists(array) } else { values(array) };
        let name = self.0[part].schema_ref().field(column).name();
        let unreadable = || Problem::ColumnType(name.clone(), array.data_type().to_string());
        Ok(Box::new(Rows { push: push.ok_or_else(unreadable)?, next: 0 }))
    }
}

struct Rows {
    push: Push,
    next: usize,
}

impl Cursor for Rows {
    fn read(&mut self, rows: usize, cells: &mut Cells<'_>) -> Result<(), Problem> {
        (self.next..self.next + rows).for_each(|row| (self.push)(row, cells));
        self.next += rows;
        Ok(())
    }
}

fn element(list: &DataType) -> Option<&DataType> {
    match list {
        DataType::List(field) | DataType::LargeList(field) | DataType::FixedSizeList(field, _) => {
            Some(field.data_type())
        }
        _ => None,
    }
}

fn is_text(kind: &DataType) -> bool {
    match kind {
        DataType::Dictionary(_, values) => is_text(values),
        _ => kind.is_string() || element(kind).is_some_and(is_text),
    }
}

fn lists(array: &ArrayRef) -> Option<Push> {
    let (elements, bounds): (_, Vec<usize>) = if let Some(list) = array.as_list_opt::<i32>() {
        (list.values(), list.offsets().iter().map(|&bound| bound as usize).collect())
    } else if let Some(list) = array.as_list_opt::<i64>() {
        (list.values(), list.offsets().iter().map(|&bound| bound as usize).collect())
    } else {
        let list = array.as_fixed_size_list_opt()?;
        (list.values(), (0..=list.len()).map(|row| row * list.value_length() as usize).collect())
    };
    let (push, nulls) = (values(elements)?, array.logical_nulls());
    Some(Box::new(move |row, cells| {
        cells.start_list();
        if nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) {
            return cells.push(Value::Null);
        }
        cells.confirm_list();
        let elements = bounds[row]..bounds[row + 1];
        if elements.is_empty() {
            return cells.push(Value::Null);
        }
        elements.for_each(|element| push(element, cells));
    }))
}

/// Nothing, for a type whose values could be no items, ids or times.
fn values(array: &ArrayRef) -> Option<Push> {
    fn each<A: Array + Clone + 'static>(
        array: &A,
        value: impl Fn(&A, usize) -> Value<'_> + Send + 'static,
    ) -> Push {
        let array = array.clone();
        Box::new(move |at, cells| {
            cells.push(if array.is_null(at) { Value::Null } else { value(&array, at) })
        })
    }
    fn numbers<T: ArrowPrimitiveType>(
        array: &ArrayRef,
        value: impl Fn(T::Native) -> Value<'static> + Send + 'static,
    ) -> Push {
        each(array.as_primitive::<T>(), move |array, at| value(array.value(at)))
    }
    fn integers<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &ArrayRef) -> Push {
        numbers::<T>(array, |number| Value::Integer(number.into()))
    }
    fn moments<T: ArrowPrimitiveType<Native: Into<i128>>>(
        array: &ArrayRef,
        unit: i128,
        zone: Option<TimeZone>,
    ) -> Push {
        numbers::<T>(array, move |units| Value::moment(units.into() * unit, zone.as_ref()))
    }
    fn times<T: ArrowPrimitiveType<Native: Into<i128>>>(array: &ArrayRef, unit: i128) -> Push {
        numbers::<T>(array, move |units| Value::time_of_day(units.into() * unit))
    }
    const SECOND: i128 = 1000 * MILLISECOND;

    Some(match array.data_type() {
        DataType::Null => Box::new(|_, cells| cells.push(Value::Null)),
        DataType::Boolean => each(array.as_boolean(), |array, at| Value::Boolean(array.value(at))),
        DataType::Int8 => integers::<Int8Type>(array),
        DataType::Int16 => integers::<Int16Type>(array),
        DataType::Int32 => integers::<Int32Type>(array),
        DataType::Int64 => integers::<Int64Type>(array),
        DataType::UInt8 => integers::<UInt8Type>(array),
        DataType::UInt16 => integers::<UInt16Type>(array),
        DataType::UInt32 => integers::<UInt32Type>(array),
        DataType::UInt64 => {
            numbers::<UInt64Type>(array, |it| Value::Decimal { digits: it.into(), scale: 0 })
        }
        DataType::Float16 => numbers::<Float16Type>(array, |it| Value::ShortFloat(it.into())),
        DataType::Float32 => numbers::<Float32Type>(array, Value::ShortFloat),
        DataType::Float64 => numbers::<Float64Type>(array, Value::Float),
        &DataType::Decimal128(_, scale) => {
            let scale = u8::try_from(scale).ok()?;
            numbers::<Decimal128Type>(array, move |digits| Value::Decimal { digits, scale })
        }
        DataType::Utf8 => {
            each(array.as_string::<i32>(), |it, at| Value::Text(it.value(at).as_bytes()))
        }
        DataType::LargeUtf8 => {
            each(array.as_string::<i64>(), |it, at| Value::Text(it.value(at).as_bytes()))
        }
        DataType::Utf8View => {
            each(array.as_string_view(), |it, at| Value::Text(it.value(at).as_bytes()))
        }
        DataType::Binary => each(array.as_binary::<i32>(), |it, at| Value::Binary(it.value(at))),
        DataType::LargeBinary => {
            each(array.as_binary::<i64>(), |it, at| Value::Binary(it.value(at)))
        }
        DataType::BinaryView => each(array.as_binary_view(), |it, at| Value::Binary(it.value(at))),
        DataType::FixedSizeBinary(_) => {
            each(array.as_fixed_size_binary(), |it, at| Value::Binary(it.value(at)))
        }
        DataType::Date32 => moments::<Date32Type>(array, DAY, None),
        DataType::Date64 => moments::<Date64Type>(array, MILLISECOND, None),
        DataType::Timestamp(unit, zone) => {
            let zone = zone.as_deref().map(|name| DateTimeParser::new().parse_time_zone(name));
            let zone = zone.transpose().ok()?;
            match unit {
                TimeUnit::Second => moments::<TimestampSecondType>(array, SECOND, zone),
                TimeUnit::Millisecond => {
                    moments::<TimestampMillisecondType>(array, MILLISECOND, zone)
                }
                TimeUnit::Microsecond => {
                    moments::<TimestampMicrosecondType>(array, MICROSECOND, zone)
                }
                TimeUnit::Nanosecond => moments::<TimestampNanosecondType>(array, 1, zone),
            }
        }
        DataType::Time32(TimeUnit::Second) => times::<Time32SecondType>(array, SECOND),
        DataType::Time32(_) => times::<Time32MillisecondType>(array, MILLISECOND),
        DataType::Time64(TimeUnit::Microsecond) => {
            times::<Time64MicrosecondType>(array, MICROSECOND)
        }
        DataType::Time64(_) => times::<Time64NanosecondType>(array, 1),
        DataType::Dictionary(..) => {
            let (dictionary, nulls) = (array.as_any_dictionary(), array.logical_nulls());
            let push = values(dictionary.values())?;
            let keys = if dictionary.values().is_empty() {
                Vec::new()
            } else {
                dictionary.normalized_keys()
            };
            Box::new(move |at, cells| match keys.get(at) {
                Some(&key) if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(at)) => {
                    push(key, cells)
                }
                _ => cells.push(Value::Null),
            })
        }
        _ => return None,
    })
}
