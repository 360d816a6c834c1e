//! A typed table as batches of records.
//!
//! A column can only be decoded from the top down, so batches take turns at each: while one
//! thread decodes the items of a batch, another decodes the ids of the next.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::{Cursor, Table, Value};
use crate::lock::lock;
use crate::read::error::{Origin, Problem, ReadError};
use crate::read::pipeline::Source;
use crate::read::records::Records;

/// About as many cells as stay in a core's own cache.
const BATCH_CELLS: usize = 16 << 10;
const MIN_BATCH_ROWS: usize = 64;
/// Positions in a batch's text have 32 bits.
const MAX_BATCH_TEXT: usize = 1 << 30;

/// The cells of one column in a batch, spelled into the batch's text.
pub(in crate::read) struct Cells<'a> {
    text: &'a mut Vec<u8>,
    spans: Spans,
}

/// Where the cells of one column are in a text.
#[derive(Default)]
pub(super) struct Spans {
    values: Vec<[u32; 2]>,
    /// In a column of lists, where each begins in `values`.
    list_starts: Vec<usize>,
    /// The rows that hold a list and not a null, ascending.
    real_lists: Vec<usize>,
}

impl Cells<'_> {
    /// Reads the next `rows` rows of a column into `text`.
    pub(super) fn read(
        cursor: &mut dyn Cursor,
        rows: usize,
        text: &mut Vec<u8>,
    ) -> Result<Spans, Problem> {
        let spans = Spans { values: Vec::with_capacity(rows), ..Spans::default() };
        let mut cells = Cells { text, spans };
        cursor.read(rows, &mut cells)?;
        if cells.text.len() > MAX_BATCH_TEXT {
            return Err(Problem::HugeCells(MAX_BATCH_TEXT >> 20));
        }
        Ok(cells.spans)
    }

    /// Begins the next row of a column of lists. A null or an empty list holds one null.
    #[inline]
    pub(in crate::read) fn start_list(&mut self) {
        self.spans.list_starts.push(self.spans.values.len());
    }

    /// Says that the row just begun is no null, so it is a transaction even with no items.
    #[inline]
    pub(in crate::read) fn confirm_list(&mut self) {
        self.spans.real_lists.push(self.spans.list_starts.len() - 1);
    }

    #[inline]
    pub(in crate::read) fn push(&mut self, value: Value<'_>) {
        let start = self.text.len();
        if start <= MAX_BATCH_TEXT {
            value.spell(self.text);
        }
        self.spans.values.push([start as u32, self.text.len() as u32]);
    }

    /// Pushes the last value again.
    #[inline]
    pub(in crate::read) fn repeat(&mut self) {
        self.spans.values.push(self.spans.values.last().copied().unwrap_or_default());
    }
}

impl Spans {
    /// The elements of a row's list, or its one value.
    pub(super) fn list(&self, row: usize) -> &[[u32; 2]] {
        let Some(&start) = self.list_starts.get(row) else { return &self.values[row..=row] };
        &self.values[start..self.list_starts.get(row + 1).map_or(self.values.len(), |&end| end)]
    }

    /// Whether a row holds a list, be it empty.
    pub(super) fn has_list(&self, row: usize) -> bool {
        let has_text = || self.list(row).iter().any(|[start, end]| start < end);
        row < self.list_starts.len() && (has_text() || self.real_lists.binary_search(&row).is_ok())
    }
}

/// How the rows of a table become records.
pub(super) struct Arrangement {
    /// The columns to decode. The others are left empty.
    pub(super) needed: Vec<usize>,
    pub(super) width: usize,
    /// The rows of titles and header, which become blank.
    pub(super) skipped: usize,
    /// The column whose elements each make a record, which then ends in its row's id. A null makes
    /// one record, with no id.
    pub(super) list: Option<usize>,
    /// Tells this table's row ids from those of the tables before it.
    pub(super) number: usize,
}

pub(super) struct Batches<T> {
    table: T,
    name: String,
    arrangement: Arc<Arrangement>,
    parts: Vec<usize>,
    next_part: usize,
    columns: Arc<[Turnstile]>,
    /// The rows handed out so far, of the current part and of the table.
    rows_of_part: usize,
    rows: usize,
}

/// A cursor that batches pass in order.
struct Turnstile {
    rows_read: AtomicUsize,
    cursor: Mutex<Box<dyn Cursor>>,
}

