//! Partitioned counting: threads count runs of transactions into private counters, which are
//! then summed.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use basketry_model::{Dataset, Interval, Memberships, Timeline, Transactions};
use rayon::prelude::*;

/// Enough rows to outweigh the cost of handing them out, and few enough to share out evenly.
const ROWS_PER_PARTITION: usize = 2048;

/// Counts the rows in `rows` in parallel. Each thread makes one counter with `new` and gives it
/// to `count` with one partition after another; `merge` adds its second argument to its first.
pub(crate) fn count_partitioned<C: Send>(
    rows: Range<usize>,
    new: impl Fn() -> C + Sync,
    count: impl Fn(&mut C, Range<usize>) + Sync,
    merge: impl Fn(&mut C, C) + Sync,
) -> C {
    let threads = rows.len().div_ceil(ROWS_PER_PARTITION).min(rayon::current_num_threads());
    let next = AtomicUsize::new(rows.start);
    let claim = || {
        let start = next.fetch_add(ROWS_PER_PARTITION, Relaxed);
        (start < rows.end).then(|| start..rows.end.min(start + ROWS_PER_PARTITION))
    };
    let count_share = |_| {
        let first = claim()?;
        let mut counter = new();
        std::iter::once(first)
            .chain(std::iter::from_fn(claim))
            .for_each(|part| count(&mut counter, part));
        Some(counter)
    };
    let add = |mut sum, other| {
        merge(&mut sum, other);
        sum
    };
    (0..threads).into_par_iter().filter_map(count_share).reduce_with(add).unwrap_or_else(&new)
}

/// Cuts `rows` into one run for each thread, for counters whose output must keep the rows' order.
pub(crate) fn shares(rows: Range<usize>) -> Vec<Range<usize>> {
    let count = rayon::current_num_threads().min(rows.len().div_ceil(ROWS_PER_PARTITION / 8));
    let bound = |share: usize| rows.start + share * rows.len() / count;
    (0..count).map(|share| bound(share)..bound(share + 1)).collect()
}

/// Adds one thread's counters to the sum.
pub(crate) fn add_counts(sum: &mut impl AsMut<[u32]>, counts: Vec<u32>) {
    sum.as_mut().iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
}

/// The number of transactions that hold each item.
pub fn count_items(transactions: &Transactions) -> Vec<u32> {
    count_partitioned(
        0..transactions.len(),
        || vec![0u32; transactions.distinct_items()],
        |counts, rows| {
            transactions.items_in(rows).iter().for_each(|item| counts[item.index()] += 1)
        },
        add_counts,
    )
}

/// For each item, the granules from its first transaction's to its last's; for a term, those
/// with a membership above 0. An item that occurs nowhere gets the first granule.
pub fn lifespans(data: &Dataset, timeline: &Timeline) -> Vec<Interval> {
    let transactions = data.transactions();
    let widen = |life: &mut Interval, other: Interval| {
        *life = Interval { start: life.start.min(other.start), end: life.end.max(other.end) };
    };
    let mut lives = count_partitioned(
        0..transactions.len(),
        || vec![Interval::new(u32::MAX, 0); transactions.distinct_items()],
        |lives, rows| {
            for (items, &granule) in
                transactions.range(rows.clone()).zip(&timeline.granules()[rows])
            {
                let now = Interval { start: granule, end: granule };
                items.iter().for_each(|item| widen(&mut lives[item.index()], now));
            }
        },
        |lives, others| lives.iter_mut().zip(others).for_each(|(life, other)| widen(life, other)),
    );
    for (item, series) in data.memberships().into_iter().flat_map(Memberships::terms) {
        let mut granules = series
            .iter()
            .filter(|&(_, membership)| membership > 0.0)
            .map(|(number, _)| timeline.granules()[number as usize]);
        if let Some(start) = granules.next() {
            lives[item.index()] = Interval { start, end: granules.next_back().unwrap_or(start) };
        }
    }
    lives.iter_mut().for_each(|life| life.start = life.start.min(life.end));
    lives
}
