//! Indirect associations: two items that rarely meet, though both depend on one mediator.
//!
//! The itemsets are first indexed by mediator. Then each item in turn is counted with all the
//! later items that share a mediator with it, so a pair is counted once and never stored.

mod mediators;
mod ratio;

use std::ops::ControlFlow;

use basketry_kernels::Covers;
use basketry_model::{
    Dataset, Flow, Fraction, ItemId, MinSupport, Precision, Progress, Row, Rows, Sink, Weights,
};

use self::mediators::Mediators;
use self::ratio::Ratio;
use crate::Counts;
use crate::workers::share_out;

/// Which indirect associations are wanted, from which itemsets.
#[derive(Clone, Copy, Debug)]
pub struct IndirectTask<'a> {
    /// The data that the itemsets come from, in which pairs are counted.
    pub data: &'a Dataset,
    /// The itemsets that reach the minimum support, without periods. A mediator with either item
    /// of its pair must be among them.
    pub itemsets: &'a Rows,
    /// The fewest items in a pair and its mediator together.
    pub min_length: usize,
    /// A pair's support must be below this share, or its count below this count.
    pub max_pair_support: MinSupport,
    /// A pair's lift must be below this.
    pub max_pair_lift: Option<Fraction>,
    /// What each item's dependence on the mediator must reach.
    pub min_dependence: Fraction,
    /// With these, `max_pair_support` applies to the pair's weighted support.
    pub weights: Option<&'a Weights>,
    /// Where to report progress and look for a request to stop.
    pub progress: Option<&'a Progress>,
}

impl IndirectTask<'_> {
    /// Pushes every association into `sink`, as a [`Row::indirect`], on the current rayon pool.
    /// Breaks if the sink stopped the run or it was cancelled.
    pub fn generate<S: Sink>(&self, counts: &impl Counts, sink: &mut S) -> Flow {
        let mediators = Mediators::new(self, counts);
        let items: Vec<ItemId> = mediators.items().collect();
        let search = Search {
            task: self,
            covers: Covers::new(self.data, items.iter().copied()),
            mediators,
            max_lift: self.max_pair_lift.map(|lift| Ratio::new(lift, 1, self.data.precision())),
        };
        let size = self.data.catalog().len();
        let new = || Partners { list: vec![], marked: vec![false; size], counts: vec![0.0; size] };
        share_out(items.len(), 1, self.progress, sink, new, |partners, index, sink| {
            self.check_cancelled()?;
            search.report(items[index], partners, sink)
        })?;
        self.check_cancelled()
    }

    fn check_cancelled(&self) -> Flow {
        match self.progress {
            Some(progress) if progress.is_cancelled() => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }
}

/// What all workers share.
struct Search<'a> {
    task: &'a IndirectTask<'a>,
    mediators: Mediators<'a>,
    covers: Covers<'a>,
    max_lift: Option<Ratio>,
}

/// The items that one item might be paired with.
struct Partners {
    list: Vec<ItemId>,
    /// For each item of the catalog, whether it is in the list.
    marked: Vec<bool>,
    /// For each item in the list, the count of the pair.
    counts: Vec<f64>,
}

impl Search<'_> {
    /// Pushes the associations whose pair begins with `first`.
    fn report(&self, first: ItemId, partners: &mut Partners, sink: &mut impl Sink) -> Flow {
        self.find_partners(first, partners);
        if partners.list.is_empty() {
            return Flow::Continue(());
        }
        let mut items = Vec::new();
        for (mediator, dependence, later) in self.mediators.of(first) {
            items.clear();
            for second in later.iter().filter(|member| partners.marked[member.item.index()]) {
                if items.is_empty() {
                    items.extend(mediator.clone());
                }
                let (pair, count) = ([first, second.item], partners.counts[second.item.index()]);
                sink.push(&Row::indirect(&pair, &items, count, [dependence, second.dependence]))?;
            }
        }
        Flow::Continue(())
    }

    /// Finds the later items that share a mediator with `first` and rarely meet it.
    fn find_partners(&self, first: ItemId, Partners { list, marked, counts }: &mut Partners) {
        list.drain(..).for_each(|item| marked[item.index()] = false);
        for member in self.mediators.of(first).flat_map(|(_, _, later)| later) {
            if !std::mem::replace(&mut marked[member.item.index()], true) {
                list.push(member.item);
            }
        }
        self.covers.count_with(&[first], list, counts);
        let is_rare = self.rarity();
        list.retain(|&second| {
            let (pair, count) = ([first, second], counts[second.index()]);
            marked[second.index()] = !self.task.data.catalog().are_rivals(first, second)
                && is_rare(pair, count)
                && self.has_low_lift(pair, count);
            marked[second.index()]
        });
    }

    /// The test of a pair's support.
    fn rarity(&self) -> impl Fn([ItemId; 2], f64) -> bool {
        let IndirectTask { data, max_pair_support, weights, .. } = *self.task;
        let (MinSupport { share, count }, total) = (max_pair_support, data.transactions().len());
        let ceiling = match (weights, data.precision()) {
            (None, Precision::Whole) => share.least_count(total as u64).max(count) as f64,
            (_, precision) => precision.ease((share.to_f64() * total as f64).max(count as f64)),
        };
        move |pair, count| count * weights.map_or(1.0, |weights| weights.of(&pair)) < ceiling
    }

    fn has_low_lift(&self, pair: [ItemId; 2], count: f64) -> bool {
        let total = self.task.data.transactions().len() as f64;
        let apart = pair.map(|item| self.mediators.count(item));
        self.max_lift.is_none_or(|lift| !lift.is_reached_by([count, total], apart))
    }
}
