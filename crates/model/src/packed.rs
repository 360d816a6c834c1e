//! Itemsets from a few items, each as one integer.
//!
//! The integers sort as the rows do, by count and then by items. They take a quarter of the memory
//! of [`Rows`], and millions are put in order without a visit to any row.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Family, Flow, ItemId, Row, Rows, Sink, SubsetTable, ones};

/// A key is, from its top: the count, inverted; a bit for each item; and the number of items.
const COUNT_SHIFT: u32 = 96;
const LENGTH_BITS: u32 = 7;
/// The rows that are unpacked when one of them is asked for.
const PAGE: usize = 1 << 12;

/// Itemsets with whole counts and no periods. As a [`Sink`] it collects all that it is given.
#[derive(Clone, Debug)]
pub struct PackedItemsets {
    alphabet: Arc<Alphabet>,
    keys: Vec<u128>,
    expected: usize,
    pages: OnceLock<Vec<OnceLock<Rows>>>,
}

/// The first item has the highest bit.
#[derive(Debug)]
struct Alphabet {
    /// The item of each bit.
    items: [ItemId; u128::BITS as usize],
    /// The bit of each item.
    bits: Vec<u128>,
}

impl PackedItemsets {
    /// The most items that they can be drawn from.
    pub const MAX_ITEMS: usize = (COUNT_SHIFT - LENGTH_BITS) as usize;

    /// The memory that one itemset takes.
    pub const BYTES_EACH: u64 = size_of::<u128>() as u64;

    /// An empty sink for about `expected` itemsets of `items`, unless those are too many.
    pub fn new(mut items: Vec<ItemId>, expected: usize) -> Option<Self> {
        items.sort_unstable();
        let mut alphabet = (items.len() <= Self::MAX_ITEMS).then(|| Alphabet {
            items: [ItemId::default(); _],
            bits: vec![0; items.last().map_or(0, |last| last.index() + 1)],
        })?;
        for (bit, item) in (0..COUNT_SHIFT).rev().zip(items) {
            (alphabet.items[bit as usize], alphabet.bits[item.index()]) = (item, 1 << bit);
        }
        Some(Self { alphabet: alphabet.into(), keys: Vec::new(), expected, pages: OnceLock::new() })
    }

    /// Puts the commonest first, and equals in the order of their items. `sort` sorts integers.
    pub fn sort_with(&mut self, sort: impl FnOnce(&mut [u128])) {
        sort(&mut self.keys);
    }

    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn get(&self, position: usize) -> Row<'_> {
        let pages = self.pages.get_or_init(|| vec![OnceLock::new(); self.len().div_ceil(PAGE)]);
        let page = pages[position / PAGE].get_or_init(|| {
            let (start, mut rows) = (position - position % PAGE, Rows::default());
            for row in self.unpack(start..self.len().min(start + PAGE), &mut Vec::new()) {
                let _ = rows.push(&row);
            }
            rows
        });
        page.get(position % PAGE)
    }

    /// The rows at `positions`, whose items are written to `buffer`.
    pub(crate) fn unpack<'a>(
        &self,
        positions: Range<usize>,
        buffer: &'a mut Vec<ItemId>,
    ) -> Vec<Row<'a>> {
        let (keys, length) =
            (&self.keys[positions], |key: &u128| *key as usize % (1 << LENGTH_BITS));
        buffer.resize(keys.iter().map(length).sum(), ItemId::default());
        let mut rest = buffer.as_mut_slice();
        let row = |key: &u128| {
            let items = rest.split_off_mut(..length(key)).unwrap_or_default();
            // With the bits reversed, the next item is the lowest one, which is quick to take.
            let mut held = (!key << (u128::BITS - COUNT_SHIFT)).reverse_bits();
            for item in &mut *items {
                let bit = (COUNT_SHIFT - 1).wrapping_sub(held.trailing_zeros()) % u128::BITS;
                (*item, held) = (self.alphabet.items[bit as usize], held & held.wrapping_sub(1));
            }
            Row::itemset(items, f64::from(!((key >> COUNT_SHIFT) as u32)), None)
        };
        keys.iter().map(row).collect()
    }

    #[inline]
    fn mask(&self, items: &[ItemId]) -> u128 {
        items.iter().fold(0, |mask, item| mask | self.alphabet.bits[item.index()])
    }

    /// An item that is passed over sets its bit, so that the itemsets which hold it come first.
    /// Those that pass over the same items are prefixes of each other, and go by length.
    #[inline]
    fn add(&mut self, count: u32, mask: u128, length: usize) {
        let passed_over = !(mask | (mask - 1)) % (1 << COUNT_SHIFT);
        self.keys.push(u128::from(!count) << COUNT_SHIFT | passed_over | length as u128);
    }

    /// Adds the members of `family` that have all of `mask` and any of `optional`.
    #[inline]
    fn add_all(&mut self, family: &Family<'_>, mask: u128, length: usize, mut optional: u128) {
        if family.lengths.admits(length) {
            self.add(family.count as u32, mask, length);
        }
        while optional != 0
            && length < family.lengths.max()
            && length + optional.count_ones() as usize >= family.lengths.min()
        {
            let rest = optional & (optional - 1);
            self.add_all(family, mask | optional ^ rest, length + 1, rest);
            optional = rest;
        }
    }
}

impl Sink for PackedItemsets {
    fn fork(&self) -> Self {
        // Room that is never touched costs nothing, and growing would copy.
        let mut keys = Vec::new();
        keys.try_reserve(self.expected).ok();
        Self { alphabet: self.alphabet.clone(), keys, pages: OnceLock::new(), ..*self }
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        self.add(row.count as u32, self.mask(row.left), row.left.len());
        Flow::Continue(())
    }

    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        let [core, optional] = [family.core, family.optional].map(|it| self.mask(it));
        self.add_all(family, core, family.core.len(), optional);
        Flow::Continue(())
    }

    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        let base = table.base;
        let [core, optional] = [base.core, base.optional].map(|items| self.mask(items));
        table.for_each_subset(|subset| {
            let (mut mask, mut length) = (core, base.core.len());
            for place in ones(subset as u64) {
                mask |= self.alphabet.bits[table.items[place].index()];
                length += 1;
            }
            let family = Family { count: table.counts[subset].into(), ..base };
            self.add_all(&family, mask, length, optional);
            Flow::Continue(())
        })
    }

    fn merge(&mut self, mut other: Self) {
        if other.keys.len() > self.keys.len() {
            std::mem::swap(&mut self.keys, &mut other.keys);
        }
        self.keys.append(&mut other.keys);
    }
}
