//! Whether a superset has a row with the same period and count, so that a row is not closed.
//!
//! The search sees only the items that are in all of an itemset's transactions. For one period it
//! is enough that an item is in all of that period's.

use basketry_kernels::Cover;
use basketry_model::{Flow, Interval, ItemId, Timeline};

use crate::Task;
use crate::periods::{History, PeriodFinder};

pub(super) struct Shadows<'a> {
    pub(super) task: &'a Task<'a>,
    pub(super) timeline: &'a Timeline,
    pub(super) finder: &'a PeriodFinder<'a>,
    pub(super) lifespans: &'a [Interval],
    /// The period in question.
    pub(super) interval: Interval,
}

impl Shadows<'_> {
    /// Whether a superset of `items`, which the transactions in `cover` hold, has the period too.
    pub(super) fn fall_on(&self, items: &[ItemId], cover: &[u32], lifespan: Interval) -> bool {
        let within = cover
            .iter()
            .filter(|&&number| self.interval.holds(self.timeline.granules()[number as usize]));
        let mut baskets = within.map(|&number| self.basket(number));
        // Any basket has every such item, and nearly all of the others are gone after a few more.
        let shortest = baskets.clone().take(8).min_by_key(|it| it.len()).unwrap_or_default();
        let could_join = |item: &ItemId| {
            !items.contains(item)
                && !self.task.excluded.contains(item)
                && self.lifespans[item.index()].contains(self.interval)
        };
        let mut extras = Vec::from_iter(shortest.iter().copied().filter(could_join));
        while let Some(basket) = baskets.next().filter(|_| !extras.is_empty()) {
            extras.retain(|item| basket.contains(item));
        }
        self.is_kept_by_some(&extras, cover, lifespan)
    }

    /// Nearly always the first extra item keeps the period. But it can lower the surge, or spoil a
    /// better period whose remains then merge with this one; and a further item can undo that.
    fn is_kept_by_some(&self, extras: &[ItemId], cover: &[u32], lifespan: Interval) -> bool {
        extras.iter().enumerate().any(|(place, &item)| {
            let holders =
                cover.iter().copied().filter(|&number| self.basket(number).contains(&item));
            let narrower = Vec::from_iter(holders);
            let Some(shorter) = lifespan.intersect(self.lifespans[item.index()]) else {
                return false;
            };
            (narrower.len(), shorter) != (cover.len(), lifespan)
                && (self.is_period(&narrower, shorter)
                    || self.is_kept_by_some(&extras[..place], &narrower, shorter))
        })
    }

    fn is_period(&self, transactions: &[u32], lifespan: Interval) -> bool {
        let mut history = History::default();
        self.finder.trace(Cover { transactions, memberships: None }, &mut history);
        let is_it =
            |period, _| if period == self.interval { Flow::Break(()) } else { Flow::Continue(()) };
        self.finder.for_each_period(&mut history, lifespan, is_it).is_break()
    }

    fn basket(&self, number: u32) -> &[ItemId] {
        self.task.transactions().get(number as usize)
    }
}
