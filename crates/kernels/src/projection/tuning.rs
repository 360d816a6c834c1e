//! Which layout suits which shape of data. Nothing here changes a result.

use std::ops::Range;

use basketry_model::Transactions;

use super::crisp::{bitmaps, masks};
use super::{Kept, Needs, Witnesses};
use crate::Isa;

/// Fewer rows than this are searched faster as one-word bitmaps than they are transposed.
const ROWS_FOR_MASKS: usize = 24;

/// How a projection is stored. A search only ever moves down this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// Rows with an occurrence list for each column.
    #[default]
    Lists,
    /// A bitmap of rows for each column; for fuzzy terms, a membership for every row.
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
    candidates: usize,
    occurrences: usize,
    is_root: bool,
}

impl Shape {
    #[inline]
    pub(super) fn new(rows: usize, Kept { columns, candidates }: Kept<'_>) -> Self {
        let occurrences = columns.iter().map(|tally| tally.count as usize).sum();
        Self {
            rows: rows.min(occurrences),
            width: columns.len(),
            candidates,
            occurrences,
            is_root: false,
        }
    }

    pub(super) fn at_root(self) -> Self {
        Self { is_root: true, ..self }
    }
}

impl Tuning {
    #[inline]
    pub(super) fn layout(&self, shape: Shape, needs: Needs) -> Layout {
        let Shape { rows, width, candidates, occurrences, .. } = shape;
        let masks_can_serve = width <= masks::MAX_WIDTH && !needs.covers;
        if let Some(choose) = self.forced_layout {
            return choose(rows, width).min(if masks_can_serve {
                Layout::Masks
            } else {
                Layout::Bitmaps
            });
        }
        let is_dense = 10 * occurrences >= 3 * rows * width;
        let suits_masks = rows >= ROWS_FOR_MASKS && (is_dense || candidates <= self.table_columns);
        if masks_can_serve
            && suits_masks
            && (needs.witnesses != Witnesses::Extension || shape.is_root)
        {
            return Layout::Masks;
        }
        if rows <= 64 {
            return Layout::Bitmaps;
        }
        // Rough cycles to tally every candidate: a word for each pair of columns, against a row to
        // fetch and walk for each occurrence. Witnesses double the pairs, and must be copied
        // however few the candidates are.
        let (width, occurrences) = (width as f64, occurrences as f64);
        let (reach, listing) =
            if needs.witnesses == Witnesses::None { (0.5, 0.0) } else { (1.0, 4.0) };
        let words = width * bitmaps::stride(rows) as f64;
        let in_bitmaps = words * (candidates as f64 * reach * 0.8 + listing);
        let visit = 15.0 + 5.0 * reach * occurrences / rows as f64;
        let in_lists = occurrences * (listing + visit * candidates as f64 / width);
        if in_bitmaps < in_lists { Layout::Bitmaps } else { Layout::Lists }
    }

    /// Lists or whole columns, for this many fuzzy memberships.
    pub(super) fn fuzzy_layout(&self, rows: usize, width: usize, cells: usize) -> Layout {
        if let Some(choose) = self.forced_layout {
            return choose(rows, width).min(Layout::Bitmaps);
        }
        let (rows, width, cells) = (rows as f64, width as f64, cells as f64);
        let in_columns = width * (rows / 8.0 + width / 2.0 * (rows / 24.0 + 6.0));
        if in_columns < cells * (30.0 + 2.0 * cells / rows) {
            Layout::Bitmaps
        } else {
            Layout::Lists
        }
    }

    /// Whether the first masks are worth keeping, now that equal rows are merged. A search for
    /// maximal itemsets has no tables and merges little later on, so they must have shrunk a lot.
    pub(super) fn keeps_masks(&self, distinct: usize, rows: usize, needs: Needs) -> bool {
        needs.witnesses != Witnesses::Extension
            || self.forced_layout.is_some()
            || distinct * 4 <= rows
    }

    /// The columns in which masks must agree to be merged, unless a table will do that by itself.
    #[inline]
    pub(super) fn merges(&self, shape: Shape, needs: Needs) -> Option<usize> {
        match needs.witnesses {
            Witnesses::Extension => Some(shape.width),
            _ => (shape.candidates > self.table_columns).then_some(shape.candidates),
        }
    }

    /// Whether shorter bitmaps will repay the cost of squeezing them.
    #[inline]
    pub(super) fn compacts(&self, shape: Shape, capacity: usize) -> bool {
        bitmaps::stride(shape.rows) * 64 * 2 <= capacity && shape.candidates >= self.table_columns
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
