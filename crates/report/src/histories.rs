//! How often itemsets occur along the time axis, in bins that keep the page small.

use std::collections::BTreeMap;
use std::ops::Range;

use basketry_model::{Dataset, Granularity, ItemId, Results, Row, Series, Timeline, ones};
use rayon::prelude::*;

use crate::Report;

const MOST_BINS: u32 = 200;
/// The most counts in all: a few megabytes of page.
const MOST_COUNTS: usize = 1_000_000;
/// Transactions are indexed a block at a time, so that memory does not grow with the data.
const BLOCK_WORDS: usize = 128;
const BLOCK: usize = BLOCK_WORDS * 64;

/// Counts by bin, for the itemsets of the first results.
#[derive(Clone, Debug)]
pub(crate) struct Histories {
    /// The granules in a bin. The last may have fewer.
    pub(crate) width: u32,
    /// The transactions in each bin.
    pub(crate) totals: Vec<u32>,
    /// The counts of each itemset.
    pub(crate) counts: Vec<Vec<f64>>,
    places: BTreeMap<Vec<ItemId>, usize>,
}

impl Histories {
    pub(crate) fn count(results: &Results, data: &Dataset, timeline: &Timeline) -> Self {
        let granules = timeline.axis().whole().span();
        let width = match (granules.div_ceil(MOST_BINS), timeline.axis().granularity()) {
            // In whole weeks, a weekly rhythm does not pass for a trend.
            (width @ 2.., Granularity::Day) => width.next_multiple_of(7),
            (width, _) => width,
        };
        let bin_of = |transaction: usize| (timeline.granules()[transaction].0 / width) as usize;
        let transactions = data.transactions().len();
        let mut totals = vec![0; granules.div_ceil(width) as usize];
        (0..transactions).for_each(|transaction| totals[bin_of(transaction)] += 1);

        let (mut places, mut itemsets) = (BTreeMap::new(), Vec::new());
        for row in results.iter().take(Report::MAX_ROWS) {
            places.entry(itemset(&row)).or_insert_with_key(|items| {
                itemsets.push(items.clone());
                itemsets.len() - 1
            });
            if itemsets.len() == MOST_COUNTS / totals.len() {
                break;
            }
        }

        let mut counts = vec![vec![0.0; totals.len()]; itemsets.len()];
        let mut block = Block::new(data, &itemsets);
        for start in (0..transactions).step_by(BLOCK) {
            block.load(start..transactions.min(start + BLOCK));
            counts.par_iter_mut().zip(&itemsets).for_each(|(counts, items)| {
                block.visit(items, |offset, grade| counts[bin_of(start + offset)] += grade);
            });
        }
        Self { width, totals, counts, places }
    }

    /// The place in `counts` of the row's items, if they were counted.
    pub(crate) fn place(&self, row: &Row<'_>) -> Option<usize> {
        self.places.get(&itemset(row)).copied()
    }
}

fn itemset(row: &Row<'_>) -> Vec<ItemId> {
    let mut items = [row.left, row.right].concat();
    items.sort_unstable();
    items
}

/// Where the wanted items occur in a run of transactions.
struct Block<'a> {
    data: &'a Dataset,
    /// By item, for those that are wanted.
    columns: Vec<Option<Box<Column>>>,
}

struct Column {
    present: [u64; BLOCK_WORDS],
    /// A term's memberships. Empty for an ordinary item.
    grades: Vec<f32>,
}

impl<'a> Block<'a> {
    fn new(data: &'a Dataset, itemsets: &[Vec<ItemId>]) -> Self {
        let mut columns = Vec::from_iter(data.catalog().ids().map(|_| None));
        for item in itemsets.iter().flatten() {
            columns[item.index()].get_or_insert_with(|| {
                Box::new(Column { present: [0; BLOCK_WORDS], grades: Vec::new() })
            });
        }
        Self { data, columns }
    }

    fn load(&mut self, numbers: Range<usize>) {
        self.columns.iter_mut().flatten().for_each(|column| column.present.fill(0));
        for (offset, items) in self.data.transactions().range(numbers.clone()).enumerate() {
            for item in items {
                self.columns[item.index()].iter_mut().for_each(|column| column.mark(offset));
            }
        }
        for (item, series) in self.data.memberships().iter().flat_map(|it| it.terms()) {
            if let Some(column) = &mut self.columns[item.index()] {
                column.load_term(series, &numbers);
            }
        }
    }

    /// Calls `found` with each transaction that holds all of `items`, and how far it does.
    fn visit(&self, items: &[ItemId], mut found: impl FnMut(usize, f64)) {
        let columns = items.iter().filter_map(|item| self.columns[item.index()].as_deref());
        let mut common = [u64::MAX; BLOCK_WORDS];
        for column in columns.clone() {
            common.iter_mut().zip(&column.present).for_each(|(word, other)| *word &= other);
        }
        let terms = Vec::from_iter(columns.filter(|column| !column.grades.is_empty()));
        let t_norm = self.data.memberships().map(|it| it.t_norm()).unwrap_or_default();
        for (place, word) in common.into_iter().enumerate() {
            for offset in ones(word).map(|bit| place * 64 + bit) {
                let grade = terms.iter().fold(1.0, |all, term| t_norm.of(all, term.grades[offset]));
                found(offset, grade.into());
            }
        }
    }
}

impl Column {
    fn mark(&mut self, offset: usize) {
        self.present[offset / 64] |= 1 << (offset % 64);
    }

    fn load_term(&mut self, series: &Series<f32>, numbers: &Range<usize>) {
        self.grades.resize(BLOCK, 0.0);
        let listed = series.transactions();
        let place_of =
            |number| listed.map_or(number, |all| all.partition_point(|&it| (it as usize) < number));
        for place in place_of(numbers.start)..place_of(numbers.end) {
            let offset = listed.map_or(place, |all| all[place] as usize) - numbers.start;
            self.grades[offset] = series.values()[place];
            self.mark(offset);
        }
    }
}
