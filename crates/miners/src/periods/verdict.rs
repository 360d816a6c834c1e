//! Temporal support, judged from a histogram over granules.
//!
//! Being frequent in its lifespan is not anti-monotone, so both temporal models prune with the
//! weaker test that is: being frequent in some interval of the lifespan.

use basketry_model::{
    Census, Flow, Granule, Interval, ItemId, MinSupport, Precision, Row, Sink, Timeline,
};

use super::{History, PeriodFinder};
use crate::{Task, Temporal, When};

/// Judges an itemset by its total and, only where that does not settle it, by its histogram.
pub(crate) struct TimeTest<'a> {
    time: Temporal<'a>,
    support: MinSupport,
    precision: Precision,
    finder: PeriodFinder<'a>,
    lifespans: Vec<Interval>,
    reports_periods: bool,
}

impl<'a> TimeTest<'a> {
    /// The test that `task` asks for, unless it ignores time.
    pub(crate) fn new(task: &Task<'a>) -> Option<Self> {
        Self::with(task, task.data.precision(), |time| time.lifespans(task.data))
    }

    /// The same for data that is not in memory, whose timeline knows the lifespans.
    pub(crate) fn of_census(task: &Task<'a, Census>) -> Option<Self> {
        Self::with(task, Precision::Whole, |time| {
            time.timeline.lifespans().unwrap_or_default().to_vec()
        })
    }

    fn with<D>(
        task: &Task<'a, D>,
        precision: Precision,
        lifespans: impl FnOnce(Temporal<'a>) -> Vec<Interval>,
    ) -> Option<Self> {
        let (When::Lifespan(time) | When::Periods(time)) = task.when else { return None };
        Some(Self {
            time,
            support: task.support,
            precision,
            finder: PeriodFinder::new(task.support, precision, time),
            lifespans: lifespans(time),
            reports_periods: matches!(task.when, When::Periods(_)),
        })
    }

    pub(crate) fn timeline(&self) -> &'a Timeline {
        self.time.timeline
    }

    /// A total that no frequent itemset falls below.
    pub(crate) fn least_total(&self) -> f64 {
        self.finder.floor()
    }

    /// Whether the itemset is frequent in some interval of its lifespan.
    pub(crate) fn is_ever_frequent<'h, N: Copy + Into<f64> + 'h>(
        &self,
        items: &[ItemId],
        total: f64,
        histogram: impl FnOnce() -> &'h [(Granule, N)],
        history: &mut History,
    ) -> bool {
        self.lifespan(items).is_some_and(|lifespan| {
            self.is_frequent_throughout(total, lifespan) || {
                self.finder.trace_counts(histogram().iter().copied(), history);
                self.finder.is_ever_frequent(history, lifespan)
            }
        })
    }

    /// Pushes the itemset's rows.
    pub(crate) fn push_rows<'h, N: Copy + Into<f64> + 'h>(
        &self,
        items: &[ItemId],
        total: f64,
        histogram: impl FnOnce() -> &'h [(Granule, N)],
        history: &mut History,
        sink: &mut impl Sink,
    ) -> Flow {
        let mut push = |interval, count| {
            sink.push(&Row::itemset(items, count, Some(self.time.period(interval, total))))
        };
        match self.lifespan(items) {
            Some(lifespan) if self.reports_periods => {
                self.finder.trace_counts(histogram().iter().copied(), history);
                self.finder.for_each_period(history, lifespan, push)
            }
            Some(lifespan) if self.is_frequent_throughout(total, lifespan) => push(lifespan, total),
            _ => Flow::Continue(()),
        }
    }

    /// What the lifespans of `items` share, if an interval in that could be reported.
    pub(crate) fn lifespan(&self, items: &[ItemId]) -> Option<Interval> {
        let whole = self.time.timeline.axis().whole();
        items.iter().try_fold(whole, |lifespan, &item| self.narrow(lifespan, item))
    }

    /// The same for an itemset of this `lifespan` and one more item.
    pub(crate) fn narrow(&self, lifespan: Interval, item: ItemId) -> Option<Interval> {
        self.time.narrow(lifespan, self.lifespans[item.index()])
    }

    fn is_frequent_throughout(&self, total: f64, lifespan: Interval) -> bool {
        total >= self.time.floor(self.support, self.precision, lifespan)
    }
}
