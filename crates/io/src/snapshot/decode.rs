//! A snapshot as a data set. Each block is unpacked straight into its place in the final arrays,
//! and all that a miner relies on is checked, since a right checksum is easy to forge.

use std::io::Read;
use std::sync::{Mutex, PoisonError};

use basketry_model::{Clock, Dataset, ItemId, Numeric, Series, Time, Times, Transactions};
use rayon::prelude::*;

use super::{Block, BlockEntry, ClockEntry, Column, Header, NumericEntry, SIGNATURE};
use crate::container::{Fault, Frame, Frames, ensure};
use crate::lock::lock;
use crate::read::Size;

pub(super) const OUT_OF_ORDER: &str = "the times are out of order";

/// With fewer blocks than this for each, more threads would wake only to find the work done.
const BLOCKS_PER_THREAD: usize = 4;

/// Reads a snapshot of `size` bytes, on the threads of the current pool.
pub(crate) fn read(input: impl Read + Send, size: u64) -> Result<Dataset, Fault> {
    let (mut frames, mut frame) = (Frames::open(input, size, SIGNATURE)?, Frame::default());
    frames.next_into(&mut frame)?;
    let header: Header<'_> = frame.decode()?;
    let catalog = header.catalog.to_catalog()?;
    let mut arrays = Arrays::new(measure(&header, frames.unread())?)?;
    let drafts: Vec<_> = header.numbers.iter().map(|it| Mutex::new(Draft::new(it))).collect();

    let queue = Mutex::new((frames, arrays.slots(&header.blocks).into_iter()));
    let work = |_| {
        let mut frame = Frame::default();
        loop {
            let slot = {
                let (frames, slots) = &mut *lock(&queue);
                let Some(slot) = slots.next() else { return Ok(()) };
                // What follows a frame that cannot be read would only give a misleading error.
                frames.next_into(&mut frame).inspect_err(|_| *slots = Default::default())?;
                slot
            };
            slot.fill(&frame.decode()?, catalog.len(), &drafts)?;
        }
    };
    let threads = (header.blocks.len() / BLOCKS_PER_THREAD).clamp(1, rayon::current_num_threads());
    (0..threads).into_par_iter().try_for_each::<_, Result<(), Fault>>(work)?;
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).0.finish()?;

    let Arrays { bounds, items, times } = arrays;
    let transactions = Transactions::from_parts(bounds, items, catalog.len());
    let numbers = (header.numbers.iter().zip(&drafts))
        .filter(|(entry, _)| entry.values > 0)
        .map(|(entry, draft)| std::mem::take(&mut *lock(draft)).finish(entry, transactions.len()))
        .collect::<Result<_, _>>()?;
    let data = Dataset::new(catalog, transactions).with_numbers(numbers);
    let Some(clock) = header.clock.into() else { return Ok(data) };
    check_times(clock, &times)?;
    Ok(data.with_times(Times { clock, values: times }))
}

pub(super) fn check_times(clock: Clock, times: &[Time]) -> Result<(), Fault> {
    ensure(times.is_sorted(), OUT_OF_ORDER)?;
    let mut extremes = times.first().into_iter().chain(times.last());
    let are_dates = extremes.all(|&time| Time::from_civil(time.to_civil()) == time);
    ensure(clock == Clock::Integer || are_dates, "a time is outside the calendar")
}

/// What `header` says that the `unread` bytes after it hold.
pub(super) fn measure(header: &Header<'_>, unread: u64) -> Result<Size, Fault> {
    let transactions: u128 = header.blocks.iter().map(|it| u128::from(it.transactions)).sum();
    let items: u128 = header.blocks.iter().map(|it| u128::from(it.items)).sum();
    let numbers: u128 = header.numbers.iter().map(|it| u128::from(it.values)).sum();
    // Each of these takes at least a byte of the file.
    if transactions + items + numbers > u128::from(unread) {
        return Err(Fault::Truncated);
    }
    let [transactions, items, numbers] = [transactions, items, numbers].map(|it| it as usize);
    let times = if header.clock == ClockEntry::None { 0 } else { transactions };
    Ok(Size { transactions, items, times, numbers, scaffolding: 0 })
}

/// The arrays of a data set, or of one block.
pub(super) struct Arrays {
    pub(super) bounds: Vec<usize>,
    pub(super) items: Vec<ItemId>,
    pub(super) times: Vec<Time>,
}

