//! A data set as the header and blocks of a snapshot.

use std::io::{self, Write};
use std::iter::empty;
use std::ops::Range;

use basketry_model::{Clock, Dataset, Series};
use rayon::prelude::*;

use super::{Block, BlockEntry, ClockEntry, Column, Header, NumericEntry, SIGNATURE};
use crate::container::{CatalogEntry, Packed, frame};

/// The numbers in a block: few enough that it is checked and unpacked within a core's own cache.
const BLOCK_SIZE: usize = 1 << 15;
/// Each numeric attribute has an entry in each block, which must not outweigh its values.
const LEAST_SIZE_PER_NUMERIC: usize = 64;
/// The blocks that are encoded in parallel before any of them is written.
const BATCH: usize = 64;

/// Writes `data`, which has no terms yet.
pub(crate) fn write(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    write_in_blocks(data, BLOCK_SIZE.max(data.numbers().len() * LEAST_SIZE_PER_NUMERIC), out)
}

pub(super) fn write_in_blocks(data: &Dataset, size: usize, out: &mut impl Write) -> io::Result<()> {
    let blocks = cut(data, size);
    SIGNATURE.write(out)?;
    out.write_all(&header(data, &blocks)?)?;
    for batch in blocks.chunks(BATCH) {
        let frames: Vec<_> = batch.par_iter().map(|rows| frame(&block(data, rows))).collect();
        frames.into_iter().try_for_each(|frame| out.write_all(&frame?))?;
    }
    Ok(())
}

/// Runs of transactions with about `size` numbers each.
fn cut(data: &Dataset, size: usize) -> Vec<Range<usize>> {
    let transactions = data.transactions();
    let values: usize = data.numbers().iter().map(|it| it.values.values().len()).sum();
    let besides_items = 1 + values / transactions.len().max(1);
    let (mut blocks, mut start, mut filled) = (Vec::new(), 0, 0);
    for (end, items) in (1..).zip(transactions.iter()) {
        filled += items.len() + besides_items;
        if filled >= size || end == transactions.len() {
            blocks.push(start..end);
            (start, filled) = (end, 0);
        }
    }
    blocks
}

fn header(data: &Dataset, blocks: &[Range<usize>]) -> io::Result<Vec<u8>> {
    let numbers = data.numbers().iter().map(|it| NumericEntry {
        name: &it.name,
        values: it.values.values().len() as u32,
        is_dense: it.values.transactions().is_none(),
    });
    let blocks = blocks.iter().map(|rows| BlockEntry {
        transactions: rows.len() as u32,
        items: data.transactions().items_in(rows.clone()).len() as u64,
    });
    frame(&Header {
        catalog: CatalogEntry::new(data.catalog()),
        numbers: numbers.collect(),
        clock: match data.times().map(|times| times.clock) {
            None => ClockEntry::None,
            Some(Clock::Integer) => ClockEntry::Integer,
            Some(Clock::Civil) => ClockEntry::Civil,
        },
        blocks: blocks.collect(),
    })
}

fn block(data: &Dataset, rows: &Range<usize>) -> Block<'static> {
    let transactions = data.transactions().range(rows.clone());
    let mut items = Vec::new();
    for transaction in transactions.clone() {
        let start = items.len();
        items.extend_from_slice(transaction);
        items[start..].sort_unstable();
    }
    let times = data.times().map_or(&[][..], |times| &times.values[rows.clone()]);
    let first_time = times.first().map_or(0, |time| time.0);
    let numbers = (0..).zip(data.numbers());
    Block {
        lengths: Packed::new(transactions.map(|items| items.len() as u64)),
        items: Packed::of_items(&items),
        first_time,
        delays: Packed::new(times.iter().map(|time| time.0.abs_diff(first_time))),
        columns: numbers.filter_map(|(place, it)| column(place, &it.values, rows)).collect(),
    }
}

fn column(numeric: u32, series: &Series<f64>, rows: &Range<usize>) -> Option<Column<'static>> {
    let (places, rows) = match series.transactions() {
        None => (rows.clone(), Packed::new(empty())),
        Some(all) => {
            let before = |limit| all.partition_point(|&row| (row as usize) < limit);
            let places = before(rows.start)..before(rows.end);
            let own = all[places.clone()].iter().map(|&row| u64::from(row) - rows.start as u64);
            (places, Packed::new(own))
        }
    };
    let (is_whole, values) = Packed::of_floats(series.values()[places.clone()].iter().copied());
    let earlier = places.start as u32;
    (!places.is_empty()).then_some(Column { numeric, earlier, rows, is_whole, values })
}
