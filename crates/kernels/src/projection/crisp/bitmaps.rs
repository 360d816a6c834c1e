//! The layout for few rows or middling density: a bitmap of rows for each column. A count is an
//! AND and a population count, 512 rows at a time.

use std::sync::Arc;

use super::masks::Selection;
use super::stream::{ROW_END, Stream};
use super::{Needs, Run, Tallies, Tally, room};
use crate::vector::{LANES, Vector, lanes_at};

/// The words in the widest vector.
const BLOCK: usize = 8;

/// Bitmaps of one length, end to end.
#[derive(Debug, Default)]
pub(super) struct Bitmaps {
    /// Followed by padding, so that short bitmaps can be read a vector of columns at a time.
    words: Vec<u64>,
    /// The words in each bitmap: 1, 2, 4 or a whole number of blocks.
    stride: usize,
    /// The rows that it was filled with.
    rows: usize,
    /// Each row's transaction, if covers are needed. Shared by descendants that keep every row.
    transactions: Option<Arc<Vec<u32>>>,
}

/// The stride for this many rows.
#[inline(always)]
pub(in crate::projection) fn stride(rows: usize) -> usize {
    let words = rows.div_ceil(64);
    if words < BLOCK { words.next_power_of_two() } else { words.next_multiple_of(BLOCK) }
}

impl Bitmaps {
    /// The rows that each bitmap has room for.
    pub(super) fn capacity(&self) -> usize {
        self.stride * 64
    }

    #[inline(always)]
    fn bitmap(&self, column: usize) -> &[u64] {
        &self.words[column * self.stride..][..self.stride]
    }

    /// Sets the dimensions, and gives the words, which hold anything.
    #[inline(always)]
    fn reshape(&mut self, stride: usize, width: usize) -> &mut [u64] {
        self.stride = stride;
        &mut room(&mut self.words, width * stride + LANES * stride.min(BLOCK))[..width * stride]
    }

    /// The rows' transactions, to write to.
    fn own_transactions(&mut self) -> &mut Vec<u32> {
        let (capacity, transactions) = (self.capacity(), self.transactions.get_or_insert_default());
        if Arc::strong_count(transactions) > 1 {
            *transactions = Arc::default();
        }
        let transactions = Arc::make_mut(transactions);
        room(transactions, capacity + LANES);
        transactions
    }

    /// The rows of `parts`, one after the other. Each part starts a new word.
    pub(super) fn join(parts: &[Self], width: usize) -> Self {
        let words = |part: &Self| part.rows.div_ceil(64);
        let (mut whole, mut start) = (Self::default(), 0);
        whole.reshape(stride(64 * parts.iter().map(words).sum::<usize>()), width);
        for part in parts {
            for (column, bitmap) in
                whole.words.chunks_exact_mut(whole.stride).take(width).enumerate()
            {
                bitmap[start..][..words(part)].copy_from_slice(&part.bitmap(column)[..words(part)]);
            }
            if let Some(transactions) = &part.transactions {
                whole.own_transactions()[start * 64..][..part.rows]
                    .copy_from_slice(&transactions[..part.rows]);
            }
            start += words(part);
        }
        whole
    }

    /// Becomes the rows of `stream`.
    pub(super) fn fill(&mut self, stream: &Stream, width: usize, needs: Needs) {
        self.reshape(stride(stream.rows()), width).fill(0);
        if needs.covers {
            let mut row = 0;
            let transactions = self.own_transactions();
            for &entry in stream.entries() {
                transactions[row] = entry % ROW_END;
                row += (entry / ROW_END) as usize;
            }
        }
        let (words, stride, mut row) = (&mut self.words[..], self.stride, 0);
        // Row ends set a bit in the last word of the padding.
        let Some(last) = words.len().checked_sub(1) else { return };
        for &entry in stream.entries() {
            words[(entry as usize * stride + row / 64).min(last)] |= 1 << (row % 64);
            row += (entry / ROW_END) as usize;
        }
        self.rows = row;
    }

