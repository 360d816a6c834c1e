//! Results as Arrow batches, which are built in parallel.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, Date32Array, Float64Array, Int64Array, ListArray, RecordBatch,
    TimestampMillisecondArray,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::ArrowError;
use basketry::model::{
    Axis, Field, ItemId, MeasureKind, Moment, Offer, OfferPart, Period, Progress, Results, Row,
    Schema,
};
use pyo3::PyResult;
use rayon::prelude::*;

use super::{BATCH_ROWS, Batches, Names};

pub(super) const SECONDS_PER_DAY: i64 = 86_400;
/// The rows that are fetched at a time. They stay in a core's cache while each column reads them.
const BLOCK_ROWS: usize = 256;

/// The first `rows` of `results`, or only some of them once `progress` is cancelled.
pub(crate) fn of_results(
    results: &Results,
    rows: usize,
    are_integers: bool,
    progress: &Progress,
) -> PyResult<Batches> {
    let catalog = &results.schema().catalog;
    let names = Vec::from_iter(catalog.ids().map(|item| catalog.name(item)));
    let table = Table {
        results,
        names: Names::new(&names, are_integers),
        has_terms: catalog.attributes().iter().any(|attribute| !attribute.shapes.is_empty()),
    };
    let starts = (0..rows.max(1)).into_par_iter().step_by(BATCH_ROWS).with_max_len(1);
    let starts = starts.filter(|_| !progress.is_cancelled());
    Batches::new(starts.map(|start| table.batch(start..rows.min(start + BATCH_ROWS))).collect())
}

struct Table<'a> {
    results: &'a Results,
    names: Names,
    has_terms: bool,
}

impl Table<'_> {
    fn batch(&self, positions: Range<usize>) -> Result<RecordBatch, ArrowError> {
        let schema = self.results.schema();
        let mut columns = Vec::from_iter(schema.columns.iter().map(|_| Cells::default()));
        let mut buffer = Vec::new();
        for start in positions.clone().step_by(BLOCK_ROWS) {
            let block = start..positions.end.min(start + BLOCK_ROWS);
            let offers = self.results.offers(block.clone());
            let rows = self.results.block(block, &mut buffer);
            for (cells, column) in columns.iter_mut().zip(&schema.columns) {
                cells.extend(column.field, &rows, &offers, schema);
                if start == positions.start {
                    cells.make_room(positions.len().div_ceil(BLOCK_ROWS) - 1);
                }
            }
        }
        let arrays = columns.into_iter().zip(&schema.columns);
        let arrays = arrays.map(|(cells, it)| Ok((it.name, self.array(it.field, cells)?)));
        RecordBatch::try_from_iter(arrays.collect::<Result<Vec<_>, ArrowError>>()?)
    }

    fn array(&self, field: Field, cells: Cells) -> Result<ArrayRef, ArrowError> {
        let Cells { items, lengths, numbers, integers } = cells;
        Ok(match field {
            Field::Left | Field::Right | Field::Mediator | Field::Offer(OfferPart::Basket) => {
                lists(self.names.array(&items)?, lengths)?
            }
            Field::Dependences => lists(Arc::new(Float64Array::from(numbers)), lengths)?,
            Field::Offer(OfferPart::Item) => self.names.array(&items)?,
            Field::Offer(OfferPart::Number) => Arc::new(Int64Array::from(integers)),
            Field::Start | Field::End => times(self.results.schema().axis, integers),
            // Terms make counts fuzzy, but not the number of transactions in a period.
            Field::Measure(measure)
                if measure.kind == MeasureKind::Count
                    && (!self.has_terms || measure.name == "transactions") =>
            {
                Arc::new(Int64Array::from(Vec::from_iter(numbers.into_iter().map(|it| it as i64))))
            }
            Field::Measure(_) => Arc::new(Float64Array::from(numbers)),
        })
    }
}

/// The contents of one column of a batch. Its field says which parts are in use.
#[derive(Default)]
struct Cells {
    items: Vec<ItemId>,
    lengths: Vec<usize>,
    numbers: Vec<f64>,
    integers: Vec<i64>,
}

impl Cells {
    fn extend(&mut self, field: Field, rows: &[Row<'_>], offers: &[Offer<'_>], schema: &Schema) {
        let (rows, offers) = (rows.iter(), offers.iter());
        match field {
            Field::Left => rows.for_each(|row| self.push_list(row.left)),
            Field::Right | Field::Mediator => rows.for_each(|row| self.push_list(row.right)),
            Field::Offer(OfferPart::Basket) => offers.for_each(|it| self.push_list(it.basket)),
            Field::Offer(OfferPart::Item) => self.items.extend(offers.map(|offer| offer.item)),
            Field::Offer(OfferPart::Number) => {
                self.integers.extend(offers.map(|offer| i64::from(offer.number)));
            }
            Field::Dependences => {
                self.lengths.extend(rows.clone().map(|_| 2));
                self.numbers.extend(rows.flat_map(Row::dependences));
            }
            Field::Start | Field::End => {
                let edge = |(axis, period): (Axis, Period)| match field {
                    Field::Start => axis.start_of(period.interval.start).time().0,
                    _ => axis.end_of(period.interval.end).time().0,
                };
                self.integers.extend(rows.map(|row| schema.axis.zip(row.period).map_or(0, edge)));
            }
            Field::Measure(it) => self.numbers.extend(rows.map(|row| (it.value)(row, schema))),
        }
    }

    /// For this many more blocks like the first, since growing would copy.
    fn make_room(&mut self, blocks: usize) {
        self.items.reserve_exact(self.items.len() * blocks * 5 / 4);
        self.lengths.reserve_exact(self.lengths.len() * blocks);
        self.numbers.reserve_exact(self.numbers.len() * blocks);
        self.integers.reserve_exact(self.integers.len() * blocks);
    }

    #[inline]
    fn push_list(&mut self, items: &[ItemId]) {
        self.items.extend_from_slice(items);
        self.lengths.push(items.len());
    }
}

fn lists(values: ArrayRef, lengths: Vec<usize>) -> Result<ArrayRef, ArrowError> {
    i32::try_from(values.len()).map_err(|_| ArrowError::OffsetOverflowError(values.len()))?;
    let element = Arc::new(arrow_schema::Field::new_list_field(values.data_type().clone(), true));
    Ok(Arc::new(ListArray::try_new(element, OffsetBuffer::from_lengths(lengths), values, None)?))
}

/// Dates, timestamps or integers, as the granules of `axis` call for.
fn times(axis: Option<Axis>, times: Vec<i64>) -> ArrayRef {
    match axis.map(|axis| axis.start_of(axis.whole().start)) {
        Some(Moment::Date(_)) => {
            let days = times.iter().map(|time| time.div_euclid(SECONDS_PER_DAY) as i32);
            Arc::new(Date32Array::from_iter_values(days))
        }
        Some(Moment::DateTime(_)) => timestamps(&times),
        Some(Moment::Integer(_)) | None => Arc::new(Int64Array::from(times)),
    }
}

/// Wall-clock times, from their seconds.
pub(crate) fn timestamps(seconds: &[i64]) -> ArrayRef {
    Arc::new(TimestampMillisecondArray::from_iter_values(seconds.iter().map(|time| time * 1000)))
}
