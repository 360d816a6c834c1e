//! The long layout: a row is one item of the transaction that its id names.
//!
//! The rows of a transaction mostly follow each other, so ids are looked up and times are
//! parsed once for each run of rows in which they do not change.

use std::ops::Range;

use basketry_model::{Dataset, ItemId, Transactions};

use super::check_count;
use super::items::{Numbering, Occurrences, Sieve};
use super::labels::{self, LabelCounts};
use crate::read::dates::{Stamp, TimeColumn, TimeFormat};
use crate::read::dictionary::{Dictionary, Interner};
use crate::read::error::{Excerpt, Origin, Problem, ReadError};
use crate::read::pipeline::Assembler;
use crate::read::plan::LongColumns;
use crate::read::reading::{LeftOut, Reading};
use crate::read::records::{Record, Records};

pub(super) struct Long {
    items: Occurrences,
    /// Numbers the transactions in the order of their first rows.
    ids: Interner,
    /// For each stretch of `items`, its transaction and its length.
    runs: Vec<(u32, u32)>,
    times: TimeColumn,
    has_labels: bool,
}

pub(super) struct Worker {
    dictionary: Dictionary,
    labels: LabelCounts,
    time_format: TimeFormat,
    left_out: LeftOut,
}

#[derive(Default)]
pub(super) struct Digest {
    items: Vec<ItemId>,
    runs: Vec<Run>,
    /// The ids and times of the runs.
    text: Vec<u8>,
}

struct Run {
    id: Range<usize>,
    time: Range<usize>,
    stamp: Option<Stamp>,
    line: u32,
    rows: u32,
}

impl Assembler for Long {
    type Columns = LongColumns;
    type Worker = Worker;
    type Digest = Digest;

    fn digest(
        worker: &mut Worker,
        columns: &LongColumns,
        records: &Records,
        digest: &mut Digest,
    ) -> Result<(), ReadError> {
        digest.items.clear();
        digest.runs.clear();
        digest.text.clear();
        let keys = [&columns.id[..], &columns.time].concat();
        let mut run_start: Option<Record<'_>> = None;
        for record in records.rows() {
            if !has_its_cells(&record, columns)? {
                continue;
            }
            if record.cell(columns.item).trimmed().is_empty() {
                worker.left_out.no_item += u64::from(!record.is_blank());
                continue;
            }
            let goes_on = run_start.as_ref().is_some_and(|start| {
                keys.iter().all(|&key| start.cell(key).same_as(record.cell(key)))
            });
            if goes_on || worker.start_run(&record, columns, digest)? {
                worker.add_item(&record, columns, digest)?;
                run_start = Some(record);
            }
        }
        Ok(())
    }

    fn append(
        &mut self,
        worker: usize,
        columns: &LongColumns,
        digest: &Digest,
        origin: Origin<'_>,
    ) -> Result<(), ReadError> {
        self.has_labels |= columns.label.is_some();
        self.items.append(worker, &digest.items);
        for run in &digest.runs {
            let transaction = self.ids.intern(&digest.text[run.id.clone()]);
            self.runs.push((transaction as u32, run.rows));
            if let Some(stamp) = run.stamp {
                let locate = |problem: Problem| columns.locate(problem, run.line, &columns.time);
                let text = &digest.text[run.time.clone()];
                self.times.add(transaction, stamp, text, locate, origin)?;
            }
        }
        Ok(check_count(self.ids.len())?)
    }
}

/// Whether `record` has a cell for each column. One that has not must be blank.
#[inline]
fn has_its_cells(record: &Record<'_>, columns: &LongColumns) -> Result<bool, ReadError> {
    let (expected, found) = (columns.names.len(), record.len());
    if found == expected || record.is_blank() {
        return Ok(found == expected);
    }
    let cells: Vec<_> = record.cells().map(|cell| cell.trimmed()).collect();
    let row = Excerpt::new(cells.join(&b" | "[..]));
    Err(Problem::CellCount { expected, found, row }.on_line(record.lines.start))
}

impl Worker {
    pub(super) fn new(time_format: TimeFormat) -> Self {
        let (dictionary, labels, left_out) = Default::default();
        Self { dictionary, labels, time_format, left_out }
    }

