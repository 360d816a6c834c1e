//! The transactions that hold each item, for counting any itemset within any run of them.

mod graded;
mod joined;

use std::ops::Range;

use basketry_model::{Dataset, ItemId, Memberships, Series, TNorm, Transactions, ones};
use bitvec::prelude::{BitVec, Lsb0};

use crate::series::term;

use crate::{Isa, count_items};

/// An item gets a bitmap when it is in one transaction of this many, or more. No cover then takes
/// over 32 bytes for each occurrence, however many items and transactions there are.
const SPARSEST_BITMAP: usize = 256;

/// The covers of some items: a bitmap for a common item, a sorted list for a rare one, and the
/// memberships of a fuzzy term.
#[derive(Clone, Debug)]
pub struct Covers<'a> {
    transactions: &'a Transactions,
    /// One entry for each item of the catalog. Those not asked for have an empty list.
    covers: Vec<Cover>,
    t_norm: TNorm,
    isa: Isa,
}

#[derive(Clone, Debug)]
enum Cover {
    Bitmap(BitVec<u64, Lsb0>),
    List(Vec<u32>),
    Term(Series<f32>),
}

impl<'a> Covers<'a> {
    /// Finds the transactions of each of `items`, which may repeat.
    pub fn new(data: &'a Dataset, items: impl IntoIterator<Item = ItemId>) -> Self {
        let transactions = data.transactions();
        let mut wanted = vec![false; transactions.distinct_items()];
        items.into_iter().for_each(|item| wanted[item.index()] = true);
        let counts = count_items(transactions).into_iter().zip(&wanted);
        let counts = counts.map(|(count, &wanted)| if wanted { count as usize } else { 0 });
        let empty_cover = |(index, count): (usize, usize)| {
            if let Some(series) = term(data, ItemId::new(index)) {
                Cover::Term(series.clone())
            } else if count > 0 && count >= transactions.len() / SPARSEST_BITMAP {
                Cover::Bitmap(BitVec::repeat(false, transactions.len()))
            } else {
                Cover::List(Vec::with_capacity(count))
            }
        };
        let mut covers: Vec<Cover> = counts.enumerate().map(empty_cover).collect();
        for (number, items) in transactions.iter().enumerate() {
            for item in items.iter().filter(|item| wanted[item.index()]) {
                match &mut covers[item.index()] {
                    Cover::Bitmap(bits) => {
                        bits.as_raw_mut_slice()[number / 64] |= 1 << (number % 64)
                    }
                    Cover::List(numbers) => numbers.push(number as u32),
                    Cover::Term(_) => {}
                }
            }
        }
        let t_norm = data.memberships().map(Memberships::t_norm).unwrap_or_default();
        Self { transactions, covers, t_norm, isa: Isa::best() }
    }

    /// The count of `items` among the transactions in `range`. They must be among those given to
    /// [`new`](Self::new).
    pub fn count(&self, items: &[ItemId], range: Range<usize>) -> f64 {
        self.count_common(items.iter().map(|item| &self.covers[item.index()]), range)
    }

