//! The layout for memberships that are often above 0, such as a table's: a whole column of them
//! for each item.
//!
//! A large matrix is shared with its descendants, which differ only in their weights. One that is
//! small, or has lost most of its rows, is copied without them.

use std::sync::Arc;

use basketry_model::{Series, TNorm};
use rayon::prelude::*;

use super::gram::{self, Tiles};
use super::sparse::{Cell, Entries};
use crate::Isa;
use crate::projection::{Tally, room};
use crate::vector::{LANES, Vector, vectorised};

/// A matrix of this many memberships stays in a core's cache, and is cheap to copy.
const SMALL: usize = 1 << 18;

/// The root's pairs are counted in at most this many parts, whatever the number of threads.
const ROOT_PARTS: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Dense {
    matrix: Arc<Matrix>,
    /// Where each of its columns is in the matrix.
    columns: Vec<usize>,
    /// One for each row of the matrix.
    weights: Vec<f32>,
    /// The count of columns `low < high` together, at `gram::place(high) + low`.
    pairs: Vec<f64>,
    is_root: bool,
}

#[derive(Clone, Debug, Default)]
struct Matrix {
    rows: usize,
    /// Each row's transaction; empty when it has them all.
    transactions: Vec<u32>,
    /// The data set's own columns, if this is the root's matrix.
    borrowed: Vec<Series<f32>>,
    /// Otherwise the columns end to end.
    copied: Vec<f32>,
}

impl Matrix {
    #[inline(always)]
    fn column(&self, column: usize) -> &[f32] {
        self.borrowed
            .get(column)
            .map_or_else(|| &self.copied[column * self.rows..][..self.rows], Series::values)
    }

    #[inline(always)]
    fn transaction(&self, row: usize) -> u32 {
        self.transactions.get(row).copied().unwrap_or(row as u32)
    }
}

impl Dense {
    pub(super) fn new(rows: usize, series: Vec<Series<f32>>) -> Self {
        let fill_in = |series: Series<f32>| {
            if series.transactions().is_none() {
                return series;
            }
            let mut values = vec![0.0; rows];
            series.iter().for_each(|(row, membership)| values[row as usize] = membership);
            Series::dense(values)
        };
        let columns = (0..series.len()).collect();
        let matrix = Matrix {
            rows,
            borrowed: series.into_par_iter().map(fill_in).collect(),
            ..Matrix::default()
        };
        Self {
            matrix: Arc::new(matrix),
            columns,
            weights: vec![1.0; rows],
            pairs: Vec::new(),
            is_root: true,
        }
    }

    /// A matrix of its own, of these dimensions and any content, with a vector of room to spare.
    fn own_matrix(&mut self, rows: usize, width: usize) -> &mut Matrix {
        self.columns.clear();
        self.columns.extend(0..width);
        if Arc::strong_count(&self.matrix) > 1 {
            self.matrix = Arc::default();
        }
        let matrix = Arc::make_mut(&mut self.matrix);
        matrix.rows = rows;
        matrix.transactions.clear();
        room(&mut matrix.copied, rows * width + LANES);
        matrix
    }

    pub(super) fn fill(&mut self, entries: &mut Entries, width: usize) {
        std::mem::swap(&mut self.weights, &mut entries.weights);
        let rows = self.weights.len();
        let matrix = self.own_matrix(rows, width);
        std::mem::swap(&mut matrix.transactions, &mut entries.transactions);
        matrix.copied[..rows * width].fill(0.0);
        for &Cell { row, column, membership } in &entries.cells {
            matrix.copied[column as usize * rows + row as usize] = membership;
        }
    }

    #[inline(always)]
    pub(super) fn project(
        &self,
        vector: impl Vector,
        column: usize,
        kept: &[Tally<f64>],
        t_norm: TNorm,
        child: &mut Self,
    ) {
        let mut weights = std::mem::take(&mut child.weights);
        weights.resize(self.weights.len(), 0.0);
        let mut live = 0;
        for ((new, &old), &membership) in
            weights.iter_mut().zip(&self.weights).zip(self.matrix.column(self.columns[column]))
        {
            *new = t_norm.of(old, membership);
            live += u32::from(*new > 0.0);
        }
        let (live, sources) =
            (live as usize, kept.iter().map(|tally| self.columns[tally.column as usize]));
        let is_worth_copying = kept.len() > 2
            && live * if live * kept.len() <= SMALL { 2 } else { 8 } <= weights.len();
        if !is_worth_copying {
            (child.matrix, child.weights) = (self.matrix.clone(), weights);
            child.columns.clear();
            return child.columns.extend(sources);
        }
        let matrix = child.own_matrix(live, kept.len());
        let masks = gram::live_masks(vector, &weights);
        for (position, source) in sources.enumerate() {
            let column = self.matrix.column(source);
            gram::squeeze(vector, column, column, &masks, &mut matrix.copied[position * live..]);
        }
        let live_rows = weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0);
        matrix.transactions.extend(live_rows.map(|(row, _)| self.matrix.transaction(row)));
        weights.retain(|&weight| weight > 0.0);
        child.weights = weights;
    }

    /// Counts all pairs of columns at once, which reads each column once and not once for each.
    pub(super) fn count_pairs(&mut self, isa: Isa, t_norm: TNorm, tiles: &mut Tiles) {
        let mut pairs = std::mem::take(&mut self.pairs);
        let count = |rows: std::ops::Range<usize>, tiles: &mut Tiles, pairs: &mut Vec<f64>| {
            let columns =
                self.columns.iter().map(|&column| &self.matrix.column(column)[rows.clone()]);
            pairs.clear();
            pairs.resize(gram::place(self.columns.len()), 0.0);
            vectorised!(isa, |vector| tiles.add_pairs(
                vector,
                t_norm,
                &self.weights[rows.clone()],
                columns,
                pairs
            ));
        };
        let (rows, part) = (self.matrix.rows, self.matrix.rows.div_ceil(ROOT_PARTS).max(1 << 13));
        if self.is_root && rows > part {
            let count_part = |tiles: &mut Tiles, start: usize| {
                let mut pairs = Vec::new();
                count(start..rows.min(start + part), tiles, &mut pairs);
                pairs
            };
            let parts: Vec<_> = (0..rows)
                .into_par_iter()
                .step_by(part)
                .map_init(Tiles::default, count_part)
                .collect();
            pairs =
                (0..parts[0].len()).map(|pair| parts.iter().map(|part| part[pair]).sum()).collect();
        } else {
            count(0..rows, tiles, &mut pairs);
        }
        self.pairs = pairs;
    }

    /// The count of `column` with each column before it.
    pub(super) fn pair_counts(&self, column: usize) -> &[f64] {
        &self.pairs[gram::place(column)..][..column]
    }

    /// Visits each row of `column`: its transaction, its weight and its membership.
    pub(super) fn for_each_in(&self, column: usize, mut visit: impl FnMut(u32, f32, f32)) {
        for (row, (&weight, &membership)) in
            self.weights.iter().zip(self.matrix.column(self.columns[column])).enumerate()
        {
            visit(self.matrix.transaction(row), weight, membership);
        }
    }

    pub(super) fn retain(&mut self, kept: &[Tally<f64>]) {
        self.columns = kept.iter().map(|tally| self.columns[tally.column as usize]).collect();
    }
}
