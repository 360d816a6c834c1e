//! Transactions as flat arrays.

use std::ops::Range;

use crate::ItemId;

/// Sets of items, stored end to end. A transaction holds no item twice; its items are in no
/// particular order, since each miner has an order of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transactions {
    /// Transaction `t` is `items[bounds[t]..bounds[t + 1]]`.
    bounds: Vec<usize>,
    items: Vec<ItemId>,
    distinct_items: usize,
}

impl Transactions {
    /// The most transactions that one data set can hold.
    pub const MAX_LEN: usize = i32::MAX as usize;

    /// Takes the arrays as they are: transaction `t` is `items[bounds[t]..bounds[t + 1]]`. The
    /// caller has removed repeats, and every id is below `distinct_items`.
    pub fn from_parts(bounds: Vec<usize>, items: Vec<ItemId>, distinct_items: usize) -> Self {
        assert_eq!((bounds.first(), bounds.last()), (Some(&0), Some(&items.len())));
        assert!(bounds.len() - 1 <= Self::MAX_LEN, "too many transactions");
        debug_assert!(items.iter().all(|item| item.index() < distinct_items));
        Self { bounds, items, distinct_items }
    }

    /// The number of transactions, empty ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there are no transactions.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The size of the catalog that the ids belong to.
    pub fn distinct_items(&self) -> usize {
        self.distinct_items
    }

    /// The items of one transaction.
    #[inline]
    pub fn get(&self, number: usize) -> &[ItemId] {
        self.items_in(number..number + 1)
    }

    /// The items of a run of transactions, end to end.
    #[inline]
    pub fn items_in(&self, numbers: Range<usize>) -> &[ItemId] {
        &self.items[self.bounds[numbers.start]..self.bounds[numbers.end]]
    }

    /// The sum of the transactions' sizes.
    pub fn occurrences(&self) -> usize {
        self.items.len()
    }

    /// Every transaction, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[ItemId]> + Clone {
        self.range(0..self.len())
    }

    /// A run of transactions, in order.
    #[inline]
    pub fn range(&self, numbers: Range<usize>) -> impl ExactSizeIterator<Item = &[ItemId]> + Clone {
        self.bounds[numbers.start..=numbers.end]
            .windows(2)
            .map(|ends| &self.items[ends[0]..ends[1]])
    }

    /// The same transactions in another catalog, where item `i` has become `new_ids[i]`.
    pub fn renamed(mut self, new_ids: &[ItemId], distinct_items: usize) -> Self {
        self.items.iter_mut().for_each(|item| *item = new_ids[item.index()]);
        Self::from_parts(self.bounds, self.items, distinct_items)
    }

    /// Sorts `keys`, of which each transaction has one, and the transactions with them.
    pub fn in_order_of<K: Copy + Ord>(&self, keys: &mut [K]) -> Self {
        self.select(sort_keys(keys))
    }

    /// The transactions with these numbers, in this order.
    pub fn select(&self, numbers: impl IntoIterator<Item = usize>) -> Self {
        let (mut bounds, mut items) = (vec![0], Vec::with_capacity(self.items.len()));
        for number in numbers {
            items.extend_from_slice(self.get(number));
            bounds.push(items.len());
        }
        Self::from_parts(bounds, items, self.distinct_items)
    }
}

/// Sorts the keys of some transactions, and gives the number that each had. Ties keep their order.
pub(crate) fn sort_keys<K: Copy + Ord>(
    keys: &mut [K],
) -> impl Iterator<Item = usize> + Clone + use<K> {
    let mut order = Vec::from_iter(0..keys.len() as u32);
    order.sort_by_key(|&number| keys[number as usize]);
    let sorted = Vec::from_iter(order.iter().map(|&number| keys[number as usize]));
    keys.copy_from_slice(&sorted);
    order.into_iter().map(|number| number as usize)
}

/// Builds [`Transactions`] one at a time, dropping repeated items.
#[derive(Clone, Debug)]
pub struct TransactionsBuilder {
    bounds: Vec<usize>,
    items: Vec<ItemId>,
    /// For each item, one more than the number of the last transaction that held it.
    last_seen: Vec<u32>,
}

impl TransactionsBuilder {
    /// A builder for items of a catalog of this size.
    pub fn new(distinct_items: usize) -> Self {
        Self { bounds: vec![0], items: Vec::new(), last_seen: vec![0; distinct_items] }
    }

    /// Adds a transaction.
    pub fn push(&mut self, items: impl IntoIterator<Item = ItemId>) {
        let stamp = self.bounds.len() as u32;
        for item in items {
            if std::mem::replace(&mut self.last_seen[item.index()], stamp) != stamp {
                self.items.push(item);
            }
        }
        self.bounds.push(self.items.len());
    }

    /// The transactions added so far.
    pub fn finish(self) -> Transactions {
        Transactions::from_parts(self.bounds, self.items, self.last_seen.len())
    }
}
