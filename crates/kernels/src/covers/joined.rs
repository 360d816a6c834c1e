//! The cover of a whole itemset, which is worth having when it is counted with many more items.

use basketry_model::{ItemId, Series};

use super::{Cover, Covers};

impl Covers<'_> {
    /// The transactions that hold all of `items`, with their memberships if some are terms.
    pub(super) fn joined(&self, items: &[ItemId]) -> Cover {
        let covers = items.iter().map(|item| &self.covers[item.index()]);
        let rarest = covers.clone().filter_map(Cover::list).min_by_key(|numbers| numbers.len());
        let membership =
            |at: u32| covers.clone().fold(1.0, |all, it| self.t_norm.of(all, it.membership(at)));
        let held = |numbers: &[u32]| -> (Vec<u32>, Vec<f32>) {
            numbers.iter().map(|&at| (at, membership(at))).filter(|pair| pair.1 > 0.0).unzip()
        };
        match (rarest.map(held), covers.clone().any(Cover::is_term)) {
            (Some((numbers, values)), true) => Cover::Term(Series::sparse(numbers, values)),
            (Some((numbers, _)), false) => Cover::List(numbers),
            (None, true) => {
                let all = 0..self.transactions.len() as u32;
                Cover::Term(Series::dense(all.map(membership).collect()))
            }
            (None, false) => {
                let mut common = self.covers[items[0].index()].clone();
                if let Cover::Bitmap(bits) = &mut common {
                    for words in covers.skip(1).filter_map(Cover::words) {
                        let pairs = bits.as_raw_mut_slice().iter_mut().zip(words);
                        pairs.for_each(|(word, other)| *word &= other);
                    }
                }
                common
            }
        }
    }
}

impl Cover {
    #[inline]
    fn membership(&self, number: u32) -> f32 {
        let Self::Term(series) = self else { return self.contains(number).into() };
        match series.transactions() {
            Some(numbers) => numbers.binary_search(&number).map_or(0.0, |at| series.values()[at]),
            None => series.values()[number as usize],
        }
    }
}
