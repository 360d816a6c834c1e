//! Finds an itemset's periods: the intervals of greatest excess in which it is frequent.
//!
//! The work follows the itemset's occurrences and not the length of the axis. That is possible
//! because trimming an end granule without an occurrence never lowers the excess, and the
//! shorter interval wins a tie. So the best interval either begins and ends on an occurrence, or
//! is a *window* of exactly the minimum span.

mod arcs;
mod excess;
mod verdict;
mod windows;

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};

use basketry_kernels::Cover;
use basketry_model::{Flow, Fraction, Granule, Interval, MinSupport, Precision, Timeline};

use self::arcs::Arcs;
use self::excess::Excess;
pub(crate) use self::verdict::TimeTest;
use self::windows::Windows;
use crate::Temporal;

/// The thresholds and the axis that periods are found against.
pub(crate) struct PeriodFinder<'a> {
    timeline: &'a Timeline,
    bar: Bar,
    windows: Windows,
    /// Finds the periods instead, if the axis is a ring.
    arcs: Option<Box<Arcs>>,
    min_span: u32,
    /// A count that no period falls below.
    floor: f64,
    /// The same, in whole transactions.
    least_transactions: usize,
    share: Fraction,
    surge: Fraction,
    precision: Precision,
    active_since: Granule,
}

/// What an interval must reach. A surge raises it for each itemset in turn.
#[derive(Clone, Copy)]
struct Bar {
    excess: Excess,
    /// The finder's floor, in the units of `excess`.
    least_units: i64,
}

/// The granules in which an itemset occurs, with running counts.
#[derive(Debug, Default)]
pub(crate) struct History {
    steps: Vec<Step>,
    /// The stretches still to be searched for periods.
    pending: Vec<Stretch>,
}

/// One granule of a [`History`].
#[derive(Clone, Copy, Debug, Default)]
struct Step {
    granule: u32,
    /// The itemset's count in units, up to the start and up to the end of the granule.
    counts: [i64; 2],
    /// Its excess from the start of the axis up to the same two points.
    levels: [i64; 2],
}

/// Part of a lifespan, and the steps that lie in it.
#[derive(Clone, Debug)]
struct Stretch {
    granules: Range<u32>,
    steps: Range<usize>,
}

/// An interval in which the itemset is frequent, and the first and last steps in it.
#[derive(Clone, Copy)]
struct Candidate {
    excess: i64,
    interval: Interval,
    first: usize,
    last: usize,
}

impl Candidate {
    #[inline]
    fn rank(&self) -> impl Ord + use<> {
        (self.excess, Reverse(self.interval.span()), Reverse(self.interval.start))
    }
}

impl<'a> PeriodFinder<'a> {
    pub(crate) fn new(support: MinSupport, precision: Precision, time: Temporal<'a>) -> Self {
        let Temporal { timeline, active_since, min_surge: surge, .. } = time;
        let min_span = time.min_span.max(1);
        let arcs = timeline.axis().ring().map(|_| Box::new(Arcs::new(timeline, min_span)));
        // An arc that wraps is no window, but it has a slot.
        let windows = Windows::new(timeline, if arcs.is_some() { 1 } else { min_span });
        let floor = windows
            .least_total()
            .map_or(f64::INFINITY, |total| support.floor(total.into(), precision));
        let excess = Excess::new(support.share, timeline.grand_total(), precision);
        Self {
            timeline,
            bar: Bar { excess, least_units: excess.units(floor) },
            windows,
            arcs,
            min_span,
            floor,
            least_transactions: floor.ceil() as usize,
            share: support.share,
            surge,
            precision,
            active_since,
        }
    }

    /// A count that no period falls below.
    #[inline]
    pub(crate) fn floor(&self) -> f64 {
        self.floor
    }

