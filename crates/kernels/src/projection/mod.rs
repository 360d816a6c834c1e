//! The transactions that hold some itemset, cut down to the items that can still join it.
//!
//! A depth-first search takes two steps at each node. It [tallies](Projection::tally) one column
//! against those before it, chooses among the survivors, and [projects](Projection::project) the
//! column's rows onto its choice. Each projection takes whichever [`Layout`] suits its shape.

mod bitmaps;
mod lists;
mod masks;
mod stream;
mod table;
mod tally;
mod tuning;

use std::ops::Range;

use basketry_model::{ItemId, Transactions};
use rayon::prelude::*;

use self::bitmaps::Bitmaps;
use self::lists::Lists;
use self::masks::Masks;
use self::stream::Stream;
pub use self::table::SubsetCounts;
use self::table::Table;
use self::tally::Tallies;
pub use self::tally::Tally;
use self::tuning::Shape;
pub use self::tuning::{Layout, LayoutRule, Tuning};
use crate::count_partitioned;
use crate::vector::vectorised;

/// Rows of numbered columns. It keeps the buffers of every layout, so a search that reuses its
/// projections soon stops allocating.
#[derive(Debug, Default)]
pub struct Projection {
    layout: Layout,
    lists: Lists,
    bitmaps: Bitmaps,
    masks: Masks,
}

/// What a search will ask of its projections, beyond counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// It will ask which transactions hold a column, so rows must not be merged.
    pub covers: bool,
}

/// One worker's settings and working memory.
#[derive(Debug)]
pub struct Scratch {
    tuning: Tuning,
    needs: Needs,
    tallies: Tallies,
    /// The rows of the column that was last tallied, if it was in lists.
    stream: Stream,
    /// The same, if it was in masks.
    selected: masks::Selection,
    merger: masks::Merger,
    table: Table,
}

impl Scratch {
    /// Empty working memory.
    pub fn new(tuning: Tuning, needs: Needs) -> Self {
        let (tallies, stream, selected, merger, table) = Default::default();
        Self { tuning, needs, tallies, stream, selected, merger, table }
    }
}

impl Projection {
    /// All of `transactions`, in parallel, with a column for each of `columns`, whose `column`
    /// is the index of an item.
    pub fn new(
        transactions: &Transactions,
        columns: &[Tally],
        tuning: Tuning,
        needs: Needs,
    ) -> Self {
        let renumbering = stream::renumbering(transactions.distinct_items(), columns);
        let read =
            |stream: &mut Stream, rows: Range<usize>| stream.read(transactions, rows, &renumbering);
        let layout = tuning.layout(Shape::new(transactions.len(), columns), needs);
        let mut root = Self { layout, ..Self::default() };
        match layout {
            Layout::Lists => {
                let read_part = |stream: &mut Stream, rows| {
                    read(stream, rows);
                    lists::Part::new(stream, columns.len(), needs)
                };
                let parts = tuning.parts(transactions, columns.len());
                root.lists = Lists::new(
                    parts.into_par_iter().map_init(Stream::default, read_part).collect(),
                );
            }
            Layout::Bitmaps => {
                let mut stream = Stream::default();
                root.bitmaps.clear(transactions.len(), columns.len());
                for rows in tuning.parts(transactions, columns.len()) {
                    read(&mut stream, rows);
                    root.bitmaps.append(&stream, needs);
                }
            }
            Layout::Masks => {
                let bits: Vec<u64> =
                    renumbering.iter().map(|&column| 1u64.unbounded_shl(column)).collect();
                let mask =
                    |items: &[ItemId]| items.iter().fold(0, |row, item| row | bits[item.index()]);
                (root.masks, _) = count_partitioned(
                    0..transactions.len(),
                    <(Masks, masks::Merger)>::default,
                    |(masks, merger), rows| {
                        masks.absorb(transactions.range(rows).map(|items| (mask(items), 1)), merger)
                    },
                    |(masks, merger), (other, _)| masks.absorb(other.rows(), merger),
                );
            }
        }
        root
    }

