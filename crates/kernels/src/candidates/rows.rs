//! Transactions as the level-wise miners read them: renumbered densely, and sorted.

use std::ops::Range;

use basketry_model::{Dataset, Granule, ItemId, Transactions};
use rayon::prelude::*;

use crate::partition::shares;
use crate::series::series_of;

/// Each transaction as the ascending *ranks* of its items: their positions in a chosen list.
#[derive(Clone, Debug)]
pub struct RankedRows {
    bounds: Vec<usize>,
    ranks: Vec<u32>,
    /// One for each rank, if there are fuzzy terms.
    memberships: Vec<f32>,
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
        let mut rows = Self {
            bounds: vec![0],
            ranks: Vec::new(),
            memberships: Vec::new(),
            width: items.len(),
        };
        for (ends, ranks) in
            shares(0..transactions.len()).into_par_iter().map(rank).collect::<Vec<_>>()
        {
            rows.bounds.extend(ends.iter().map(|end| end + rows.ranks.len()));
            rows.ranks.extend(ranks);
        }
        rows
    }

    /// The same for items that may be fuzzy terms. A row holds those whose membership is above 0.
    pub fn with_terms(data: &Dataset, items: &[ItemId]) -> Self {
        if data.memberships().is_none() {
            return Self::new(data.transactions(), items);
        }
        let columns = series_of(data, items.iter().copied());
        let cells = (0..).zip(&columns).flat_map(|(rank, series)| {
            let present = series.iter().filter(|&(_, membership)| membership > 0.0);
            present.map(move |(number, membership)| (number as usize, rank, membership))
        });
        let mut bounds = vec![0; data.transactions().len() + 1];
        cells.clone().for_each(|(number, ..)| bounds[number + 1] += 1);
        let total = bounds.iter_mut().fold(0, |start, len| start + std::mem::replace(len, start));
        let (mut ranks, mut memberships) = (vec![0; total], vec![0.0; total]);
        cells.for_each(|(number, rank, membership)| {
            let place = &mut bounds[number + 1];
            (ranks[*place], memberships[*place]) = (rank, membership);
            *place += 1;
        });
        Self { bounds, ranks, memberships, width: items.len() }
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

    /// Empty when all are 1.
    #[inline]
    pub(super) fn memberships(&self, number: usize) -> &[f32] {
        self.memberships.get(self.bounds[number]..self.bounds[number + 1]).unwrap_or_default()
    }
}

/// Some consecutive rows, which are counted together.
#[derive(Clone, Debug)]
pub struct Window<'a> {
    /// The rows that it opens on.
    pub rows: &'a RankedRows,
    /// Which of them it shows.
    pub numbers: Range<usize>,
    /// The granule of each of `rows`, if time matters.
    pub granules: &'a [Granule],
}

impl Window<'_> {
    /// Its numbers, in a run for each of at most so many `threads`.
    pub(super) fn split(&self, threads: usize) -> Vec<Range<usize>> {
        let shares = shares(self.numbers.clone());
        let together = shares.chunks(shares.len().div_ceil(threads.max(1)).max(1));
        together.map(|shares| shares[0].start..shares[shares.len() - 1].end).collect()
    }
}
