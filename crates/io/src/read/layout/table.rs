//! The table layout: a row is a record, and each column an attribute.
//!
//! A column that is known to be numeric is parsed as it is read. Any other is kept as numbers for
//! its texts, and `attributes` decides what it is once all of them are known.

use std::ops::Range;

use basketry_model::{Dataset, ItemId};

use super::attributes::{Attributes, Stray};
use super::items::{Numbering, Occurrences};
use super::{check_count, join};
use crate::read::dates::{Stamp, TimeColumn, TimeFormat};
use crate::read::dictionary::Dictionary;
use crate::read::error::{Origin, Problem, ReadError};
use crate::read::number::{is_missing, is_nan};
use crate::read::pipeline::Assembler;
use crate::read::plan::{Field, Kind, TableColumns};
use crate::read::reading::{LeftOut, Reading};
use crate::read::records::{Record, Records};
use crate::read::room::{Room, Size};

pub(super) struct Table {
    /// The columns of the first file, which the others follow.
    pub(super) first: TableColumns,
    columns: Vec<Cells<Occurrences>>,
    rows: usize,
    /// Each row that is not on the line after the row before it.
    places: Vec<Place>,
    files: Vec<String>,
    /// The size of the present file, until room has been made for it.
    expected_bytes: usize,
    room: Room,
    times: TimeColumn,
    left_out: LeftOut,
}

/// The cells of a column: `numbers`, with NaN for a missing one, or else `texts`.
#[derive(Default)]
struct Cells<T> {
    numbers: Vec<f64>,
    has_gaps: bool,
    texts: T,
}

struct Place {
    row: usize,
    file: usize,
    line: u64,
}

pub(super) struct Worker {
    dictionary: Dictionary,
    time_format: TimeFormat,
}

#[derive(Default)]
pub(super) struct Digest {
    columns: Vec<Cells<Vec<ItemId>>>,
    lines: Vec<u32>,
    stamps: Vec<(Stamp, Range<usize>)>,
    /// The times as they were written.
    text: Vec<u8>,
    bytes: usize,
    left_out: LeftOut,
}

impl Assembler for Table {
    type Columns = TableColumns;
    type Worker = Worker;
    type Digest = Digest;

    fn digest(
        worker: &mut Worker,
        columns: &TableColumns,
        records: &Records,
        digest: &mut Digest,
    ) -> Result<(), ReadError> {
        let TableColumns { names, fields, time, .. } = columns;
        (digest.bytes, digest.left_out) = (records.text.len(), LeftOut::default());
        let mut rows = Vec::with_capacity(records.lines as usize);
        for record in records.rows() {
            if !names.fit(&record)? || record.is_blank() {
                continue;
            }
            if names.is_repeated(&record) {
                digest.left_out.headers += 1;
            } else if names.is_total(&record) {
                digest.left_out.totals += 1;
            } else {
                rows.push(record);
            }
        }
        digest.lines.clear();
        digest.lines.extend(rows.iter().map(|row| row.lines.start));

        digest.columns.resize_with(fields.len(), Cells::default);
        for (field, cells) in fields.iter().zip(&mut digest.columns) {
            match field.kind {
                Kind::Numeric => cells.read_numbers(field, &rows)?,
                _ => cells.read_texts(field, &rows, columns, &mut worker.dictionary)?,
            }
        }

        digest.stamps.clear();
        digest.text.clear();
        for row in rows.iter().take_while(|_| !time.is_empty()) {
            let text = join(time.iter().map(|&at| row.cell(at).trimmed()), b' ', &mut digest.text);
            let stamp = worker.time_format.parse(&digest.text[text.clone()]);
            digest
                .stamps
                .push((stamp.map_err(|why| names.locate(why, row.lines.start, time))?, text));
        }
        Ok(())
    }

