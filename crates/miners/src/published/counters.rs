//! What a candidate's counter is, and what it must show for the candidate to be frequent.

use std::ops::Range;

use basketry_kernels::{Bin, NodeId};
use basketry_model::{Flow, Granule, ItemId, Row, Sink};

use crate::{Stopped, Task, When};

/// A counter for each node of a trie.
pub(super) trait Counters: Sync {
    /// One thread's working memory.
    type Scratch: Default;

    /// Each transaction's granule, if a counter is a histogram.
    fn granules(&self) -> Option<&[Granule]>;

    /// A total that no frequent itemset falls below; 1 or more.
    fn floor(&self) -> u32;

    /// The transactions outside which `items` cannot occur, unless it cannot be frequent at all.
    fn reach(&self, items: &[ItemId]) -> Option<Range<usize>>;

    /// Forgets all counts, for a new trie.
    fn clear(&mut self);

    /// Adds a block's bins for a trie of this many nodes.
    fn add<'b>(&mut self, nodes: usize, bins: impl Iterator<Item = &'b Bin> + Clone);

    /// The plain totals.
    fn totals(&self) -> &Totals;

    /// Whether the counts so far prove an itemset frequent. More counts never disprove it.
    fn is_frequent(&self, node: NodeId, items: &[ItemId], scratch: &mut Self::Scratch) -> bool;

    /// Pushes the rows of a frequent itemset that has been counted in full. `items` are sorted.
    fn report(
        &self,
        node: NodeId,
        items: &[ItemId],
        scratch: &mut Self::Scratch,
        sink: &mut impl Sink,
    ) -> Flow;
}

/// The number of transactions seen with each node.
#[derive(Default)]
pub(super) struct Totals {
    /// Each total, and the last block that added to it.
    entries: Vec<(u32, u32)>,
    blocks: u32,
    touched: Vec<NodeId>,
}

impl Totals {
    pub(super) fn add<'b>(&mut self, nodes: usize, bins: impl Iterator<Item = &'b Bin>) {
        self.entries.resize(nodes, (0, 0));
        self.blocks += 1;
        self.touched.clear();
        bins.for_each(|bin| {
            let (total, block) = &mut self.entries[bin.node.index()];
            *total += bin.count;
            if std::mem::replace(block, self.blocks) != self.blocks {
                self.touched.push(bin.node);
            }
        });
    }

    pub(super) fn get(&self, node: NodeId) -> u32 {
        self.entries.get(node.index()).map_or(0, |entry| entry.0)
    }

    /// The nodes that the last block added to.
    pub(super) fn touched(&self) -> &[NodeId] {
        &self.touched
    }
}

/// Classic support: a counter is a number.
pub(super) struct Numbers {
    totals: Totals,
    least_count: u32,
    transactions: usize,
}

impl Numbers {
    pub(super) fn new(task: &Task<'_>) -> Result<Self, Stopped> {
        task.check_plain()?;
        let When::Always = task.when else { return Err(Stopped::Unsupported) };
        Ok(Self {
            totals: Totals::default(),
            least_count: task.least_count(),
            transactions: task.transactions().len(),
        })
    }
}

impl Counters for Numbers {
    type Scratch = ();

    fn granules(&self) -> Option<&[Granule]> {
        None
    }

    fn floor(&self) -> u32 {
        self.least_count
    }

    fn reach(&self, _: &[ItemId]) -> Option<Range<usize>> {
        Some(0..self.transactions)
    }

    fn clear(&mut self) {
        self.totals = Totals::default();
    }

    fn add<'b>(&mut self, nodes: usize, bins: impl Iterator<Item = &'b Bin> + Clone) {
        self.totals.add(nodes, bins);
    }

    fn totals(&self) -> &Totals {
        &self.totals
    }

    fn is_frequent(&self, node: NodeId, _: &[ItemId], (): &mut ()) -> bool {
        self.totals.get(node) >= self.least_count
    }

    fn report(&self, node: NodeId, items: &[ItemId], (): &mut (), sink: &mut impl Sink) -> Flow {
        sink.push(&Row::itemset(items, self.totals.get(node).into(), None))
    }
}
