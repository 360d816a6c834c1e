//! Temporal support: a counter is a histogram over granules.
//!
//! Being frequent in its lifespan is not anti-monotone, so both temporal models prune with the
//! weaker test that is: being frequent in some interval of the lifespan.

use std::ops::Range;

use basketry_kernels::{Bin, Histograms, NodeId, lifespans};
use basketry_model::{Flow, Granule, Interval, ItemId, MinSupport, Row, Sink};

use super::counters::{Counters, Totals};
use crate::periods::{History, PeriodFinder};
use crate::task::as_floor;
use crate::{Stopped, Task, Temporal, When};

pub(super) struct TimedCounters<'a> {
    totals: Totals,
    histograms: Histograms,
    time: Temporal<'a>,
    support: MinSupport,
    finder: PeriodFinder<'a>,
    lifespans: Vec<Interval>,
    reports_periods: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    histogram: Vec<(Granule, u32)>,
    history: History,
}

impl<'a> TimedCounters<'a> {
    pub(super) fn new(task: &Task<'a>) -> Result<Self, Stopped> {
        let (When::Lifespan(time) | When::Periods(time)) = task.when else {
            return Err(Stopped::Unsupported);
        };
        Ok(Self {
            totals: Totals::default(),
            histograms: Histograms::default(),
            time,
            support: task.support,
            finder: PeriodFinder::new(task.support, time),
            lifespans: lifespans(task.transactions, time.timeline),
            reports_periods: matches!(task.when, When::Periods(_)),
        })
    }

    fn lifespan(&self, items: &[ItemId]) -> Option<Interval> {
        let whole = self.time.timeline.axis().whole();
        items.iter().try_fold(whole, |lifespan, item| {
            self.time.narrow(lifespan, self.lifespans[item.index()])
        })
    }

    fn is_frequent_throughout(&self, node: NodeId, lifespan: Interval) -> bool {
        self.totals.get(node) >= self.time.least_count(self.support, lifespan)
    }

    fn trace(&self, node: NodeId, scratch: &mut Scratch) {
        self.histograms.read(node, &mut scratch.histogram);
        self.finder.trace_counts(scratch.histogram.iter().copied(), &mut scratch.history);
    }
}

impl Counters for TimedCounters<'_> {
    type Scratch = Scratch;

    fn granules(&self) -> Option<&[Granule]> {
        Some(self.time.timeline.granules())
    }

    fn floor(&self) -> u32 {
        as_floor(self.finder.least_count())
    }

    fn reach(&self, items: &[ItemId]) -> Option<Range<usize>> {
        self.lifespan(items).map(|lifespan| self.time.timeline.transactions(lifespan))
    }

    fn clear(&mut self) {
        (self.totals, self.histograms) = Default::default();
    }

    fn add<'b>(&mut self, nodes: usize, bins: impl Iterator<Item = &'b Bin> + Clone) {
        self.totals.add(nodes, bins.clone());
        self.histograms.add(nodes, self.totals.touched(), bins);
    }

    fn totals(&self) -> &Totals {
        &self.totals
    }

    fn is_frequent(&self, node: NodeId, items: &[ItemId], scratch: &mut Scratch) -> bool {
        self.lifespan(items).is_some_and(|lifespan| {
            self.is_frequent_throughout(node, lifespan) || {
                self.trace(node, scratch);
                self.finder.is_ever_frequent(&scratch.history, lifespan)
            }
        })
    }

    fn report(
        &self,
        node: NodeId,
        items: &[ItemId],
        scratch: &mut Scratch,
        sink: &mut impl Sink,
    ) -> Flow {
        let total = self.totals.get(node);
        let mut push = |interval, count: u64| {
            sink.push(&Row::itemset(
                items,
                count as f64,
                Some(self.time.period(interval, total.into())),
            ))
        };
        match self.lifespan(items) {
            Some(lifespan) if self.reports_periods => {
                self.trace(node, scratch);
                self.finder.for_each_period(&mut scratch.history, lifespan, push)
            }
            Some(lifespan) if self.is_frequent_throughout(node, lifespan) => {
                push(lifespan, total.into())
            }
            _ => Flow::Continue(()),
        }
    }
}
