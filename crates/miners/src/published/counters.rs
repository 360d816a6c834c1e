//! What a candidate's counter is, and what it must show for the candidate to be frequent.

use std::ops::Range;

use basketry_kernels::{NodeId, TrieCounter};
use basketry_model::{Flow, ItemId, Row, Sink};

use super::data::Data;
use crate::{Stopped, Task};

/// Makes and reads the counters of a trie's nodes.
pub(super) trait Counters: Sync {
    /// One thread's working memory.
    type Scratch: Default;

    /// Counters at 0, which share `memory` with their trie.
    fn start(&self, memory: u64) -> TrieCounter;

    /// A total that no frequent itemset falls below; 1 or more.
    fn floor(&self) -> u32;

    /// The transactions outside which `items` cannot occur, unless it cannot be frequent at all.
    fn reach(&self, items: &[ItemId]) -> Option<Range<usize>>;

    /// Whether the counts so far prove an itemset frequent. More counts never disprove it.
    fn is_frequent(
        &self,
        counts: &TrieCounter,
        node: NodeId,
        items: &[ItemId],
        scratch: &mut Self::Scratch,
    ) -> bool;

    /// Pushes the rows of a frequent itemset that has been counted in full. `items` are sorted.
    fn report(
        &self,
        counts: &TrieCounter,
        node: NodeId,
        items: &[ItemId],
        scratch: &mut Self::Scratch,
        sink: &mut impl Sink,
    ) -> Flow;
}

/// Classic support: a counter is a number.
pub(super) struct Numbers {
    least_count: u32,
    transactions: usize,
}

impl Numbers {
    pub(super) fn new<D: Data>(task: &Task<'_, D>) -> Result<Self, Stopped> {
        let None = D::time_test(task)? else { return Err(Stopped::Unsupported) };
        Ok(Self { least_count: least_count(task), transactions: task.data.len() })
    }
}

/// The whole count to reach over all the data. One that no data can reach stays out of reach.
pub(super) fn least_count<D: Data>(task: &Task<'_, D>) -> u32 {
    u32::try_from(task.support.least_count(task.data.len() as u64)).unwrap_or(u32::MAX)
}

impl Counters for Numbers {
    type Scratch = ();

    fn start(&self, memory: u64) -> TrieCounter {
        TrieCounter::new(false, memory)
    }

    fn floor(&self) -> u32 {
        self.least_count
    }

    fn reach(&self, _: &[ItemId]) -> Option<Range<usize>> {
        Some(0..self.transactions)
    }

    fn is_frequent(&self, counts: &TrieCounter, node: NodeId, _: &[ItemId], (): &mut ()) -> bool {
        counts.total(node) >= self.least_count
    }

    fn report(
        &self,
        counts: &TrieCounter,
        node: NodeId,
        items: &[ItemId],
        (): &mut (),
        sink: &mut impl Sink,
    ) -> Flow {
        sink.push(&Row::itemset(items, counts.total(node).into(), None))
    }
}
