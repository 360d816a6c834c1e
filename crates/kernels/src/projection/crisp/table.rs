//! Counts every subset of a few columns at once, by a superset-sum transform.
//!
//! Each row's weight is put at the entry of its own mask. Then, one column after another, every
//! entry with that column is added to its twin without it. That is `k · 2^(k−1)` additions in
//! whole vectors and without a branch: a small part of a cycle for each itemset.

use super::masks::Masks;
use super::room;
use crate::vector::{LANES, Lanes, Line, Vector};

/// The columns that choose a lane, rather than a line.
const LANE_COLUMNS: usize = LANES.ilog2() as usize;

/// For each mask of the lane columns, the lanes that are its subsets.
const SUBSETS: [u16; LANES] = {
    let (mut subsets, mut pair) = ([0; LANES], 0);
    while pair < LANES * LANES {
        let (mask, lane) = (pair / LANES, pair % LANES);
        subsets[mask] |= ((lane & mask == lane) as u16) << lane;
        pair += 1;
    }
    subsets
};

/// The counts of all subsets of a projection's first columns. A subset is a number whose bit `c`
/// stands for column `c`.
#[derive(Clone, Copy, Debug)]
pub struct SubsetCounts<'a> {
    /// How many columns the subsets are drawn from.
    pub columns: usize,
    /// A bitmap of the subsets that reach the floor, apart from the empty one.
    pub chosen: &'a [u64],
    /// The count of each subset.
    pub counts: &'a [u32],
}

/// The memory that the transform works in.
#[derive(Debug, Default)]
pub(super) struct Table {
    columns: usize,
    lines: Vec<Line>,
    chosen: Vec<u64>,
}

impl Table {
    #[inline(always)]
    pub(super) fn count(&mut self, vector: impl Vector, masks: &Masks, columns: usize, floor: u32) {
        self.columns = columns;
        let line_columns = columns.saturating_sub(LANE_COLUMNS);
        let lines = &mut room(&mut self.lines, 1 << line_columns)[..1 << line_columns];
        lines.fill(Line::default());
        // Adding to every subset's lane does the transform of the lane columns on the way in.
        let within = (1 << columns) - 1;
        for (row, weight) in masks.rows() {
            let row = row as usize & within;
            vector.add_where(&mut lines[row / LANES].0, SUBSETS[row % LANES], weight);
        }

        let mut done = 0;
        while done < line_columns {
            done += match line_columns - done {
                1 => sum_supersets::<2>(lines, done),
                2 | 4 => sum_supersets::<4>(lines, done),
                _ => sum_supersets::<8>(lines, done),
            };
        }

        let chosen = room(&mut self.chosen, lines.len().div_ceil(4));
        for (word, lines) in chosen.iter_mut().zip(lines.chunks(4)) {
            *word = 0;
            for (quarter, line) in lines.iter().enumerate() {
                *word |= u64::from(vector.at_least(&line.0, floor)) << (quarter * LANES);
            }
        }
        chosen[0] &= !1;
    }

    #[inline(always)]
    pub(super) fn counts(&self) -> SubsetCounts<'_> {
        let subsets = 1usize << self.columns;
        SubsetCounts {
            columns: self.columns,
            chosen: &self.chosen[..subsets.div_ceil(64)],
            counts: &bytemuck::cast_slice(&self.lines)[..subsets],
        }
    }
}

/// Transforms the next `log2(GROUP)` columns after the first `done` in one pass, holding a group
/// of lines in registers. Gives the number of columns.
#[inline(always)]
fn sum_supersets<const GROUP: usize>(lines: &mut [Line], done: usize) -> usize {
    let step = 1 << done;
    for block in lines.chunks_exact_mut(step * GROUP) {
        for offset in 0..step {
            let mut group: [Lanes; GROUP] =
                std::array::from_fn(|member| block[member * step + offset].0);
            for column in 0..GROUP.ilog2() {
                for member in 0..GROUP {
                    if member & 1 << column == 0 {
                        let with = group[member | 1 << column];
                        group[member] =
                            std::array::from_fn(|lane| group[member][lane] + with[lane]);
                    }
                }
            }
            for member in 0..GROUP - 1 {
                block[member * step + offset].0 = group[member];
            }
        }
    }
    GROUP.ilog2() as usize
}
