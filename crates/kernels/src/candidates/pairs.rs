//! Counts of all pairs, which are the bulk of Apriori's candidates.

use hashbrown::HashMap;

use super::RankedRows;
use crate::count_partitioned;

/// Where pairs are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairStore {
    /// A flat triangular array, at 4 bytes for every pair.
    Array,
    /// A hash table, at about 12 bytes for each pair that is seen.
    Hash,
}

impl PairStore {
    /// The array, unless fewer than a third of the pairs can occur in `rows`, or it would have
    /// more than `most` counters.
    pub fn suiting(rows: &RankedRows, most: u64) -> Self {
        let can_occur: u64 =
            rows.all().map(|number| pairs_among(rows.get(number).len()) as u64).sum();
        let pairs = pairs_among(rows.width()) as u64;
        if can_occur < pairs / 3 || pairs > most { Self::Hash } else { Self::Array }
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
        Self(match store {
            PairStore::Array => Store::Array { counts: count_in_array(rows), width: rows.width() },
            PairStore::Hash => Store::Hash(count_in_table(rows, usize::MAX)),
        })
    }

    /// The same, unless it takes more than `most` counters.
    pub fn within(rows: &RankedRows, store: PairStore, most: u64) -> Option<Self> {
        let most = usize::try_from(most).unwrap_or(usize::MAX);
        match store {
            PairStore::Array => (pairs_among(rows.width()) <= most).then(|| Self::new(rows, store)),
            PairStore::Hash => Some(count_in_table(rows, most))
                .filter(|seen| seen.len() <= most)
                .map(|seen| Self(Store::Hash(seen))),
        }
    }

    /// The pairs that reach `floor`, which is 1 or more, with their counts, in ascending order.
    pub fn at_least(&self, floor: u32) -> Vec<([u32; 2], u32)> {
        let mut pairs = Vec::new();
        match &self.0 {
            Store::Array { counts, width } => {
                for high in 1..*width {
                    let line = (0..).zip(&counts[pairs_among(high)..][..high]);
                    pairs.extend(
                        line.filter(|&(_, &count)| count >= floor)
                            .map(|(low, &count)| ([low, high as u32], count)),
                    );
                }
            }
            Store::Hash(seen) => pairs.extend(
                seen.iter()
                    .map(|(&pair, &count)| (pair, count))
                    .filter(|&(_, count)| count >= floor),
            ),
        }
        pairs.sort_unstable();
        pairs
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

fn count_in_array(rows: &RankedRows) -> Vec<u32> {
    count_partitioned(
        rows.all(),
        || vec![0u32; pairs_among(rows.width())],
        |counts, numbers| {
            for row in numbers.map(|number| rows.get(number)) {
                for (place, &high) in row.iter().enumerate() {
                    let line = &mut counts[pairs_among(high as usize)..];
                    row[..place].iter().for_each(|&low| line[low as usize] += 1);
                }
            }
        },
        crate::partition::add_counts,
    )
}

/// Stops counting once there are more than `most` pairs.
fn count_in_table(rows: &RankedRows, most: usize) -> HashMap<[u32; 2], u32> {
    count_partitioned(
        rows.all(),
        HashMap::new,
        |seen, numbers| {
            for row in numbers.map(|number| rows.get(number)) {
                for (place, &high) in row.iter().enumerate() {
                    if seen.len() > most {
                        return;
                    }
                    row[..place].iter().for_each(|&low| *seen.entry([low, high]).or_default() += 1);
                }
            }
        },
        |seen, other| {
            other.into_iter().for_each(|(pair, count)| *seen.entry(pair).or_default() += count)
        },
    )
}
