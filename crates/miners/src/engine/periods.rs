//! Frequent in some interval of the itemset's lifespan, which is anti-monotone.

use basketry_kernels::{Tally, lifespans};
use basketry_model::{Family, Flow, Interval, ItemId, Sink};

use super::criterion::{Criterion, Settled, commonest_first};
use crate::periods::{History, PeriodFinder};
use crate::task::as_floor;
use crate::{Task, Temporal};

pub(super) struct Periods<'a> {
    time: Temporal<'a>,
    finder: PeriodFinder<'a>,
    lifespans: Vec<Interval>,
}

impl<'a> Periods<'a> {
    pub(super) fn new(task: &Task<'_>, time: Temporal<'a>) -> Self {
        let lifespans = lifespans(task.transactions, time.timeline);
        Self { time, finder: PeriodFinder::new(task.support, time), lifespans }
    }
}

impl Criterion for Periods<'_> {
    /// The itemset's lifespan.
    type Scope = Interval;
    type Scratch = History;

    const NEEDS_COVERS: bool = true;

    fn widest(&self) -> Interval {
        self.time.timeline.axis().whole()
    }

    #[inline]
    fn narrow(&self, lifespan: Interval, item: ItemId, _: u32) -> Option<Interval> {
        self.time.narrow(lifespan, self.lifespans[item.index()])
    }

    #[inline]
    fn floor(&self, _: Interval) -> u32 {
        as_floor(self.finder.least_count())
    }

    #[inline]
    fn is_neutral(&self, lifespan: Interval, item: ItemId) -> bool {
        self.lifespans[item.index()].contains(lifespan)
    }

    #[inline]
    fn arrange(&self, lifespan: Interval, extensions: &mut Vec<Tally>, items: &[ItemId]) {
        extensions.retain(|tally| {
            self.narrow(lifespan, items[tally.column as usize], tally.count).is_some()
        });
        commonest_first(extensions);
    }

    #[inline]
    fn is_promising(&self, lifespan: Interval, cover: &[u32], history: &mut History) -> bool {
        self.finder.could_be_frequent(cover) && {
            self.finder.trace(cover, history);
            self.finder.is_ever_frequent(history, lifespan)
        }
    }

    #[inline]
    fn report(
        &self,
        lifespan: Interval,
        family: Family<'_>,
        cover: &[u32],
        history: &mut History,
        sink: &mut impl Sink,
    ) -> Flow {
        if !self.finder.could_be_frequent(cover) {
            return Flow::Continue(());
        }
        self.finder.trace(cover, history);
        self.finder.for_each_period(history, lifespan, |interval, count| {
            let period = Some(self.time.period(interval, family.count));
            sink.push_family(&Family { count: count as f64, period, ..family })
        })
    }

    fn settled(&self, _: Interval) -> Option<Settled> {
        None
    }
}
