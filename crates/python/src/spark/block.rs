//! Some transactions with a catalog of their own: the form in which Spark keeps the input.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use basketry::io::Loaded;
use basketry::model::{Block, Catalog, Clock, Dataset, ItemId, Time, Transactions};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use super::wire;

/// How some blocks were read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manner {
    pub(super) has_text: bool,
    /// Each format that times were found to have.
    pub(super) time_formats: BTreeSet<String>,
    has_calendar: bool,
}

impl Manner {
    pub(super) fn merge(&mut self, other: Self) {
        self.has_text |= other.has_text;
        self.has_calendar |= other.has_calendar;
        self.time_formats.extend(other.time_formats);
    }

    pub(super) fn clock(&self) -> Option<Clock> {
        let clock = if self.has_calendar { Clock::Civil } else { Clock::Integer };
        self.time_formats.first().map(|_| clock)
    }
}

/// What comes before the words, which are each transaction's length and then its items.
#[derive(Serialize, Deserialize)]
struct Head<'a> {
    manner: Manner,
    #[serde(borrow)]
    names: Vec<&'a str>,
    /// From each time to the next. Times ascend, so these are small.
    steps: Vec<i64>,
}

pub(super) fn pack(Loaded { dataset, reading }: &Loaded) -> Vec<u8> {
    let (catalog, transactions) = (dataset.catalog(), dataset.transactions());
    let manner = Manner {
        has_text: reading.has_text_items(),
        time_formats: reading.time_format().into_iter().map(str::to_owned).collect(),
        has_calendar: dataset.times().is_some_and(|times| times.clock == Clock::Civil),
    };
    let times = dataset.times().into_iter().flat_map(|times| &times.values);
    let step =
        |last: &mut i64, time: &Time| Some(time.0.wrapping_sub(std::mem::replace(last, time.0)));
    let names = catalog.ids().map(|item| catalog.name(item)).collect();
    let mut words = Vec::with_capacity(transactions.len() + transactions.occurrences());
    for items in transactions.iter() {
        words.push(items.len() as u32);
        words.extend(items.iter().map(|item| item.index() as u32));
    }
    wire::encode_with_words(&Head { manner, names, steps: times.scan(0, step).collect() }, &words)
}

/// The transactions of a packed block, the catalog that they are in, and how they were read.
pub(super) fn unpack(bytes: &[u8]) -> PyResult<(Block, Catalog, Manner)> {
    let (Head { manner, names, steps }, words) = wire::decode_with_words(bytes)?;
    let (mut rest, mut bounds, mut items) = (&words[..], vec![0], Vec::with_capacity(words.len()));
    while let Some((&length, after)) = rest.split_first() {
        let (numbers, after) = after.split_at(length as usize);
        items.extend(numbers.iter().map(|&number| ItemId::new(number as usize)));
        bounds.push(items.len());
        rest = after;
    }
    let time = |last: &mut i64, step: i64| {
        *last = last.wrapping_add(step);
        Some(Time(*last))
    };
    let transactions = Transactions::from_parts(bounds, items, names.len());
    let block = Block { transactions, times: steps.into_iter().scan(0, time).collect() };
    Ok((block, Catalog::new(&names).0, manner))
}

/// The same in the catalog of all the data, unless that lacks one of its items.
pub(super) fn unpack_into(bytes: &[u8], all: &Catalog) -> PyResult<Option<Block>> {
    let (Block { transactions, times }, own, _) = unpack(bytes)?;
    let ids: Option<Vec<_>> = own.ids().map(|item| all.find(own.name(item))).collect();
    Ok(ids.map(|ids| Block { transactions: transactions.renamed(&ids, all.len()), times }))
}

/// A checksum of transactions. Those of blocks add up to the same, however the transactions are
/// ordered and divided among them.
pub(super) fn checksum(data: &Dataset) -> u64 {
    fn hash(value: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        hasher.finish()
    }
    let of_items = Vec::from_iter(data.catalog().ids().map(|item| hash(data.catalog().name(item))));
    let each = data.transactions().iter().enumerate().map(|(number, items)| {
        let time = data.times().map_or(0, |times| times.values[number].0 as u64);
        hash(items.iter().map(|item| of_items[item.index()]).fold(time, u64::wrapping_add))
    });
    each.fold(0, u64::wrapping_add)
}
