//! Rows that are whole transactions and have named columns: the one-hot layout, and baskets with
//! an id, a time or all their items in one cell. Each row is a run of the long layout.

use basketry_model::ItemId;

use super::long::{Digest, Long, Worker};
use crate::read::cells::answer;
use crate::read::dictionary::Dictionary;
use crate::read::error::{Excerpt, Origin, Problem, ReadError};
use crate::read::pipeline::Assembler;
use crate::read::plan::{Items, RowColumns};
use crate::read::records::{Record, Records};

pub(super) struct Rows(pub(super) Long);

impl Assembler for Rows {
    type Columns = RowColumns;
    type Worker = Worker;
    type Digest = Digest;

    fn digest(
        worker: &mut Worker,
        columns: &RowColumns,
        records: &Records,
        digest: &mut Digest,
    ) -> Result<(), ReadError> {
        digest.clear();
        let mut items_of_columns = Vec::new();
        for record in records.rows() {
            if !is_transaction(&record, columns)? {
                continue;
            }
            if columns.keys.names.is_repeated(&record) {
                worker.left_out.headers += 1;
            } else if is_rule(&record) {
                worker.left_out.titles += 1;
            } else if worker.start_run(&record, &columns.keys, digest)? {
                add_items(&record, columns, &mut worker.dictionary, &mut items_of_columns, digest)?;
            }
        }
        Ok(())
    }

    fn append(
        &mut self,
        worker: usize,
        columns: &RowColumns,
        digest: &Digest,
        origin: Origin<'_>,
    ) -> Result<(), ReadError> {
        self.0.append_runs(worker, &columns.keys, digest, origin)
    }
}

/// Whether `record` has dashes and nothing else, as under a header.
fn is_rule(record: &Record<'_>) -> bool {
    let mut bytes = record.cells().flat_map(|cell| cell.trimmed());
    bytes.next() == Some(&b'-') && bytes.all(|&byte| byte == b'-')
}

/// Whether `record` is not blank. It is an error if it lacks a cell that it needs.
fn is_transaction(record: &Record<'_>, columns: &RowColumns) -> Result<bool, ReadError> {
    let names = &columns.keys.names;
    Ok(match &columns.items {
        Items::Cells { except } => {
            let needed = except.iter().max().map_or(0, |last| last + 1);
            !record.is_blank() && (record.len() >= needed || names.fit(record)?)
        }
        Items::Answers { counts_empty_rows: true, .. } => names.fit(record)?,
        _ => names.fit(record)? && !record.is_blank(),
    })
}

/// `items_of_columns` has the item of each yes/no column that has said yes so far.
fn add_items(
    record: &Record<'_>,
    columns: &RowColumns,
    dictionary: &mut Dictionary,
    items_of_columns: &mut Vec<Option<ItemId>>,
    digest: &mut Digest,
) -> Result<(), ReadError> {
    let locate =
        |problem, column| columns.keys.names.locate(problem, record.lines.start, &[column]);
    let mut add = |item: Result<ItemId, Box<Problem>>, column| {
        let item = item.map_err(|problem| locate(*problem, column))?;
        if item != Dictionary::BLANK {
            digest.push(item);
        }
        Ok::<_, ReadError>(item)
    };
    match &columns.items {
        Items::Cells { except } => {
            for (column, cell) in record.cells().enumerate() {
                if !except.contains(&column) {
                    add(dictionary.item(cell), column)?;
                }
            }
        }
        &Items::Listed { column, listing } => {
            for name in listing.items(record.cell(column).trimmed()) {
                add(dictionary.look_up(&name), column)?;
            }
        }
        Items::Answers { columns, .. } => {
            items_of_columns.resize(columns.len(), None);
            for (&(column, ref name), known) in columns.iter().zip(items_of_columns) {
                let text = record.cell(column).trimmed();
                let neither =
                    || locate(Problem::NotYesOrNo(Excerpt::new(text), column + 1), column);
                if answer(text).ok_or_else(neither)? {
                    let item = known.map_or_else(|| dictionary.look_up(name.as_bytes()), Ok);
                    *known = Some(add(item, column)?);
                }
            }
        }
    }
    Ok(())
}
