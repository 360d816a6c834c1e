//! Temporal support: a counter is a histogram over granules.

use std::ops::Range;

use basketry_kernels::{NodeId, TrieCounter};
use basketry_model::{Flow, Granule, ItemId, Sink};

use super::counters::Counters;
use crate::periods::{History, TimeTest};

impl Counters for TimeTest<'_> {
    type Scratch = (Vec<(Granule, u32)>, History);

    fn start(&self) -> TrieCounter<'_> {
        TrieCounter::new(Some(self.timeline().granules()))
    }

    fn floor(&self) -> u32 {
        self.least_total() as u32
    }

    fn reach(&self, items: &[ItemId]) -> Option<Range<usize>> {
        self.lifespan(items).map(|lifespan| self.timeline().transactions(lifespan))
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
