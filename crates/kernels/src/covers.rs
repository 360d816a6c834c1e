//! The transactions that hold each item, for counting any itemset within any run of them.

use std::ops::Range;

use basketry_model::{ItemId, Transactions};
use bitvec::prelude::{BitVec, Lsb0};

use crate::{Isa, count_items};

/// An item gets a bitmap when it is in one transaction of this many, or more. No cover then takes
/// over 32 bytes for each occurrence, however many items and transactions there are.
const SPARSEST_BITMAP: usize = 256;

/// The covers of some items: a bitmap for a common item, and a sorted list for a rare one.
#[derive(Clone, Debug)]
pub struct Covers {
    /// One entry for each item of the catalog. Those not asked for have an empty list.
    covers: Vec<Cover>,
    isa: Isa,
}

#[derive(Clone, Debug)]
enum Cover {
    Bitmap(BitVec<u64, Lsb0>),
    List(Vec<u32>),
}

impl Covers {
    /// Finds the transactions of each of `items`, which may repeat.
    pub fn new(transactions: &Transactions, items: impl IntoIterator<Item = ItemId>) -> Self {
        let mut wanted = vec![false; transactions.distinct_items()];
        items.into_iter().for_each(|item| wanted[item.index()] = true);
        let counts = count_items(transactions).into_iter().zip(&wanted);
        let counts = counts.map(|(count, &wanted)| if wanted { count as usize } else { 0 });
        let empty_cover = |count: usize| {
            if count > 0 && count >= transactions.len() / SPARSEST_BITMAP {
                Cover::Bitmap(BitVec::repeat(false, transactions.len()))
            } else {
                Cover::List(Vec::with_capacity(count))
            }
        };
        let mut covers: Vec<Cover> = counts.map(empty_cover).collect();
        for (number, items) in transactions.iter().enumerate() {
            for item in items.iter().filter(|item| wanted[item.index()]) {
                match &mut covers[item.index()] {
                    Cover::Bitmap(bits) => {
                        bits.as_raw_mut_slice()[number / 64] |= 1 << (number % 64)
                    }
                    Cover::List(numbers) => numbers.push(number as u32),
                }
            }
        }
        Self { covers, isa: Isa::best() }
    }

    /// How many of the transactions in `range` hold all of `items`, which must be among those
    /// given to [`new`](Self::new).
    pub fn count(&self, items: &[ItemId], range: Range<usize>) -> u64 {
        let covers = items.iter().map(|item| &self.covers[item.index()]);
        match covers.clone().filter_map(Cover::list).min_by_key(|numbers| numbers.len()) {
            Some(rarest) => {
                let [from, to] = [range.start, range.end]
                    .map(|end| rarest.partition_point(|&number| (number as usize) < end));
                let in_all = |&&number: &&u32| covers.clone().all(|cover| cover.contains(number));
                rarest[from..to].iter().filter(in_all).count() as u64
            }
            None => self.isa.run(
                #[inline(always)]
                || count_common_bits(covers.filter_map(Cover::words), range),
            ),
        }
    }
}

impl Cover {
    fn list(&self) -> Option<&[u32]> {
        match self {
            Self::Bitmap(_) => None,
            Self::List(numbers) => Some(numbers),
        }
    }

    #[inline]
    fn words(&self) -> Option<&[u64]> {
        match self {
            Self::Bitmap(bits) => Some(bits.as_raw_slice()),
            Self::List(_) => None,
        }
    }

    fn contains(&self, number: u32) -> bool {
        match self {
            Self::Bitmap(bits) => bits[number as usize],
            Self::List(numbers) => numbers.binary_search(&number).is_ok(),
        }
    }
}

/// The number of bits in `range` that are set in every bitmap. Working a block at a time keeps
/// the loops simple enough to vectorise, and the intersection off the heap.
#[inline(always)]
fn count_common_bits<'a>(
    bitmaps: impl Iterator<Item = &'a [u64]> + Clone,
    range: Range<usize>,
) -> u64 {
    const BLOCK: usize = 64;
    let words = range.start / 64..range.end.div_ceil(64);
    let mut count = 0;
    for start in words.clone().step_by(BLOCK) {
        let end = words.end.min(start + BLOCK);
        let common = &mut [u64::MAX; BLOCK][..end - start];
        if start == words.start {
            common[0] <<= range.start % 64;
        }
        if end == words.end {
            common[end - start - 1] &= u64::MAX >> (end * 64 - range.end);
        }
        for bitmap in bitmaps.clone() {
            common.iter_mut().zip(&bitmap[start..end]).for_each(|(word, other)| *word &= other);
        }
        count += common.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
    }
    count
}

#[cfg(test)]
mod tests {
    use basketry_model::TransactionsBuilder;
    use basketry_oracle::strategies::config;
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;

    const ROWS: usize = 9000;
    /// Item `i` is in every `STRIDES[i]`th transaction, so the last three are lists.
    const STRIDES: [usize; 7] = [1, 2, 3, 64, 300, 450, 4500];

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn counts_agree_with_a_scan(
            items in subsequence(Vec::from_iter((0..STRIDES.len()).map(ItemId::new)), 0..4),
            a in prop_oneof![0..=ROWS, Just(0), Just(128)],
            b in prop_oneof![0..=ROWS, Just(128), Just(130), Just(ROWS)],
        ) {
            let mut builder = TransactionsBuilder::new(STRIDES.len());
            for number in 0..ROWS {
                builder.push((0..STRIDES.len()).filter(|&i| number % STRIDES[i] == 0).map(ItemId::new));
            }
            let (transactions, range) = (builder.finish(), a.min(b)..a.max(b));
            let holds = |basket: &&[ItemId]| items.iter().all(|item| basket.contains(item));
            let expected = transactions.range(range.clone()).filter(holds).count() as u64;
            assert_eq!(Covers::new(&transactions, items.clone()).count(&items, range), expected);
        }
    }
}
