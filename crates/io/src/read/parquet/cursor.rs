//! Decodes one column of one row group into typed values.

use jiff::tz::TimeZone;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::schema::types::ColumnDescriptor;

use super::guarded;
use crate::read::error::Problem;
use crate::read::typed::{Cells, Cursor, DAY, MICROSECOND, MILLISECOND, Value};

/// A cursor over `reader`, which shows instants as the clocks of `zone` do.
pub(super) fn new(
    reader: ColumnReader,
    leaf: &ColumnDescriptor,
    zone: TimeZone,
) -> Box<dyn Cursor> {
    use ColumnReader::*;
    let meaning = Meaning::of(leaf, zone);
    match reader {
        BoolColumnReader(reader) => boxed(reader, leaf, |&stored| Value::Boolean(stored)),
        FloatColumnReader(reader) => boxed(reader, leaf, |&stored| Value::ShortFloat(stored)),
        DoubleColumnReader(reader) => boxed(reader, leaf, |&stored| Value::Float(stored)),
        Int32ColumnReader(reader) => boxed(reader, leaf, move |&stored| match meaning {
            Meaning::Unsigned => Value::Integer(stored.cast_unsigned().into()),
            _ => meaning.of_integer(stored.into()),
        }),
        Int64ColumnReader(reader) => boxed(reader, leaf, move |&stored| meaning.of_integer(stored)),
        Int96ColumnReader(reader) => boxed(reader, leaf, |stored| {
            Value::moment(i128::from(stored.to_micros()) * MICROSECOND, None)
        }),
        ByteArrayColumnReader(reader) => {
            boxed(reader, leaf, move |stored| meaning.of_bytes(stored.data()))
        }
        FixedLenByteArrayColumnReader(reader) => {
            boxed(reader, leaf, move |stored| meaning.of_bytes(stored.data()))
        }
    }
}

fn boxed<T: DataType>(
    reader: ColumnReaderImpl<T>,
    leaf: &ColumnDescriptor,
    value: impl Fn(&T::T) -> Value<'_> + Send + 'static,
) -> Box<dyn Cursor> {
    let present = leaf.max_def_level();
    let list = (leaf.max_rep_level() > 0).then(|| leaf.repeated_ancestor_def_level() - 1);
    let (stored, definitions, repetitions) = Default::default();
    Box::new(Decoder { reader, value, present, list, stored, definitions, repetitions })
}

struct Decoder<T: DataType, F> {
    reader: ColumnReaderImpl<T>,
    value: F,
    /// The definition level of a value that is not null.
    present: i16,
    /// In a column of lists, the least definition level of one that is not null.
    list: Option<i16>,
    stored: Vec<T::T>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl<T: DataType, F: Fn(&T::T) -> Value<'_> + Send> Cursor for Decoder<T, F> {
    fn read(&mut self, rows: usize, cells: &mut Cells<'_>) -> Result<(), Problem> {
        let Self { reader, value, present, list, stored, definitions, repetitions } = self;
        guarded(|| {
            stored.clear();
            definitions.clear();
            repetitions.clear();
            let (read, ..) =
                reader.read_records(rows, Some(definitions), Some(repetitions), stored)?;
            if *present == 0 {
                definitions.resize(read, 0);
            }
            let starts = repetitions.iter().filter(|&&level| level == 0).count();
            if rows != if list.is_some() { starts } else { definitions.len() } {
                return Err(ParquetError::EOF("a column lacks some of its rows".to_owned()));
            }
            let (mut values, mut last) = (stored.iter(), None);
            for (place, level) in definitions.iter().enumerate() {
                if let Some(list) = list.filter(|_| repetitions[place] == 0) {
                    cells.start_list();
                    if *level >= list {
                        cells.confirm_list();
                    }
                }
                let next = if level == present { values.next() } else { None };
                // Ids and times come in runs, and need spelling only once.
                if next.is_some() && next == last {
                    cells.repeat();
                } else {
                    cells.push(next.map_or(Value::Null, &*value));
                }
                last = next;
            }
            // Texts share their page's reference count, which the next turn will be updating.
            stored.clear();
            Ok(())
        })
    }
}

/// What stored integers or bytes stand for. Units are in nanoseconds.
enum Meaning {
    Plain,
    Unsigned,
    Decimal(u8),
    Moment(i128, Option<TimeZone>),
    TimeOfDay(i128),
    Uuid,
    HalfFloat,
}

impl Meaning {
    fn of(leaf: &ColumnDescriptor, zone: TimeZone) -> Self {
        use ConvertedType as Older;
        let length = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => MILLISECOND,
            TimeUnit::MICROS => MICROSECOND,
            TimeUnit::NANOS => 1,
        };
        match (leaf.logical_type_ref(), leaf.converted_type()) {
            (Some(LogicalType::Timestamp(stamp)), _) => {
                Self::Moment(length(&stamp.unit), stamp.is_adjusted_to_u_t_c.then_some(zone))
            }
            (Some(LogicalType::Time(time)), _) => Self::TimeOfDay(length(&time.unit)),
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Float16), _) => Self::HalfFloat,
            (_, Older::TIMESTAMP_MILLIS) => Self::Moment(MILLISECOND, Some(zone)),
            (_, Older::TIMESTAMP_MICROS) => Self::Moment(MICROSECOND, Some(zone)),
            (_, Older::TIME_MILLIS) => Self::TimeOfDay(MILLISECOND),
            (_, Older::TIME_MICROS) => Self::TimeOfDay(MICROSECOND),
            (_, Older::DATE) => Self::Moment(DAY, None),
            (_, Older::DECIMAL) => Self::Decimal(leaf.type_scale().clamp(0, 255) as u8),
            (_, Older::UINT_32 | Older::UINT_64) => Self::Unsigned,
            _ => Self::Plain,
        }
    }

    #[inline]
    fn of_integer(&self, stored: i64) -> Value<'static> {
        match self {
            Self::Unsigned if stored < 0 => {
                Value::Decimal { digits: stored.cast_unsigned().into(), scale: 0 }
            }
            &Self::Decimal(scale) => Value::Decimal { digits: stored.into(), scale },
            Self::Moment(unit, zone) => Value::moment(i128::from(stored) * unit, zone.as_ref()),
            Self::TimeOfDay(unit) => Value::time_of_day(i128::from(stored) * unit),
            _ => Value::Integer(stored),
        }
    }

    #[inline]
    fn of_bytes<'a>(&self, stored: &'a [u8]) -> Value<'a> {
        match (self, stored) {
            (&Self::Decimal(scale), [first, rest @ ..]) => {
                let sign = i128::from(first.cast_signed());
                let append = |sum: i128, &byte| Some(sum.checked_mul(256)? | i128::from(byte));
                let digits = rest.iter().try_fold(sign, append);
                digits.map_or(Value::Binary(stored), |digits| Value::Decimal { digits, scale })
            }
            (Self::HalfFloat, &[low, high]) => {
                Value::ShortFloat(half::f16::from_le_bytes([low, high]).into())
            }
            (Self::Uuid, _) => Value::Binary(stored),
            _ => Value::Text(stored),
        }
    }
}
