//! Where the counts of a rule's two sides come from.

use basketry_kernels::Covers;
use basketry_model::{Interval, ItemId, Rows, Timeline, Transactions};
use hashbrown::HashMap;

/// Knows the count of every subset of some itemsets.
pub trait Counts: Sync {
    /// The count of the sorted `items`, within `interval` or else over all the data.
    fn count(&self, items: &[ItemId], interval: Option<Interval>) -> f64;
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
#[derive(Clone, Debug)]
pub struct Recount<'a> {
    covers: Covers,
    transactions: usize,
    timeline: Option<&'a Timeline>,
}

impl<'a> Recount<'a> {
    /// Prepares to count the subsets of `itemsets`, whose periods, if any, lie on `timeline`.
    pub fn new(
        transactions: &Transactions,
        timeline: Option<&'a Timeline>,
        itemsets: &Rows,
    ) -> Self {
        let items = itemsets.iter().flat_map(|row| row.left).copied();
        Self {
            covers: Covers::new(transactions, items),
            transactions: transactions.len(),
            timeline,
        }
    }
}

impl Counts for Recount<'_> {
    #[inline]
    fn count(&self, items: &[ItemId], interval: Option<Interval>) -> f64 {
        let range = match self.timeline.zip(interval) {
            Some((timeline, interval)) => timeline.transactions(interval),
            None => 0..self.transactions,
        };
        self.covers.count(items, range) as f64
    }
}
