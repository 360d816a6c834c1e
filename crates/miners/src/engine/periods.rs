//! Frequent in some interval of the itemset's lifespan, which is anti-monotone.

use basketry_kernels::{Count, Cover, Tally};
use basketry_model::{Family, Flow, Interval, ItemId, Sink, Target};

use super::criterion::{Criterion, Settled, commonest_first};
use super::shadows::Shadows;
use crate::periods::{History, PeriodFinder};

use crate::{Task, Temporal};

pub(super) struct Periods<'a> {
    time: Temporal<'a>,
    finder: PeriodFinder<'a>,
    lifespans: Vec<Interval>,
    task: Task<'a>,
}

impl<'a> Periods<'a> {
    pub(super) fn new(task: &Task<'a>, time: Temporal<'a>) -> Self {
        let lifespans = time.lifespans(task.data);
        let finder = PeriodFinder::new(task.support, task.data.precision(), time);
        Self { time, finder, lifespans, task: *task }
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
    fn narrow(&self, lifespan: Interval, item: ItemId, _: f64) -> Option<Interval> {
        self.time.narrow(lifespan, self.lifespans[item.index()])
    }

    #[inline]
    fn floor(&self, _: Interval) -> f64 {
        self.finder.floor()
    }

    #[inline]
    fn is_neutral(&self, lifespan: Interval, item: ItemId) -> bool {
        self.lifespans[item.index()].contains(lifespan)
    }

    #[inline]
    fn arrange<N: Count>(
        &self,
        &mut lifespan: &mut Interval,
        extensions: &mut Vec<Tally<N>>,
        items: &[ItemId],
    ) {
        extensions.retain(|tally| {
            self.narrow(lifespan, items[tally.column as usize], tally.count.into()).is_some()
        });
        commonest_first(extensions);
    }

    #[inline]
    fn is_promising(&self, lifespan: Interval, cover: Cover<'_>, history: &mut History) -> bool {
        self.finder.could_be_frequent(cover.transactions) && {
            self.finder.trace(cover, history);
            self.finder.is_ever_frequent(history, lifespan)
        }
    }

    #[inline]
    fn report(
        &self,
        lifespan: Interval,
        family: Family<'_>,
        cover: Cover<'_>,
        history: &mut History,
        sink: &mut impl Sink,
    ) -> Flow {
        if !self.finder.could_be_frequent(cover.transactions) {
            return Flow::Continue(());
        }
        self.finder.trace(cover, history);
        self.finder.for_each_period(history, lifespan, |interval, count| {
            if self.task.target == Target::Closed {
                let Self { task, time, finder, lifespans } = self;
                let shadows =
                    Shadows { task, timeline: time.timeline, finder, lifespans, interval };
                if shadows.fall_on(family.core, cover.transactions, lifespan) {
                    return Flow::Continue(());
                }
            }
            let period = Some(self.time.period(interval, family.count));
            sink.push_family(&Family { count, period, ..family })
        })
    }

    fn settled(&self, _: Interval) -> Option<Settled> {
        None
    }
}
