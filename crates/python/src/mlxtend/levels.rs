//! Itemsets as column numbers, in the order of mlxtend's `apriori`: by length, then by column.

use basketry::model::{Flow, Row, Sink};
use rayon::prelude::*;

/// A sink that files itemsets by their length.
pub(super) struct Levels<'a> {
    /// The column of each item.
    columns: &'a [u32],
    /// Those of one item come first.
    levels: Vec<Level>,
}

/// The itemsets of one length.
pub(super) struct Level {
    length: usize,
    /// For each itemset, its sorted columns and then its count.
    records: Vec<u32>,
}

impl<'a> Levels<'a> {
    pub(super) fn new(columns: &'a [u32]) -> Self {
        Self { columns, levels: Vec::new() }
    }

    pub(super) fn into_sorted(self) -> Vec<Level> {
        let bits = self.columns.iter().max().map_or(0, |&last| last.max(1).ilog2()) + 1;
        self.levels.into_par_iter().map(|level| level.sorted(bits)).collect()
    }

    fn records(&mut self, length: usize) -> &mut Vec<u32> {
        while self.levels.len() < length {
            self.levels.push(Level { length: self.levels.len() + 1, records: Vec::new() });
        }
        &mut self.levels[length - 1].records
    }
}

impl Sink for Levels<'_> {
    fn fork(&self) -> Self {
        Self::new(self.columns)
    }

    fn push(&mut self, row: &Row<'_>) -> Flow {
        let columns = self.columns;
        let records = self.records(row.left.len());
        let start = records.len();
        records.extend(row.left.iter().map(|item| columns[item.index()]));
        records[start..].sort_unstable();
        records.push(row.count as u32);
        Flow::Continue(())
    }

    fn merge(&mut self, other: Self) {
        for mut level in other.levels {
            let records = self.records(level.length);
            if records.len() < level.records.len() {
                std::mem::swap(records, &mut level.records);
            }
            records.append(&mut level.records);
        }
    }
}

impl Level {
    pub(super) fn len(&self) -> usize {
        self.records().len()
    }

    pub(super) fn itemsets(&self) -> impl Iterator<Item = &[u32]> {
        self.records().map(|record| &record[..self.length])
    }

    pub(super) fn counts(&self) -> impl Iterator<Item = u32> {
        self.records().map(|record| record[self.length])
    }

    fn records(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.records.chunks_exact(self.length + 1)
    }

    /// The leading columns, of `bits` each, are packed into a key that settles nearly every
    /// comparison without a look at the records.
    fn sorted(self, bits: u32) -> Self {
        let packed = self.length.min((u128::BITS / bits) as usize);
        let key = |record: &[u32]| {
            record[..packed].iter().fold(0, |key, &column| key << bits | u128::from(column))
        };
        let mut keyed = Vec::from_iter(self.records().map(|record| (key(record), record)));
        keyed.par_sort_unstable();
        let mut records = Vec::with_capacity(self.records.len());
        keyed.iter().for_each(|(_, record)| records.extend_from_slice(record));
        Self { length: self.length, records }
    }
}