impl Arrays {
    pub(super) fn new(Size { transactions, items, times, .. }: Size) -> Result<Self, Fault> {
        ensure(transactions <= Transactions::MAX_LEN, "there are too many transactions")?;
        // Zeroed integers come untouched from the allocator and are renamed in place, so each
        // page is first written by the thread that fills it.
        Ok(Self {
            bounds: vec![0; transactions + 1],
            items: vec![0u32; items].into_iter().map(|id| ItemId::new(id as usize)).collect(),
            times: vec![0; times].into_iter().map(Time).collect(),
        })
    }

    pub(super) fn slots(&mut self, blocks: &[BlockEntry]) -> Vec<Slot<'_>> {
        let (mut ends, mut items, mut times) =
            (&mut self.bounds[1..], &mut self.items[..], &mut self.times[..]);
        let (mut first_row, mut first_item) = (0, 0);
        let slots = blocks.iter().map(|block| {
            let (rows, length) = (block.transactions as usize, block.items as usize);
            let slot = Slot {
                first_row,
                first_item,
                ends: ends.split_off_mut(..rows).unwrap_or_default(),
                items: items.split_off_mut(..length).unwrap_or_default(),
                times: times.split_off_mut(..rows).unwrap_or_default(),
            };
            (first_row, first_item) = (first_row + block.transactions, first_item + length);
            slot
        });
        slots.collect()
    }
}

/// One block's part of the [`Arrays`].
pub(super) struct Slot<'a> {
    first_row: u32,
    first_item: usize,
    ends: &'a mut [usize],
    items: &'a mut [ItemId],
    times: &'a mut [Time],
}

impl Slot<'_> {
    pub(super) fn fill(
        self,
        block: &Block<'_>,
        names: usize,
        drafts: &[Mutex<Draft>],
    ) -> Result<(), Fault> {
        let Self { first_row, first_item, ends, items, times } = self;
        block.items.unpack(items, |id| ItemId::new(id as usize))?;
        let is_named = |all, item: &ItemId| all & ((item.index() as u32) < names as u32);
        ensure(items.iter().fold(true, is_named), "an item has no name")?;

        // Items ascend in each transaction if every fall is where one meets the next.
        let pairs = items.iter().zip(items.get(1..).unwrap_or_default());
        let falls: u32 = pairs.map(|(item, next)| u32::from(item >= next)).sum();
        let (mut end, mut falls_between) = (0usize, 0);
        block.lengths.unpack(ends, |length| {
            end = end.saturating_add(length as usize);
            if length > 0 && end < items.len() {
                falls_between += u32::from(items[end - 1] >= items[end]);
            }
            first_item.wrapping_add(end)
        })?;
        ensure(end == items.len(), "the lengths do not add up")?;
        ensure(falls == falls_between, "a transaction's items are out of order")?;

        block.delays.unpack(times, |delay| Time(block.first_time.wrapping_add_unsigned(delay)))?;
        block.columns.iter().try_for_each(|column| {
            let draft = drafts.get(column.numeric as usize);
            lock(draft.ok_or(Fault::Damaged("a number has no name"))?).fill(column, first_row)
        })
    }
}

/// A numeric attribute while the blocks come in, in any order.
#[derive(Default)]
pub(super) struct Draft {
    /// Empty if it is dense.
    rows: Vec<u32>,
    values: Vec<f64>,
    filled: usize,
}

impl Draft {
    fn new(entry: &NumericEntry<'_>) -> Self {
        let length = entry.values as usize;
        let rows = vec![0; if entry.is_dense { 0 } else { length }];
        Self { rows, values: vec![0.0; length], filled: 0 }
    }

    fn fill(&mut self, column: &Column<'_>, first_row: u32) -> Result<(), Fault> {
        let places = column.earlier as usize..column.earlier as usize + column.values.len();
        let rows = self.rows.get_mut(places.clone()).unwrap_or_default();
        column.rows.unpack(rows, |row| first_row.wrapping_add(row as u32))?;
        let values = self.values.get_mut(places).unwrap_or_default();
        self.filled += values.len();
        column.values.unpack_floats(values, column.is_whole)
    }

    fn finish(self, entry: &NumericEntry<'_>, transactions: usize) -> Result<Numeric, Fault> {
        let Self { rows, values, filled } = self;
        let fits = match rows.last() {
            None => values.len() == transactions,
            Some(&last) => (last as usize) < transactions && rows.is_sorted_by(|a, b| a < b),
        };
        ensure(fits && filled == values.len(), "the numbers do not fit the transactions")?;
        let values =
            if entry.is_dense { Series::dense(values) } else { Series::sparse(rows, values) };
        Ok(Numeric { name: entry.name.to_owned(), values })
    }
}
