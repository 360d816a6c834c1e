//! Results as a Parquet file, with lists of strings for items and typed dates and counts.

use std::io::{self, Write};
use std::sync::Arc;

use basketry_model::{
    Axis, Column, Field, ItemId, MeasureKind, Moment, Offer, OfferPart, Period, Results, Row,
};
use bytes::Bytes;
use parquet::basic::Compression;
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::parser::parse_message_type;
use rayon::prelude::*;

/// Fixed, so that the bytes do not depend on the number of threads.
const GROUP_ROWS: usize = 1 << 17;
const BATCH_ROWS: usize = 1 << 10;
const SECONDS_PER_DAY: i64 = 86_400;

pub(super) fn write(results: &Results, out: &mut (impl Write + Send)) -> io::Result<()> {
    // A closed pipe or a full disk must keep its kind.
    write_groups(results, out).map_err(|error| match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |io| *io),
        other => io::Error::other(other),
    })
}

/// Encodes the columns of each row group in parallel.
fn write_groups(results: &Results, out: &mut (impl Write + Send)) -> Result<()> {
    let columns = &results.schema().columns;
    let fields: String = columns.iter().map(|column| declaration(column, results)).collect();
    let schema = Arc::new(parse_message_type(&format!("message results {{ {fields} }}"))?);
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(out, schema, Arc::new(properties))?;
    let (leaves, properties) = (file.schema_descr().columns().to_vec(), file.properties().clone());

    for start in (0..results.len()).step_by(GROUP_ROWS) {
        let positions = start..results.len().min(start + GROUP_ROWS);
        let offers = results.offers(positions.clone());
        let mut buffer = Vec::new();
        let rows = results.block(positions, &mut buffer);
        let encode = |place: usize| -> Result<(Bytes, ColumnCloseResult)> {
            let mut bytes = TrackedWrite::new(Vec::new());
            let pages = Box::new(SerializedPageWriter::new(&mut bytes));
            let mut writer = get_column_writer(leaves[place].clone(), properties.clone(), pages);
            write_cells(&mut writer, columns[place].field, &rows, &offers, results)?;
            let closed = writer.close()?;
            Ok((bytes.into_inner()?.into(), closed))
        };
        let chunks = (0..columns.len()).into_par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        let mut group = file.next_row_group()?;
        chunks.into_iter().try_for_each(|(bytes, closed)| group.append_column(&bytes, closed))?;
        group.close()?;
    }
    file.close().map(drop)
}

/// A column in Parquet's schema language.
fn declaration(&Column { name, field }: &Column, results: &Results) -> String {
    let schema = results.schema();
    let list = |element: &str| {
        format!("required group {name} (LIST) {{ repeated group list {{ required {element}; }} }}")
    };
    let (stored, meaning) = match field {
        Field::Left | Field::Right | Field::Mediator => return list("binary element (STRING)"),
        Field::Offer(OfferPart::Basket) => return list("binary element (STRING)"),
        Field::Offer(OfferPart::Item) => ("binary", "(STRING)"),
        Field::Offer(OfferPart::Number) => ("int64", ""),
        Field::Dependences => return list("double element"),
        Field::Start | Field::End => match schema.axis.map(|it| it.start_of(it.whole().start)) {
            Some(Moment::Date(_)) => ("int32", "(DATE)"),
            Some(Moment::DateTime(_)) => ("int64", "(TIMESTAMP(MILLIS,false))"),
            Some(Moment::Integer(_)) | None => ("int64", ""),
        },
        Field::Measure(measure) => {
            let is_fuzzy = name == "count" && !schema.catalog.attributes().is_empty();
            let is_whole = |row: Row<'_>| (measure.value)(&row, schema).fract() == 0.0;
            let is_count = measure.kind == MeasureKind::Count && !is_fuzzy;
            (if is_count && results.iter().all(is_whole) { "int64" } else { "double" }, "")
        }
    };
    format!("required {stored} {name} {meaning};")
}

