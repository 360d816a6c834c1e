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

impl Order {
    /// The positions of `rows`, in order. No two rows tie, so it is the same however they came.
    ///
    /// A row is sorted as one integer: the bits in which ranks differ, then as many of its items as
    /// fit, then its position. Rows are visited again only where the first two agree.
    pub(crate) fn arrange(self, rows: &Rows, schema: &Schema) -> Vec<u32> {
        let _span = tracing::info_span!("sort", rows = rows.len()).entered();
        let positions = (0..rows.len()).into_par_iter().with_min_len(LEAST_SHARED);
        let mut keys: Vec<u128> =
            positions.map(|position| self.rank(&rows.get(position), schema).into()).collect();
        let spread = Spread::of(&keys);
        let (item_bits, position_bits) = (bits_for(schema.catalog.len()), bits_for(rows.len()));
        let room = u128::BITS - spread.bits() - position_bits;
        keys.par_iter_mut().enumerate().with_min_len(LEAST_SHARED).for_each(|(position, key)| {
            let items = leading_items(&rows.get(position), item_bits, room);
            *key =
                (spread.squeeze(*key as u64) << room | items) << position_bits | position as u128;
        });

        let position = |key: &u128| (key & ((1 << position_bits) - 1)) as u32;
        sort_keys(&mut keys);
        keys.par_chunk_by_mut(|a, b| a ^ b < 1 << position_bits).for_each(|ties| {
            if ties.len() > 1 {
                ties.sort_unstable_by_key(|key| identity(&rows.get(position(key) as usize)));
            }
        });
        keys.par_iter().with_min_len(LEAST_SHARED).map(position).collect()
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

/// The bits in which some ranks differ. Those of counts are few.
#[derive(Clone, Copy)]
struct Spread {
    least: u64,
    greatest: u64,
    /// Has a one wherever some rank is not as the first.
    differences: u64,
}

impl Spread {
    fn of(ranks: &[u128]) -> Self {
        let first = ranks.first().map_or(0, |&rank| rank as u64);
        let alone = |rank: u64| Self { least: rank, greatest: rank, differences: rank ^ first };
        let join = |a: Self, b: Self| Self {
            least: a.least.min(b.least),
            greatest: a.greatest.max(b.greatest),
            differences: a.differences | b.differences,
        };
        let ranks = ranks.par_iter().with_min_len(LEAST_SHARED);
        ranks.map(|&rank| alone(rank as u64)).reduce(|| alone(first), join)
    }

    #[inline]
    fn squeeze(self, rank: u64) -> u128 {
        (rank - self.least).unbounded_shr(self.differences.trailing_zeros()).into()
    }

    /// The length of any squeezed rank; at least 1, so that no shift is by a whole key.
    fn bits(self) -> u32 {
        (self.squeeze(self.greatest) | 1).ilog2() + 1
    }
}

fn bits_for(greatest: usize) -> u32 {
    usize::BITS - greatest.leading_zeros()
}

/// Sorts on every thread.
pub(crate) fn sort_keys(keys: &mut [u128]) {
    sort_in_parts(keys, rayon::current_num_threads());
}

/// Splits at medians until each thread has a part for the standard library's sort, which is
/// much quicker than rayon's.
fn sort_in_parts(keys: &mut [u128], parts: usize) {
    if parts < 2 || keys.len() < LEAST_SHARED {
        return keys.sort_unstable();
    }
    let (lower, _, upper) = keys.select_nth_unstable(keys.len() / 2);
    let parts = parts.div_ceil(2);
    rayon::join(|| sort_in_parts(lower, parts), || sort_in_parts(upper, parts));
}

/// An integer that sorts as `value` does, with both zeros equal and NaN last.
fn ordered_bits(value: f64) -> u64 {
    if value.is_nan() {
        return u64::MAX;
    }
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
}

/// As many of the row's items as fit in `room` bits, packed so that they sort as the two lists do:
/// ids count from 1, and a 0 ends the antecedent.
#[inline]
fn leading_items(row: &Row<'_>, item_bits: u32, mut room: u32) -> u128 {
    let mut packed = 0;
    for side in [row.left, row.right] {
        // Shifts of one word are much the cheaper.
        for items in side.chunks((u64::BITS / item_bits.max(1)) as usize) {
            let word = items.iter().fold(0, |word, it| word << item_bits | (it.index() as u64 + 1));
            let bits = items.len() as u32 * item_bits;
            let Some(rest) = room.checked_sub(bits) else {
                return packed | u128::from(word) >> (bits - room);
            };
            (packed, room) = (packed | u128::from(word) << rest, rest);
        }
        room = room.saturating_sub(item_bits);
    }
    packed
}
