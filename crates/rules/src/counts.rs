//! Where the counts of a rule's two sides come from.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use basketry_kernels::Covers;
use basketry_model::{Dataset, Interval, ItemId, Precision, Rows, Timeline};
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::slots::Slots;

/// Knows the count of every subset of some itemsets.
pub trait Counts: Sync {
    /// The count of the sorted `items`, within `interval` or else over all the data.
    fn count(&self, items: &[ItemId], interval: Option<Interval>) -> f64;
}

/// Whether the product of the counts `has` is at least that of `needs`: exactly, if they are whole.
#[inline]
pub(crate) fn reaches(precision: Precision, has: [f64; 2], needs: [f64; 2]) -> bool {
    match precision {
        Precision::Whole => {
            let product = |[a, b]: [f64; 2]| u128::from(a as u64) * u128::from(b as u64);
            product(has) >= product(needs)
        }
        Precision::Fuzzy => has[0] * has[1] >= precision.ease(needs[0] * needs[1]),
    }
}

/// Looks counts up among the itemsets themselves, which is quickest.
#[derive(Clone, Debug)]
pub struct Index<'a> {
    counts: HashMap<&'a [ItemId], f64>,
}

impl<'a> Index<'a> {
    /// Indexes `itemsets`, which must have no periods and include every subset of each, as all
    /// the frequent itemsets up to some length do. Looking up any other itemset panics.
    pub fn new(itemsets: &'a Rows) -> Self {
        Self { counts: itemsets.iter().map(|row| (row.left, row.count)).collect() }
    }
}

impl Counts for Index<'_> {
    #[inline]
    fn count(&self, items: &[ItemId], _: Option<Interval>) -> f64 {
        self.counts[items]
    }
}

/// Counts in the data again. That serves any itemsets, and any interval.
#[derive(Debug)]
pub struct Recount<'a> {
    covers: Covers<'a>,
    data: &'a Dataset,
    timeline: Option<&'a Timeline>,
    slots: Option<Slots<'a>>,
    memo: Memo,
}

impl<'a> Recount<'a> {
    /// Prepares to count the subsets of `itemsets`, whose periods, if any, lie on `timeline`.
    pub fn new(data: &'a Dataset, timeline: Option<&'a Timeline>, itemsets: &Rows) -> Self {
        let items = itemsets.iter().flat_map(|row| row.left).copied();
        Self { covers: Covers::new(data, items), data, timeline, slots: None, memo: Memo::new() }
    }

    /// Counts each side of `itemsets` only once, given that they all hold the sorted `required`.
    pub fn around(self, itemsets: &'a Rows, required: &'a [ItemId]) -> Self {
        let slots = self.timeline.is_none().then(|| Slots::new(itemsets, required)).flatten();
        Self { slots, ..self }
    }
}

impl Counts for Recount<'_> {
    #[inline]
    fn count(&self, items: &[ItemId], interval: Option<Interval>) -> f64 {
        match self.timeline.zip(interval) {
            Some((timeline, interval)) => {
                let runs = timeline.runs(interval).into_iter().filter(|run| !run.is_empty());
                runs.fold(0.0, |sum, run| sum + self.count_in(items, run))
            }
            None => self.count_in(items, 0..self.data.transactions().len()),
        }
    }
}

impl Recount<'_> {
    #[inline]
    fn count_in(&self, items: &[ItemId], range: Range<usize>) -> f64 {
        let count = || self.covers.count(items, range.clone());
        // Few itemsets share an interval, and bits are counted about as fast as they are looked up.
        if self.timeline.is_some() && self.data.precision() == Precision::Whole {
            return count();
        }
        let slotted = self.slots.as_ref().and_then(|slots| slots.get_or(items, count));
        slotted.unwrap_or_else(|| self.memo.get_or((items, range.clone()), count))
    }
}

/// The counts that were asked for lately. All workers share it, and seldom meet in one shard.
#[derive(Debug)]
struct Memo {
    hasher: DefaultHashBuilder,
    shards: Vec<Mutex<HashTable<Remembered>>>,
}

#[derive(Debug)]
struct Remembered {
    items: Box<[ItemId]>,
    range: Range<usize>,
    count: f64,
}

impl Memo {
    const SHARDS: usize = 64;
    /// A shard that reaches this size starts afresh.
    const MOST_IN_SHARD: usize = 14_000;

    fn new() -> Self {
        let shards = std::iter::repeat_with(Mutex::default).take(Self::SHARDS).collect();
        Self { hasher: DefaultHashBuilder::default(), shards }
    }

    fn get_or(&self, key: (&[ItemId], Range<usize>), count: impl FnOnce() -> f64) -> f64 {
        let hash = self.hasher.hash_one(&key);
        // The table itself uses the highest and the lowest bits.
        let shard = &self.shards[(hash >> 32) as usize % Self::SHARDS];
        let lock = || shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().find(hash, |known| known.key() == key) {
            return known.count;
        }
        let count = count();
        let mut table = lock();
        if table.len() >= Self::MOST_IN_SHARD {
            table.clear();
        }
        let entry = Remembered { items: key.0.into(), range: key.1, count };
        table.insert_unique(hash, entry, |known| self.hasher.hash_one(known.key()));
        count
    }
}

impl Remembered {
    fn key(&self) -> (&[ItemId], Range<usize>) {
        (&self.items, self.range.clone())
    }
}
