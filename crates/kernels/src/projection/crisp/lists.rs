//! The layout for sparse data: rows of columns, with a list of occurrences for each column.
//! Work on a column follows the length of its rows, however many columns there are.

use rayon::prelude::*;

use super::stream::{ROW_END, Stream};
use super::{Kept, Needs, Witnesses};
use crate::vector::{Isa, LANES, Vector, vectorised};

/// Occurrence lists, in parts that are built in parallel and fit the cache while they are.
#[derive(Debug, Default)]
pub(super) struct Lists {
    parts: Vec<Part>,
}

impl Lists {
    pub(super) fn new(parts: Vec<Part>) -> Self {
        Self { parts }
    }

    /// Becomes the rows of `stream`, with a list for each of its first `width` columns.
    pub(super) fn refill(&mut self, stream: &Stream, width: usize, needs: Needs) {
        self.parts.resize_with(1, Part::default);
        self.parts[0].fill(stream, width, needs);
    }

    /// Copies each row that holds `column` to `stream`, with only the columns before it
    /// unless there are witnesses.
    #[inline(always)]
    pub(super) fn gather(&self, vector: impl Vector, column: usize, stream: &mut Stream) {
        stream.clear();
        for (index, part) in self.parts.iter().enumerate() {
            if let Some(next) = self.parts.get(index + 1) {
                vector.prefetch(&next.occurrences, next.list(column).start);
            }
            stream.copy_rows(vector, &part.entries, &part.occurrences[part.list(column)]);
        }
    }

    pub(super) fn cover(&self, column: usize, mut cover: &mut [u32]) {
        for part in &self.parts {
            let numbers = &part.transactions[part.list(column)];
            cover[..numbers.len()].copy_from_slice(numbers);
            cover = &mut cover[numbers.len()..];
        }
    }

    pub(super) fn retain(&mut self, width: usize, kept: Kept<'_>, isa: Isa, needs: Needs) {
        self.parts.par_iter_mut().for_each_init(Stream::default, |stream, part| {
            stream.copy_from(&part.entries[..part.entries.len() - LANES]);
            vectorised!(isa, |vector| stream.keep_columns(vector, width, kept.columns));
            part.fill(stream, kept.candidates, needs);
        });
    }
}

/// A run of rows and their occurrence lists.
#[derive(Debug, Default)]
pub(super) struct Part {
    /// As in a [`Stream`], but each row's columns descend, so that the columns before any one of
    /// them lie between it and the row's end. A vector of padding follows.
    entries: Vec<u32>,
    /// Column `c`'s list is `bounds[c]..bounds[c + 1]`.
    bounds: Vec<u32>,
    /// For each occurrence, the position in `entries` just after it; with witnesses, where its row
    /// starts, and then the rows are in no order.
    occurrences: Vec<u32>,
    /// For each occurrence, its transaction, if covers are needed.
    transactions: Vec<u32>,
}

impl Part {
    pub(super) fn new(stream: &Stream, width: usize, needs: Needs) -> Self {
        let mut part = Self::default();
        part.fill(stream, width, needs);
        part
    }

    #[inline(always)]
    fn list(&self, column: usize) -> std::ops::Range<usize> {
        self.bounds[column] as usize..self.bounds[column + 1] as usize
    }

    /// Transposes the rows into lists and the lists back into rows, which sorts every row
    /// without a comparison. Row ends are listed like one more column, and that list then serves
    /// as each row's cursor. Witnesses fall into that list too, and need no sorted rows.
    fn fill(&mut self, stream: &Stream, width: usize, needs: Needs) {
        let Self { entries, bounds, occurrences, transactions } = self;
        let source = stream.entries();
        assert!(source.len() < ROW_END as usize, "a part is too large for 32-bit positions");

        bounds.clear();
        bounds.resize(width + 2, 0);
        let cursors = &mut bounds[1..];
        source.iter().for_each(|&entry| cursors[(entry as usize).min(width)] += 1);
        cursors.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));

        transactions.clear();
        entries.clear();
        entries.reserve(source.len() + LANES);
        entries.extend_from_slice(source);
        entries.extend([ROW_END; LANES]);
        if needs.witnesses != Witnesses::None {
            return self.list_whole_rows(width, needs);
        }

        occurrences.resize(source.len(), 0);
        let mut row = 0;
        for (position, &entry) in (0..).zip(source) {
            let cursor = &mut cursors[(entry as usize).min(width)];
            occurrences[*cursor as usize] =
                std::hint::select_unpredictable(entry >= ROW_END, position, row);
            *cursor += 1;
            row += entry / ROW_END;
        }

        let (lists, row_cursors) = occurrences.split_at_mut(bounds[width] as usize);
        if needs.covers {
            transactions.extend(
                lists.iter().map(|&row| source[row_cursors[row as usize] as usize] - ROW_END),
            );
        }
        for (column, list) in (0..).zip(bounds[..=width].windows(2)) {
            for occurrence in &mut lists[list[0] as usize..list[1] as usize] {
                let cursor = &mut row_cursors[*occurrence as usize];
                *occurrence = *cursor;
                *cursor -= 1;
                entries[*cursor as usize] = column;
            }
        }
    }

    /// Points each occurrence to the start of its row. `bounds` holds the lists' cursors.
    fn list_whole_rows(&mut self, width: usize, needs: Needs) {
        let Self { entries, bounds, occurrences, transactions } = self;
        // Witnesses and row ends all overwrite one spare place.
        occurrences.resize(bounds[width + 1] as usize + 1, 0);
        let (cursors, mut start) = (&mut bounds[1..], 0);
        for (next, &entry) in (1..).zip(&entries[..entries.len() - LANES]) {
            let cursor = &mut cursors[(entry as usize).min(width)];
            occurrences[*cursor as usize] = start;
            *cursor += u32::from((entry as usize) < width);
            start = std::hint::select_unpredictable(entry >= ROW_END, next, start);
        }
        if needs.covers {
            let mut ends = entries.clone();
            ends.iter_mut().rfold(0, |end, entry| {
                *entry = if *entry >= ROW_END { *entry } else { end };
                *entry
            });
            let starts = &occurrences[..bounds[width] as usize];
            transactions.extend(starts.iter().map(|&start| ends[start as usize] - ROW_END));
        }
    }
}
