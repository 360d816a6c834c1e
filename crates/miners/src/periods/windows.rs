//! The windows of the minimum span, and which in a run of them has the fewest transactions.

use std::ops::Range;

use basketry_model::{Interval, Timeline};

/// A segment tree of minima over the windows, which are its second half. An entry is a total
/// above a start, so that the earliest wins a tie.
pub(super) struct Windows {
    tree: Vec<u64>,
    least_total: Option<u32>,
}

impl Windows {
    pub(super) fn new(timeline: &Timeline, span: u32) -> Self {
        let count = (timeline.axis().whole().span() + 1).saturating_sub(span);
        let total =
            |start: u32| timeline.transactions(Interval::new(start, start + span - 1)).len() as u32;
        let least_total = (0..count).map(total).filter(|&total| total > 0).min();
        let mut tree = Vec::new();
        // A window of one granule begins and ends on its occurrence, and is never looked up.
        if span > 1 {
            tree.resize(count as usize, 0);
            tree.extend((0..count).map(|start| u64::from(total(start)) << 32 | u64::from(start)));
            for parent in (1..count as usize).rev() {
                tree[parent] = tree[2 * parent].min(tree[2 * parent + 1]);
            }
        }
        Self { tree, least_total }
    }

    /// The fewest transactions in a window that has any.
    pub(super) fn least_total(&self) -> Option<u32> {
        self.least_total
    }

    /// The total and the start of the window with the fewest transactions among those that
    /// begin in `starts`, which is not empty.
    #[inline]
    pub(super) fn quietest(&self, starts: Range<u32>) -> (u32, u32) {
        let leaves = self.tree.len() / 2;
        let (mut low, mut high, mut least) =
            (leaves + starts.start as usize, leaves + starts.end as usize, u64::MAX);
        while low < high {
            least = least.min(self.tree[low]).min(self.tree[high - 1]);
            (low, high) = (low.div_ceil(2), high / 2);
        }
        ((least >> 32) as u32, least as u32)
    }
}
