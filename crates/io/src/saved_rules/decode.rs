//! A `.bkr` file as rules. All that measures and writers rely on is checked, since a right
//! checksum is easy to forge.

use std::io::Read;
use std::sync::Arc;

use basketry_model::{
    Axis, Catalog, Column, Field, Interval, ItemId, Period, Results, Row, Rows, Schema, SideCounts,
    Sink, Time, Transactions, Trapezoid, Weights,
};

use super::{AxisEntry, Block, Counts, Header, MeasureLookup, SIGNATURE};
use crate::container::{Fault, Frame, Frames, ensure};

/// Fuzzy counts are rounded sums, so one may pass another by this share of the transactions.
const FUZZY_SLACK: f64 = 1e-4;

/// Reads a file of `size` bytes.
pub(crate) fn read(input: impl Read, size: u64, measure: MeasureLookup) -> Result<Results, Fault> {
    let (mut frames, mut frame) = (Frames::open(input, size, SIGNATURE)?, Frame::default());
    frames.next_into(&mut frame)?;
    let header: Header<'_> = frame.decode()?;
    let (schema, blocks) = (schema(&header, measure)?, header.blocks);
    let mut rules = Rows::default();
    for _ in 0..blocks {
        frames.next_into(&mut frame)?;
        unpack(&frame.decode()?, &schema, &mut rules)?;
    }
    frames.finish()?;
    let len = u32::try_from(rules.len()).or(Err(Fault::Damaged("there are too many rules")))?;
    Ok(Results::new(schema, rules, (0..len).collect()))
}

fn schema(header: &Header<'_>, measure: MeasureLookup) -> Result<Schema, Fault> {
    let catalog = with_shapes(header.catalog.to_catalog()?, &header.shapes)?;
    if let Some(weights) = &header.weights {
        let are_sound = weights.iter().all(|weight| weight.is_finite() && *weight >= 0.0);
        ensure(are_sound && weights.len() == catalog.len(), "the weights do not fit")?;
    }
    let transactions = header.transactions;
    ensure(transactions as usize <= Transactions::MAX_LEN, "there are too many transactions")?;
    let axis = |&AxisEntry { granularity, first, last }: &AxisEntry<'_>| {
        let span = |size| Axis::spanning(Time(first), Time(last), size).ok();
        granularity.parse().ok().and_then(span).ok_or(Fault::Damaged("there is no such time axis"))
    };
    Ok(Schema {
        catalog: Arc::new(catalog),
        transactions: transactions.into(),
        axis: header.axis.as_ref().map(axis).transpose()?,
        weights: header.weights.clone().map(Weights::new),
        columns: columns(&header.columns, measure)?,
    })
}

fn with_shapes(catalog: Catalog, shapes: &[Vec<[f64; 4]>]) -> Result<Catalog, Fault> {
    let mut attributes = catalog.attributes().to_vec();
    ensure(shapes.len() == attributes.len(), "the terms do not fit the attributes")?;
    for (attribute, shapes) in attributes.iter_mut().zip(shapes) {
        let fits = shapes.is_empty() || shapes.len() == attribute.items.len();
        ensure(fits && shapes.iter().all(|it| it.is_sorted()), "a term is no trapezoid")?;
        attribute.shapes = shapes.iter().map(|&corners| Trapezoid { corners }).collect();
    }
    Ok(if attributes.is_empty() { catalog } else { catalog.with_attributes(attributes) })
}

fn columns(names: &[&str], measure: MeasureLookup) -> Result<Vec<Column>, Fault> {
    ensure(names.starts_with(&["antecedent", "consequent"]), "the columns are not those of rules")?;
    let mut columns = Vec::new();
    for (place, &name) in names.iter().enumerate() {
        ensure(!names[..place].contains(&name), "a column is repeated")?;
        columns.push(match name {
            "antecedent" => Column { name: "antecedent", field: Field::Left },
            "consequent" => Column { name: "consequent", field: Field::Right },
            "start" => Column { name: "start", field: Field::Start },
            "end" => Column { name: "end", field: Field::End },
            _ => measure(name).ok_or(Fault::Damaged("a column is no known measure"))?.into(),
        });
    }
    Ok(columns)
}

/// Adds the rules of `block`.
fn unpack(block: &Block<'_>, schema: &Schema, rules: &mut Rows) -> Result<(), Fault> {
    let len = block.lengths.len() / 2;
    let dated = if schema.axis.is_some() { len } else { 0 };
    let (mut lengths, mut extents) = (vec![0; len * 2], vec![0; dated * 3]);
    let mut items = vec![ItemId::default(); block.items.len()];
    block.lengths.unpack(&mut lengths, |length| length as usize)?;
    block.periods.unpack(&mut extents, |number| number as u32)?;
    block.items.unpack(&mut items, |id| ItemId::new(id as usize))?;
    ensure(items.iter().all(|item| item.index() < schema.catalog.len()), "an item has no name")?;
    let (counts, overall) =
        (floats(&block.counts, len * 3)?, floats(&block.overall_counts, dated)?);

    let mut periods = extents.as_chunks().0.iter().zip(overall).map(
        |(&[start, end, transactions], overall_count)| Period {
            interval: Interval::new(start, end),
            transactions: transactions.into(),
            overall_count,
        },
    );
    let mut items = &items[..];
    let mut side = |length| {
        let side = items.split_off(..length).filter(|side| !side.is_empty());
        side.filter(|side| side.is_sorted_by(|a, b| a < b))
            .ok_or(Fault::Damaged("a rule's items are missing or out of order"))
    };
    let slack = if block.counts.is_whole { 0.0 } else { FUZZY_SLACK * schema.transactions as f64 };
    for (&[first, second], &[count, left, right]) in
        lengths.as_chunks().0.iter().zip(counts.as_chunks().0)
    {
        let (sides, period) = (Some(SideCounts { left, right }), periods.next());
        let rule = Row { left: side(first)?, right: side(second)?, count, sides, period };
        let total = schema.total(&rule);
        let cells = [count, left - count, right - count, total - left - right + count];
        let is_possible = count >= 0.0 && cells.iter().all(|&cell| cell >= -slack);
        ensure(is_possible, "a rule's counts contradict each other")?;
        ensure(period.is_none_or(|it| is_sound(it, schema)), "a period does not fit the data")?;
        let _ = rules.push(&rule);
    }
    ensure(items.is_empty(), "the lengths do not add up")
}

fn floats(counts: &Counts<'_>, len: usize) -> Result<Vec<f64>, Fault> {
    let mut values = vec![0.0; len];
    counts.values.unpack_floats(&mut values, counts.is_whole).map(|()| values)
}

fn is_sound(period: Period, schema: &Schema) -> bool {
    let Interval { start, end } = period.interval;
    let lies_on =
        |axis: Axis| start.max(end) <= axis.whole().end && (start <= end || axis.ring().is_some());
    schema.axis.is_some_and(lies_on)
        && period.transactions <= schema.transactions
        && period.overall_count >= 0.0
}
