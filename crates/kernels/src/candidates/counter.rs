//! The counters of a trie's itemsets, which threads fill from their own parts of each block.

use basketry_model::Granule;
use rayon::prelude::*;

use super::histograms::{Histograms, Sightings};
use super::{NodeId, Trie, Window};

/// The bytes for each node: its total, and what a miner notes about a candidate.
const NODE_BYTES: usize = 36;
/// The bytes that each thread adds to those, without histograms and with.
const THREAD_BYTES: [usize; 2] = [16, 24];
/// The most bytes that a sighting takes on its way into a histogram.
const SIGHTING_BYTES: usize = 32;

/// A total for each node of one trie and, given granules, a histogram. A block costs what is
/// found in it, and not the size of the trie.
#[derive(Debug)]
pub struct TrieCounter {
    keeps_histograms: bool,
    memory: usize,
    partitions: Vec<Partition>,
    /// The bytes of the histograms when they were last packed.
    packed_bytes: usize,
    /// Each total, and the last window that added to it.
    totals: Vec<(u32, u32)>,
    windows: u32,
    /// The windows before this block.
    earlier_windows: u32,
    touched: Vec<NodeId>,
}

/// One thread's private counters.
#[derive(Debug, Default)]
struct Partition {
    /// All zero between windows.
    counts: Vec<u32>,
    /// The nodes whose counts are not 0, and room for one more.
    touched: Vec<NodeId>,
    /// What the last window found.
    totals: Vec<(NodeId, u32)>,
    after: Vec<u32>,
    sightings: Sightings,
    histograms: Histograms,
}

impl TrieCounter {
    /// Counters at 0, which share `memory` bytes with their trie.
    pub fn new(keeps_histograms: bool, memory: u64) -> Self {
        Self {
            keeps_histograms,
            memory: usize::try_from(memory).unwrap_or(usize::MAX),
            partitions: Vec::new(),
            packed_bytes: 0,
            totals: Vec::new(),
            windows: 0,
            earlier_windows: 0,
            touched: Vec::new(),
        }
    }

    /// Starts a block, which is one or more windows.
    pub fn start_block(&mut self) {
        self.touched.clear();
        self.earlier_windows = self.windows;
    }

    /// Adds the transactions in `window` to the nodes that are being counted. False if the memory
    /// is too little, and then the counts are of no use.
    #[must_use]
    pub fn count(&mut self, trie: &Trie, window: &Window<'_>) -> bool {
        let Some((threads, room)) = self.share_memory(trie) else { return false };
        self.totals.resize(trie.nodes(), (0, 0));
        self.windows += 1;
        let shares = window.split(threads);
        self.partitions.resize_with(shares.len().max(self.partitions.len()), Partition::default);
        self.partitions.iter_mut().skip(threads).for_each(Partition::retire);

        let (partitions, turn) =
            (&mut self.partitions[..shares.len()], u64::from(self.windows) << 32);
        let each = room / shares.len().max(1);
        let fits = partitions.par_iter_mut().zip(shares).all(|(partition, numbers)| {
            let share = Window { numbers, ..*window };
            partition.totals.clear();
            if self.keeps_histograms {
                return partition.count_in_time(trie, share, turn, each);
            }
            partition.count(trie, &share);
            true
        });
        for &(node, count) in partitions.iter().flat_map(|partition| &partition.totals) {
            let (total, last_window) = &mut self.totals[node.index()];
            *total += count;
            if std::mem::replace(last_window, self.windows) <= self.earlier_windows {
                self.touched.push(node);
            }
        }
        fits && self.pack(trie)
    }

    /// Whether the memory is enough to count the nodes of `trie`.
    pub fn has_room(&self, trie: &Trie) -> bool {
        self.share_memory(trie).is_some()
    }

    /// How many threads can count, and the bytes that they leave for histograms to grow in.
    fn share_memory(&self, trie: &Trie) -> Option<(usize, usize)> {
        let taken = trie.bytes() + trie.nodes() * NODE_BYTES + self.histogram_bytes();
        let each = trie.nodes() * THREAD_BYTES[usize::from(self.keeps_histograms)];
        let room = self.memory.checked_sub(taken)?;
        let for_threads = if self.keeps_histograms { room / 4 } else { room };
        let threads = (for_threads / each).clamp(1, rayon::current_num_threads());
        Some((threads, room.checked_sub(threads * each)?))
    }

    fn histogram_bytes(&self) -> usize {
        self.partitions.iter().map(|partition| partition.histograms.bytes()).sum()
    }

