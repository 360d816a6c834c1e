//! Counts of all pairs, which are the bulk of Apriori's candidates.

use std::ops::Range;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::{RankedRows, Window};
use crate::partition::add_counts;

/// Where pairs are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairStore {
    /// A flat triangular array, at 4 bytes for every pair.
    Array,
    /// A hash table, at about 12 bytes for each pair that is seen.
    Hash,
}

impl PairStore {
    /// The array for `width` ranks, unless fewer than a third of its pairs `can_occur`, or it would
    /// have more than `most` counters.
    pub fn suiting(width: usize, can_occur: u64, most: u64) -> Self {
        let pairs = pairs_among(width) as u64;
        if can_occur < pairs / 3 || pairs > most { Self::Hash } else { Self::Array }
    }

    /// The most bytes that a counter takes. A table takes them while it grows.
    pub fn peak_bytes(self) -> u64 {
        match self {
            Self::Array => 4,
            Self::Hash => 45,
        }
    }
}

impl RankedRows {
    /// The sum of the numbers of pairs in each row.
    pub fn pairs(&self) -> u64 {
        self.all().map(|number| pairs_among(self.get(number).len()) as u64).sum()
    }
}

/// Counts pairs, a window after another. Each thread has counters of its own.
#[derive(Debug)]
pub struct PairCounter {
    width: usize,
    store: PairStore,
    most: usize,
    threads: usize,
    parts: Vec<Store>,
}

impl PairCounter {
    /// Counters at 0 for `width` ranks, unless they are more than `most`. As many threads count as
    /// have room in `memory`.
    pub fn new(width: usize, store: PairStore, most: u64, memory: u64) -> Option<Self> {
        let pairs = pairs_among(width) as u64;
        let threads = memory / store.peak_bytes() / pairs.min(most).max(1);
        let [most, threads] = [most, threads].map(|it| usize::try_from(it).unwrap_or(usize::MAX));
        let fits = store == PairStore::Hash || pairs_among(width) <= most;
        fits.then_some(Self { width, store, most, threads, parts: Vec::new() })
    }

    /// Counts the pairs in `window`. False once they take too many counters.
    pub fn count(&mut self, window: &Window<'_>) -> bool {
        /// Enough rows to be worth a further set of counters.
        const ROWS_PER_THREAD: usize = 2048;
        let shares = window.split(self.threads.min(window.numbers.len().div_ceil(ROWS_PER_THREAD)));
        let new = || Store::new(self.store, self.width);
        self.parts.resize_with(shares.len().max(self.parts.len()), new);
        let parts = self.parts.par_iter_mut().zip(shares);
        parts.all(|(part, numbers)| part.count(window.rows, numbers, self.most))
    }

    /// The sums of the threads' counts, unless they take too many counters.
    pub fn finish(self) -> Option<PairCounts> {
        let sum = self.parts.into_iter().reduce(Store::merge);
        let sum = sum.unwrap_or_else(|| Store::new(self.store, self.width));
        sum.is_within(self.most).then_some(PairCounts(sum))
    }
}

/// The number of transactions that hold each pair of ranks.
#[derive(Clone, Debug)]
pub struct PairCounts(Store);

#[derive(Clone, Debug)]
enum Store {
    /// The pair `low < high` is at `pairs_among(high) + low`.
    Array {
        counts: Vec<u32>,
        width: usize,
    },
    Hash(HashMap<[u32; 2], u32>),
}

impl PairCounts {
    /// Counts every pair in one parallel pass.
    pub fn new(rows: &RankedRows, store: PairStore) -> Self {
        let counts =
            PairCounter::new(rows.width(), store, u64::MAX, u64::MAX).and_then(|mut it| {
                it.count(&Window { rows, numbers: rows.all(), granules: &[] });
                it.finish()
            });
        counts.expect("there is no limit to pass")
    }

    /// The pairs that reach `floor`, which is 1 or more, with their counts, in ascending order;
    /// unless they are more than `most`.
    pub fn at_least(&self, floor: u32, most: u64) -> Option<Vec<([u32; 2], u32)>> {
        let mut pairs = Vec::new();
        let mut keep = |pair, count| {
            if count >= floor && pairs.len() as u64 <= most {
                pairs.push((pair, count));
            }
        };
        match &self.0 {
            Store::Array { counts, width } => {
                for high in 1..*width {
                    let line = (0..).zip(&counts[pairs_among(high)..][..high]);
                    line.for_each(|(low, &count)| keep([low, high as u32], count));
                }
            }
            Store::Hash(seen) => seen.iter().for_each(|(&pair, &count)| keep(pair, count)),
        }
        pairs.sort_unstable();
        (pairs.len() as u64 <= most).then_some(pairs)
    }

    /// The number of pairs that occur.
    pub fn seen(&self) -> usize {
        match &self.0 {
            Store::Array { counts, .. } => counts.iter().filter(|&&count| count > 0).count(),
            Store::Hash(seen) => seen.len(),
        }
    }

    /// The memory that the counts take.
    pub fn bytes(&self) -> usize {
        match &self.0 {
            Store::Array { counts, .. } => size_of_val(&counts[..]),
            Store::Hash(seen) => seen.allocation_size(),
        }
    }
}

fn pairs_among(items: usize) -> usize {
    items * items.saturating_sub(1) / 2
}

impl Store {
    fn new(store: PairStore, width: usize) -> Self {
        match store {
            PairStore::Array => Self::Array { counts: vec![0; pairs_among(width)], width },
            PairStore::Hash => Self::Hash(HashMap::new()),
        }
    }

    /// False if it stopped, since there are more than `most` pairs.
    fn count(&mut self, rows: &RankedRows, numbers: Range<usize>, most: usize) -> bool {
        let rows = numbers.map(|number| rows.get(number));
        match self {
            Self::Array { counts, .. } => {
                let counts = &mut counts[..];
                for row in rows {
                    for (place, &high) in row.iter().enumerate() {
                        let line = &mut counts[pairs_among(high as usize)..];
                        row[..place].iter().for_each(|&low| line[low as usize] += 1);
                    }
                }
            }
            Self::Hash(seen) => {
                for row in rows {
                    for (place, &high) in row.iter().enumerate() {
                        if seen.len() > most {
                            return false;
                        }
                        row[..place]
                            .iter()
                            .for_each(|&low| *seen.entry([low, high]).or_default() += 1);
                    }
                }
            }
        }
        true
    }

    fn merge(mut self, other: Self) -> Self {
        match (&mut self, other) {
            (Self::Array { counts, .. }, Self::Array { counts: other, .. }) => {
                add_counts(counts, other)
            }
            (Self::Hash(seen), Self::Hash(other)) => {
                other.into_iter().for_each(|(pair, count)| *seen.entry(pair).or_default() += count)
            }
            _ => unreachable!("a counter has one kind of store"),
        }
        self
    }

    fn is_within(&self, most: usize) -> bool {
        !matches!(self, Self::Hash(seen) if seen.len() > most)
    }
}
