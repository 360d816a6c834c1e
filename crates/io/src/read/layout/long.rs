//! The long layout: a row is one item of the transaction that its id names.
//!
//! The rows of a transaction mostly follow each other, so ids are looked up and times are
//! parsed once for each run of rows in which they do not change.

use std::ops::Range;

use basketry_model::{Dataset, ItemId, Time, Transactions};

use super::items::{Numbering, Occurrences, Sieve};
use super::labels::{self, LabelCounts};
use super::runs::Runs;
use super::spill::{self, Spill};
use super::{check_count, join};
use crate::read::dates::{Stamp, TimeColumn, TimeFormat};
use crate::read::dictionary::Dictionary;
use crate::read::error::{Origin, Problem, ReadError};
use crate::read::number::{Decimal, is_missing};
use crate::read::pipeline::Assembler;
use crate::read::plan::{Keys, LongColumns};
use crate::read::reading::{LeftOut, Reading};
use crate::read::records::{Record, Records};
use crate::read::room::{Kept, Room, Size};

pub(super) struct Long {
    items: Occurrences,
    /// One for each of `items` if they are to be fuzzy, and otherwise none.
    quantities: Vec<f64>,
    runs: Runs,
    times: TimeColumn,
    has_labels: bool,
    spill: Spill,
}

pub(super) struct Worker {
    pub(super) dictionary: Dictionary,
    labels: LabelCounts,
    time_format: TimeFormat,
    pub(super) left_out: LeftOut,
}

#[derive(Default)]
pub(super) struct Digest {
    items: Vec<ItemId>,
    quantities: Vec<f64>,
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
        digest.clear();
        let Keys { names, id, time } = &columns.keys;
        let keys = [&id[..], time].concat();
        let mut run_start: Option<Record<'_>> = None;
        for record in records.rows() {
            if !names.fit(&record)? {
                continue;
            }
            let has = |column| !record.cell(column).trimmed().is_empty();
            let has_item = has(columns.item);
            // A list is a transaction even if it is empty.
            if !has_item && !columns.list_id.is_some_and(has) {
                worker.left_out.no_item +=
                    u64::from(columns.list_id.is_some() || !record.is_blank());
                continue;
            }
            let mut quantity = None;
            if let Some(column) = columns.quantity {
                let Some(sold) = worker.sold(&record, column, columns)? else { continue };
                quantity = columns.is_fuzzy.then_some(sold);
            }
            let goes_on = run_start.as_ref().is_some_and(|start| {
                keys.iter().all(|&key| start.cell(key).same_as(record.cell(key)))
            });
            if !goes_on && columns.is_header(&record) {
                worker.left_out.headers += 1;
            } else if goes_on || worker.start_run(&record, &columns.keys, digest)? {
                if has_item {
                    worker.add_item(&record, columns, digest)?;
                    digest.quantities.extend(quantity);
                }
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
        self.append_runs(worker, &columns.keys, digest, origin)
    }
}

impl Worker {
    pub(super) fn new(time_format: TimeFormat) -> Self {
        let (dictionary, labels, left_out) = Default::default();
        Self { dictionary, labels, time_format, left_out }
    }

    /// The quantity in `record`, unless that is to be left out.
    fn sold(
        &mut self,
        record: &Record<'_>,
        (column, decimal): (usize, Decimal),
        columns: &LongColumns,
    ) -> Result<Option<f64>, ReadError> {
        let text = record.cell(column).trimmed();
        match decimal.parse(text) {
            Ok(quantity) if quantity > 0.0 => return Ok(Some(quantity)),
            Ok(_) => self.left_out.returns += 1,
            Err(_) if is_missing(text) => self.left_out.no_quantity += 1,
            Err(_) if columns.is_header(record) => self.left_out.headers += 1,
            Err(why) => {
                let problem = Problem::number(text, why, "--quantity needs one".to_owned());
                return Err(columns.keys.names.locate(problem, record.lines.start, &[column]));
            }
        }
        Ok(None)
    }

    /// Starts a run at `record`, unless that is to be left out.
    pub(super) fn start_run(
        &mut self,
        record: &Record<'_>,
        keys: &Keys,
        digest: &mut Digest,
    ) -> Result<bool, ReadError> {
        let cell = |&column: &usize| record.cell(column).trimmed();
        if keys.id.iter().map(cell).any(<[u8]>::is_empty) {
            self.left_out.no_id += 1;
            return Ok(false);
        }
        if keys.names.is_total(record) {
            self.left_out.totals += 1;
            return Ok(false);
        }
        // No text has the byte 0xFF, so the ids `1, 23` and `12, 3` stay apart.
        let id = join(keys.id.iter().map(cell), 0xFF, &mut digest.text);
        let time = join(keys.time.iter().map(cell), b' ', &mut digest.text);
        let line = record.lines.start;
        let stamp = (!keys.time.is_empty())
            .then(|| self.time_format.parse(&digest.text[time.clone()]))
            .transpose()
            .map_err(|problem| keys.names.locate(problem, line, &keys.time))?;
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
        let locate =
            |problem, column| columns.keys.names.locate(problem, record.lines.start, &[column]);
        let item = self.dictionary.item(record.cell(columns.item));
        let item = item.map_err(|problem| locate(*problem, columns.item))?;
        if let Some(column) = columns.label {
            let label = record.cell(column).trimmed();
            self.labels.count(item, label).map_err(|problem| locate(problem, column))?;
        }
        digest.push(item);
        Ok(())
    }
}

impl Digest {
    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.quantities.clear();
        self.runs.clear();
        self.text.clear();
    }

