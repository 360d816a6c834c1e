//! Transactions as the level-wise miners read them: renumbered densely, and sorted.

use std::ops::Range;

use basketry_model::{ItemId, Transactions};
use rayon::prelude::*;

use crate::partition::shares;

/// Each transaction as the ascending *ranks* of its items: their positions in a chosen list.
#[derive(Clone, Debug)]
pub struct RankedRows {
    bounds: Vec<usize>,
    ranks: Vec<u32>,
    width: usize,
}

impl RankedRows {
    /// Keeps only `items`. A transaction that this empties stays.
    pub fn new(transactions: &Transactions, items: &[ItemId]) -> Self {
        let mut rank_of = vec![None; transactions.distinct_items()];
        (0..).zip(items).for_each(|(rank, item)| rank_of[item.index()] = Some(rank));
        let rank = |numbers: Range<usize>| {
            let mut ranks = Vec::with_capacity(transactions.items_in(numbers.clone()).len());
            let ends = transactions.range(numbers).map(|items| {
                let start = ranks.len();
                ranks.extend(items.iter().filter_map(|item| rank_of[item.index()]));
                ranks[start..].sort_unstable();
                ranks.len()
            });
            (ends.collect::<Vec<usize>>(), ranks)
        };
        let mut rows = Self { bounds: vec![0], ranks: Vec::new(), width: items.len() };
        for (ends, ranks) in
            shares(0..transactions.len()).into_par_iter().map(rank).collect::<Vec<_>>()
        {
            rows.bounds.extend(ends.iter().map(|end| end + rows.ranks.len()));
            rows.ranks.extend(ranks);
        }
        rows
    }

    /// The numbers of all the transactions.
    pub fn all(&self) -> Range<usize> {
        0..self.bounds.len() - 1
    }

    /// The number of ranks.
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> &[u32] {
        &self.ranks[self.bounds[number]..self.bounds[number + 1]]
    }
}
