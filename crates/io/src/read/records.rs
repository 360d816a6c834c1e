//! Rows of cells: what every file format yields and every layout takes.

use std::ops::Range;

use super::ReadError;
use super::error::Problem;
use super::text::MAX_ROW;

/// A batch of rows whose cells are stretches of one buffer. It is filled again and again, so
/// that reading touches no fresh memory.
#[derive(Default)]
pub(super) struct Records {
    pub(super) text: Vec<u8>,
    /// Cell `c` is `text[starts[c]..ends[c]]`, not yet trimmed.
    pub(super) starts: Offsets,
    pub(super) ends: Offsets,
    rows: Vec<RowEnd>,
    /// The lines that the rows take up, which are more than the rows if a cell has a line break.
    pub(super) lines: u32,
    /// The work that fills the batch, for a source whose fetching only claims the rows.
    pub(super) deferred: Option<Box<Decoding>>,
    /// Whether a basket with no cells is an empty transaction, as when it stands for a row of "no".
    pub(super) keeps_blank_rows: bool,
}

type Decoding = dyn FnOnce(&mut Records) -> Result<(), ReadError> + Send;

#[derive(Clone, Copy, Default)]
struct RowEnd {
    cells: u32,
    lines: u32,
}

impl Records {
    /// Forgets the rows, but not the text.
    pub(super) fn clear(&mut self) {
        (self.starts.len, self.ends.len, self.lines) = (0, 0, 0);
        self.rows.clear();
    }

    /// Adds a cell, unless the batch has outgrown any row, as it can where a few bytes of the
    /// file stand for a long name.
    #[inline]
    pub(super) fn push_parsed(&mut self, cell: &[u8]) -> Result<(), Problem> {
        if self.text.len() > 2 * MAX_ROW {
            return Err(Problem::LongRow(MAX_ROW >> 20));
        }
        self.starts.push_bits(self.text.len(), 1);
        self.text.extend_from_slice(cell);
        self.ends.push_bits(self.text.len(), 1);
        Ok(())
    }

    /// Ends a row, and its line, after the batch's first `cells` cells.
    #[inline]
    pub(super) fn end_row(&mut self, cells: usize) {
        self.lines += 1;
        self.rows.push(RowEnd { cells: cells as u32, lines: self.lines });
    }

    /// Appends rows of `width` empty cells, and gives their starts and ends to fill in.
    pub(super) fn add_rows(&mut self, rows: usize, width: usize) -> (&mut [u32], &mut [u32]) {
        let before = self.ends.len;
        (1..=rows).for_each(|row| self.end_row(before + row * width));
        (self.starts.push_zeros(rows * width), self.ends.push_zeros(rows * width))
    }

    /// The cells of all rows as if they were one row, from the cell numbered `first` on.
    #[inline]
    pub(super) fn cells_from(&self, first: usize) -> impl Iterator<Item = Cell<'_>> {
        let cells = first..self.ends.len;
        let (starts, ends) = (&self.starts.values[cells.clone()], &self.ends.values[cells]);
        Record { text: &self.text, starts, ends, lines: 0..self.lines }.cells()
    }

    /// For each row, the number of cells up to its end.
    pub(super) fn row_ends(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|end| end.cells as usize)
    }

    /// The line and the column of the cell with this number.
    pub(super) fn place_of(&self, cell: usize) -> (u32, usize) {
        let before = self.rows.iter().rfind(|end| end.cells as usize <= cell);
        before.map_or((0, cell), |end| (end.lines, cell - end.cells as usize))
    }

    /// Every row, blank ones too.
    #[inline]
    pub(super) fn rows(&self) -> impl Iterator<Item = Record<'_>> {
        let mut previous = RowEnd::default();
        self.rows.iter().map(move |&end| {
            let start = std::mem::replace(&mut previous, end);
            let cells = start.cells as usize..end.cells as usize;
            Record {
                text: &self.text,
                starts: &self.starts.values[cells.clone()],
                ends: &self.ends.values[cells],
                lines: start.lines..end.lines,
            }
        })
    }
}

/// One row.
pub(super) struct Record<'a> {
    text: &'a [u8],
    starts: &'a [u32],
    ends: &'a [u32],
    /// Its lines, counted from 0 within the batch.
    pub(super) lines: Range<u32>,
}

impl<'a> Record<'a> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub(super) fn cell(&self, column: usize) -> Cell<'a> {
        Cell { text: self.text, start: self.starts[column], end: self.ends[column] }
    }

    #[inline]
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        let text = self.text;
        self.starts.iter().zip(self.ends).map(move |(&start, &end)| Cell { text, start, end })
    }

    pub(super) fn is_blank(&self) -> bool {
        self.cells().all(|cell| cell.trimmed().is_empty())
    }
}

/// One cell.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    text: &'a [u8],
    start: u32,
    end: u32,
}

impl<'a> Cell<'a> {
    #[inline]
    pub(super) fn bytes(self) -> &'a [u8] {
        &self.text[self.start as usize..self.end as usize]
    }

    /// Its bytes without the white space around them.
    #[inline]
    pub(super) fn trimmed(self) -> &'a [u8] {
        let is_solid = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
        let text = self.bytes().trim_ascii();
        if is_solid(text.first()) && is_solid(text.last()) {
            return text;
        }
        str::from_utf8(text).map_or(text, |text| text.trim().as_bytes())
    }

    #[inline]
    pub(super) fn same_as(self, other: Self) -> bool {
        match (self.packed(), other.packed()) {
            (Some(own), Some(other)) => own == other,
            _ => self.bytes() == other.bytes(),
        }
    }

    /// A number above 0 that no other text has, if the cell is short enough. It takes one load
    /// and no loop: the bytes that follow the cell are masked off, and a bit marks its length.
    #[inline]
    pub(super) fn packed(self) -> Option<u64> {
        let (start, length) = (self.start as usize, self.end.wrapping_sub(self.start));
        let word = self.text.get(start..start + 8)?.try_into().ok().filter(|_| length < 8)?;
        let mark = 1u64 << (8 * length);
        Some(u64::from_le_bytes(word) & (mark - 1) | mark)
    }
}

/// A list of positions in a text that can grow by many at a time.
#[derive(Default)]
pub(super) struct Offsets {
    /// Entries from `len` on are scratch.
    values: Vec<u32>,
    len: usize,
}

impl Offsets {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Appends `base + i` for each set bit `i`. Writing eight at a time, needed or not, spares
    /// the processor a guess at every bit.
    #[inline(always)]
    pub(super) fn push_bits(&mut self, base: usize, mut bits: u64) {
        if self.values.len() < self.len + 64 {
            self.grow();
        }
        let room = &mut self.values[self.len..self.len + 64];
        self.len += bits.count_ones() as usize;
        for group in room.as_chunks_mut::<8>().0 {
            for value in group {
                *value = base as u32 + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }

    fn push_zeros(&mut self, count: usize) -> &mut [u32] {
        let before = self.len;
        self.len += count;
        self.values.truncate(before);
        self.values.resize(self.len, 0);
        &mut self.values[before..]
    }

    #[cold]
    fn grow(&mut self) {
        self.values.resize(self.len + 4096, 0);
    }

    pub(super) fn set_last(&mut self, position: usize) {
        self.values[self.len - 1] = position as u32;
    }
}