    /// Adds an item to the latest run.
    #[inline]
    pub(super) fn push(&mut self, item: ItemId) {
        self.items.push(item);
        if let Some(run) = self.runs.last_mut() {
            run.rows += 1;
        }
    }
}

impl Long {
    pub(super) fn new(time_format: TimeFormat, room: Room) -> Self {
        let (items, quantities, runs) = Default::default();
        let (times, spill) = (TimeColumn::new(time_format), Spill::new(room));
        Self { items, quantities, runs, times, has_labels: false, spill }
    }

    /// Makes room for an ordinary file of this size, so that growing need not copy.
    pub(super) fn expect_bytes(&mut self, bytes: u64) {
        if !self.spill.has_begun() {
            let bytes = self.spill.room.affordable(bytes, 1);
            self.items.expect(bytes / 8);
            self.runs.expect(bytes / 64);
        }
    }

    pub(super) fn append_runs(
        &mut self,
        worker: usize,
        keys: &Keys,
        digest: &Digest,
        origin: Origin<'_>,
    ) -> Result<(), ReadError> {
        self.quantities.extend_from_slice(&digest.quantities);
        let mut is_due = self.is_due()?;
        let (mut items, mut rows) = (&digest.items[..], 0);
        self.runs.warm(digest.runs.iter().map(|run| &digest.text[run.id.clone()]));
        for run in &digest.runs {
            let id = (!keys.id.is_empty()).then(|| &digest.text[run.id.clone()]);
            // While ids ascend, no transaction is cut in two.
            if is_due && (id.is_none() || id != self.runs.latest()) {
                self.items.append(worker, &items[..rows]);
                self.hand_over()?;
                (items, is_due) = (&items[rows..], false);
            }
            rows += run.rows as usize;
            let transaction = self.runs.add(id, run.rows);
            if let Some(stamp) = run.stamp {
                let locate = |problem: Problem| keys.names.locate(problem, run.line, &keys.time);
                let text = &digest.text[run.time.clone()];
                self.times.add(transaction, stamp, text, locate, origin)?;
            }
        }
        self.items.append(worker, items);
        Ok(check_count(self.runs.transactions())?)
    }

    /// Whether what it holds should go to disk.
    fn is_due(&mut self) -> Result<bool, Problem> {
        let (transactions, times) = (self.runs.transactions(), self.times.len());
        let held = Size {
            transactions,
            items: self.items.len(),
            times: times.min(transactions),
            numbers: self.quantities.len(),
            scaffolding: self.runs.bytes() + times.saturating_sub(transactions) * size_of::<Time>(),
        };
        if self.quantities.is_empty() {
            return self.spill.is_due(held);
        }
        self.spill.room.hold(held, "data with --fuzzy").map(|()| false)
    }

    fn hand_over(&mut self) -> Result<(), Problem> {
        let (runs, times) = (std::mem::take(&mut self.runs), self.times.take());
        let runs = runs.iter().map(|(transaction, id, items)| {
            let times = times.each_ref().map(|times| times.get(transaction).copied());
            spill::Run { items, id, times }
        });
        self.spill.take(&mut self.items, runs)
    }

    pub(super) fn finish(
        mut self,
        workers: Vec<Worker>,
        reading: &mut Reading,
    ) -> Result<Kept, ReadError> {
        let is_spilled = self.is_due()? || self.spill.has_begun();
        if is_spilled {
            self.hand_over()?;
        }
        self.runs.close();
        workers.iter().for_each(|worker| reading.left_out += worker.left_out);
        let mut numbering = Numbering::new(workers.iter().map(|worker| &worker.dictionary));
        if self.has_labels {
            numbering = labels::relabel(numbering, workers.iter().map(|worker| &worker.labels));
        }
        if is_spilled {
            drop(workers);
            return Ok(self.spill.finish(numbering, self.times.settle(reading)?, true)?);
        }
        let (mut bounds, mut items) = self.runs.gather(self.items.renumber(&numbering));
        let catalog = numbering.catalog;
        let dataset = if self.quantities.is_empty() {
            drop(self.runs);
            Sieve::default().sift(&mut items, &mut bounds, catalog.len(), None);
            let transactions = Transactions::from_parts(bounds, items, catalog.len());
            Dataset::new(catalog, transactions)
        } else {
            let (_, quantities) = self.runs.gather(self.quantities);
            Dataset::from_quantities(&catalog, &bounds, &items, &quantities)
        };
        self.times.apply(dataset, reading).map(Kept::Held)
    }
}
