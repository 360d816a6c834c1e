//! Rows written end to end, each closed by a marker. One flat loop can then count or filter them
//! all, where a loop for each short row would mostly pay for mispredicting its own end.

use std::ops::Range;

use basketry_model::Transactions;

use super::{Tallies, Tally, room};
use crate::vector::{LANES, Vector, lanes_at};

/// Set in the entry that closes a row, whose other bits are the number of its transaction.
pub(super) const ROW_END: u32 = 1 << 31;

/// How many rows ahead to ask for, when copying rows that lie far apart.
const PREFETCH_ROWS: usize = 16;

/// In a renumbering, a column that is not kept.
const DROPPED: u32 = ROW_END - 1;

/// For each of `width` columns, its position in `kept`.
pub(super) fn renumbering(width: usize, kept: &[Tally]) -> Vec<u32> {
    let mut positions = vec![DROPPED; width];
    (0..).zip(kept).for_each(|(position, tally)| positions[tally.column as usize] = position);
    positions
}

/// Rows on their way from one projection to the next.
#[derive(Debug, Default)]
pub(super) struct Stream {
    buffer: Vec<u32>,
    len: usize,
    rows: usize,
    /// A slot for each column, and one more that row ends fall into. All zero between uses.
    slots: Vec<u32>,
}

impl Stream {
    /// Columns and row ends.
    #[inline(always)]
    pub(super) fn entries(&self) -> &[u32] {
        &self.buffer[..self.len]
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.len, self.rows) = (0, 0);
    }

    /// Becomes a run of transactions, less the items that `renumbering` drops and the rows that
    /// this empties.
    pub(super) fn read(
        &mut self,
        transactions: &Transactions,
        numbers: Range<usize>,
        renumbering: &[u32],
    ) {
        let buffer =
            room(&mut self.buffer, transactions.items_in(numbers.clone()).len() + numbers.len());
        let (mut len, mut rows) = (0, 0);
        for (number, items) in numbers.clone().zip(transactions.range(numbers)) {
            let start = len;
            for item in items {
                let column = renumbering[item.index()];
                buffer[len] = column;
                len += usize::from(column != DROPPED);
            }
            buffer[len] = ROW_END | number as u32;
            rows += usize::from(len > start);
            len += usize::from(len > start);
        }
        (self.len, self.rows) = (len, rows);
    }

    /// Appends, for each of `starts`, what lies from there to the next row end in `source`.
    /// `source` has a vector of padding after its last row.
    #[inline(always)]
    pub(super) fn copy_rows(&mut self, vector: impl Vector, source: &[u32], starts: &[u32]) {
        let mut len = self.len;
        let mut buffer = &mut self.buffer[..];
        for (index, &start) in starts.iter().enumerate() {
            let upcoming = starts[(index + PREFETCH_ROWS).min(starts.len() - 1)] as usize;
            vector.prefetch(source, upcoming);
            vector.prefetch(source, upcoming + LANES - 1);
            let mut position = start as usize;
            loop {
                if buffer.len() < len + LANES {
                    buffer = room(&mut self.buffer, len + LANES);
                }
                let lanes = *lanes_at(source, position);
                buffer[len..len + LANES].copy_from_slice(&lanes);
                let ends = vector.at_least(&lanes, ROW_END);
                if ends != 0 {
                    len += ends.trailing_zeros() as usize + 1;
                    break;
                }
                (len, position) = (len + LANES, position + LANES);
            }
        }
        (self.len, self.rows) = (len, self.rows + starts.len());
    }

    /// Counts every column.
    #[inline(always)]
    pub(super) fn tally(&mut self, vector: impl Vector, tallies: &mut Tallies) {
        let (entries, reach) = (&self.buffer[..self.len], tallies.reach);
        let counts = &mut room(&mut self.slots, reach + LANES)[..reach + LANES];
        let slots = &mut counts[..=reach];
        for &entry in entries {
            slots[(entry as usize).min(reach)] += 1;
        }
        slots[reach] = 0;
        // Visit whichever are fewer: the counters, a vector at a time, or the entries.
        if reach / LANES < entries.len() {
            for first in (0..reach).step_by(LANES) {
                if vector.at_least(lanes_at(counts, first), tallies.floor) != 0 {
                    tallies.offer_lanes(vector, first, lanes_at(counts, first));
                }
                counts[first..first + LANES].fill(0);
            }
        } else {
            for column in entries.iter().map(|&entry| (entry as usize).min(reach)) {
                tallies.offer(column, std::mem::take(&mut slots[column]));
            }
        }
    }

    /// Renumbers its `width` columns as `kept`, dropping the others and the rows that this empties.
    #[inline(always)]
    pub(super) fn keep_columns(&mut self, vector: impl Vector, width: usize, kept: &[Tally]) {
        // A slot holds one more than the new number, so that 0 means dropped.
        let slots = &mut room(&mut self.slots, width + 1)[..=width];
        (1..).zip(kept).for_each(|(number, tally)| slots[tally.column as usize] = number);
        let entries = room(&mut self.buffer, self.len + LANES);
        entries[self.len..self.len + LANES].fill(ROW_END);
        let (mut len, mut rows, mut carry) = (0, 0, 0);
        for position in (0..self.len).step_by(LANES) {
            let lanes = *lanes_at(entries, position);
            let numbers = vector.look_up(slots, &lanes);
            let (ends, stay) = (vector.at_least(&lanes, ROW_END), vector.at_least(&numbers, 1));
            // A column that stays sends a carry along its row, which comes to rest on the end.
            let sum = u32::from(!ends) + u32::from(stay) + carry;
            let closing = sum as u16 & ends;
            let renumbered = std::array::from_fn(|lane| {
                if lanes[lane] >= ROW_END { lanes[lane] } else { numbers[lane].wrapping_sub(1) }
            });
            entries[len..len + LANES]
                .copy_from_slice(&vector.compress(&renumbered, stay | closing));
            len += (stay | closing).count_ones() as usize;
            rows += closing.count_ones() as usize;
            carry = sum >> LANES;
        }
        kept.iter().for_each(|tally| slots[tally.column as usize] = 0);
        (self.len, self.rows) = (len, rows);
    }

    /// Becomes a copy of `entries`, which holds whole rows.
    pub(super) fn copy_from(&mut self, entries: &[u32]) {
        room(&mut self.buffer, entries.len())[..entries.len()].copy_from_slice(entries);
        self.len = entries.len();
    }
}
