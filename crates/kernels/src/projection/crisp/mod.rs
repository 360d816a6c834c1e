//! Projections of ordinary items, which a row either holds or lacks.

pub(super) mod bitmaps;
mod lists;
pub(super) mod masks;
mod stream;
mod table;
mod tallies;

use std::ops::Range;

use basketry_model::{Dataset, ItemId};
use rayon::prelude::*;

use self::bitmaps::Bitmaps;
use self::lists::Lists;
use self::masks::Masks;
use self::stream::Stream;
pub use self::table::SubsetCounts;
use self::table::Table;
use self::tallies::Tallies;
use super::tuning::Shape;
use super::{Cover, Kept, Layout, Needs, Projection, Run, Tally, Tuning, Witnesses, room};
use crate::vector::vectorised;
use crate::{count_items, count_partitioned};

/// A [`Projection`] whose counts are whole. It ignores fuzzy terms.
#[derive(Debug, Default)]
pub struct Crisp {
    layout: Layout,
    /// The number of columns, and of those among them that are no witnesses.
    width: usize,
    candidates: usize,
    lists: Lists,
    bitmaps: Bitmaps,
    masks: Masks,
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
    /// The rows of a run, in bitmaps.
    run: Vec<u64>,
}

impl Projection for Crisp {
    type Count = u32;
    type Scratch = Scratch;

    fn scratch(_: &Dataset, tuning: Tuning, needs: Needs) -> Scratch {
        let (tallies, stream, selected, merger, table, run) = Default::default();
        Scratch { tuning, needs, tallies, stream, selected, merger, table, run }
    }

    fn count_items(data: &Dataset) -> Vec<u32> {
        count_items(data.transactions())
    }

    fn new(data: &Dataset, repeats: Option<&[u32]>, kept: Kept<'_>, scratch: &mut Scratch) -> Self {
        let Kept { columns, candidates } = kept;
        let (transactions, Scratch { tuning, needs, .. }) = (data.transactions(), &*scratch);
        let (tuning, needs) = (*tuning, *needs);
        let renumbering = stream::renumbering(transactions.distinct_items(), columns);
        let read =
            |stream: &mut Stream, rows: Range<usize>| stream.read(transactions, rows, &renumbering);
        let layout = match repeats {
            Some(_) => Layout::Masks,
            None => tuning.layout(Shape::new(transactions.len(), kept).at_root(), needs),
        };
        let mut root = Self { layout, width: columns.len(), candidates, ..Self::default() };
        if layout == Layout::Masks {
            let bits: Vec<u64> =
                renumbering.iter().map(|&column| 1u64.unbounded_shl(column)).collect();
            let mask =
                |items: &[ItemId]| items.iter().fold(0, |row, item| row | bits[item.index()]);
            (root.masks, _) = count_partitioned(
                0..transactions.len(),
                <(Masks, masks::Merger)>::default,
                |(masks, merger), rows| {
                    let weights = rows.clone().map(|row| repeats.map_or(1, |repeats| repeats[row]));
                    masks.absorb(transactions.range(rows).map(mask).zip(weights), merger)
                },
                |(masks, merger), (other, _)| masks.absorb(other.rows(), merger),
            );
            if repeats.is_none() && !tuning.keeps_masks(root.masks.len(), transactions.len(), needs)
            {
                root.layout = Layout::Bitmaps;
            }
        }
        match root.layout {
            Layout::Lists => {
                let read_part = |stream: &mut Stream, rows| {
                    read(stream, rows);
                    lists::Part::new(stream, candidates, needs)
                };
                let parts = tuning.parts(transactions, columns.len());
                root.lists = Lists::new(
                    parts.into_par_iter().map_init(Stream::default, read_part).collect(),
                );
            }
            Layout::Bitmaps => {
                let read_part = |stream: &mut Stream, rows| {
                    read(stream, rows);
                    let mut part = Bitmaps::default();
                    part.fill(stream, columns.len(), needs);
                    part
                };
                let parts = tuning.parts(transactions, columns.len()).into_par_iter();
                let parts: Vec<_> = parts.map_init(Stream::default, read_part).collect();
                root.bitmaps = Bitmaps::join(&parts, columns.len());
            }
            Layout::Masks => {}
        }
        root
    }

    fn layout(&self) -> Layout {
        self.layout
    }