    /// A quick test that no itemset with a period fails: whether enough of the transactions in
    /// `cover` lie close enough together, wherever the granules may begin and end.
    #[inline]
    pub(crate) fn could_be_frequent(&self, cover: &[u32]) -> bool {
        let gap = self.least_transactions - 1;
        let Some(ends) = cover.get(gap..) else { return false };
        if self.arcs.is_some() {
            return true;
        }
        let excess = self.bar.excess;
        let level = |count: usize, total: u32| excess.of(excess.unit() * count as i64, total);
        let needed = excess.least(excess.unit() * cover.len() as i64) - level(gap + 1, 1);
        let mut lowest = i64::MAX;
        cover.iter().zip(ends).enumerate().any(|(skipped, (&start, &end))| {
            lowest = lowest.min(level(skipped, start));
            level(skipped, end) - lowest >= needed
        })
    }

    /// Fills `history` from the transactions that hold an itemset.
    #[inline]
    pub(crate) fn trace(&self, cover: Cover<'_>, history: &mut History) {
        let granules =
            cover.transactions.iter().map(|&number| self.timeline.granules()[number as usize]);
        match cover.memberships {
            None => {
                self.trace_units(granules.map(|granule| (granule, self.bar.excess.unit())), history)
            }
            Some(shares) => self.trace_counts(granules.zip(shares.iter().copied()), history),
        }
    }

    /// Fills `history` from counts in time order. A granule may come more than once.
    #[inline]
    pub(crate) fn trace_counts(
        &self,
        counts: impl ExactSizeIterator<Item = (Granule, impl Into<f64>)>,
        history: &mut History,
    ) {
        self.trace_units(
            counts.map(|(granule, count)| (granule, self.bar.excess.units(count.into()))),
            history,
        );
    }

    #[inline]
    fn trace_units(
        &self,
        counts: impl ExactSizeIterator<Item = (Granule, i64)>,
        history: &mut History,
    ) {
        let steps = &mut history.steps;
        steps.resize(counts.len() + 1, Step::default());
        // Step 0 is a placeholder, so that each count can overwrite the last step or open the
        // next without a branch.
        let (mut last, mut previous, mut total) = (0, u32::MAX, 0);
        steps[0].counts = [0, 0];
        for (Granule(granule), count) in counts {
            last += usize::from(granule != previous);
            (previous, total) = (granule, total + count);
            (steps[last].granule, steps[last].counts[1]) = (granule, total);
        }
        for index in 0..last {
            let Step { granule, counts: [_, after], .. } = steps[index + 1];
            let before = steps[index].counts[1];
            steps[index] = self.step(self.bar.excess, granule, [before, after]);
        }
        steps.truncate(last);
    }

    #[inline]
    fn step(&self, excess: Excess, granule: u32, counts: [i64; 2]) -> Step {
        let level = |edge: usize| {
            excess.of(counts[edge], self.timeline.before(Granule(granule + edge as u32)))
        };
        Step { granule, counts, levels: [level(0), level(1)] }
    }

    /// The bar with the surge in it, which `steps` are then measured against.
    fn raise(&self, steps: &mut [Step]) -> Bar {
        let old = self.bar.excess;
        let count = old.count(steps.last().map_or(0, |step| step.counts[1]));
        let excess = Excess::surging(
            self.share,
            self.surge,
            count,
            self.timeline.grand_total(),
            self.precision,
        );
        for step in steps {
            *step = self.step(
                excess,
                step.granule,
                step.counts.map(|units| excess.units(old.count(units))),
            );
        }
        Bar { excess, least_units: excess.units(self.floor) }
    }

    /// Whether the itemset is frequent in any interval of its lifespan. A surge plays no part, since
    /// a superset's is lower.
    #[inline]
    pub(crate) fn is_ever_frequent(&self, history: &History, lifespan: Interval) -> bool {
        if let Some(arcs) = &self.arcs {
            return arcs.is_ever_frequent(self.bar, &history.steps);
        }
        let whole = Stretch {
            granules: lifespan.start.0..lifespan.end.0 + 1,
            steps: 0..history.steps.len(),
        };
        self.candidates(self.bar, &history.steps, &whole, |_| ControlFlow::Break(())).is_break()
    }

