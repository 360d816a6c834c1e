//! The baskets layout: a row is a transaction, with an item in each cell.

use basketry_model::{Dataset, ItemId, Transactions};

use super::check_count;
use super::items::{Numbering, Occurrences, Sieve};
use super::spill::{Run, Spill};
use crate::read::cells::is_total;
use crate::read::dictionary::Dictionary;
use crate::read::error::{Origin, ReadError};
use crate::read::pipeline::Assembler;
use crate::read::reading::Reading;
use crate::read::records::{Record, Records};
use crate::read::room::{Kept, Room, Size};

pub(super) struct Baskets {
    items: Occurrences,
    bounds: Vec<usize>,
    spill: Spill,
}

#[derive(Default)]
pub(super) struct Worker {
    dictionary: Dictionary,
    sieve: Sieve,
    totals: u64,
}

#[derive(Default)]
pub(super) struct Digest {
    items: Vec<ItemId>,
    ends: Vec<usize>,
}

impl Assembler for Baskets {
    /// Whether rows of totals are left out.
    type Columns = bool;
    type Worker = Worker;
    type Digest = Digest;

    fn digest(
        worker: &mut Worker,
        &drops_totals: &bool,
        records: &Records,
        digest: &mut Digest,
    ) -> Result<(), ReadError> {
        let (Worker { dictionary, sieve, totals }, Digest { items, ends }) = (worker, digest);
        items.resize(records.ends.len(), Dictionary::BLANK);
        let mut done = 0;
        if drops_totals {
            // These are blanked before the dictionary sees them, so their cells name no items.
            for (row, end) in records.rows().zip(records.row_ends()).filter(|(row, _)| sums_up(row))
            {
                let start = end - row.len();
                dictionary.items(records, done, &mut items[..start])?;
                items[start..end].fill(Dictionary::BLANK);
                (done, *totals) = (end, *totals + 1);
            }
        }
        dictionary.items(records, done, items)?;
        ends.clear();
        ends.extend(records.row_ends());
        sieve.sift(items, ends, dictionary.len(), Some(Dictionary::BLANK));
        // A blank row is no transaction.
        let mut previous = 0;
        ends.retain(|&end| std::mem::replace(&mut previous, end) < end || records.keeps_blank_rows);
        Ok(())
    }

    fn append(
        &mut self,
        worker: usize,
        _: &bool,
        digest: &Digest,
        _: Origin<'_>,
    ) -> Result<(), ReadError> {
        let before = self.items.len();
        self.bounds.extend(digest.ends.iter().map(|end| before + end));
        self.items.append(worker, &digest.items);
        let (transactions, items) = (self.bounds.len() - 1, self.items.len());
        if self.spill.is_due(Size { transactions, items, ..Size::default() })? {
            self.hand_over()?;
        }
        Ok(check_count(self.bounds.len() - 1)?)
    }
}

impl Baskets {
    pub(super) fn new(room: Room) -> Self {
        Self { items: Occurrences::default(), bounds: vec![0], spill: Spill::new(room) }
    }

    /// Makes room for an ordinary file of this size, so that growing need not copy.
    pub(super) fn expect_bytes(&mut self, bytes: u64) {
        if !self.spill.has_begun() {
            let bytes = self.spill.room.affordable(bytes, 3);
            self.items.expect(bytes / 2);
            self.bounds.try_reserve(bytes / 8).ok();
        }
    }

    fn hand_over(&mut self) -> Result<(), ReadError> {
        let run = |ends: &[usize]| Run { items: ends[1] - ends[0], id: &[], times: [None; 2] };
        self.spill.take(&mut self.items, self.bounds.windows(2).map(run))?;
        self.bounds.truncate(1);
        self.bounds.shrink_to(self.spill.room.block_size());
        Ok(())
    }

    pub(super) fn finish(
        mut self,
        workers: Vec<Worker>,
        reading: &mut Reading,
    ) -> Result<Kept, ReadError> {
        reading.left_out.totals += workers.iter().map(|worker| worker.totals).sum::<u64>();
        let numbering = Numbering::new(workers.iter().map(|worker| &worker.dictionary));
        if self.spill.has_begun() {
            self.hand_over()?;
            return Ok(self.spill.finish(numbering, None, false)?);
        }
        let items = self.items.renumber(&numbering);
        let transactions = Transactions::from_parts(self.bounds, items, numbering.catalog.len());
        Ok(Dataset::new(numbering.catalog, transactions).into())
    }
}

/// Whether `row` is one of totals. With no number beside it, "Total" is an item like any other.
#[inline]
fn sums_up(row: &Record<'_>) -> bool {
    let cells = || row.cells().map(|cell| cell.trimmed());
    is_total(cells()) && cells().flatten().any(u8::is_ascii_digit)
}