    #[inline]
    fn count_common<'c>(
        &self,
        covers: impl Iterator<Item = &'c Cover> + Clone,
        range: Range<usize>,
    ) -> f64 {
        let rarest = covers.clone().filter_map(Cover::list).min_by_key(|numbers| numbers.len());
        let rarest = rarest.map(|numbers| &numbers[places(numbers, range.clone())]);
        let is_fuzzy = covers.clone().any(Cover::is_term);
        self.isa.run(
            #[inline(always)]
            || match rarest {
                Some(numbers) if is_fuzzy => graded::sum_listed(covers, numbers, self.t_norm),
                None if is_fuzzy => graded::sum_dense(covers, range, self.t_norm),
                Some(numbers) => {
                    let in_all = |&&at: &&u32| covers.clone().all(|cover| cover.contains(at));
                    numbers.iter().filter(in_all).count() as f64
                }
                None => count_common_bits(covers.filter_map(Cover::words), range) as f64,
            },
        )
    }

    /// Whether some transaction holds all of the ordinary `items` but the one at `place`, and lacks
    /// that one. There are two items or more. It stops at the first such transaction.
    pub fn can_lack(&self, items: &[ItemId], place: usize) -> bool {
        const BLOCK: usize = 16;
        let cover = |item: &ItemId| &self.covers[item.index()];
        let lacked = cover(&items[place]);
        let others = items[..place].iter().chain(&items[place + 1..]).map(cover);
        if let Some(rarest) = others.clone().filter_map(Cover::list).min_by_key(|list| list.len()) {
            return rarest
                .iter()
                .any(|&at| others.clone().all(|it| it.contains(at)) && !lacked.contains(at));
        }
        let words = self.transactions.len().div_ceil(64);
        (0..words).step_by(BLOCK).any(|start| {
            let common = &mut [u64::MAX; BLOCK][..BLOCK.min(words - start)];
            for bitmap in others.clone().filter_map(Cover::words) {
                common.iter_mut().zip(&bitmap[start..]).for_each(|(word, other)| *word &= other);
            }
            match lacked.words() {
                Some(bitmap) => {
                    common.iter().zip(&bitmap[start..]).any(|(all, own)| all & !own != 0)
                }
                None => (start..).zip(common).any(|(word, &mut bits)| {
                    ones(bits).any(|bit| !lacked.contains((word * 64 + bit) as u32))
                }),
            }
        })
    }

    /// Sets `counts[other]` to the count of `items` with each of `others`, over all the data.
    /// `counts` has an entry for each item of the catalog; the rest are left unspecified.
    pub fn count_with(&self, items: &[ItemId], others: &[ItemId], counts: &mut [f64]) {
        let cover = match items {
            [item] => &self.covers[item.index()],
            _ => &self.joined(items),
        };
        let total = self.transactions.len();
        let holders = self.count_common([cover].into_iter(), 0..total) as usize;
        // One look at their transactions counts them with every ordinary item at once.
        let scan_cost = holders * self.transactions.occurrences() / total.max(1);
        let pair_cost = cover.words().map_or(8 * holders, |words| words.len() / 2);
        let scans = !cover.is_term() && scan_cost < others.len() * pair_cost;
        if scans {
            others.iter().for_each(|other| counts[other.index()] = 0.0);
            match cover {
                Cover::Bitmap(bits) => self.tally(bits.iter_ones(), counts),
                _ => self.tally(cover.list().into_iter().flatten().map(|&at| at as usize), counts),
            }
        }
        for &other in others.iter().filter(|other| !scans || self.covers[other.index()].is_term()) {
            let both = [cover, &self.covers[other.index()]];
            counts[other.index()] = self.count_common(both.into_iter(), 0..total);
        }
    }

    /// Adds the items of some transactions to `counts`.
    fn tally(&self, mut numbers: impl Iterator<Item = usize>, counts: &mut [f64]) {
        /// They lie all over memory, and tight loops fetch this many at once.
        const BATCH: usize = 64;
        let (mut batch, mut baskets) = (Vec::with_capacity(BATCH), Vec::with_capacity(BATCH));
        loop {
            batch.extend(numbers.by_ref().take(BATCH));
            if batch.is_empty() {
                return;
            }
            baskets.extend(batch.drain(..).map(|number| self.transactions.get(number)));
            baskets.iter().for_each(|basket| _ = std::hint::black_box(basket.first().copied()));
            baskets.drain(..).flatten().for_each(|item| counts[item.index()] += 1.0);
        }
    }
}

impl Cover {
    #[inline]
    fn is_term(&self) -> bool {
        matches!(self, Self::Term(_))
    }

    #[inline]
    fn list(&self) -> Option<&[u32]> {
        match self {
            Self::Bitmap(_) => None,
            Self::List(numbers) => Some(numbers),
            Self::Term(series) => series.transactions(),
        }
    }

    #[inline]
    fn words(&self) -> Option<&[u64]> {
        match self {
            Self::Bitmap(bits) => Some(bits.as_raw_slice()),
            Self::List(_) | Self::Term(_) => None,
        }
    }

    #[inline]
    fn contains(&self, number: u32) -> bool {
        match self {
            Self::Bitmap(bits) => bits[number as usize],
            _ => self.list().is_none_or(|numbers| numbers.binary_search(&number).is_ok()),
        }
    }
}