impl<T: Table> Batches<T> {
    pub(super) fn new(table: T, name: &str, arrangement: Arrangement) -> Self {
        let (parts, name, arrangement) = (table.parts(), name.to_owned(), Arc::new(arrangement));
        let (next_part, columns, rows_of_part, rows) = Default::default();
        Self { table, name, arrangement, parts, next_part, columns, rows_of_part, rows }
    }
}

impl<T: Table> Source for Batches<T> {
    fn origin(&self) -> Origin<'_> {
        Origin { file: &self.name, line: 1 }
    }

    fn size(&self) -> u64 {
        0
    }

    fn is_small(&self) -> bool {
        let rows = self.parts.iter().copied().fold(0, usize::saturating_add);
        rows.saturating_mul(self.arrangement.width) <= BATCH_CELLS
    }

    fn fetch(&mut self, records: &mut Records) -> Result<bool, ReadError> {
        while self.next_part == 0 || self.rows_of_part == self.parts[self.next_part - 1] {
            if self.next_part == self.parts.len() {
                return Ok(false);
            }
            let open = |&column: &usize| {
                let cursor = Mutex::new(self.table.cursor(self.next_part, column)?);
                Ok(Turnstile { rows_read: AtomicUsize::new(0), cursor })
            };
            let columns = self.arrangement.needed.iter().map(open);
            self.columns = columns.collect::<Result<_, Problem>>()?;
            (self.next_part, self.rows_of_part) = (self.next_part + 1, 0);
        }
        let most = (BATCH_CELLS / self.arrangement.width).max(MIN_BATCH_ROWS);
        let rows = most.min(self.parts[self.next_part - 1] - self.rows_of_part);
        let (columns, arrangement) = (self.columns.clone(), self.arrangement.clone());
        let (turn, first_row) = (self.rows_of_part, self.rows);
        records.deferred = Some(Box::new(move |records| {
            records.clear();
            records.text.clear();
            // Even after an error, later batches wait for this one to pass every column.
            let pass = |column: &Turnstile| column.pass(turn, rows, &mut records.text);
            let passed: Vec<_> = columns.iter().map(pass).collect();
            let spans = passed.into_iter().collect::<Result<Vec<_>, _>>()?;
            arrangement.arrange(&spans, first_row, rows, records);
            Ok(())
        }));
        (self.rows_of_part, self.rows) = (turn + rows, first_row + rows);
        Ok(true)
    }

    fn decoder(&self) -> impl Fn(&mut Records) -> Result<(), ReadError> + Sync + use<T> {
        |records: &mut Records| records.deferred.take().map_or(Ok(()), |decode| decode(records))
    }
}

impl Turnstile {
    /// Reads `rows` rows once all those before the row `turn` have been read.
    fn pass(&self, turn: usize, rows: usize, text: &mut Vec<u8>) -> Result<Spans, Problem> {
        while self.rows_read.load(Ordering::Acquire) != turn {
            std::thread::yield_now();
        }
        let mut cursor = lock(&self.cursor);
        let spans = Cells::read(&mut **cursor, rows, text);
        drop(cursor);
        self.rows_read.store(turn + rows, Ordering::Release);
        spans
    }
}

impl Arrangement {
    fn arrange(&self, columns: &[Spans], first_row: usize, rows: usize, records: &mut Records) {
        let skipped = self.skipped.saturating_sub(first_row).min(rows);
        (0..skipped).for_each(|_| records.end_row(0));
        let columns = || self.needed.iter().copied().zip(columns);
        let Some((list, lists)) = columns().find(|&(column, _)| Some(column) == self.list) else {
            let cells = records.add_rows(rows - skipped, self.width);
            for (column, spans) in columns() {
                let rows = cells.0.chunks_mut(self.width).zip(cells.1.chunks_mut(self.width));
                for ((starts, ends), span) in rows.zip(&spans.values[skipped..]) {
                    [starts[column], ends[column]] = *span;
                }
            }
            return;
        };
        let mut cells = vec![[0; 2]; self.width + 1];
        for row in skipped..rows {
            columns().for_each(|(column, spans)| cells[column] = spans.list(row)[0]);
            let start = records.text.len() as u32;
            if lists.has_list(row) {
                Value::Integer(self.number as i64).spell(&mut records.text);
                Value::Integer(-1 - (first_row + row) as i64).spell(&mut records.text);
            }
            cells[self.width] = [start, records.text.len() as u32];
            let line = records.lines;
            for &element in lists.list(row) {
                cells[list] = element;
                // All records of a list are on its row's line.
                records.lines = line;
                let (starts, ends) = records.add_rows(1, cells.len());
                (0..cells.len()).for_each(|cell| [starts[cell], ends[cell]] = cells[cell]);
            }
        }
    }
}
