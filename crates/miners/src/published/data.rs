//! What the published miners need of their transactions, and those of a data set in memory.

use std::ops::Range;

use basketry_kernels::{RankedRows, Window, count_items};
use basketry_model::{Dataset, Granule, ItemId};

use crate::periods::TimeTest;
use crate::{Stopped, Task, When};

/// Transactions that can be read again and again, as rows of ranks. They are numbered from 0.
pub(super) trait Data: Sync + Sized {
    /// What is kept of the rows between two reads.
    type Rows: Sync;

    /// The number of transactions.
    fn len(&self) -> usize;

    /// The number of items.
    fn distinct_items(&self) -> usize;

    /// The bytes that candidates and their counters may take.
    fn memory(&self) -> u64;

    /// The temporal test of `task`, if it has one. Refuses what is not plain counting.
    fn time_test<'a>(task: &Task<'a, Self>) -> Result<Option<TimeTest<'a>>, Stopped>;

    /// The first pass: how many transactions hold each item.
    fn count_items(&self) -> Vec<u32>;

    /// Prepares rows in which `items` are the ranks.
    fn rank(&self, items: &[ItemId]) -> Self::Rows;

    /// No more pairs than this occur in `rows`.
    fn most_pairs(rows: &Self::Rows) -> u64;

    /// Shows the transactions with these `numbers` to `visit`, in order, unless `task` is cancelled.
    fn read(
        task: &Task<'_, Self>,
        rows: &mut Self::Rows,
        numbers: Range<usize>,
        visit: impl FnMut(&Window<'_>) -> Result<(), Stopped>,
    ) -> Result<(), Stopped>;
}

impl Data for Dataset {
    type Rows = RankedRows;

    fn len(&self) -> usize {
        self.transactions().len()
    }

    fn distinct_items(&self) -> usize {
        self.transactions().distinct_items()
    }

    fn memory(&self) -> u64 {
        u64::MAX
    }

    fn time_test<'a>(task: &Task<'a>) -> Result<Option<TimeTest<'a>>, Stopped> {
        task.check_plain().map(|()| TimeTest::new(task))
    }

    fn count_items(&self) -> Vec<u32> {
        count_items(self.transactions())
    }

    fn rank(&self, items: &[ItemId]) -> RankedRows {
        RankedRows::with_terms(self, items)
    }

    fn most_pairs(rows: &RankedRows) -> u64 {
        rows.pairs()
    }

    fn read(
        task: &Task<'_>,
        rows: &mut RankedRows,
        numbers: Range<usize>,
        mut visit: impl FnMut(&Window<'_>) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        /// A run can be cancelled between windows of this many transactions.
        const WINDOW: usize = 1 << 15;
        let granules: &[Granule] = match task.when {
            When::Always => &[],
            When::Lifespan(time) | When::Periods(time) => time.timeline.granules(),
        };
        numbers.clone().step_by(WINDOW).try_for_each(|start| {
            task.check_cancelled()?;
            visit(&Window { rows, numbers: start..numbers.end.min(start + WINDOW), granules })
        })
    }
}
