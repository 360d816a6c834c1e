//! Where the search stands: an itemset, and the ways to extend it.

use std::ops::Range;

use basketry_kernels::{Kept, Projection, Tally};
use basketry_model::{Family, ItemId};

use crate::Task;

/// The ways to extend an itemset.
#[derive(Default)]
pub(super) struct Node<P: Projection> {
    /// Filled only when something will be counted in it.
    pub(super) rows: P,
    /// Each column's count, beside the column that it was in the parent. The candidates come
    /// first, and any witnesses after them.
    pub(super) columns: Vec<Tally<P::Count>>,
    pub(super) candidates: usize,
    /// Each column's item.
    pub(super) items: Vec<ItemId>,
}

impl<P: Projection> Node<P> {
    #[inline]
    pub(super) fn tally(&self, column: usize) -> Tally<P::Count> {
        Tally { column: column as u32, count: self.columns[column].count }
    }

    #[inline]
    pub(super) fn name_columns(&mut self, parent_items: &[ItemId]) {
        self.items.clear();
        self.items.extend(self.columns.iter().map(|tally| parent_items[tally.column as usize]));
    }

    /// Moves the candidates for `items` behind the others, before the columns are named.
    pub(super) fn put_last(&mut self, items: &[ItemId], parent_items: &[ItemId]) {
        self.columns[..self.candidates]
            .sort_by_key(|tally| items.contains(&parent_items[tally.column as usize]));
    }

    /// Takes its rows from the column of `parent` that was last tallied.
    #[inline]
    pub(super) fn project(
        &mut self,
        parent: &Self,
        tallied: Tally<P::Count>,
        scratch: &mut P::Scratch,
    ) {
        let kept = Kept { columns: &self.columns, candidates: self.candidates };
        parent.rows.project(tallied, kept, scratch, &mut self.rows);
    }

    /// Drops the candidates that fail `test`.
    #[inline]
    pub(super) fn sift(
        &mut self,
        scratch: &mut P::Scratch,
        mut test: impl FnMut(&P, ItemId, Tally<P::Count>, &mut P::Scratch) -> bool,
    ) {
        let (width, mut kept) = (self.columns.len(), 0);
        for column in 0..width {
            let (item, tally) = (self.items[column], self.tally(column));
            if column >= self.candidates || test(&self.rows, item, tally, scratch) {
                (self.items[kept], self.columns[kept]) = (item, tally);
                kept += 1;
            }
        }
        if kept < width {
            self.items.truncate(kept);
            self.columns.truncate(kept);
            self.candidates -= width - kept;
            self.rows.retain(Kept { columns: &self.columns, candidates: self.candidates }, scratch);
        }
    }

    pub(super) fn occurrences(&self, columns: Range<usize>) -> u64 {
        self.columns[columns].iter().map(|tally| tally.count.into() as u64).sum()
    }
}

/// The itemset that a worker stands at.
#[derive(Clone, Default)]
pub(super) struct Path {
    pub(super) core: Vec<ItemId>,
    pub(super) optional: Vec<ItemId>,
    /// How many items of the core every result has, since they were asked for or come with those.
    pub(super) given: usize,
}

impl Path {
    /// Whether all that is left of the search lies below it.
    #[inline]
    pub(super) fn is_at_top(&self) -> bool {
        self.core.len() == self.given
    }

    #[inline]
    pub(super) fn family(&self, task: &Task<'_>, count: f64) -> Family<'_> {
        Family {
            core: &self.core,
            optional: &self.optional,
            lengths: task.lengths,
            count,
            period: None,
        }
    }
}
