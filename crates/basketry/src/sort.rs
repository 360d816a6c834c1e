//! The order of results: by a measure, then by item names, then by the start of the period.

use basketry_model::{Interval, ItemId, Measure, Row, Rows, Schema};
use basketry_rules::measures::{COUNT, SUPPORT};
use rayon::prelude::*;

/// Below this many rows, a second thread costs more than it saves.
const LEAST_SHARED: usize = 1 << 12;

/// A measure to sort by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub(crate) measure: &'static Measure,
    pub(crate) ascending: bool,
}

/// What nearly every comparison can be settled by, without a visit to the row.
#[derive(Clone, Copy)]
struct Key {
    /// The measure in the upper half, and the row's first few items in the lower.
    rank: [u64; 2],
    position: u32,
}

impl Order {
    /// The positions of `rows`, in order. No two rows tie, so it is the same however they came.
    pub(crate) fn arrange(self, rows: &Rows, schema: &Schema) -> Vec<u32> {
        let _span = tracing::info_span!("sort", rows = rows.len()).entered();
        let item_bits = usize::BITS - schema.catalog.len().leading_zeros();
        let key = |position: u32| {
            let row = rows.get(position as usize);
            Key { rank: [self.rank(&row, schema), leading_items(&row, item_bits)], position }
        };
        let positions = (0..rows.len() as u32).into_par_iter().with_min_len(LEAST_SHARED);
        let mut keys: Vec<Key> = positions.map(key).collect();

        let rank = |key: &Key| u128::from(key.rank[0]) << 64 | u128::from(key.rank[1]);
        let identity = |key: &Key| identity(&rows.get(key.position as usize));
        sort_in_parts(&mut keys, rayon::current_num_threads(), &rank);
        keys.par_chunk_by_mut(|a, b| a.rank == b.rank)
            .for_each(|ties| ties.sort_unstable_by_key(identity));
        keys.iter().map(|key| key.position).collect()
    }

    /// The measure of `row`, as a number that is lower for an earlier row.
    #[inline]
    pub(crate) fn rank(self, row: &Row<'_>, schema: &Schema) -> u64 {
        let value = (self.measure.value)(row, schema);
        ordered_bits(if self.ascending { value } else { -value })
    }

    /// Whether, of two rows with one period, that with the greater count comes first.
    pub(crate) fn is_commonest_first(self) -> bool {
        !self.ascending && [COUNT.name, SUPPORT.name].contains(&self.measure.name)
    }
}

/// What orders the rows of one rank.
#[inline]
pub(crate) fn identity<'a>(row: &Row<'a>) -> (&'a [ItemId], &'a [ItemId], Option<Interval>) {
    (row.left, row.right, row.period.map(|period| period.interval))
}

/// Splits at medians until each thread has a part for the standard library's sort, which is
/// much quicker than rayon's.
fn sort_in_parts(keys: &mut [Key], parts: usize, rank: &(impl Fn(&Key) -> u128 + Sync)) {
    if parts < 2 || keys.len() < LEAST_SHARED {
        return keys.sort_unstable_by_key(rank);
    }
    let (lower, _, upper) = keys.select_nth_unstable_by_key(keys.len() / 2, rank);
    let parts = parts.div_ceil(2);
    rayon::join(|| sort_in_parts(lower, parts, rank), || sort_in_parts(upper, parts, rank));
}

/// An integer that sorts as `value` does, with both zeros equal and NaN last.
fn ordered_bits(value: f64) -> u64 {
    if value.is_nan() {
        return u64::MAX;
    }
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
}

/// As many of the row's items as fit, packed so that they sort as the two lists do: ids count
/// from 1, and a 0 ends the antecedent.
fn leading_items(row: &Row<'_>, item_bits: u32) -> u64 {
    let (mut packed, mut room) = (0, u64::BITS);
    for side in [row.left, row.right] {
        for item in side {
            let Some(shift) = room.checked_sub(item_bits) else { return packed };
            packed |= (item.index() as u64 + 1) << shift;
            room = shift;
        }
        room = room.saturating_sub(item_bits);
    }
    packed
}
