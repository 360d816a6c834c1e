//! Projections in which a row belongs to a column by degrees.
//!
//! Each row has a weight, its membership in the itemset so far, and a column's count is the sum
//! of the t-norm of the weights and its own memberships. No sum depends on how work is shared
//! among threads.

mod dense;
mod gram;
mod sparse;

use basketry_model::{Dataset, ItemId, Memberships, TNorm};
use rayon::prelude::*;

use self::dense::Dense;
use self::sparse::{Entries, Sparse};
use super::{Cover, Kept, Layout, Needs, Projection, Tally, Tuning};
use crate::count_items;
use crate::series::{series_of, sum, term};
use crate::vector::vectorised;

/// A [`Projection`] of fuzzy terms, with or without ordinary items. Its [`Layout::Lists`] hold
/// the memberships above 0, and in place of [`Layout::Bitmaps`] it has whole columns of them.
#[derive(Debug, Default)]
pub struct Fuzzy {
    layout: Layout,
    sparse: Sparse,
    dense: Dense,
}

/// One worker's settings and working memory.
#[derive(Debug)]
pub struct Scratch {
    tuning: Tuning,
    t_norm: TNorm,
    survivors: Vec<Tally<f64>>,
    sums: sparse::Sums,
    entries: Entries,
    tiles: gram::Tiles,
    cover: (Vec<u32>, Vec<f32>),
}

impl Projection for Fuzzy {
    type Count = f64;
    type Scratch = Scratch;

    fn scratch(data: &Dataset, tuning: Tuning, _: Needs) -> Scratch {
        let t_norm = data.memberships().map(Memberships::t_norm).unwrap_or_default();
        let (survivors, sums, entries, tiles, cover) = Default::default();
        Scratch { tuning, t_norm, survivors, sums, entries, tiles, cover }
    }

    fn count_items(data: &Dataset) -> Vec<f64> {
        let counts = count_items(data.transactions()).into_par_iter().enumerate();
        counts
            .map(|(item, count)| {
                term(data, ItemId::new(item)).map_or(count.into(), |term| sum(term.values()))
            })
            .collect()
    }

    fn new(
        data: &Dataset,
        repeats: Option<&[u32]>,
        kept: Kept<'_, f64>,
        scratch: &mut Scratch,
    ) -> Self {
        assert!(repeats.is_none(), "repeats take whole counts");
        let columns = kept.columns;
        let series =
            series_of(data, columns.iter().map(|tally| ItemId::new(tally.column as usize)));
        let rows = data.transactions().len();
        let stored = series.iter().map(|series| series.values().len()).sum();
        let mut root = Self {
            layout: scratch.tuning.fuzzy_layout(rows, columns.len(), stored),
            ..Self::default()
        };
        match root.layout {
            Layout::Lists => root.sparse = Sparse::new(rows, &series),
            _ => root.dense = Dense::new(rows, series),
        }
        root
    }

    fn layout(&self) -> Layout {
        self.layout
    }

    fn prepare(&mut self, scratch: &mut Scratch) {
        match self.layout {
            Layout::Lists => self.sparse.transpose(),
            _ => self.dense.count_pairs(scratch.tuning.isa, scratch.t_norm, &mut scratch.tiles),
        }
    }

    fn tally<'s>(&self, column: usize, floor: f64, scratch: &'s mut Scratch) -> &'s [Tally<f64>] {
        let Scratch { tuning, t_norm, survivors, sums, .. } = scratch;
        survivors.clear();
        let mut offer = |column: usize, count: f64| {
            if count >= floor {
                survivors.push(Tally { column: column as u32, count });
            }
        };
        match self.layout {
            Layout::Lists => {
                vectorised!(tuning.isa, |_| self.sparse.tally(column, *t_norm, sums));
                sums.drain(column, offer);
            }
            _ => self
                .dense
                .pair_counts(column)
                .iter()
                .enumerate()
                .for_each(|(other, &count)| offer(other, count)),
        }
        survivors
    }

    fn project(
        &self,
        tallied: Tally<f64>,
        Kept { columns: kept, .. }: Kept<'_, f64>,
        scratch: &mut Scratch,
        child: &mut Self,
    ) {
        let Scratch { tuning, t_norm, entries, .. } = scratch;
        let column = tallied.column as usize;
        if self.layout != Layout::Lists {
            child.layout = self.layout;
            return vectorised!(tuning.isa, |vector| self.dense.project(
                vector,
                column,
                kept,
                *t_norm,
                &mut child.dense
            ));
        }
        self.sparse.select(column, kept, *t_norm, entries);
        child.layout = tuning.fuzzy_layout(entries.weights.len(), kept.len(), entries.cells.len());
        match child.layout {
            Layout::Lists => child.sparse.fill(entries, kept.len()),
            _ => child.dense.fill(entries, kept.len()),
        }
    }

    fn cover<'s>(&self, of: Tally<f64>, scratch: &'s mut Scratch) -> Cover<'s> {
        let (transactions, memberships) = &mut scratch.cover;
        transactions.clear();
        memberships.clear();
        let mut push = |transaction: u32, weight: f32, membership: f32| {
            let membership = scratch.t_norm.of(weight, membership);
            if membership > 0.0 {
                transactions.push(transaction);
                memberships.push(membership);
            }
        };
        match self.layout {
            Layout::Lists => self.sparse.for_each_in(of.column as usize, &mut push),
            _ => self.dense.for_each_in(of.column as usize, &mut push),
        }
        Cover { transactions, memberships: Some(memberships) }
    }

    fn retain(&mut self, Kept { columns: kept, .. }: Kept<'_, f64>, _: &Scratch) {
        match self.layout {
            Layout::Lists => self.sparse.retain(kept),
            _ => self.dense.retain(kept),
        }
    }
}
