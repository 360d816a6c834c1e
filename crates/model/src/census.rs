//! What one pass over a data set finds out. It adds up, so parts can be counted anywhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Axis, Block, Catalog, Granularity, ItemId, Time};

const SECONDS_PER_DAY: i64 = 86_400;

/// How every pass of one query sees the transactions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// The size of a granule, if time matters. It suits the data's clock.
    pub granularity: Option<Granularity>,
    /// Transactions with more items than this are left out.
    pub max_size: Option<usize>,
}

impl View {
    /// Whether a transaction of these items is part of the data.
    #[inline]
    pub fn admits(self, items: &[ItemId]) -> bool {
        self.max_size.is_none_or(|most| items.len() <= most)
    }
}

/// The counts of items, their first and last times, and the totals of granules.
#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    /// The names of the items.
    pub catalog: Arc<Catalog>,
    /// How the transactions were seen.
    pub view: View,
    /// How many transactions have each number of items, those that the view leaves out included.
    pub sizes: Vec<u64>,
    /// How many transactions hold each item.
    pub counts: Vec<u64>,
    /// Each item's earliest and latest time, or [`UNSEEN`](Self::UNSEEN). Empty if time is ignored.
    pub seen: Vec<[Time; 2]>,
    /// The transactions in each granule that has any, by its first instant.
    pub totals: BTreeMap<Time, u64>,
    /// Whether any time is other than midnight.
    pub has_times_of_day: bool,
}

impl Census {
    /// The earliest and the latest time of an item that occurs nowhere.
    pub const UNSEEN: [Time; 2] = [Time(i64::MAX), Time(i64::MIN)];

    /// That of no transactions.
    pub fn new(catalog: Arc<Catalog>, view: View) -> Self {
        Self {
            view,
            sizes: Vec::new(),
            counts: vec![0; catalog.len()],
            seen: vec![Self::UNSEEN; view.granularity.map_or(0, |_| catalog.len())],
            totals: BTreeMap::new(),
            has_times_of_day: false,
            catalog,
        }
    }

    /// The number of transactions that the view admits.
    pub fn transactions(&self) -> u64 {
        self.admitted_sizes().iter().sum()
    }

    /// The sum of their sizes.
    pub fn occurrences(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// How many of them have each number of items.
    pub fn admitted_sizes(&self) -> &[u64] {
        self.view.max_size.and_then(|most| self.sizes.get(..=most)).unwrap_or(&self.sizes)
    }

    /// Counts a block, which has times if the view has a granularity.
    pub fn add(&mut self, block: &Block) {
        for items in block.transactions.iter() {
            self.add_size(items.len(), 1);
            if self.view.admits(items) {
                items.iter().for_each(|item| self.counts[item.index()] += 1);
            }
        }
        let Some(granularity) = self.view.granularity else { return };
        let (mut run, mut length) = (0, 0);
        let numbers = granularity.numbers(&block.times);
        for ((items, &time), number) in block.transactions.iter().zip(&block.times).zip(numbers) {
            if !self.view.admits(items) {
                continue;
            }
            items.iter().for_each(|item| widen(&mut self.seen[item.index()], [time; 2]));
            self.has_times_of_day |= time.0 % SECONDS_PER_DAY != 0;
            if number != run && length > 0 {
                self.add_total(granularity.bounds(run)[0], std::mem::take(&mut length));
            }
            (run, length) = (number, length + 1);
        }
        if length > 0 {
            self.add_total(granularity.bounds(run)[0], length);
        }
    }

    /// Adds the census of other transactions, with the same catalog and view.
    pub fn merge(&mut self, other: &Self) {
        other.sizes.iter().enumerate().for_each(|(size, &count)| self.add_size(size, count));
        self.counts.iter_mut().zip(&other.counts).for_each(|(sum, count)| *sum += count);
        self.seen.iter_mut().zip(&other.seen).for_each(|(seen, &other)| widen(seen, other));
        other.totals.iter().for_each(|(&start, &total)| self.add_total(start, total));
        self.has_times_of_day |= other.has_times_of_day;
    }

    #[inline]
    fn add_size(&mut self, size: usize, count: u64) {
        if size >= self.sizes.len() {
            self.sizes.resize(size + 1, 0);
        }
        self.sizes[size] += count;
    }

    fn add_total(&mut self, start: Time, total: u64) {
        *self.totals.entry(start).or_default() += total;
        // No axis is this long. Its ends are enough to say so.
        if self.totals.len() > Axis::MAX_LEN as usize {
            let ends = [self.totals.pop_first(), self.totals.pop_last()];
            self.totals = ends.into_iter().flatten().collect();
        }
    }
}

#[inline]
fn widen(seen: &mut [Time; 2], [first, last]: [Time; 2]) {
    *seen = [seen[0].min(first), seen[1].max(last)];
}