    fn append(
        &mut self,
        worker: usize,
        columns: &TableColumns,
        digest: &Digest,
        origin: Origin<'_>,
    ) -> Result<(), ReadError> {
        let batches = std::mem::take(&mut self.expected_bytes) / digest.bytes.max(1);
        let expected_rows = batches * digest.lines.len() * 9 / 8;
        for ((all, cells), field) in
            self.columns.iter_mut().zip(&digest.columns).zip(&columns.fields)
        {
            if field.kind == Kind::Numeric {
                all.numbers.try_reserve(expected_rows).ok();
                all.numbers.extend_from_slice(&cells.numbers);
                all.has_gaps |= cells.has_gaps;
            } else {
                all.texts.expect(expected_rows);
                all.texts.append(worker, &cells.texts);
            }
        }
        for ((row, &line), (stamp, text)) in (self.rows..).zip(&digest.lines).zip(&digest.stamps) {
            let locate = |problem: Problem| columns.names.locate(problem, line, &columns.time);
            self.times.add(row, *stamp, &digest.text[text.clone()], locate, origin)?;
        }
        for run in digest.lines.chunk_by(|line, next| line + 1 == *next) {
            let (file, line) = (self.files.len() - 1, origin.line + u64::from(run[0]));
            self.places.push(Place { row: self.rows, file, line });
            self.rows += run.len();
        }
        self.left_out += digest.left_out;
        self.room.hold(self.size(), "a table")?;
        Ok(check_count(self.rows)?)
    }
}

impl Cells<Vec<ItemId>> {
    fn read_numbers(&mut self, field: &Field, rows: &[Record<'_>]) -> Result<(), ReadError> {
        self.has_gaps = false;
        self.numbers.resize(rows.len(), 0.0);
        for (row, number) in rows.iter().zip(&mut self.numbers) {
            let cell = row.cell(field.column);
            *number = match field.decimal.parse_plain(cell.bytes()) {
                Some(number) => number,
                None => match cell.trimmed() {
                    text if is_missing(text) || is_nan(text) => {
                        self.has_gaps = true;
                        f64::NAN
                    }
                    text => (field.decimal.parse(text))
                        .map_err(|why| field.stray(text, why, row.lines.start))?,
                },
            };
        }
        Ok(())
    }

    fn read_texts(
        &mut self,
        field: &Field,
        rows: &[Record<'_>],
        columns: &TableColumns,
        dictionary: &mut Dictionary,
    ) -> Result<(), ReadError> {
        // The blank has no place in a catalog, so another spelling of "missing" stands in for it.
        let missing = dictionary.look_up(b"?").map_err(|problem| *problem)?;
        self.texts.clear();
        for row in rows {
            let text = dictionary
                .item(row.cell(field.column))
                .map_err(|why| columns.names.locate(*why, row.lines.start, &[field.column]))?;
            self.texts.push(if text == Dictionary::BLANK { missing } else { text });
        }
        Ok(())
    }
}

impl Worker {
    pub(super) fn new(time_format: TimeFormat) -> Self {
        Self { dictionary: Dictionary::default(), time_format }
    }
}

impl Table {
    pub(super) fn new(first: TableColumns, time_format: TimeFormat, room: Room) -> Self {
        let columns = first.fields.iter().map(|_| Cells::default()).collect();
        let (rows, places, files, expected_bytes, left_out) = Default::default();
        let times = TimeColumn::new(time_format);
        Self { first, columns, rows, places, files, expected_bytes, room, times, left_out }
    }

    /// Gets ready for the rows of a file of this size.
    pub(super) fn start_file(&mut self, name: &str, bytes: u64) {
        self.files.push(name.to_owned());
        self.expected_bytes = self.room.affordable(bytes, 3);
    }

    fn size(&self) -> Size {
        Size {
            transactions: self.rows,
            items: self.columns.iter().map(|cells| cells.texts.len()).sum(),
            times: self.times.len(),
            numbers: self.columns.iter().map(|cells| cells.numbers.len()).sum(),
            scaffolding: size_of_val(&self.places[..]),
        }
    }

    pub(super) fn finish(
        self,
        workers: Vec<Worker>,
        reading: &mut Reading,
    ) -> Result<Dataset, ReadError> {
        reading.left_out += self.left_out;
        let texts = Numbering::new(workers.iter().map(|worker| &worker.dictionary));
        let place = |Stray { row, error }| {
            let run = &self.places[self.places.partition_point(|place| place.row <= row) - 1];
            let line = run.line + (row - run.row) as u64;
            error.in_batch(Origin { file: &self.files[run.file], line })
        };
        let mut attributes = Attributes::new(&texts.catalog, self.rows);
        for (field, cells) in self.first.fields.iter().zip(self.columns) {
            match field.kind {
                Kind::Numeric => attributes.add_numbers(field, cells.numbers, cells.has_gaps),
                _ => attributes.add_texts(field, cells.texts.renumber(&texts)).map_err(place)?,
            }
        }
        reading.columns = Some(attributes.to_string());
        let dataset = attributes.finish().map_err(|why| why.in_file(&self.files.join(", ")))?;
        self.times.apply(dataset, reading)
    }
}
