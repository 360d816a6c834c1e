//! The baskets layout: a row is a transaction, with an item in each cell.

use basketry_model::{Dataset, ItemId, Transactions};

use super::check_count;
use super::items::{Numbering, Occurrences};
use crate::read::dictionary::Dictionary;
use crate::read::error::{Origin, ReadError};
use crate::read::pipeline::Assembler;
use crate::read::records::{Record, Records};

pub(super) struct Baskets {
    items: Occurrences,
    bounds: Vec<usize>,
}

pub(super) struct Worker {
    dictionary: Dictionary,
    /// For each item, the last row that held it. Blank cells count as seen in every row.
    last_seen: Vec<u64>,
    row: u64,
}

#[derive(Default)]
pub(super) struct Digest {
    /// Entries past the last of `ends` are scratch.
    items: Vec<ItemId>,
    ends: Vec<usize>,
}

impl Assembler for Baskets {
    type Columns = ();
    type Worker = Worker;
    type Digest = Digest;

    fn digest(
        worker: &mut Worker,
        (): &(),
        records: &Records,
        digest: &mut Digest,
    ) -> Result<(), ReadError> {
        digest.ends.clear();
        digest.items.resize(records.ends.len(), Dictionary::BLANK);
        let mut end = 0;
        for record in records.rows() {
            let length = worker.basket(&record, &mut digest.items[end..])?;
            if length > 0 {
                end += length;
                digest.ends.push(end);
            }
        }
        Ok(())
    }

    fn append(
        &mut self,
        worker: usize,
        (): &(),
        digest: &Digest,
        _: Origin<'_>,
    ) -> Result<(), ReadError> {
        let before = self.items.len();
        self.bounds.extend(digest.ends.iter().map(|end| before + end));
        self.items.append(worker, &digest.items[..digest.ends.last().copied().unwrap_or(0)]);
        Ok(check_count(self.bounds.len() - 1)?)
    }
}

impl Baskets {
    /// Makes room for an ordinary file of this size, so that growing need not copy.
    pub(super) fn expect_bytes(&mut self, bytes: u64) {
        let bytes = usize::try_from(bytes).unwrap_or(0);
        self.items.expect(bytes / 2);
        self.bounds.try_reserve(bytes / 16).ok();
    }

    pub(super) fn finish(self, workers: Vec<Worker>) -> Dataset {
        let numbering = Numbering::new(workers.iter().map(|worker| &worker.dictionary));
        let items = self.items.renumber(&numbering);
        let transactions = Transactions::from_parts(self.bounds, items, numbering.catalog.len());
        Dataset::new(numbering.catalog, transactions)
    }
}

impl Default for Baskets {
    fn default() -> Self {
        Self { items: Occurrences::default(), bounds: vec![0] }
    }
}

impl Worker {
    /// Writes the distinct items of `record` to the start of `items`, and counts them.
    #[inline]
    fn basket(&mut self, record: &Record<'_>, items: &mut [ItemId]) -> Result<usize, ReadError> {
        self.row += 1;
        self.last_seen[Dictionary::BLANK.index()] = self.row;
        let mut length = 0;
        for (column, cell) in record.cells().enumerate() {
            let item = self.dictionary.item(cell).map_err(|problem| {
                problem.on_line(record.lines.start).in_column(&(column + 1).to_string())
            })?;
            if item.index() >= self.last_seen.len() {
                self.last_seen.resize(item.index() * 2, 0);
            }
            if std::mem::replace(&mut self.last_seen[item.index()], self.row) != self.row {
                items[length] = item;
                length += 1;
            }
        }
        Ok(length)
    }
}

impl Default for Worker {
    fn default() -> Self {
        Self { dictionary: Dictionary::default(), last_seen: vec![0], row: 0 }
    }
}