    #[inline(always)]
    pub(super) fn tally(&self, vector: impl Vector, column: usize, tallies: &mut Tallies) {
        match self.stride {
            1 => self.tally_short::<1>(vector, column, tallies),
            2 => self.tally_short::<2>(vector, column, tallies),
            4 => self.tally_short::<4>(vector, column, tallies),
            stride => {
                let cover = self.bitmap(column);
                for (other, bitmap) in
                    self.words.chunks_exact(stride).take(tallies.reach).enumerate()
                {
                    tallies.offer(other, count_common::<BLOCK>(cover, bitmap));
                }
            }
        }
    }

    /// Bitmaps shorter than a vector are counted several columns to the vector.
    #[inline(always)]
    fn tally_short<const WORDS: usize>(
        &self,
        vector: impl Vector,
        column: usize,
        tallies: &mut Tallies,
    ) {
        let bitmaps = self.words.as_chunks::<WORDS>().0;
        let cover = bitmaps[column];
        for (group, bitmaps) in
            bitmaps.as_chunks::<LANES>().0[..tallies.reach.div_ceil(LANES)].iter().enumerate()
        {
            let mut counts = [0; LANES];
            for (count, bitmap) in counts.iter_mut().zip(bitmaps) {
                for word in 0..WORDS {
                    *count += (bitmap[word] & cover[word]).count_ones();
                }
            }
            tallies.offer_lanes(vector, group * LANES, &counts);
        }
    }

    /// See [`Projection::longest_run`](crate::Projection::longest_run). The first column reaches
    /// the floor by itself. `rows` is working memory.
    #[inline(always)]
    pub(super) fn longest_run(
        &self,
        candidates: usize,
        width: usize,
        floor: u32,
        rows: &mut Vec<u64>,
    ) -> Run {
        let rows = &mut room(rows, self.stride)[..self.stride];
        match self.stride {
            1 => self.run_by::<1>(candidates, width, floor, rows),
            2 => self.run_by::<2>(candidates, width, floor, rows),
            4 => self.run_by::<4>(candidates, width, floor, rows),
            _ => self.run_by::<BLOCK>(candidates, width, floor, rows),
        }
    }

    #[inline(always)]
    fn run_by<const WORDS: usize>(
        &self,
        candidates: usize,
        width: usize,
        floor: u32,
        rows: &mut [u64],
    ) -> Run {
        let stride = if WORDS < BLOCK { WORDS } else { self.stride };
        let rows = &mut rows[..stride];
        rows.fill(u64::MAX);
        let mut run = Run { columns: 0, count: 0, is_maximal: true };
        for (column, bitmap) in self.words.chunks_exact(stride).take(width).enumerate() {
            let count = count_common::<WORDS>(rows, bitmap);
            if count < floor {
                continue;
            }
            if column > run.columns || column >= candidates {
                return Run { is_maximal: false, ..run };
            }
            rows.iter_mut().zip(bitmap).for_each(|(row, word)| *row &= word);
            (run.columns, run.count) = (column + 1, count);
        }
        run
    }

    /// Projects by clearing the rows that lack `column`, which keep their places.
    #[inline(always)]
    pub(super) fn intersect(&self, column: usize, kept: &[Tally], child: &mut Self) {
        child.transactions.clone_from(&self.transactions);
        let words = child.reshape(self.stride, kept.len());
        match self.stride {
            1 => self.intersect_by::<1>(column, kept, words),
            2 => self.intersect_by::<2>(column, kept, words),
            4 => self.intersect_by::<4>(column, kept, words),
            _ => self.intersect_by::<BLOCK>(column, kept, words),
        }
    }

    #[inline(always)]
    fn intersect_by<const WORDS: usize>(&self, column: usize, kept: &[Tally], words: &mut [u64]) {
        let steps = if WORDS < BLOCK { 1 } else { self.stride / BLOCK };
        let (source, target) =
            (self.words.as_chunks::<WORDS>().0, words.as_chunks_mut::<WORDS>().0);
        let cover = &source[column * steps..][..steps];
        for (tally, target) in kept.iter().zip(target.chunks_exact_mut(steps)) {
            let bitmap = &source[tally.column as usize * steps..][..steps];
            for step in 0..steps {
                target[step] = std::array::from_fn(|word| bitmap[step][word] & cover[step][word]);
            }
        }
    }

