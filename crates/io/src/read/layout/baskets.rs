//! The baskets layout: a row is a transaction, with an item in each cell.

use basketry_model::{Dataset, ItemId, Transactions};

use super::check_count;
use super::items::{Numbering, Occurrences, Sieve};
use super::spill::{Run, Spill};
use crate::read::dictionary::Dictionary;
use crate::read::error::{Origin, ReadError};
use crate::read::pipeline::Assembler;
use crate::read::records::Records;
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
}

#[derive(Default)]
pub(super) struct Digest {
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
        let (Worker { dictionary, sieve }, Digest { items, ends }) = (worker, digest);
        dictionary.items(records, items)?;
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
        (): &(),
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

    pub(super) fn finish(mut self, workers: Vec<Worker>) -> Result<Kept, ReadError> {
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
