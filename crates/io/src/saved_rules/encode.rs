//! Rules as the header and blocks of a `.bkr` file.

use std::io::{self, Write};

use basketry_model::{Axis, Field, Results, Row};
use rayon::prelude::*;

use super::{AxisEntry, Block, Counts, Header, SIGNATURE};
use crate::container::{CatalogEntry, Packed, frame};

const BLOCK_RULES: usize = 1 << 12;
/// The blocks that are encoded in parallel before any of them is written.
const BATCH: usize = 64;

/// Writes `rules` in their order.
pub(crate) fn write(rules: &Results, out: &mut impl Write) -> io::Result<()> {
    let has = |wanted: fn(Field) -> bool| rules.schema().columns.iter().any(|it| wanted(it.field));
    if !has(|field| matches!(field, Field::Right)) || has(|field| matches!(field, Field::Offer(_)))
    {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "the bkr format holds only rules"));
    }
    write_in_blocks(rules, BLOCK_RULES, out)
}

pub(super) fn write_in_blocks(
    rules: &Results,
    size: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    let starts: Vec<_> = (0..rules.len()).step_by(size).collect();
    SIGNATURE.write(out)?;
    out.write_all(&header(rules, starts.len())?)?;
    let encode = |&start: &usize| {
        let positions = start..rules.len().min(start + size);
        frame(&block(&Vec::from_iter(positions.map(|position| rules.get(position)))))
    };
    for batch in starts.chunks(BATCH) {
        let frames: Vec<_> = batch.par_iter().map(encode).collect();
        frames.into_iter().try_for_each(|frame| out.write_all(&frame?))?;
    }
    Ok(())
}

fn header(rules: &Results, blocks: usize) -> io::Result<Vec<u8>> {
    let schema = rules.schema();
    let catalog = &schema.catalog;
    let shapes = (catalog.attributes().iter())
        .map(|attribute| attribute.shapes.iter().map(|shape| shape.corners).collect());
    let granularity = schema.axis.map(|axis| axis.granularity().to_string()).unwrap_or_default();
    let axis = |axis: Axis| AxisEntry {
        granularity: &granularity,
        first: axis.start_of(axis.whole().start).time().0,
        last: axis.start_of(axis.whole().end).time().0,
    };
    frame(&Header {
        catalog: CatalogEntry::new(catalog),
        shapes: shapes.collect(),
        weights: (schema.weights.as_ref())
            .map(|weights| catalog.ids().map(|item| weights.of(&[item])).collect()),
        transactions: schema.transactions as u32,
        axis: schema.axis.map(axis),
        columns: schema.columns.iter().map(|column| column.name).collect(),
        blocks: blocks as u32,
    })
}

fn block(rules: &[Row<'_>]) -> Block<'static> {
    let sides = rules.iter().flat_map(|rule| [rule.left, rule.right]);
    let counts = (rules.iter())
        .filter_map(|rule| rule.sides.map(|sides| [rule.count, sides.left, sides.right]));
    let periods = rules.iter().filter_map(|rule| rule.period);
    let extents = (periods.clone())
        .flat_map(|it| [it.interval.start.0.into(), it.interval.end.0.into(), it.transactions]);
    Block {
        lengths: Packed::new(sides.clone().map(|side| side.len() as u64)),
        items: Packed::new(sides.flatten().map(|item| item.index() as u64)),
        counts: pack_counts(counts.flatten()),
        periods: Packed::new(extents),
        overall_counts: pack_counts(periods.map(|period| period.overall_count)),
    }
}

fn pack_counts(counts: impl Iterator<Item = f64> + Clone) -> Counts<'static> {
    let (is_whole, values) = Packed::of_floats(counts);
    Counts { is_whole, values }
}
