//! The counters of a trie's itemsets, which threads fill from their own parts of each block.

use std::ops::Range;

use basketry_model::Granule;
use rayon::prelude::*;

use super::histograms::{Histograms, Sightings};
use super::{NodeId, RankedRows, Trie};
use crate::partition::shares;

/// A total for each node of one trie and, given granules, a histogram. A block costs what is
/// found in it, and not the size of the trie.
#[derive(Debug)]
pub struct TrieCounter<'a> {
    granules: Option<&'a [Granule]>,
    partitions: Vec<Partition>,
    /// Each total, and the last block that added to it.
    totals: Vec<(u32, u32)>,
    blocks: u32,
    touched: Vec<NodeId>,
}

/// One thread's private counters.
#[derive(Debug, Default)]
struct Partition {
    /// All zero between blocks.
    counts: Vec<u32>,
    /// The nodes whose counts are not 0, and room for one more.
    touched: Vec<NodeId>,
    /// What the last block found.
    totals: Vec<(NodeId, u32)>,
    after: Vec<u32>,
    sightings: Sightings,
    histograms: Histograms,
}

impl<'a> TrieCounter<'a> {
    /// Counters at 0. They keep histograms if they are given each transaction's granule.
    pub fn new(granules: Option<&'a [Granule]>) -> Self {
        let (partitions, totals, blocks, touched) = Default::default();
        Self { granules, partitions, totals, blocks, touched }
    }

    /// Adds the transactions in `block` to the nodes that are being counted.
    pub fn count(&mut self, trie: &Trie, rows: &RankedRows, block: Range<usize>) {
        /// Reading in pieces bounds the sightings that are held at once.
        const PIECE: usize = 1 << 15;
        self.totals.resize(trie.nodes(), (0, 0));
        self.touched.clear();
        let first_piece = self.blocks + 1;
        for start in block.clone().step_by(PIECE) {
            self.blocks += 1;
            let shares = shares(start..block.end.min(start + PIECE));
            self.partitions
                .resize_with(shares.len().max(self.partitions.len()), Partition::default);
            let (partitions, turn) =
                (&mut self.partitions[..shares.len()], u64::from(self.blocks) << 32);
            partitions.par_iter_mut().zip(shares).for_each(|(partition, numbers)| {
                partition.count(trie, rows, numbers.clone(), self.granules);
                if self.granules.is_some() {
                    let Partition { histograms, sightings, totals, counts, .. } = partition;
                    histograms.add(turn + numbers.start as u64, sightings, totals, counts);
                }
            });
            for &(node, count) in partitions.iter().flat_map(|partition| &partition.totals) {
                let (total, last_block) = &mut self.totals[node.index()];
                *total += count;
                if std::mem::replace(last_block, self.blocks) < first_piece {
                    self.touched.push(node);
                }
            }
        }
    }

    /// The transactions seen with a node so far.
    #[inline]
    pub fn total(&self, node: NodeId) -> u32 {
        self.totals.get(node.index()).map_or(0, |entry| entry.0)
    }

    /// The nodes that the last block added to.
    pub fn touched(&self) -> &[NodeId] {
        &self.touched
    }

    /// A node's counts in time order, written to `buffer`. A granule may come more than once.
    pub fn histogram<'h>(
        &self,
        node: NodeId,
        buffer: &'h mut Vec<(Granule, u32)>,
    ) -> &'h [(Granule, u32)] {
        let mut runs: Vec<_> =
            self.partitions.iter().flat_map(|partition| partition.histograms.runs(node)).collect();
        runs.sort_unstable_by_key(|&(turn, _)| turn);
        buffer.clear();
        runs.into_iter().for_each(|(_, bins)| buffer.extend(bins));
        // Counting may have begun in mid-axis and come round again.
        let turn = buffer.windows(2).position(|pair| pair[1].0 < pair[0].0);
        buffer.rotate_left(turn.map_or(0, |turn| turn + 1));
        buffer
    }
}

impl Partition {
    fn count(
        &mut self,
        trie: &Trie,
        rows: &RankedRows,
        numbers: Range<usize>,
        granules: Option<&[Granule]>,
    ) {
        let Self { counts, touched, totals, after, sightings, .. } = self;
        counts.resize(trie.nodes(), 0);
        touched.resize(trie.nodes() + 1, NodeId::ROOT);
        after.resize(rows.width(), 0);
        let mut len = 0;
        let mut count = |node: NodeId| {
            touched[len] = node;
            len += usize::from(counts[node.index()] == 0);
            counts[node.index()] += 1;
        };
        if let Some(granules) = granules {
            sightings.nodes.clear();
            sightings.ends.clear();
            for number in numbers {
                trie.subset(rows.get(number), after, &mut |node| sightings.nodes.push(node));
                sightings.ends.push((sightings.nodes.len(), granules[number]));
            }
            sightings.nodes.iter().copied().for_each(count);
        } else {
            numbers.for_each(|number| trie.subset(rows.get(number), after, &mut count));
        }
        totals.clear();
        totals.extend(
            touched[..len].iter().map(|&node| (node, std::mem::take(&mut counts[node.index()]))),
        );
    }
}