    #[inline]
    fn tally<'s>(&self, column: usize, floor: f64, scratch: &'s mut Scratch) -> &'s [Tally] {
        let Scratch { tuning, needs, tallies, stream, selected, .. } = scratch;
        tallies.begin(self.reach(column, *needs), whole(floor));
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

    #[inline]
    fn project(&self, tallied: Tally, kept: Kept<'_>, scratch: &mut Scratch, child: &mut Self) {
        let Scratch { tuning, needs, stream, selected, merger, .. } = scratch;
        let (column, needs) = (tallied.column as usize, *needs);
        let shape = Shape::new(tallied.count as usize, kept);
        let Kept { columns: kept, candidates } = kept;
        let merging = tuning.merges(shape, needs).map(|columns| (merger, columns));
        (child.width, child.candidates) = (kept.len(), candidates);
        child.layout = tuning.layout(shape, needs).max(self.layout);
        match (self.layout, child.layout) {
            (Layout::Masks, _) => {
                vectorised!(tuning.isa, |vector| selected.keep_columns(vector, kept));
                child.masks.take(selected, merging);
            }
            (Layout::Bitmaps, Layout::Masks) => {
                vectorised!(tuning.isa, |vector| self
                    .bitmaps
                    .transpose(vector, column, kept, selected));
                child.masks.take(selected, merging);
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
                vectorised!(tuning.isa, |vector| stream.keep_columns(
                    vector,
                    self.reach(column, needs),
                    kept
                ));
                match layout {
                    Layout::Lists => child.lists.refill(stream, candidates, needs),
                    Layout::Bitmaps => child.bitmaps.fill(stream, kept.len(), needs),
                    Layout::Masks => {
                        selected.read(stream);
                        child.masks.take(selected, merging);
                    }
                }
            }
        }
    }

    #[inline]
    fn cover<'s>(&self, of: Tally, scratch: &'s mut Scratch) -> Cover<'s> {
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
        Cover { transactions: &cover[..of.count as usize], memberships: None }
    }

    fn retain(&mut self, kept: Kept<'_>, scratch: &Scratch) {
        assert!(scratch.needs.covers, "covers were not asked for");
        match self.layout {
            Layout::Lists => self.lists.retain(self.width, kept, scratch.tuning.isa, scratch.needs),
            _ => self.bitmaps.retain(kept.columns),
        }
        (self.width, self.candidates) = (kept.columns.len(), kept.candidates);
    }

    #[inline]
    fn count_subsets<'s>(&self, floor: f64, scratch: &'s mut Scratch) -> Option<SubsetCounts<'s>> {
        if self.layout != Layout::Masks {
            return None;
        }
        let Scratch { tuning, needs, table, .. } = scratch;
        let columns = tuning.table_columns(self.masks.len()).min(self.candidates);
        vectorised!(tuning.isa, |vector| {
            table.count(vector, &self.masks, columns, whole(floor));
            if needs.witnesses == Witnesses::Closure {
                table.keep_closed(vector, &self.masks, self.width);
            }
        });
        Some(table.counts())
    }

    #[inline]
    fn longest_run(&self, floor: f64, scratch: &mut Scratch) -> Option<Run> {
        let (candidates, width, floor) = (self.candidates, self.width, whole(floor));
        let Scratch { tuning, tallies, selected, run, .. } = scratch;
        match self.layout {
            Layout::Lists => None,
            Layout::Bitmaps => Some(vectorised!(tuning.isa, |_| self
                .bitmaps
                .longest_run(candidates, width, floor, run))),
            Layout::Masks => {
                let (columns, count) = self.masks.longest_run(candidates, floor);
                tallies.begin(width, floor);
                vectorised!(tuning.isa, |vector| {
                    selected.select_run(&self.masks, columns);
                    selected.tally(vector, tallies);
                });
                Some(Run { columns, count, is_maximal: tallies.survivors().len() == columns })
            }
        }
    }
}

impl Crisp {
    /// How many columns are counted with `column`.
    #[inline(always)]
    fn reach(&self, column: usize, needs: Needs) -> usize {
        if needs.witnesses == Witnesses::None { column } else { self.width }
    }
}

/// The least whole count that reaches `floor`.
#[inline(always)]
fn whole(floor: f64) -> u32 {
    (floor as u32).saturating_add(u32::from(f64::from(floor as u32) < floor))
}
