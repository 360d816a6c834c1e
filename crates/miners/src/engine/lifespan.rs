//! Frequent in the itemset's lifespan.
//!
//! This is not anti-monotone: a further item can shorten the lifespan and so lower the threshold.
//! But the order of the search is free. It takes first the item that starts last, and then the
//! item that ends first. Those two fix the interval, and the rest is classic mining.

use std::cmp::Reverse;

use basketry_kernels::{Count, Cover, Tally};
use basketry_model::{Family, Flow, Granule, Interval, ItemId, MinSupport, Precision, Sink};

use super::criterion::{Criterion, Settled, commonest_first};

use crate::{Task, Temporal};

pub(super) struct Lifespan<'a> {
    time: Temporal<'a>,
    support: MinSupport,
    precision: Precision,
    lifespans: Vec<Interval>,
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    lifespan: Interval,
    /// The count to reach in `lifespan`.
    threshold: f64,
    /// How many ends of `lifespan` are final: one for each item, up to both.
    fixed_ends: u8,
}

impl<'a> Lifespan<'a> {
    pub(super) fn new(task: &Task<'_>, time: Temporal<'a>) -> Self {
        Self {
            time,
            support: task.support,
            precision: task.data.precision(),
            lifespans: time.lifespans(task.data),
        }
    }

    fn threshold(&self, lifespan: Interval) -> f64 {
        self.time.floor(self.support, self.precision, lifespan)
    }

    fn joint_lifespan(&self, scope: Scope, item: ItemId) -> Option<Interval> {
        self.time.narrow(scope.lifespan, self.lifespans[item.index()])
    }
}

impl Criterion for Lifespan<'_> {
    type Scope = Scope;
    type Scratch = ();

    fn widest(&self) -> Scope {
        let lifespan = self.time.timeline.axis().whole();
        Scope { lifespan, threshold: self.threshold(lifespan), fixed_ends: 0 }
    }

    #[inline]
    fn narrow(&self, scope: Scope, item: ItemId, count: f64) -> Option<Scope> {
        if scope.fixed_ends == 2 {
            return Some(scope);
        }
        let lifespan = self.joint_lifespan(scope, item)?;
        let narrowed = Scope {
            lifespan,
            threshold: self.threshold(lifespan),
            fixed_ends: scope.fixed_ends + 1,
        };
        (count >= self.floor(narrowed)).then_some(narrowed)
    }

    /// It fixes neither end, since an item that joins later may start later or end sooner.
    fn require(&self, scope: Scope, item: ItemId, _: f64) -> Option<Scope> {
        let lifespan = self.joint_lifespan(scope, item)?;
        Some(Scope { lifespan, threshold: self.threshold(lifespan), ..scope })
    }

    #[inline]
    fn floor(&self, scope: Scope) -> f64 {
        match scope.fixed_ends {
            0 => self.support.floor(0, self.precision),
            1 => {
                let start = scope.lifespan.start;
                let end = Granule(start.0 + self.time.min_span.saturating_sub(1))
                    .max(self.time.active_since);
                self.threshold(Interval { start, end })
            }
            _ => scope.threshold,
        }
    }

    #[inline]
    fn is_neutral(&self, scope: Scope, item: ItemId) -> bool {
        self.lifespans[item.index()].contains(scope.lifespan)
    }

    #[inline]
    fn arrange<N: Count>(
        &self,
        &mut scope: &mut Scope,
        extensions: &mut Vec<Tally<N>>,
        items: &[ItemId],
    ) {
        commonest_first(extensions);
        if scope.fixed_ends == 2 {
            return;
        }
        let lifespan = |tally: &Tally<N>| self.joint_lifespan(scope, items[tally.column as usize]);
        extensions.retain(|tally| lifespan(tally).is_some());
        extensions.sort_by_key(|tally| lifespan(tally).map(|life| (life.start, Reverse(life.end))));
        if scope.fixed_ends == 1 {
            // An item is of use only if it reaches the threshold of a pair that passes, and that
            // ends no later. Read backwards, the first such pair has the lowest threshold.
            let threshold = |tally: &Tally<N>| {
                lifespan(tally).map_or(f64::INFINITY, |life| self.threshold(life))
            };
            let last = extensions.iter().rposition(|tally| tally.count.into() >= threshold(tally));
            let lowest = last.map_or(f64::INFINITY, |last| threshold(&extensions[last]));
            extensions.truncate(last.map_or(0, |last| last + 1));
            extensions.retain(|tally| tally.count.into() >= lowest);
        }
    }

    #[inline]
    fn report(
        &self,
        scope: Scope,
        family: Family<'_>,
        _: Cover<'_>,
        (): &mut (),
        sink: &mut impl Sink,
    ) -> Flow {
        if family.count < scope.threshold {
            return Flow::Continue(());
        }
        sink.push_family(&Family {
            period: Some(self.time.period(scope.lifespan, family.count)),
            ..family
        })
    }

    #[inline]
    fn settled(&self, scope: Scope) -> Option<Settled> {
        (scope.fixed_ends == 2)
            .then(|| Settled { period: Some(self.time.period(scope.lifespan, 0.0)) })
    }
}