fn write_cells(
    writer: &mut ColumnWriter<'_>,
    field: Field,
    rows: &[Row<'_>],
    offers: &[Offer<'_>],
    results: &Results,
) -> Result<()> {
    let schema = results.schema();
    let number = |row: &Row<'_>| match field {
        Field::Measure(measure) => (measure.value)(row, schema),
        _ => f64::NAN,
    };
    let moment = |row: &Row<'_>| {
        let edge = |(axis, period): (Axis, Period)| match field {
            Field::Start => axis.start_of(period.interval.start),
            _ => axis.end_of(period.interval.end),
        };
        match schema.axis.zip(row.period).map(edge) {
            Some(date @ Moment::Date(_)) => date.time().0.div_euclid(SECONDS_PER_DAY),
            Some(moment @ Moment::DateTime(_)) => moment.time().0 * 1000,
            Some(Moment::Integer(time)) => time,
            None => 0,
        }
    };
    // Each thread has names of its own, since copying one updates a shared counter.
    let mut names: Vec<Option<ByteArray>> = vec![None; schema.catalog.len()];
    let mut name = |&item: &ItemId| {
        names[item.index()].get_or_insert_with(|| schema.catalog.name(item).into()).clone()
    };
    let mut offers = offers.chunks(BATCH_ROWS);
    for batch in rows.chunks(BATCH_ROWS) {
        let (rows, offers) = (batch.iter(), offers.next().unwrap_or_default());
        match (&mut *writer, field) {
            (ColumnWriter::ByteArrayColumnWriter(writer), Field::Offer(OfferPart::Item)) => {
                let items = offers.iter().map(|offer| name(&offer.item));
                writer.write_batch(&Vec::from_iter(items), None, None)
            }
            (ColumnWriter::Int64ColumnWriter(writer), Field::Offer(_)) => {
                let numbers = offers.iter().map(|offer| offer.number.into());
                writer.write_batch(&Vec::from_iter(numbers), None, None)
            }
            (ColumnWriter::ByteArrayColumnWriter(writer), _) => {
                let lists = rows.enumerate().map(|(place, row)| match field {
                    Field::Offer(_) => offers[place].basket,
                    Field::Left => row.left,
                    _ => row.right,
                });
                let values: Vec<_> = lists.clone().flatten().map(&mut name).collect();
                let (defined, repeated) = levels(lists.map(<[_]>::len));
                writer.write_batch(&values, Some(&defined), Some(&repeated))
            }
            (ColumnWriter::DoubleColumnWriter(writer), Field::Dependences) => {
                let values: Vec<_> = rows.clone().flat_map(Row::dependences).collect();
                let (defined, repeated) = levels(rows.map(|_| 2));
                writer.write_batch(&values, Some(&defined), Some(&repeated))
            }
            (ColumnWriter::DoubleColumnWriter(writer), _) => {
                writer.write_batch(&Vec::from_iter(rows.map(number)), None, None)
            }
            (ColumnWriter::Int64ColumnWriter(writer), Field::Measure(_)) => {
                writer.write_batch(&Vec::from_iter(rows.map(|row| number(row) as i64)), None, None)
            }
            (ColumnWriter::Int64ColumnWriter(writer), _) => {
                writer.write_batch(&Vec::from_iter(rows.map(moment)), None, None)
            }
            (ColumnWriter::Int32ColumnWriter(writer), _) => {
                writer.write_batch(&Vec::from_iter(rows.map(|row| moment(row) as i32)), None, None)
            }
            _ => unreachable!("no other type is declared"),
        }?;
    }
    Ok(())
}

/// The definition and repetition levels by which Parquet marks off lists of these lengths.
fn levels(lengths: impl Iterator<Item = usize>) -> (Vec<i16>, Vec<i16>) {
    let list = |length: usize| {
        (0..length.max(1)).map(move |place| (i16::from(length > 0), i16::from(place > 0)))
    };
    lengths.flat_map(list).unzip()
}