    /// The layout in use.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Among the rows that hold `column`, counts each column before it, and gives those that
    /// reach `floor`, which is 1 or more.
    #[inline]
    pub fn tally<'s>(&self, column: usize, floor: u32, scratch: &'s mut Scratch) -> &'s [Tally] {
        let Scratch { tuning, tallies, stream, selected, .. } = scratch;
        tallies.begin(column, floor);
        match self.layout {
            Layout::Lists => vectorised!(tuning.isa, |vector| {
                self.lists.gather(vector, column, stream);
                stream.tally(vector, tallies);
            }),
            Layout::Bitmaps => {
                vectorised!(tuning.isa, |vector| self.bitmaps.tally(vector, column, tallies))
            }
            Layout::Masks => vectorised!(tuning.isa, |vector| {
                selected.select(vector, &self.masks, column);
                selected.tally(vector, tallies);
            }),
        }
        tallies.survivors()
    }

    /// Fills `child` with the rows that hold the column that was last tallied with `scratch`.
    /// Its columns are `kept`, some of the survivors in any order.
    #[inline]
    pub fn project(&self, tallied: Tally, kept: &[Tally], scratch: &mut Scratch, child: &mut Self) {
        let Scratch { tuning, needs, stream, selected, merger, .. } = scratch;
        let (column, needs) = (tallied.column as usize, *needs);
        let shape = Shape::new(tallied.count as usize, kept);
        child.layout = tuning.layout(shape, needs).max(self.layout);
        match (self.layout, child.layout) {
            (Layout::Masks, _) => {
                vectorised!(tuning.isa, |vector| selected.keep_columns(vector, kept));
                child.masks.take(selected, tuning.merges(shape).then_some(merger));
            }
            (Layout::Bitmaps, Layout::Masks) => {
                vectorised!(tuning.isa, |vector| self
                    .bitmaps
                    .transpose(vector, column, kept, selected));
                child.masks.take(selected, tuning.merges(shape).then_some(merger));
            }
            (Layout::Bitmaps, _) if tuning.compacts(shape, self.bitmaps.capacity()) => {
                vectorised!(tuning.isa, |vector| self.bitmaps.compact(
                    vector,
                    tallied,
                    kept,
                    &mut child.bitmaps
                ));
            }
            (Layout::Bitmaps, _) => {
                vectorised!(tuning.isa, |_| self.bitmaps.intersect(
                    column,
                    kept,
                    &mut child.bitmaps
                ));
            }
            (Layout::Lists, layout) => {
                vectorised!(tuning.isa, |vector| stream.keep_columns(vector, column, kept));
                match layout {
                    Layout::Lists => child.lists.refill(stream, kept.len(), needs),
                    Layout::Bitmaps => {
                        child.bitmaps.clear(stream.rows(), kept.len());
                        child.bitmaps.append(stream, needs);
                    }
                    Layout::Masks => {
                        selected.read(stream);
                        child.masks.take(selected, tuning.merges(shape).then_some(merger));
                    }
                }
            }
        }
    }

    /// The numbers of the transactions that hold a column, ascending. Takes [`Needs::covers`].
    #[inline]
    pub fn cover<'s>(&self, of: Tally, scratch: &'s mut Scratch) -> &'s [u32] {
        assert!(scratch.needs.covers, "covers were not asked for");
        let cover = scratch.tallies.room_for_cover(of.count as usize);
        match self.layout {
            Layout::Lists => self.lists.cover(of.column as usize, cover),
            _ => vectorised!(scratch.tuning.isa, |vector| self.bitmaps.cover(
                vector,
                of.column as usize,
                cover
            )),
        }
        &cover[..of.count as usize]
    }

    /// Drops all of its `width` columns but `kept`, which are in ascending order. Takes
    /// [`Needs::covers`].
    pub fn retain(&mut self, width: usize, kept: &[Tally], scratch: &Scratch) {
        assert!(scratch.needs.covers, "covers were not asked for");
        match self.layout {
            Layout::Lists => self.lists.retain(width, kept, scratch.tuning.isa, scratch.needs),
            _ => self.bitmaps.retain(kept),
        }
    }

    /// Counts every subset of the first few of its `width` columns at once, where the layout
    /// makes that cheaper than searching them.
    #[inline]
    pub fn count_subsets<'s>(
        &self,
        width: usize,
        floor: u32,
        scratch: &'s mut Scratch,
    ) -> Option<SubsetCounts<'s>> {
        if self.layout != Layout::Masks {
            return None;
        }
        let Scratch { tuning, table, .. } = scratch;
        let columns = tuning.table_columns(self.masks.len()).min(width);
        vectorised!(tuning.isa, |vector| table.count(vector, &self.masks, columns, floor));
        Some(table.counts())
    }
}

/// Makes `buffer` at least `len` long. Buffers never shrink, so that kernels can store a whole
/// vector past what they keep, and nothing is zeroed twice.
#[inline(always)]
fn room<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        grow(buffer, len);
    }
    buffer
}

#[cold]
fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    buffer.resize(len + len / 8, T::default());
}
