//! The outcome of counting columns: those that reach a floor, with their counts.

use super::{Tally, room};
use crate::vector::{LANES, Lanes, Vector};

/// Collects the survivors of one tally.
#[derive(Debug, Default)]
pub(super) struct Tallies {
    /// Columns `0..reach` are counted.
    pub(super) reach: usize,
    pub(super) floor: u32,
    survivors: Vec<Tally>,
    len: usize,
    cover: Vec<u32>,
}

impl Tallies {
    #[inline(always)]
    pub(super) fn begin(&mut self, reach: usize, floor: u32) {
        room(&mut self.survivors, reach + LANES);
        (self.reach, self.floor, self.len) = (reach, floor, 0);
    }

    /// Offers one column's count, without a branch.
    #[inline(always)]
    pub(super) fn offer(&mut self, column: usize, count: u32) {
        self.survivors[self.len] = Tally { column: column as u32, count };
        self.len += usize::from(count >= self.floor);
    }

    /// Offers the counts of the columns from `first` on. Those past the reach are ignored.
    #[inline(always)]
    pub(super) fn offer_lanes(&mut self, vector: impl Vector, first: usize, counts: &Lanes) {
        let within_reach = (1u32 << (self.reach - first).min(LANES)) - 1;
        let passing = vector.at_least(counts, self.floor) & within_reach as u16;
        let columns = vector.compress(&std::array::from_fn(|lane| (first + lane) as u32), passing);
        let counts = vector.compress(counts, passing);
        let tallies: [Tally; LANES] =
            std::array::from_fn(|lane| Tally { column: columns[lane], count: counts[lane] });
        self.survivors[self.len..self.len + LANES].copy_from_slice(&tallies);
        self.len += passing.count_ones() as usize;
    }

    #[inline(always)]
    pub(super) fn survivors(&self) -> &[Tally] {
        &self.survivors[..self.len]
    }

    #[inline(always)]
    pub(super) fn room_for_cover(&mut self, count: usize) -> &mut [u32] {
        room(&mut self.cover, count + LANES)
    }
}
