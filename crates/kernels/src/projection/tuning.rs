//! Which layout suits which shape of data. Nothing here changes a result.

use std::ops::Range;

use basketry_model::Transactions;

use super::{Needs, Tally, bitmaps, masks};
use crate::Isa;

/// How a projection is stored. A search only ever moves down this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// Rows with an occurrence list for each column.
    #[default]
    Lists,
    /// A bitmap of rows for each column.
    Bitmaps,
    /// A word of columns for each distinct row.
    Masks,
}

/// Chooses a layout from a projection's numbers of rows and columns.
pub type LayoutRule = fn(usize, usize) -> Layout;

/// The choices that affect speed alone. Tests and benchmarks set them, to reach any path with
/// any data.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The instructions to use.
    pub isa: Isa,
    /// Replaces the estimate of cost. [`Layout::Masks`] gives way to bitmaps where it cannot serve.
    pub forced_layout: Option<LayoutRule>,
    /// The most columns whose subsets are counted in one table, from 1 to 16.
    pub table_columns: usize,
    /// The entries in each part of the first occurrence lists, roughly.
    pub part_entries: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { isa: Isa::best(), forced_layout: None, table_columns: 12, part_entries: 1 << 17 }
    }
}

/// The size of a projection that is about to be built.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    rows: usize,
    width: usize,
    occurrences: usize,
}

impl Shape {
    #[inline]
    pub(super) fn new(rows: usize, columns: &[Tally]) -> Self {
        let occurrences = columns.iter().map(|tally| tally.count as usize).sum();
        Self { rows: rows.min(occurrences), width: columns.len(), occurrences }
    }
}

impl Tuning {
    #[inline]
    pub(super) fn layout(&self, shape: Shape, needs: Needs) -> Layout {
        let Shape { rows, width, occurrences } = shape;
        let masks_can_serve = width <= masks::MAX_WIDTH && !needs.covers;
        if let Some(choose) = self.forced_layout {
            return choose(rows, width).min(if masks_can_serve {
                Layout::Masks
            } else {
                Layout::Bitmaps
            });
        }
        if masks_can_serve
            && rows > knob(2, 64)
            && (width <= knob(3, 12) || occurrences * 100 >= knob(4, 30) * rows * width)
        {
            return Layout::Masks;
        }
        if rows <= knob(8, 64) {
            return Layout::Bitmaps;
        }
        // Rough cycles to tally every column.
        let (width, occurrences) = (width as f64, occurrences as f64);
        let in_bitmaps =
            width * width / 2.0 * bitmaps::stride(rows) as f64 * knob(5, 25) as f64 / 100.0;
        let in_lists = occurrences * (knob(6, 20) as f64 + 2.5 * occurrences / rows as f64);
        if in_bitmaps < in_lists { Layout::Bitmaps } else { Layout::Lists }
    }

    /// Whether to merge equal masks. A table does that by itself.
    #[inline]
    pub(super) fn merges(&self, shape: Shape) -> bool {
        shape.width > self.table_columns + knob(9, 0)
    }

    /// Whether shorter bitmaps will repay the cost of squeezing them.
    #[inline]
    pub(super) fn compacts(&self, shape: Shape, capacity: usize) -> bool {
        let forced = self.forced_layout.is_some();
        bitmaps::stride(shape.rows) * 64 * 2 <= capacity && (shape.width >= knob(7, 12) || forced)
    }

    /// The columns for a table of this many rows: a few rows do not repay a large one.
    #[inline]
    pub(super) fn table_columns(&self, rows: usize) -> usize {
        self.table_columns.min(rows.max(1).ilog2() as usize + 7)
    }

    /// Cuts the transactions into runs. Each has a list for every column, so many columns call
    /// for long runs.
    pub(super) fn parts(&self, transactions: &Transactions, width: usize) -> Vec<Range<usize>> {
        let entries = self.part_entries.max(width.min(self.part_entries.pow(2) >> 8) * 16);
        let count = match transactions.occurrences().div_ceil(entries) {
            0 | 1 => 1,
            count => count.next_multiple_of(rayon::current_num_threads()),
        };
        let bound = |part: usize| part * transactions.len() / count;
        (0..count).map(|part| bound(part)..bound(part + 1)).collect()
    }
}
