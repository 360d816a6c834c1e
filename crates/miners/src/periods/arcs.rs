//! Periods on a ring. It has so few slots that every arc is simply tried.
//!
//! The ring is laid out twice, end to end, so that an arc which wraps is a plain range.

use std::cmp::Reverse;
use std::ops::Range;

use basketry_model::{Flow, Granule, Interval, Timeline};

use super::{Bar, Step};

/// Twice the slots of the largest ring, and one more.
const ROOM: usize = 2 * 52 + 1;

pub(super) struct Arcs {
    slots: usize,
    min_span: usize,
    /// The transactions before each position.
    totals: [u32; ROOM],
    /// The stretches between the slots that have no transactions. A ring with no such slot is
    /// the one stretch of both its turns.
    lines: Vec<Range<usize>>,
}

/// An itemset's count and its excess before each position.
struct Sums {
    bar: Bar,
    counts: [i64; ROOM],
    levels: [i64; ROOM],
}

impl Arcs {
    pub(super) fn new(timeline: &Timeline, min_span: u32) -> Self {
        let slots = timeline.axis().whole().span() as usize;
        let total = |position: usize| {
            let slot = Granule((position % slots) as u32);
            timeline.total(Interval { start: slot, end: slot }) as u32
        };
        let mut totals = [0; ROOM];
        (0..2 * slots)
            .for_each(|position| totals[position + 1] = totals[position] + total(position));
        let cuts = Vec::from_iter((0..2 * slots).filter(|&position| total(position) == 0));
        let mut lines = Vec::from_iter(
            cuts.windows(2).filter(|pair| pair[0] < slots).map(|pair| pair[0] + 1..pair[1]),
        );
        lines.extend(cuts.is_empty().then_some(0..2 * slots));
        Self { slots, min_span: min_span as usize, totals, lines }
    }

    pub(super) fn is_ever_frequent(&self, bar: Bar, steps: &[Step]) -> bool {
        let sums = self.sums(bar, steps);
        self.lines.iter().any(|line| self.frequent_arcs(&sums, line.clone()).next().is_some())
    }

    /// Visits each period, with the itemset's count in it.
    pub(super) fn for_each_period(
        &self,
        bar: Bar,
        steps: &[Step],
        mut visit: impl FnMut(Interval, f64) -> Flow,
    ) -> Flow {
        let sums = self.sums(bar, steps);
        self.lines.iter().try_for_each(|line| self.split(&sums, line.clone(), &mut visit))
    }

    fn split(
        &self,
        sums: &Sums,
        line: Range<usize>,
        visit: &mut impl FnMut(Interval, f64) -> Flow,
    ) -> Flow {
        let rank = |arc: &Range<usize>| {
            (Reverse(sums.levels[arc.end] - sums.levels[arc.start]), arc.len(), arc.start)
        };
        let Some(arc) = self.frequent_arcs(sums, line.clone()).min_by_key(rank) else {
            return Flow::Continue(());
        };
        let [start, end] = [arc.start, arc.end - 1].map(|position| (position % self.slots) as u32);
        visit(
            Interval::new(start, end),
            sums.bar.excess.count(sums.counts[arc.end] - sums.counts[arc.start]),
        )?;
        if line.len() > self.slots {
            return self.split(sums, arc.end..arc.start + self.slots, visit);
        }
        self.split(sums, line.start..arc.start, visit)?;
        self.split(sums, arc.end..line.end, visit)
    }

    fn frequent_arcs(&self, sums: &Sums, line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let last_start = line.end.min(line.start + self.slots);
        let from = move |start: usize| {
            (start + self.min_span..line.end.min(start + self.slots) + 1).map(move |end| start..end)
        };
        (line.start..last_start).flat_map(from).filter(|arc| {
            let units = sums.counts[arc.end] - sums.counts[arc.start];
            units >= sums.bar.least_units
                && sums.levels[arc.end] - sums.levels[arc.start] >= sums.bar.excess.least(units)
        })
    }

    fn sums(&self, bar: Bar, steps: &[Step]) -> Sums {
        let mut sums = Sums { bar, counts: [0; ROOM], levels: [0; ROOM] };
        for step in steps {
            for position in [step.granule as usize, step.granule as usize + self.slots] {
                sums.counts[position + 1] = step.counts[1] - step.counts[0];
            }
        }
        for position in 1..=2 * self.slots {
            sums.counts[position] += sums.counts[position - 1];
            sums.levels[position] = bar.excess.of(sums.counts[position], self.totals[position]);
        }
        sums
    }
}
