//! The layout for dense data with at most 64 columns: each row is one word, and equal rows are
//! merged into one with a weight. The fewer the columns, the fewer the distinct rows.

use std::hint::select_unpredictable;

use super::stream::{ROW_END, Stream};
use super::{Tallies, Tally, room};
use crate::vector::{LANES, Vector};

/// The most columns that a mask holds.
pub(in crate::projection) const MAX_WIDTH: usize = 64;

/// Weighted rows, in which bit `c` stands for column `c`.
#[derive(Debug, Default)]
pub(super) struct Masks {
    rows: Vec<u64>,
    weights: Vec<u32>,
    len: usize,
}

impl Masks {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Each row with its weight.
    #[inline(always)]
    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = (u64, u32)> + Clone {
        self.rows[..self.len].iter().copied().zip(self.weights[..self.len].iter().copied())
    }

    #[inline(always)]
    fn room(&mut self, len: usize) -> (&mut [u64], &mut [u32]) {
        (&mut room(&mut self.rows, len)[..len], &mut room(&mut self.weights, len)[..len])
    }

    /// The most of the first `candidates` columns that reach `floor` together, and their count.
    pub(super) fn longest_run(&self, candidates: usize, floor: u32) -> (usize, u32) {
        let mut ending_at = [0; MAX_WIDTH + 1];
        self.rows().for_each(|(row, weight)| {
            ending_at[candidates.min(row.trailing_ones() as usize)] += weight
        });
        let (mut columns, mut count) = (candidates, ending_at[candidates]);
        while count < floor && columns > 0 {
            columns -= 1;
            count += ending_at[columns];
        }
        (columns, count)
    }

    /// Becomes the rows of `selection`. Given a merger, it merges those that agree in so many
    /// columns, and the later columns stay only where all of them agree.
    pub(super) fn take(
        &mut self,
        selection: &mut Selection,
        merging: Option<(&mut Merger, usize)>,
    ) {
        match merging {
            Some((merger, columns)) => {
                self.len = 0;
                let key = u64::MAX.unbounded_shr((MAX_WIDTH - columns) as u32);
                self.merge(selection.0.rows(), key, merger.slots(selection.0.len));
            }
            None => std::mem::swap(self, &mut selection.0),
        }
    }

    /// Adds rows to those that earlier calls with the same merger have added.
    pub(super) fn absorb(
        &mut self,
        rows: impl ExactSizeIterator<Item = (u64, u32)>,
        merger: &mut Merger,
    ) {
        self.merge(rows, u64::MAX, merger.slots(Merger::ROWS_IN_CACHE));
    }

    /// A slot remembers where the last row with its hash went, and is checked before it is
    /// trusted. A collision or a stale slot only leaves two equal rows apart, which changes no
    /// count; so there is no probing, no clearing and no branch.
    #[inline(always)]
    fn merge(
        &mut self,
        source: impl ExactSizeIterator<Item = (u64, u32)>,
        key: u64,
        slots: &mut [u32],
    ) {
        let (mut len, shift) = (self.len, 64 - slots.len().ilog2());
        let (rows, weights) = self.room(len + source.len());
        for (row, weight) in source {
            let slot =
                &mut slots[((row & key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize];
            (rows[len], weights[len]) = (row, 0);
            let remembered = (*slot as usize).min(len);
            let place = select_unpredictable((rows[remembered] ^ row) & key == 0, remembered, len);
            rows[place] &= row;
            weights[place] += weight;
            *slot = place as u32;
            len += usize::from(place == len);
        }
        self.len = len;
    }
}

/// The hash table that finds equal rows.
#[derive(Debug, Default)]
pub(super) struct Merger(Vec<u32>);

impl Merger {
    const ROWS_IN_CACHE: usize = 1 << 14;

    #[inline(always)]
    fn slots(&mut self, rows: usize) -> &mut [u32] {
        let len = (4 * rows.clamp(1, 1 << 18)).next_power_of_two();
        &mut room(&mut self.0, len)[..len]
    }
}

/// Rows on their way to becoming [`Masks`].
#[derive(Debug, Default)]
pub(super) struct Selection(Masks);

impl Selection {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.0.len = 0;
    }

    /// Becomes the rows of `masks` that hold `column`.
    #[inline(always)]
    pub(super) fn select(&mut self, vector: impl Vector, masks: &Masks, column: usize) {
        let (rows, weights) = self.0.room(masks.len + LANES);
        self.0.len = vector.select_rows(
            &masks.rows[..masks.len],
            &masks.weights[..masks.len],
            1 << column,
            rows,
            weights,
        );
    }

    /// Becomes the rows of `masks` that hold all of the first `columns`.
    #[inline(always)]
    pub(super) fn select_run(&mut self, masks: &Masks, columns: usize) {
        let ((rows, weights), mut len) = (self.0.room(masks.len), 0);
        for (row, weight) in masks.rows() {
            (rows[len], weights[len]) = (row, weight);
            len += usize::from(row.trailing_ones() as usize >= columns);
        }
        self.0.len = len;
    }

    /// Becomes the rows of `stream`.
    pub(super) fn read(&mut self, stream: &Stream) {
        let (rows, weights) = self.0.room(stream.rows());
        weights.fill(1);
        let (mut len, mut row) = (0, 0u64);
        for &entry in stream.entries() {
            rows[len] = row;
            row = select_unpredictable(entry >= ROW_END, 0, row | 1u64.wrapping_shl(entry));
            len += (entry / ROW_END) as usize;
        }
        self.0.len = len;
    }

    /// Appends the first `count` of `masks`, each for one transaction.
    #[inline(always)]
    pub(super) fn extend(&mut self, masks: &[u64; LANES], count: usize) {
        let len = self.0.len;
        let (rows, weights) = self.0.room(len + LANES);
        rows[len..].copy_from_slice(masks);
        weights[len..].fill(1);
        self.0.len += count;
    }

    /// A row's bits choose the lanes that its weight is added to.
    #[inline(always)]
    pub(super) fn tally(&self, vector: impl Vector, tallies: &mut Tallies) {
        for first in (0..tallies.reach).step_by(2 * LANES) {
            let mut counts = [[0; LANES]; 2];
            for (row, weight) in self.0.rows() {
                vector.add_where(&mut counts[0], (row >> first) as u16, weight);
                vector.add_where(&mut counts[1], (row >> first >> LANES) as u16, weight);
            }
            for (first, counts) in (first..tallies.reach).step_by(LANES).zip(&counts) {
                tallies.offer_lanes(vector, first, counts);
            }
        }
    }

    #[inline(always)]
    pub(super) fn keep_columns(&mut self, vector: impl Vector, kept: &[Tally]) {
        let mut sources = [0; MAX_WIDTH];
        sources.iter_mut().zip(kept).for_each(|(source, tally)| *source = tally.column as u8);
        vector.pick_bits(&mut self.0.rows[..self.0.len], &sources[..kept.len()]);
    }
}
