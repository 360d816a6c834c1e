//! The counts of rules' sides, for data that can only be counted in whole passes.
//!
//! A [`Ledger`] answers what it knows and notes what it was asked in vain. A pass counts those, and
//! the rules are generated again, until nothing is missing.

use std::sync::{Mutex, PoisonError};

use basketry_kernels::Covers;
use basketry_model::{
    Axis, Block, Catalog, Census, Dataset, Family, Flow, Granule, Interval, ItemId, Lengths, Rows,
    Transactions,
};
use hashbrown::{Equivalent, HashMap, HashSet};

use crate::Counts;

/// Items to count together, within an interval or else over all the data.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subset {
    /// Sorted.
    pub items: Box<[ItemId]>,
    /// It may wrap.
    pub interval: Option<Interval>,
}

/// Hashes as the [`Subset`] that it stands for.
#[derive(Hash)]
struct Asked<'a>(&'a [ItemId], Option<Interval>);

impl Equivalent<Subset> for Asked<'_> {
    fn equivalent(&self, subset: &Subset) -> bool {
        (self.0, self.1) == (&subset.items[..], subset.interval)
    }
}

/// The counts that passes have found so far.
#[derive(Debug)]
pub struct Ledger {
    known: HashMap<Subset, f64>,
    missing: Mutex<HashSet<Subset>>,
    /// Answers for a missing count. No count is greater, so a rule that passes with it truly does.
    transactions: f64,
    most: usize,
}

impl Ledger {
    /// The memory that one entry takes, roughly.
    pub const ENTRY_BYTES: u64 = 160;

    /// A ledger of at most `most` counts for the rules of `itemsets`. To save passes, it starts out
    /// missing every subset of as many of the shorter itemsets as half of that allows.
    pub fn new(itemsets: &Rows, transactions: u64, most: usize) -> Self {
        const LONGEST: usize = 12;
        let ledger = Self {
            known: HashMap::new(),
            missing: Mutex::default(),
            transactions: transactions as f64,
            most,
        };
        let mut short = Vec::from_iter(itemsets.iter().filter(|row| row.left.len() <= LONGEST));
        short.sort_by_key(|row| row.left.len());
        for itemset in short.iter().take_while(|_| ledger.len() < most / 2) {
            let lengths = Lengths::new(None, Some(itemset.left.len() - 1));
            let all =
                Family { core: &[], optional: itemset.left, lengths, count: 0.0, period: None };
            let _ = all.for_each_row(|subset| {
                ledger.count(subset.left, itemset.period.map(|period| period.interval));
                Flow::Continue(())
            });
        }
        ledger
    }

    /// Whether it was asked for more counts than it may hold.
    pub fn is_overfull(&self) -> bool {
        self.len() > self.most
    }

    /// What it has been asked in vain since the last call.
    pub fn take_missing(&mut self) -> Vec<Subset> {
        let missing = self.missing.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut missing = Vec::from_iter(std::mem::take(missing));
        // Neighbours then read the same covers.
        missing.sort_unstable_by(|a, b| a.items.cmp(&b.items));
        missing
    }

    /// Notes the count of each of `subsets`.
    pub fn enter(&mut self, subsets: Vec<Subset>, counts: &[u64]) {
        self.known.extend(subsets.into_iter().zip(counts.iter().map(|&count| count as f64)));
    }

    fn len(&self) -> usize {
        self.known.len() + self.missing.lock().unwrap_or_else(PoisonError::into_inner).len()
    }
}

impl Counts for Ledger {
    fn count(&self, items: &[ItemId], interval: Option<Interval>) -> f64 {
        let asked = Asked(items, interval);
        self.known.get(&asked).copied().unwrap_or_else(|| {
            let mut missing = self.missing.lock().unwrap_or_else(PoisonError::into_inner);
            if self.known.len() + missing.len() <= self.most {
                missing.get_or_insert_with(&asked, |_| Subset { items: items.into(), interval });
            }
            self.transactions
        })
    }
}

/// One worker's share of a counting pass. The counts of all workers add up.
#[derive(Debug)]
pub struct SubsetCounter<'a> {
    subsets: &'a [Subset],
    census: &'a Census,
    axis: Option<Axis>,
    counts: Vec<u64>,
    /// The transactions that wait to be counted, and how many occurrences they may have.
    bounds: Vec<usize>,
    items: Vec<ItemId>,
    granules: Vec<Granule>,
    batch: usize,
}

impl<'a> SubsetCounter<'a> {
    /// A counter of `subsets`, whose intervals lie on `axis`, that works in about `memory` bytes.
    pub fn new(subsets: &'a [Subset], census: &'a Census, axis: Option<Axis>, memory: u64) -> Self {
        /// The most that an occurrence takes, with its cover.
        const OCCURRENCE_BYTES: u64 = 48;
        /// The covers of a larger batch would not stay in the cache.
        const LARGEST_BATCH: u64 = 1 << 20;
        let batch = (memory / OCCURRENCE_BYTES).min(LARGEST_BATCH) as usize;
        let (counts, bounds) = (vec![0; subsets.len()], vec![0]);
        Self {
            subsets,
            census,
            axis,
            counts,
            bounds,
            items: Vec::new(),
            granules: Vec::new(),
            batch,
        }
    }

    /// Counts a block of the data that the census was taken of.
    pub fn add(&mut self, block: &Block) {
        let mut granules = self.axis.map(|axis| axis.granules(&block.times));
        for basket in block.transactions.iter() {
            let granule = granules.as_mut().and_then(Iterator::next);
            if self.census.view.admits(basket) {
                self.items.extend_from_slice(basket);
                self.bounds.push(self.items.len());
                self.granules.extend(granule);
            }
        }
        if self.items.len() + self.bounds.len() >= self.batch {
            self.count_batch();
        }
    }

    /// The count of each subset.
    pub fn finish(mut self) -> Vec<u64> {
        self.count_batch();
        self.counts
    }

    fn count_batch(&mut self) {
        let (bounds, items) =
            (std::mem::replace(&mut self.bounds, vec![0]), std::mem::take(&mut self.items));
        let (width, mut granules) = (self.census.catalog.len(), std::mem::take(&mut self.granules));
        let mut transactions = Transactions::from_parts(bounds, items, width);
        if !granules.is_sorted() {
            transactions = transactions.in_order_of(&mut granules);
        }
        let (all, data) = (transactions.len(), Dataset::new(Catalog::unnamed(width), transactions));
        let covers = Covers::new(&data, self.subsets.iter().flat_map(|it| &it.items).copied());
        for (Subset { items, interval }, count) in self.subsets.iter().zip(&mut self.counts) {
            let runs = interval.map_or([0..all, 0..0], |interval| {
                let start = granules.partition_point(|&granule| granule < interval.start);
                let end = granules.partition_point(|&granule| granule <= interval.end);
                if interval.start <= interval.end {
                    [start..end, 0..0]
                } else {
                    [start..all, 0..end]
                }
            });
            let runs = runs.into_iter().filter(|run| !run.is_empty());
            *count += runs.map(|run| covers.count(items, run) as u64).sum::<u64>();
        }
    }
}
