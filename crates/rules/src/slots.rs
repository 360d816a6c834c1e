//! A place for the count of each side, when all the itemsets hold the same few items.
//!
//! A side with those items added is then one of the itemsets, and the side is known by that
//! itemset and by which of the few it lacks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use basketry_model::{ItemId, Rows};
use hashbrown::HashMap;

/// Each required item doubles the slots.
const MOST_REQUIRED: usize = 3;
/// The subsets of a longer itemset would be too many to hold.
const LONGEST: usize = 32;

#[derive(Debug)]
pub(crate) struct Slots<'a> {
    required: &'a [ItemId],
    /// The first slot of each itemset.
    starts: HashMap<&'a [ItemId], usize>,
    /// The bits of each count, or 0 until it is known.
    counts: Vec<AtomicU64>,
}

impl<'a> Slots<'a> {
    /// For `itemsets` without periods that all hold the sorted `required`, if those are few.
    pub(crate) fn new(itemsets: &'a Rows, required: &'a [ItemId]) -> Option<Self> {
        let each = (1..=MOST_REQUIRED).contains(&required.len()).then(|| 1 << required.len())?;
        let counts = itemsets.iter().flat_map(|row| {
            (0..each).map(move |lacked| if lacked == 0 { row.count.to_bits() } else { 0 })
        });
        Some(Self {
            required,
            starts: itemsets.iter().enumerate().map(|(at, row)| (row.left, at * each)).collect(),
            counts: counts.map(AtomicU64::new).collect(),
        })
    }

    /// The count of the sorted `side`, if it has a slot, which `count` fills the first time.
    #[inline]
    pub(crate) fn get_or(&self, side: &[ItemId], count: impl FnOnce() -> f64) -> Option<f64> {
        let mut items = [ItemId::default(); LONGEST + MOST_REQUIRED];
        items[..LONGEST].get_mut(..side.len())?.copy_from_slice(side);
        let (mut length, mut lacked) = (side.len(), 0);
        for (bit, &item) in self.required.iter().enumerate() {
            if let Err(place) = items[..length].binary_search(&item) {
                items.copy_within(place..length, place + 1);
                items[place] = item;
                (length, lacked) = (length + 1, lacked | 1 << bit);
            }
        }
        let slot = &self.counts[self.starts.get(&items[..length])? + lacked];
        if slot.load(Relaxed) == 0 {
            slot.store(count().to_bits(), Relaxed);
        }
        Some(f64::from_bits(slot.load(Relaxed)))
    }
}