    /// Starts a run at `record`, unless that is to be left out.
    fn start_run(
        &mut self,
        record: &Record<'_>,
        columns: &LongColumns,
        digest: &mut Digest,
    ) -> Result<bool, ReadError> {
        let cell = |&column: &usize| record.cell(column).trimmed();
        if columns.id.iter().map(cell).any(<[u8]>::is_empty) {
            self.left_out.no_id += 1;
            return Ok(false);
        }
        if columns.is_header(record) {
            self.left_out.headers += 1;
            return Ok(false);
        }
        // No text has the byte 0xFF, so the ids `1, 23` and `12, 3` stay apart.
        let id = join(columns.id.iter().map(cell), 0xFF, &mut digest.text);
        let time = join(columns.time.iter().map(cell), b' ', &mut digest.text);
        let line = record.lines.start;
        let stamp = (!columns.time.is_empty())
            .then(|| self.time_format.parse(&digest.text[time.clone()]))
            .transpose()
            .map_err(|problem| columns.locate(problem, line, &columns.time))?;
        digest.runs.push(Run { id, time, stamp, line, rows: 0 });
        Ok(true)
    }

    #[inline]
    fn add_item(
        &mut self,
        record: &Record<'_>,
        columns: &LongColumns,
        digest: &mut Digest,
    ) -> Result<(), ReadError> {
        let locate = |problem, column| columns.locate(problem, record.lines.start, &[column]);
        let item = self.dictionary.item(record.cell(columns.item));
        let item = item.map_err(|problem| locate(*problem, columns.item))?;
        if let Some(column) = columns.label {
            let label = record.cell(column).trimmed();
            self.labels.count(item, label).map_err(|problem| locate(problem, column))?;
        }
        digest.items.push(item);
        if let Some(run) = digest.runs.last_mut() {
            run.rows += 1;
        }
        Ok(())
    }
}

/// Appends `parts` to `text` with `glue` between them, and returns where they are.
fn join<'a>(parts: impl Iterator<Item = &'a [u8]>, glue: u8, text: &mut Vec<u8>) -> Range<usize> {
    let start = text.len();
    for part in parts {
        if text.len() > start {
            text.push(glue);
        }
        text.extend_from_slice(part);
    }
    start..text.len()
}

impl Long {
    pub(super) fn new(time_format: TimeFormat) -> Self {
        let (items, ids, runs) = Default::default();
        Self { items, ids, runs, times: TimeColumn::new(time_format), has_labels: false }
    }

    pub(super) fn finish(
        self,
        workers: Vec<Worker>,
        reading: &mut Reading,
    ) -> Result<Dataset, ReadError> {
        let count = self.ids.len();
        drop(self.ids);
        workers.iter().for_each(|worker| reading.left_out += worker.left_out);
        let times = self.times.finish()?;
        let mut numbering = Numbering::new(workers.iter().map(|worker| &worker.dictionary));
        if self.has_labels {
            numbering = labels::relabel(numbering, workers.iter().map(|worker| &worker.labels));
        }
        let (mut bounds, mut items) = gather(self.items.renumber(&numbering), self.runs, count);
        Sieve::default().sift(&mut items, &mut bounds, numbering.catalog.len(), None);
        let transactions = Transactions::from_parts(bounds, items, numbering.catalog.len());
        let dataset = Dataset::new(numbering.catalog, transactions);
        let Some((times, format)) = times else { return Ok(dataset) };
        reading.time_format = Some(format);
        Ok(dataset.with_times(times))
    }
}

/// Brings the runs of each of `count` transactions together, and gives their bounds.
fn gather(items: Vec<ItemId>, runs: Vec<(u32, u32)>, count: usize) -> (Vec<usize>, Vec<ItemId>) {
    let mut bounds = vec![0; count + 1];
    for &(transaction, rows) in &runs {
        bounds[transaction as usize + 1] += rows as usize;
    }
    for transaction in 0..count {
        bounds[transaction + 1] += bounds[transaction];
    }
    if runs.is_sorted_by_key(|&(transaction, _)| transaction) {
        return (bounds, items);
    }
    let (mut gathered, mut places) = (vec![ItemId::default(); items.len()], bounds.clone());
    let mut rest = items.as_slice();
    for (transaction, rows) in runs {
        let run;
        (run, rest) = rest.split_at(rows as usize);
        let place = &mut places[transaction as usize];
        gathered[*place..*place + run.len()].copy_from_slice(run);
        *place += run.len();
    }
    (bounds, gathered)
}
