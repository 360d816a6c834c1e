//! The baskets layout: a row is a transaction, with an item in each cell.

use basketry_model::{Dataset, ItemId, Transactions};

use super::check_count;
use super::items::{Numbering, Occurrences, Sieve};
use crate::read::dictionary::Dictionary;
use crate::read::error::{Origin, ReadError};
use crate::read::pipeline::Assembler;
use crate::read::records::Records;

pub(super) struct Baskets {
    items: Occurrences,
    bounds: Vec<usize>,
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
        Ok(check_count(self.bounds.len() - 1)?)
    }
}

impl Baskets {
    /// Makes room for an ordinary file of this size, so that growing need not copy.
    pub(super) fn expect_bytes(&mut self, bytes: u64) {
        let bytes = usize::try_from(bytes).unwrap_or(0);
        self.items.expect(bytes / 2);
        self.bounds.try_reserve(bytes / 8).ok();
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
