//! Counts every subset of a few columns at once, by a superset-sum transform.
//!
//! Each row's weight is put at the entry of its own mask. Then, one column after another, every
//! entry with that column is added to its twin without it. That is `k · 2^(k−1)` additions in
//! whole vectors and without a branch: a small part of a cycle for each itemset. The same
//! transform with OR in place of addition finds the columns that each subset's rows lack, and so
//! the closed subsets.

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

/// The same with all ones in each such lane.
const SUBSET_LANES: [Line; LANES] = {
    let (mut lines, mut pair) = ([Line([0; LANES]); LANES], 0);
    while pair < LANES * LANES {
        let (mask, lane) = (pair / LANES, pair % LANES);
        lines[mask].0[lane] = (SUBSETS[mask] as u32 >> lane & 1) * u32::MAX;
        pair += 1;
    }
    lines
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
    lacking: Vec<Line>,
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

        fold_supersets(lines, u32::wrapping_add);

        let chosen = room(&mut self.chosen, lines.len().div_ceil(4));
        for (word, lines) in chosen.iter_mut().zip(lines.chunks(4)) {
            *word = at_least(vector, lines, floor);
        }
        chosen[0] &= !1;
    }

    /// Keeps chosen only the subsets for which each other one of `width` columns is lacking from
    /// some row. It takes 32 columns at a time.
    #[inline(always)]
    pub(super) fn keep_closed(&mut self, vector: impl Vector, masks: &Masks, width: usize) {
        let (count, within) =
            (1 << self.columns.saturating_sub(LANE_COLUMNS), (1 << self.columns) - 1);
        let lines = &mut room(&mut self.lacking, count)[..count];
        for first in (0..width).step_by(32) {
            lines.fill(Line::default());
            for (row, _) in masks.rows() {
                let (subset, lacking) = (row as usize & within, !(row >> first) as u32);
                let (line, subsets) =
                    (&mut lines[subset / LANES].0, &SUBSET_LANES[subset % LANES].0);
                *line = std::array::from_fn(|lane| line[lane] | subsets[lane] & lacking);
            }
            fold_supersets(lines, |a, b| a | b);
            // A subset's own columns are no witnesses against it. Those past `width` are in no row.
            if first == 0 {
                for (start, line) in (0..).step_by(LANES).zip(lines.iter_mut()) {
                    line.0 = std::array::from_fn(|lane| line.0[lane] | start | lane as u32);
                }
            }
            for (word, lines) in self.chosen.iter_mut().zip(lines.chunks(4)) {
                *word &= at_least(vector, lines, u32::MAX);
            }
        }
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

/// A bit for each lane of up to four lines that reaches `floor`.
#[inline(always)]
fn at_least(vector: impl Vector, lines: &[Line], floor: u32) -> u64 {
    let mut word = 0;
    for (quarter, line) in lines.iter().enumerate() {
        word |= u64::from(vector.at_least(&line.0, floor)) << (quarter * LANES);
    }
    word
}

/// Folds into each line all the lines whose numbers are supersets of its own.
#[inline(always)]
fn fold_supersets(lines: &mut [Line], fold: impl Fn(u32, u32) -> u32 + Copy) {
    let (columns, mut done) = (lines.len().ilog2() as usize, 0);
    while done < columns {
        done += match columns - done {
            1 => fold_group::<2>(lines, done, fold),
            2 | 4 => fold_group::<4>(lines, done, fold),
            _ => fold_group::<8>(lines, done, fold),
        };
    }
}

/// Transforms the next `log2(GROUP)` columns after the first `done` in one pass, holding a group
/// of lines in registers. Gives the number of columns.
#[inline(always)]
fn fold_group<const GROUP: usize>(
    lines: &mut [Line],
    done: usize,
    fold: impl Fn(u32, u32) -> u32,
) -> usize {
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
                            std::array::from_fn(|lane| fold(group[member][lane], with[lane]));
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
