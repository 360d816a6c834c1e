//! The items of a data set while each worker still has numbers of its own for them.

use std::borrow::Cow;
use std::mem::replace;

use basketry_model::{Catalog, ItemId};
use rayon::prelude::*;

use crate::read::dictionary::{Dictionary, Interner};

/// Below this many items, other threads would wake only to find the work done.
const WORTH_SHARING: usize = 1 << 16;

/// Items in the order of the input.
#[derive(Default)]
pub(super) struct Occurrences {
    items: Vec<ItemId>,
    /// For each stretch of `items`, the worker whose numbers it has, and its length.
    stretches: Vec<(usize, usize)>,
}

impl Occurrences {
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    /// Makes room if that much can be had, so that growing need not copy.
    pub(super) fn expect(&mut self, items: usize) {
        self.items.try_reserve(items).ok();
    }

    pub(super) fn append(&mut self, worker: usize, items: &[ItemId]) {
        self.items.extend_from_slice(items);
        self.stretches.push((worker, items.len()));
    }

    pub(super) fn as_slice(&self) -> &[ItemId] {
        &self.items
    }

    pub(super) fn stretches(&self) -> &[(usize, usize)] {
        &self.stretches
    }

    /// Drops the items, and any room for more than `room` of them.
    pub(super) fn clear(&mut self, room: usize) {
        self.items.clear();
        self.items.shrink_to(room);
        self.stretches.clear();
    }

    /// The items with the catalog's ids.
    pub(super) fn renumber(mut self, numbering: &Numbering) -> Vec<ItemId> {
        let is_large = self.len() >= WORTH_SHARING;
        let mut rest = self.items.as_mut_slice();
        let stretches: Vec<_> = (self.stretches.iter())
            .filter_map(|&(worker, length)| Some((worker, rest.split_off_mut(..length)?)))
            .collect();
        let renumber = |(worker, items): (usize, _)| renumber(items, &numbering.ids[worker]);
        if is_large {
            stretches.into_par_iter().for_each(renumber);
        } else {
            stretches.into_iter().for_each(renumber);
        }
        self.items
    }
}

/// Puts the catalog's `ids` in place of one worker's numbers.
pub(super) fn renumber(items: &mut [ItemId], ids: &[ItemId]) {
    items.iter_mut().for_each(|item| *item = ids[item.index()]);
}

/// Drops repeated items from one transaction after another, by stamping each item with the last
/// transaction that held it.
#[derive(Default)]
pub(super) struct Sieve {
    stamps: Vec<u32>,
    stamp: u32,
}

impl Sieve {
    /// Closes up `items`, whose transactions end at `ends`, and moves the ends to match. Each
    /// transaction keeps the first of each item, and none of `unwanted`.
    pub(super) fn sift(
        &mut self,
        items: &mut Vec<ItemId>,
        ends: &mut [usize],
        distinct_items: usize,
        unwanted: Option<ItemId>,
    ) {
        if self.stamp as usize + ends.len() > u32::MAX as usize {
            *self = Self::default();
        }
        self.stamps.resize(distinct_items, 0);
        let (stamps, all) = (self.stamps.as_mut_slice(), items.as_mut_slice());
        let (mut start, mut kept, mut stamp) = (0, 0, self.stamp);
        for end in ends {
            stamp += 1;
            if let Some(item) = unwanted {
                stamps[item.index()] = stamp;
            }
            let mut is_new = |item: ItemId| replace(&mut stamps[item.index()], stamp) != stamp;
            // Until something is dropped, nothing has to move.
            if kept == start {
                kept += all[start..*end].iter().take_while(|&&item| is_new(item)).count();
                start = kept;
            }
            for position in start..*end {
                let item = all[position];
                all[kept] = item;
                kept += usize::from(is_new(item));
            }
            start = replace(end, kept);
        }
        self.stamp = stamp;
        items.truncate(kept);
    }
}

/// One catalog for all workers.
pub(super) struct Numbering {
    pub(super) catalog: Catalog,
    /// For each worker, the id that each of its numbers stands for.
    pub(super) ids: Vec<Vec<ItemId>>,
}

impl Numbering {
    pub(super) fn new<'a>(dictionaries: impl Iterator<Item = &'a Dictionary>) -> Self {
        // Workers meet mostly the same names, and hashing a name is cheaper than sorting it.
        let mut distinct = Interner::default();
        let mut number = |name| ItemId::new(distinct.intern(name));
        let ids = dictionaries
            .map(|own| own.names().map(|name| name.map(&mut number).unwrap_or_default()).collect())
            .collect();
        let names: Vec<Cow<str>> =
            (0..distinct.len()).map(|name| String::from_utf8_lossy(distinct.get(name))).collect();
        let (catalog, sorted) = Catalog::new(&names);
        Self::moved(catalog, ids, &sorted)
    }

    /// The numbering in which the item that had the id `i` has the id `moves[i]` of `catalog`.
    pub(super) fn moved(catalog: Catalog, mut ids: Vec<Vec<ItemId>>, moves: &[ItemId]) -> Self {
        for id in ids.iter_mut().flatten() {
            *id = moves.get(id.index()).copied().unwrap_or_default();
        }
        Self { catalog, ids }
    }
}