    /// Projects by squeezing out the rows that lack the column, so that the bitmaps shrink.
    #[inline(always)]
    pub(super) fn compact(
        &self,
        vector: impl Vector,
        tallied: Tally,
        kept: &[Tally],
        child: &mut Self,
    ) {
        let (column, stride) = (tallied.column as usize, stride(tallied.count as usize));
        let words = child.reshape(stride, kept.len());
        words.fill(0);
        let mut row = 0;
        for (word, &selector) in
            self.bitmap(column).iter().enumerate().filter(|&(_, &selector)| selector != 0)
        {
            let (first, shift, taken) = (row / 64, row % 64, selector.count_ones() as usize);
            for (tally, bitmap) in kept.iter().zip(words.chunks_exact_mut(stride)) {
                let bits = vector
                    .extract_bits(self.words[tally.column as usize * self.stride + word], selector);
                bitmap[first] |= bits << shift;
                if shift + taken > 64 {
                    bitmap[first + 1] = bits >> (64 - shift);
                }
            }
            row += taken;
        }
        if self.transactions.is_some() {
            self.cover(vector, column, child.own_transactions());
        }
    }

    /// Projects onto at most 64 columns, as a mask for each row.
    #[inline(always)]
    pub(super) fn transpose(
        &self,
        vector: impl Vector,
        column: usize,
        kept: &[Tally],
        rows: &mut Selection,
    ) {
        rows.clear();
        for (word, &selector) in
            self.bitmap(column).iter().enumerate().filter(|&(_, &selector)| selector != 0)
        {
            // For the low and the high half of the columns, the bits of 64 rows.
            let mut halves = [[[0; LANES]; 64 / LANES]; 2];
            for (half, columns) in halves.iter_mut().zip(kept.chunks(32)) {
                for (bit, tally) in columns.iter().enumerate() {
                    let bits = self.words[tally.column as usize * self.stride + word];
                    for (quarter, lanes) in half.iter_mut().enumerate() {
                        vector.add_where(lanes, (bits >> (quarter * LANES)) as u16, 1 << bit);
                    }
                }
            }
            for (quarter, (low, high)) in halves[0].iter().zip(&halves[1]).enumerate() {
                let wanted = (selector >> (quarter * LANES)) as u16;
                let (low, high) = (vector.compress(low, wanted), vector.compress(high, wanted));
                let masks =
                    std::array::from_fn(|lane| u64::from(high[lane]) << 32 | u64::from(low[lane]));
                rows.extend(&masks, wanted.count_ones() as usize);
            }
        }
    }

    /// Writes the transactions that hold `column`. `cover` has a vector of room to spare.
    #[inline(always)]
    pub(super) fn cover(&self, vector: impl Vector, column: usize, cover: &mut [u32]) {
        let Some(transactions) = &self.transactions else { return };
        let mut len = 0;
        for (word, &bits) in self.bitmap(column).iter().enumerate() {
            for quarter in 0..64 / LANES {
                let wanted = (bits >> (quarter * LANES)) as u16;
                let numbers =
                    vector.compress(lanes_at(transactions, word * 64 + quarter * LANES), wanted);
                cover[len..len + LANES].copy_from_slice(&numbers);
                len += wanted.count_ones() as usize;
            }
        }
    }

    pub(super) fn retain(&mut self, kept: &[Tally]) {
        for (position, tally) in kept.iter().enumerate() {
            let start = tally.column as usize * self.stride;
            self.words.copy_within(start..start + self.stride, position * self.stride);
        }
    }
}

/// The number of bits set in both of two bitmaps of whole groups of `WORDS`.
#[inline(always)]
fn count_common<const WORDS: usize>(first: &[u64], second: &[u64]) -> u32 {
    let mut sums = [0u64; WORDS];
    for (first, second) in first.as_chunks::<WORDS>().0.iter().zip(second.as_chunks::<WORDS>().0) {
        for word in 0..WORDS {
            sums[word] += u64::from((first[word] & second[word]).count_ones());
        }
    }
    sums.iter().sum::<u64>() as u32
}