    /// Visits each period that is active, with the itemset's count in it. It uses up `history`.
    #[inline]
    pub(crate) fn for_each_period(
        &self,
        history: &mut History,
        lifespan: Interval,
        mut visit: impl FnMut(Interval, f64) -> Flow,
    ) -> Flow {
        let History { steps, pending } = history;
        let bar = if self.surge == Fraction::ZERO { self.bar } else { self.raise(steps) };
        if let Some(arcs) = &self.arcs {
            return arcs.for_each_period(bar, steps, visit);
        }
        pending.clear();
        pending.push(Stretch {
            granules: lifespan.start.0..lifespan.end.0 + 1,
            steps: 0..steps.len(),
        });
        while let Some(stretch) = pending.pop() {
            let mut best: Option<Candidate> = None;
            let _ = self.candidates(bar, steps, &stretch, |candidate| {
                let best = best.get_or_insert(candidate);
                if candidate.rank() > best.rank() {
                    *best = candidate;
                }
                ControlFlow::Continue(best.excess)
            });
            let Some(Candidate { interval, first, last, .. }) = best else { continue };
            if interval.end >= self.active_since {
                visit(interval, bar.excess.count(steps[last].counts[1] - steps[first].counts[0]))?;
                pending.push(Stretch {
                    granules: stretch.granules.start..interval.start.0,
                    steps: stretch.steps.start..first,
                });
            }
            pending.push(Stretch {
                granules: interval.end.0 + 1..stretch.granules.end,
                steps: last + 1..stretch.steps.end,
            });
        }
        Flow::Continue(())
    }

    /// Offers frequent intervals of the stretch, the best among them. `offer` answers with the
    /// least excess that still interests it.
    #[inline]
    fn candidates(
        &self,
        bar: Bar,
        steps: &[Step],
        stretch: &Stretch,
        mut offer: impl FnMut(Candidate) -> ControlFlow<(), i64>,
    ) -> Flow {
        let (span, Range { start: low, end: high }) = (self.min_span, stretch.steps.clone());
        let units = |first: usize, last: usize| steps[last].counts[1] - steps[first].counts[0];
        let is_enough = |first, last| units(first, last) >= bar.least_units;
        if low == high || stretch.granules.len() < span as usize || !is_enough(low, high - 1) {
            return Flow::Continue(());
        }
        // Steps before `eligible` are far enough back to begin an interval that ends at `last`;
        // of those, `lowest` has the lowest level, and so gives the greatest excess.
        let (mut wanted, mut eligible, mut lowest) =
            (bar.excess.least(units(low, high - 1)), low, low);
        for last in low..high {
            let end = steps[last];
            while eligible <= last
                && end.granule - steps[eligible].granule + 1 >= span
                && is_enough(eligible, last)
            {
                if steps[eligible].levels[0] <= steps[lowest].levels[0] {
                    lowest = eligible;
                }
                eligible += 1;
            }
            let excess = end.levels[1] - steps[lowest].levels[0];
            if eligible > low && excess >= wanted && excess >= bar.excess.least(units(lowest, last))
            {
                let interval = Interval::new(steps[lowest].granule, end.granule);
                wanted = offer(Candidate { excess, interval, first: lowest, last })?;
            }

            // The remaining steps that hold enough are too close: they need a window around them.
            let latest_start = steps[..high]
                .get(last + 1)
                .map_or(stretch.granules.end, |next| next.granule)
                .checked_sub(span);
            for first in (eligible..=last).take_while(|&first| is_enough(first, last)) {
                let after_previous =
                    if first > low { steps[first - 1].granule + 1 } else { stretch.granules.start };
                let Some(latest_start) = latest_start.filter(|&latest| after_previous <= latest)
                else {
                    break;
                };
                if end.levels[1] - steps[first].levels[0] < wanted {
                    continue;
                }
                let starts = after_previous.max((end.granule + 1).saturating_sub(span))
                    ..latest_start.min(steps[first].granule) + 1;
                // With no minimum share, every window ties and the earliest wins.
                let (total, start) = if bar.excess.of(0, 1) == 0 {
                    (0, starts.start)
                } else {
                    self.windows.quietest(starts)
                };
                let excess = bar.excess.of(units(first, last), total);
                if excess >= wanted.max(bar.excess.least(units(first, last))) {
                    wanted = offer(Candidate {
                        excess,
                        interval: Interval::new(start, start + span - 1),
                        first,
                        last,
                    })?;
                }
            }
        }
        Flow::Continue(())
    }
}
