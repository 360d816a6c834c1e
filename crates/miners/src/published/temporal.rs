//! Temporal support: a counter is a histogram over granules.

use std::ops::Range;

use basketry_kernels::{NodeId, TrieCounter};
use basketry_model::{Flow, Granule, ItemId, Sink};

use super::counters::Counters;
use super::data::Data;
use crate::periods::{History, TimeTest};
use crate::{Stopped, Task};

/// The counters of a temporal task.
pub(super) fn histograms<'a, D: Data>(task: &Task<'a, D>) -> Result<TimeTest<'a>, Stopped> {
    D::time_test(task)?.ok_or(Stopped::Unsupported)
}

impl Counters for TimeTest<'_> {
    type Scratch = (Vec<(Granule, u32)>, History);

    fn start(&self, memory: u64) -> TrieCounter {
        TrieCounter::new(true, memory)
    }

    fn floor(&self) -> u32 {
        self.least_total() as u32
    }

    fn reach(&self, items: &[ItemId]) -> Option<Range<usize>> {
        self.lifespan(items).map(|lifespan| self.timeline().transactions(lifespan))
    }

    fn is_frequent(
        &self,
        counts: &TrieCounter,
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
        counts: &TrieCounter,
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
