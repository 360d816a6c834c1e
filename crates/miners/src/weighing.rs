//! Weighted support as a plain count to reach, and how heavy an itemset could become.

use basketry_model::{Catalog, ItemId, MinSupport, Precision, Weights};

use crate::Task;

pub(crate) struct Weighing<'a> {
    pub(crate) weights: &'a Weights,
    catalog: &'a Catalog,
    /// What a count times a weight must reach.
    weighted_count: f64,
    plain_count: f64,
    max_length: usize,
}

impl<'a> Weighing<'a> {
    pub(crate) fn new(task: &Task<'a>, weights: &'a Weights) -> Self {
        let precision: Precision = task.data.precision();
        Self {
            weights,
            catalog: task.data.catalog(),
            weighted_count: precision
                .ease(task.support.share.to_f64() * task.transactions().len() as f64),
            plain_count: MinSupport::count(task.support.count).floor(0, precision),
            max_length: task.lengths.max(),
        }
    }

    /// The count that an itemset of this weight must reach.
    #[inline]
    pub(crate) fn least_count(&self, weight: f64) -> f64 {
        // With no minimum share this is 0 / 0 for a weightless itemset, which `max` passes over.
        (self.weighted_count / weight).max(self.plain_count)
    }

    /// The most weight that `candidates` can add to an itemset of `length` items: the heaviest
    /// of each attribute, as far as there is room.
    pub(crate) fn heaviest(&self, candidates: impl Iterator<Item = ItemId>, length: usize) -> f64 {
        let mut weights: Vec<_> = candidates
            .map(|item| (self.catalog.attribute_of(item), self.weights.of(&[item])))
            .collect();
        weights.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        weights.dedup_by(|later, first| later.0.is_some() && later.0 == first.0);
        let room = self.max_length.saturating_sub(length);
        if room < weights.len() {
            weights.select_nth_unstable_by(room, |a, b| b.1.total_cmp(&a.1));
            weights.truncate(room);
        }
        weights.iter().fold(0.0, |sum, &(_, weight)| sum + weight)
    }
}
