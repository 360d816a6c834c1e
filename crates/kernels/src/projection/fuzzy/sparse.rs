//! The layout for memberships that are mostly 0, such as the quantities in baskets: the cells
//! above 0, listed by column and by row.

use std::ops::Range;

use basketry_model::{Series, TNorm};

use crate::projection::{Tally, room};
use crate::vector::LANES;

#[derive(Debug, Default)]
pub(super) struct Sparse {
    weights: Vec<f32>,
    transactions: Vec<u32>,
    /// Each column's part of `occurrences`.
    lists: Vec<Range<usize>>,
    occurrences: Vec<Occurrence>,
    /// Where each row begins in `columns` and `memberships`, in which its columns ascend. A
    /// vector of padding follows the last.
    starts: Vec<usize>,
    columns: Vec<u32>,
    memberships: Vec<f32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Occurrence {
    row: u32,
    membership: f32,
    /// The cells that come before it in its row.
    earlier: u32,
}

/// Rows on their way from one projection to the next.
#[derive(Debug, Default)]
pub(super) struct Entries {
    pub(super) weights: Vec<f32>,
    pub(super) transactions: Vec<u32>,
    /// In the order of their rows.
    pub(super) cells: Vec<Cell>,
    /// For each column, one more than its new number. All zero between uses.
    numbers: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) row: u32,
    pub(super) column: u32,
    pub(super) membership: f32,
}

/// One tally: the cells that it met, end to end, and their sums by column.
#[derive(Debug, Default)]
pub(super) struct Sums {
    columns: Vec<u32>,
    shares: Vec<f32>,
    len: usize,
    /// All zero between uses.
    sums: Vec<f64>,
}

impl Sums {
    /// Offers the sum of each of the first `reach` columns that may be above 0.
    pub(super) fn drain(&mut self, reach: usize, mut offer: impl FnMut(usize, f64)) {
        let sums = room(&mut self.sums, reach);
        let columns = self.columns[..self.len].iter().map(|&column| column as usize);
        columns
            .clone()
            .zip(&self.shares)
            .for_each(|(column, &share)| sums[column] += f64::from(share));
        let visit = |column: usize| offer(column, std::mem::take(&mut sums[column]));
        if reach < self.len { (0..reach).for_each(visit) } else { columns.for_each(visit) }
    }
}

impl Sparse {
    pub(super) fn new(rows: usize, series: &[Series<f32>]) -> Self {
        let mut root = Self {
            weights: vec![1.0; rows],
            transactions: (0..rows as u32).collect(),
            ..Self::default()
        };
        root.occurrences.reserve(series.iter().map(|series| series.values().len()).sum());
        for series in series {
            let (start, present) =
                (root.occurrences.len(), series.iter().filter(|&(_, membership)| membership > 0.0));
            root.occurrences.extend(present.map(|(row, membership)| Occurrence {
                row,
                membership,
                earlier: 0,
            }));
            root.lists.push(start..root.occurrences.len());
        }
        root
    }

    /// Becomes `entries`, sorting their cells by column.
    pub(super) fn fill(&mut self, entries: &mut Entries, width: usize) {
        std::mem::swap(&mut self.weights, &mut entries.weights);
        std::mem::swap(&mut self.transactions, &mut entries.transactions);
        self.lists.clear();
        self.lists.resize(width, 0..0);
        entries.cells.iter().for_each(|cell| self.lists[cell.column as usize].end += 1);
        self.lists
            .iter_mut()
            .fold(0, |start, list| start + std::mem::replace(list, start..start).end);
        let occurrences = room(&mut self.occurrences, entries.cells.len());
        for &Cell { row, column, membership } in &entries.cells {
            let list = &mut self.lists[column as usize];
            occurrences[list.end] = Occurrence { row, membership, earlier: 0 };
            list.end += 1;
        }
    }