    /// Each window adds a run to a histogram. Where memory runs short, this merges them, so that
    /// their size follows the granules and not the transactions. False if there is no room for it.
    fn pack(&mut self, trie: &Trie) -> bool {
        let Some((_, room)) = self.share_memory(trie) else { return false };
        if self.histogram_bytes() <= (room / 3).max(self.packed_bytes / 2 * 3) {
            return true;
        }
        let packed = Histograms::packed(trie.nodes(), room, |node, bins| self.bins(node, bins));
        let Some(histograms) = packed else { return false };
        self.packed_bytes = histograms.bytes();
        self.partitions = vec![Partition { histograms, ..Partition::default() }];
        true
    }

    /// The transactions seen with a node so far.
    #[inline]
    pub fn total(&self, node: NodeId) -> u32 {
        self.totals.get(node.index()).map_or(0, |entry| entry.0)
    }

    /// The nodes that this block has added to.
    pub fn touched(&self) -> &[NodeId] {
        &self.touched
    }

    /// A node's counts in time order, written to `buffer`. A granule may come more than once.
    pub fn histogram<'h>(
        &self,
        node: NodeId,
        buffer: &'h mut Vec<(Granule, u32)>,
    ) -> &'h [(Granule, u32)] {
        self.bins(node.index(), buffer);
        // Counting may have begun in mid-axis and come round again.
        let turn = buffer.windows(2).position(|pair| pair[1].0 < pair[0].0);
        buffer.rotate_left(turn.map_or(0, |turn| turn + 1));
        buffer
    }

    /// Replaces `buffer` with a node's counts, in the order in which they were made.
    fn bins(&self, node: usize, buffer: &mut Vec<(Granule, u32)>) {
        let mut runs: Vec<_> =
            self.partitions.iter().flat_map(|partition| partition.histograms.runs(node)).collect();
        runs.sort_unstable_by_key(|&(turn, _)| turn);
        buffer.clear();
        runs.into_iter().for_each(|(_, bins)| buffer.extend(bins));
    }
}

impl Partition {
    fn count(&mut self, trie: &Trie, Window { rows, numbers, .. }: &Window<'_>) {
        self.after.resize(rows.width(), 0);
        let mut tally = Tally::new(trie, &mut self.counts, &mut self.touched);
        for number in numbers.clone() {
            trie.subset(rows.get(number), &mut self.after, &mut |node| tally.add(node));
        }
        tally.move_to(&mut self.totals);
    }

    /// Adds to the histograms too. False if that takes more than `room` bytes.
    fn count_in_time(&mut self, trie: &Trie, window: Window<'_>, turn: u64, room: usize) -> bool {
        let Self { counts, touched, totals, after, sightings, histograms } = self;
        let Window { rows, mut numbers, granules } = window;
        after.resize(rows.width(), 0);
        let (before, most) = (histograms.bytes(), (room / 3 / SIGHTING_BYTES).min(1 << 28));
        while !numbers.is_empty() {
            let turn = turn + numbers.start as u64;
            sightings.nodes.clear();
            sightings.ends.clear();
            while sightings.nodes.len() <= most
                && let Some(number) = numbers.next()
            {
                trie.subset(rows.get(number), after, &mut |node| sightings.nodes.push(node));
                sightings.ends.push((sightings.nodes.len(), granules[number]));
            }
            let (mut tally, known) = (Tally::new(trie, counts, touched), totals.len());
            sightings.nodes.iter().for_each(|&node| tally.add(node));
            tally.move_to(totals);
            histograms.add(turn, sightings, &totals[known..], counts);
            if histograms.bytes() - before + size_of_val(&totals[..]) > room / 3 * 2 {
                return false;
            }
        }
        true
    }

    /// Gives back all but its histograms.
    fn retire(&mut self) {
        *self = Self { histograms: std::mem::take(&mut self.histograms), ..Self::default() };
    }
}

/// Counts that know which of them are not 0.
struct Tally<'a> {
    counts: &'a mut [u32],
    touched: &'a mut [NodeId],
    len: usize,
}

impl<'a> Tally<'a> {
    fn new(trie: &Trie, counts: &'a mut Vec<u32>, touched: &'a mut Vec<NodeId>) -> Self {
        counts.resize(trie.nodes(), 0);
        touched.resize(trie.nodes() + 1, NodeId::ROOT);
        Self { counts, touched, len: 0 }
    }

    #[inline(always)]
    fn add(&mut self, node: NodeId) {
        self.touched[self.len] = node;
        self.len += usize::from(self.counts[node.index()] == 0);
        self.counts[node.index()] += 1;
    }

    /// Appends the counts to `totals`, and leaves zeros.
    fn move_to(self, totals: &mut Vec<(NodeId, u32)>) {
        let take = |&node: &NodeId| (node, std::mem::take(&mut self.counts[node.index()]));
        totals.extend(self.touched[..self.len].iter().map(take));
    }
}
