//! Many itemsets at once. A search finds them in these two shapes, and a sink that understands
//! a shape can count, refuse or write 2^k itemsets without visiting them one by one.

use crate::{Flow, ItemId, Lengths, Period, Row, ones};

/// A core itemset with any of its perfect extensions: items that are in every transaction that
/// holds the core, so that all the itemsets have the same count.
#[derive(Clone, Copy, Debug)]
pub struct Family<'a> {
    /// The items in every member, in any order. May be empty.
    pub core: &'a [ItemId],
    /// The items that a member may have or lack, in any order.
    pub optional: &'a [ItemId],
    /// Only itemsets of these lengths are members.
    pub lengths: Lengths,
    /// The count of every member.
    pub count: f64,
    /// The period of every member.
    pub period: Option<Period>,
}

impl Family<'_> {
    /// The number of members, or `u64::MAX` if there are more.
    #[inline]
    pub fn size(&self) -> u64 {
        members(self.core.len(), self.optional.len(), self.lengths)
    }

    /// Visits each member, with its items sorted.
    pub fn for_each_row(&self, mut visit: impl FnMut(&Row<'_>) -> Flow) -> Flow {
        const ON_STACK: usize = 32;
        let room = self.core.len() + self.optional.len();
        let (mut stack, mut heap) = ([ItemId::default(); ON_STACK], Vec::new());
        let items = if room <= ON_STACK {
            &mut stack[..]
        } else {
            heap.resize(room, ItemId::default());
            &mut heap[..]
        };
        items[..self.core.len()].copy_from_slice(self.core);
        items[..self.core.len()].sort_unstable();
        self.extend(items, self.core.len(), self.optional, &mut visit)
    }

    /// Visits `items[..length]` and all that it can become with some of `optional`.
    fn extend(
        &self,
        items: &mut [ItemId],
        length: usize,
        optional: &[ItemId],
        visit: &mut impl FnMut(&Row<'_>) -> Flow,
    ) -> Flow {
        if self.lengths.admits(length) {
            visit(&Row::itemset(&items[..length], self.count, self.period))?;
        }
        if length >= self.lengths.max() || length + optional.len() < self.lengths.min() {
            return Flow::Continue(());
        }
        for (taken, &item) in optional.iter().enumerate() {
            let place = items[..length].partition_point(|&other| other < item);
            items.copy_within(place..length, place + 1);
            items[place] = item;
            self.extend(items, length + 1, &optional[..taken], visit)?;
            items.copy_within(place + 1..=length, place);
        }
        Flow::Continue(())
    }
}

/// The families that a base becomes when subsets of a few more items join its core. A subset is
/// a number whose bit `i` stands for `items[i]`.
#[derive(Clone, Copy, Debug)]
pub struct SubsetTable<'a> {
    /// What the families share. Its counts are not theirs: those are in `counts`, and are their
    /// overall counts too.
    pub base: Family<'a>,
    /// The items that the subsets are drawn from; at most 16.
    pub items: &'a [ItemId],
    /// Bit `s % 64` of word `s / 64` says whether subset `s` gives a family.
    pub chosen: &'a [u64],
    /// The count for each subset.
    pub counts: &'a [u32],
}

/// Bit `s` of entry `n` is set when the 6-bit number `s` has `n` ones.
const WITH_ONES: [u64; 7] = {
    let mut masks = [0; 7];
    let mut subset = 0u32;
    while subset < 64 {
        masks[subset.count_ones() as usize] |= 1 << subset;
        subset += 1;
    }
    masks
};

impl SubsetTable<'_> {
    /// The number of itemsets in all its families, or `u64::MAX` if there are more.
    pub fn size(&self) -> u64 {
        let Family { core, optional, lengths, .. } = self.base;
        let longest = core.len() + self.items.len() + optional.len();
        if lengths.min() <= core.len().max(1) && longest <= lengths.max() && !core.is_empty() {
            let families: u32 = self.chosen.iter().map(|word| word.count_ones()).sum();
            return self.base.size().saturating_mul(families.into());
        }
        self.families_by_length().fold(0, |size: u64, (length, families)| {
            size.saturating_add(members(length, optional.len(), lengths).saturating_mul(families))
        })
    }

    /// Each length of core, with the number of families that have it.
    pub(crate) fn families_by_length(&self) -> impl Iterator<Item = (usize, u64)> {
        let mut families = [0u64; 17];
        for (high, &word) in self.chosen.iter().enumerate().filter(|&(_, &word)| word != 0) {
            for (ones, mask) in WITH_ONES.iter().enumerate() {
                families[high.count_ones() as usize + ones] +=
                    u64::from((word & mask).count_ones());
            }
        }
        (self.base.core.len()..).zip(families).filter(|&(_, families)| families > 0)
    }

    /// Visits each chosen subset, in ascending order.
    #[inline]
    pub(crate) fn for_each_subset(&self, mut visit: impl FnMut(usize) -> Flow) -> Flow {
        for (high, &word) in self.chosen.iter().enumerate() {
            for low in ones(word) {
                visit(high * 64 + low)?;
            }
        }
        Flow::Continue(())
    }

    /// Visits each family, with its core sorted.
    pub fn for_each_family(&self, mut visit: impl FnMut(&Family<'_>) -> Flow) -> Flow {
        // Each item has the bits that a subset needs to hold it, so a core is picked out in order.
        let in_core = self.base.core.iter().map(|&item| (item, 0));
        let in_table = (0..).zip(self.items).map(|(bit, &item)| (item, 1usize << bit));
        let mut all = Vec::from_iter(in_core.chain(in_table));
        all.sort_unstable();
        let mut core = vec![ItemId::default(); all.len()];
        self.for_each_subset(|subset| {
            let mut length = 0;
            for &(item, bits) in &all {
                core[length] = item;
                length += usize::from(subset & bits == bits);
            }
            let count = f64::from(self.counts[subset]);
            let period = self.base.period.map(|period| Period { overall_count: count, ..period });
            visit(&Family { core: &core[..length], count, period, ..self.base })
        })
    }
}

/// The number of ways to add some of `optional` items to `core` items and end within `lengths`,
/// or `u64::MAX` if there are more.
#[inline]
fn members(core: usize, optional: usize, lengths: Lengths) -> u64 {
    if lengths.min() <= core && core + optional <= lengths.max() {
        return if optional < 64 { 1 << optional } else { u64::MAX };
    }
    additions(core, optional, lengths)
        .fold(0, |sum: u64, added| sum.saturating_add(choose(optional, added)))
}

/// How many of the optional items a member can have.
pub(crate) fn additions(core: usize, optional: usize, lengths: Lengths) -> std::ops::Range<usize> {
    let most = lengths.max().checked_sub(core).map_or(0, |room| room.min(optional) + 1);
    lengths.min().saturating_sub(core)..most
}

/// The binomial coefficient, or `u64::MAX` if it is greater.
fn choose(from: usize, taken: usize) -> u64 {
    let step = |ways: u64, k: usize| {
        u64::try_from(u128::from(ways) * (from - k) as u128 / (k as u128 + 1)).ok()
    };
    (0..taken.min(from - taken)).try_fold(1, step).unwrap_or(u64::MAX)
}