    /// Lists the cells by row too.
    pub(super) fn transpose(&mut self) {
        let Self { weights, lists, occurrences, starts, columns, memberships, .. } = self;
        starts.clear();
        starts.resize(weights.len(), 0);
        for list in lists.iter() {
            for occurrence in &mut occurrences[list.clone()] {
                occurrence.earlier = starts[occurrence.row as usize] as u32;
                starts[occurrence.row as usize] += 1;
            }
        }
        let cells = starts.iter_mut().fold(0, |start, len| start + std::mem::replace(len, start));
        let (columns, memberships) =
            (room(columns, cells + LANES), room(memberships, cells + LANES));
        for (column, list) in (0..).zip(lists.iter()) {
            for &Occurrence { row, membership, earlier } in &occurrences[list.clone()] {
                let place = starts[row as usize] + earlier as usize;
                (columns[place], memberships[place]) = (column, membership);
            }
        }
    }

    /// Each row that holds `column`: its number, its new weight, and its earlier cells.
    #[inline(always)]
    fn rows_with(
        &self,
        column: usize,
        t_norm: TNorm,
    ) -> impl Iterator<Item = (usize, f32, Range<usize>)> {
        self.occurrences[self.lists[column].clone()].iter().map(move |occurrence| {
            let row = occurrence.row as usize;
            let cells = self.starts[row]..self.starts[row] + occurrence.earlier as usize;
            (row, t_norm.of(self.weights[row], occurrence.membership), cells)
        })
    }

    /// Copies the cells before `column` in its rows, weighing them a vector at a time.
    #[inline(always)]
    pub(super) fn tally(&self, column: usize, t_norm: TNorm, sums: &mut Sums) {
        let total: usize = self.occurrences[self.lists[column].clone()]
            .iter()
            .map(|occurrence| occurrence.earlier as usize)
            .sum();
        let (columns, shares) =
            (room(&mut sums.columns, total + LANES), room(&mut sums.shares, total + LANES));
        sums.len = 0;
        for (_, weight, cells) in self.rows_with(column, t_norm) {
            for offset in (0..cells.len()).step_by(LANES) {
                let (from, to) = (cells.start + offset, sums.len + offset);
                let memberships = &self.memberships[from..from + LANES];
                let weighed: [f32; LANES] =
                    std::array::from_fn(|lane| t_norm.of(weight, memberships[lane]));
                columns[to..to + LANES].copy_from_slice(&self.columns[from..from + LANES]);
                shares[to..to + LANES].copy_from_slice(&weighed);
            }
            sums.len += cells.len();
        }
    }

    /// Writes the rows that hold `column` and any of `kept` to `entries`, renumbered.
    pub(super) fn select(
        &self,
        column: usize,
        kept: &[Tally<f64>],
        t_norm: TNorm,
        entries: &mut Entries,
    ) {
        let Entries { weights, transactions, cells, numbers } = entries;
        let numbers = room(numbers, column);
        (1..).zip(kept).for_each(|(number, tally)| numbers[tally.column as usize] = number);
        weights.clear();
        transactions.clear();
        cells.clear();
        for (old_row, weight, earlier) in self.rows_with(column, t_norm) {
            let (row, before) = (weights.len() as u32, cells.len());
            for (&column, &membership) in
                self.columns[earlier.clone()].iter().zip(&self.memberships[earlier])
            {
                cells.extend(numbers[column as usize].checked_sub(1).map(|column| Cell {
                    row,
                    column,
                    membership,
                }));
            }
            if cells.len() > before {
                weights.push(weight);
                transactions.push(self.transactions[old_row]);
            }
        }
        kept.iter().for_each(|tally| numbers[tally.column as usize] = 0);
    }

    /// Visits each row of `column`: its transaction, its weight and its membership.
    pub(super) fn for_each_in(&self, column: usize, mut visit: impl FnMut(u32, f32, f32)) {
        for &Occurrence { row, membership, .. } in &self.occurrences[self.lists[column].clone()] {
            visit(self.transactions[row as usize], self.weights[row as usize], membership);
        }
    }

    pub(super) fn retain(&mut self, kept: &[Tally<f64>]) {
        self.lists = kept.iter().map(|tally| self.lists[tally.column as usize].clone()).collect();
    }
}