/// Where the ascending `numbers` that are in `range` lie.
#[inline]
fn places(numbers: &[u32], range: Range<usize>) -> Range<usize> {
    let place = |end| numbers.partition_point(|&number| (number as usize) < end);
    place(range.start)..place(range.end)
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
    use basketry_model::{Catalog, TransactionsBuilder};
    use basketry_oracle::strategies::config;
    use proptest::prelude::*;
    use proptest::sample::{select, subsequence};

    use super::*;

    const ROWS: usize = 9000;
    /// Item `i` is in every `STRIDES[i]`th transaction. That makes four bitmaps and three lists,
    /// and then two dense terms and three sparse ones.
    const STRIDES: [usize; 12] = [1, 2, 3, 64, 300, 450, 4500, 1, 1, 2, 5, 150];
    const FIRST_TERM: usize = 7;

    /// Memberships are eighths, so that no step rounds.
    fn membership(item: usize, number: usize) -> f32 {
        match number % STRIDES[item] {
            0 if item >= FIRST_TERM => (number / STRIDES[item] * item % 9) as f32 / 8.0,
            0 => 1.0,
            _ => 0.0,
        }
    }

    fn data(t_norm: TNorm) -> Dataset {
        let mut builder = TransactionsBuilder::new(STRIDES.len());
        for number in 0..ROWS {
            builder.push((0..FIRST_TERM).filter(|&i| membership(i, number) > 0.0).map(ItemId::new));
        }
        let series = |item: usize| {
            let numbers = (0..ROWS).step_by(STRIDES[item]);
            let values = numbers.clone().map(|number| membership(item, number)).collect();
            match STRIDES[item] {
                1 => Series::dense(values),
                _ => Series::sparse(numbers.map(|number| number as u32).collect(), values),
            }
        };
        let terms = (0..STRIDES.len()).map(|item| (item >= FIRST_TERM).then(|| series(item)));
        let names = Vec::from_iter((0..STRIDES.len()).map(|item| format!("{item:02}")));
        Dataset::new(Catalog::new(&names).0, builder.finish())
            .with_memberships(Memberships::new(terms.collect(), t_norm))
    }

    fn scan(items: &[ItemId], range: Range<usize>, t_norm: TNorm) -> f64 {
        let share = |at| items.iter().fold(1.0, |all, i| t_norm.of(all, membership(i.index(), at)));
        range.map(|number| f64::from(share(number))).sum()
    }

    proptest! {
        #![proptest_config(config(400))]

        #[test]
        fn counts_agree_with_a_scan(
            items in subsequence(Vec::from_iter((0..STRIDES.len()).map(ItemId::new)), 0..4),
            a in prop_oneof![0..=ROWS, Just(0), Just(128)],
            b in prop_oneof![0..=ROWS, Just(128), Just(130), Just(ROWS)],
            t_norm in select(&[TNorm::Product, TNorm::Min]),
        ) {
            let (data, range) = (data(t_norm), a.min(b)..a.max(b));
            let count = Covers::new(&data, items.clone()).count(&items, range.clone());
            assert_eq!(count, scan(&items, range, t_norm));
        }
    }

    proptest! {
        #![proptest_config(config(100))]

        #[test]
        fn counts_with_each_further_item_agree_with_a_scan(
            items in subsequence(Vec::from_iter((0..STRIDES.len()).map(ItemId::new)), 2..4),
            t_norm in select(&[TNorm::Product, TNorm::Min]),
        ) {
            let (data, mut counts) = (data(t_norm), [f64::NAN; STRIDES.len()]);
            let others = Vec::from_iter(data.catalog().ids().filter(|it| !items.contains(it)));
            Covers::new(&data, data.catalog().ids()).count_with(&items, &others, &mut counts);
            for other in others {
                let all = [&items[..], &[other]].concat();
                assert_eq!(counts[other.index()], scan(&all, 0..ROWS, t_norm));
            }
        }
    }

    #[test]
    fn an_item_can_be_lacked_just_when_it_lowers_the_count() {
        let data = data(TNorm::Product);
        let covers = Covers::new(&data, data.catalog().ids());
        for subset in (0u64..1 << FIRST_TERM).filter(|subset| subset.count_ones() >= 2) {
            let items = Vec::from_iter(ones(subset).map(ItemId::new));
            for place in 0..items.len() {
                let others = [&items[..place], &items[place + 1..]].concat();
                let lowers = covers.count(&items, 0..ROWS) < covers.count(&others, 0..ROWS);
                assert_eq!(covers.can_lack(&items, place), lowers);
            }
        }
    }

    #[test]
    fn pairs_agree_with_a_scan_whether_they_are_few_or_many() {
        let data = data(TNorm::Product);
        let covers = Covers::new(&data, data.catalog().ids());
        let mut counts = [f64::NAN; STRIDES.len()];
        for (item, wanted) in data.catalog().ids().flat_map(|item| [(item, 1), (item, 99)]) {
            let others = data.catalog().ids().filter(|&other| other != item).take(wanted);
            covers.count_with(&[item], &Vec::from_iter(others.clone()), &mut counts);
            for other in others {
                assert_eq!(counts[other.index()], scan(&[item, other], 0..ROWS, TNorm::Product));
            }
        }
    }
}
