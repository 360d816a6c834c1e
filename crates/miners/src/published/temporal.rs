//! Temporal support: a counter is a histogram over granules.
//!
//! Being frequent in its lifespan is not anti-monotone, so both temporal models prune with the
//! weaker test that is: being frequent in some interval of the lifespan.

use std::ops::Range;

use basketry_kernels::{NodeId, TrieCounter};
use basketry_model::{Flow, Granule, Interval, ItemId, MinSupport, Precision, Row, Sink};

use super::counters::Counters;
use crate::periods::{History, PeriodFinder};
use crate::{Stopped, Task, Temporal, When};

/// Judges an itemset by its total and, only where that does not settle it, by its histogram.
pub(super) struct TimeTest<'a> {
    time: Temporal<'a>,
    support: MinSupport,
    precision: Precision,
    finder: PeriodFinder<'a>,
    lifespans: Vec<Interval>,
    reports_periods: bool,
}

impl<'a> TimeTest<'a> {
    /// The test that `task` asks for, unless it ignores time.
    pub(super) fn new(task: &Task<'a>) -> Option<Self> {
        let (When::Lifespan(time) | When::Periods(time)) = task.when else { return None };
        Some(Self {
            time,
            support: task.support,
            precision: task.data.precision(),
            finder: PeriodFinder::new(task, time),
            lifespans: time.lifespans(task.data),
            reports_periods: matches!(task.when, When::Periods(_)),
        })
    }

    /// The same, for the miners that need time and know only ordinary items.
    pub(super) fn of_plain(task: &Task<'a>) -> Result<Self, Stopped> {
        task.check_plain()?;
        Self::new(task).ok_or(Stopped::Unsupported)
    }

    pub(super) fn granules(&self) -> &[Granule] {
        self.time.timeline.granules()
    }

    /// A total that no frequent itemset falls below.
    pub(super) fn least_total(&self) -> f64 {
        self.finder.floor()
    }

    /// Whether the itemset is frequent in some interval of its lifespan.
    pub(super) fn is_ever_frequent<'h, N: Copy + Into<f64> + 'h>(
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
    pub(super) fn push_rows<'h, N: Copy + Into<f64> + 'h>(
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

    fn lifespan(&self, items: &[ItemId]) -> Option<Interval> {
        let whole = self.time.timeline.axis().whole();
        items.iter().try_fold(whole, |lifespan, item| {
            self.time.narrow(lifespan, self.lifespans[item.index()])
        })
    }

    fn is_frequent_throughout(&self, total: f64, lifespan: Interval) -> bool {
        total >= self.time.floor(self.support, self.precision, lifespan)
    }
}

impl Counters for TimeTest<'_> {
    type Scratch = (Vec<(Granule, u32)>, History);

    fn start(&self) -> TrieCounter<'_> {
        TrieCounter::new(Some(self.granules()))
    }

    fn floor(&self) -> u32 {
        self.least_total() as u32
    }

    fn reach(&self, items: &[ItemId]) -> Option<Range<usize>> {
        self.lifespan(items).map(|lifespan| self.time.timeline.transactions(lifespan))
    }

    fn is_frequent(
        &self,
        counts: &TrieCounter<'_>,
        node: NodeId,
        items: &[ItemId],
        (buffer, history): &mut Self::Scratch,
    ) -> bool {
        self.is_ever_frequent(
            items,
            counts.total(node).into(),
            || counts.histogram(node, buffer),
            history,
        )
    }

    fn report(
        &self,
        counts: &TrieCounter<'_>,
        node: NodeId,
        items: &[ItemId],
        (buffer, history): &mut Self::Scratch,
        sink: &mut impl Sink,
    ) -> Flow {
        self.push_rows(
            items,
            counts.total(node).into(),
            || counts.histogram(node, buffer),
            history,
            sink,
        )
    }
}
