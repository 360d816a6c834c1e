//! Which transaction each run of rows belongs to, in the long layout.
//!
//! Most exports come in the order of their ids. While they do, an id can only be the latest or a
//! new one, so there is no table to look it up in and no list of owners to keep.

use crate::read::dictionary::Interner;

/// Ends an id in a list of them. No UTF-8 text has it.
const END: u8 = 0xFE;

/// Whether two ids are in order. It goes by length first, so that numbers ascend too.
#[inline]
pub(super) fn ascend(earlier: &[u8], later: &[u8]) -> bool {
    (earlier.len(), earlier) < (later.len(), later)
}

/// Numbers transactions in the order of their first rows.
#[derive(Default)]
pub(super) struct Runs {
    /// The rows in each run.
    lengths: Vec<u32>,
    /// Each run's transaction. Empty while every run is a transaction of its own.
    owners: Vec<u32>,
    transactions: usize,
    /// The ids so far, for as long as they ascend, and where the latest starts.
    ascending: Vec<u8>,
    latest: usize,
    /// The ids so far, once they have not.
    table: Option<Interner>,
}

impl Runs {
    pub(super) fn transactions(&self) -> usize {
        self.transactions
    }

    /// About the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        let ids = self.table.as_ref().map_or(self.ascending.len(), Interner::bytes);
        size_of_val(&self.lengths[..]) + size_of_val(&self.owners[..]) + ids
    }

    /// The latest id, while they ascend.
    pub(super) fn latest(&self) -> Option<&[u8]> {
        self.ascending.get(self.latest..)?.strip_suffix(&[END])
    }

    /// For each run, its transaction, that one's id or nothing, and its rows.
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (usize, &[u8], usize)> {
        let ascending = Vec::from_iter(self.ascending.split(|&byte| byte == END));
        self.owned().map(move |(transaction, rows)| {
            let id = match &self.table {
                Some(table) => table.get(transaction),
                None => ascending.get(transaction).copied().unwrap_or_default(),
            };
            (transaction, id, rows)
        })
    }

    /// For each run, its transaction and its rows.
    fn owned(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone {
        let owner = |run: usize| self.owners.get(run).map_or(run, |&owner| owner as usize);
        self.lengths.iter().enumerate().map(move |(run, &rows)| (owner(run), rows as usize))
    }

    /// Makes room if that much can be had, so that growing need not copy.
    pub(super) fn expect(&mut self, runs: usize) {
        self.lengths.try_reserve(runs).ok();
        self.ascending.try_reserve(runs * 8).ok();
    }

    /// Readies it for runs with these ids, if they are no longer in order and too many for the cache.
    pub(super) fn warm<'a>(&self, ids: impl Iterator<Item = &'a [u8]>) {
        const IN_CACHE: usize = 1 << 16;
        if let Some(table) = self.table.as_ref().filter(|table| table.len() > IN_CACHE) {
            table.warm(ids);
        }
    }

    /// Adds a run, which without an id is a new transaction, and gives the transaction's number.
    pub(super) fn add(&mut self, id: Option<&[u8]>, rows: u32) -> usize {
        let transaction = id.map_or(self.transactions, |id| self.number(id));
        let is_in_order = self.owners.is_empty();
        match self.lengths.last_mut() {
            Some(length)
                if is_in_order
                    && transaction + 1 == self.transactions
                    && *length <= u32::MAX - rows =>
            {
                *length += rows
            }
            _ => {
                if !is_in_order || transaction < self.transactions {
                    self.owners.extend(self.owners.len() as u32..self.lengths.len() as u32);
                    self.owners.push(transaction as u32);
                }
                self.lengths.push(rows);
            }
        }
        self.transactions = self.transactions.max(transaction + 1);
        transaction
    }

    fn number(&mut self, id: &[u8]) -> usize {
        if self.table.is_none() {
            let latest = self.latest();
            if latest == Some(id) {
                return self.transactions - 1;
            }
            if latest.is_none_or(|latest| ascend(latest, id)) && !id.contains(&END) {
                self.latest = self.ascending.len();
                self.ascending.extend_from_slice(id);
                self.ascending.push(END);
                return self.transactions;
            }
        }
        let table = self.table.get_or_insert_with(|| {
            let mut table = Interner::default();
            for id in std::mem::take(&mut self.ascending).split_inclusive(|&byte| byte == END) {
                table.intern(&id[..id.len() - 1]);
            }
            table
        });
        table.intern(id)
    }

    /// Lets go of the ids, once all runs have been added.
    pub(super) fn close(&mut self) {
        (self.ascending, self.table) = Default::default();
    }

    /// Brings together the values of each transaction's rows, and gives their bounds.
    pub(super) fn gather<T: Copy + Default>(&self, values: Vec<T>) -> (Vec<usize>, Vec<T>) {
        let runs = self.owned();
        let mut bounds = vec![0; self.transactions + 1];
        runs.clone().for_each(|(transaction, rows)| bounds[transaction + 1] += rows);
        for transaction in 0..self.transactions {
            bounds[transaction + 1] += bounds[transaction];
        }
        if self.owners.is_sorted() {
            return (bounds, values);
        }
        let (mut gathered, mut places) = (vec![T::default(); values.len()], bounds.clone());
        let mut rest = values.as_slice();
        for (transaction, rows) in runs {
            let run;
            (run, rest) = rest.split_at(rows);
            gathered[places[transaction]..][..rows].copy_from_slice(run);
            places[transaction] += rows;
        }
        (bounds, gathered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_told_apart_before_and_after_they_stop_ascending() {
        let mut runs = Runs::default();
        let ids = ["8", "9", "9", "10", "9", "7", "7", "10", "11"];
        assert_eq!(ids.map(|id| runs.add(Some(id.as_bytes()), 1)), [0, 1, 1, 2, 1, 3, 3, 2, 4]);
        let (bounds, rows) = runs.gather(Vec::from_iter(0..9));
        assert_eq!((bounds, rows), (vec![0, 1, 4, 6, 8, 9], vec![0, 1, 2, 4, 3, 7, 5, 6, 8]));
    }
}
