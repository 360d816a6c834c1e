//! The bookkeeping that the published miners share: ranks and items, passes and candidates, and
//! the reporting of what proved frequent.

use std::ops::Range;

use basketry_kernels::{Joins, NodeId, Trie, TrieCounter};
use basketry_model::{Dataset, Flow, ItemId, Row, Sink};
use rayon::prelude::*;

use super::candidates::{Level, apriori_gen};
use super::counters::least_count;
use super::data::Data;
use crate::{Effort, Stopped, Task};

/// One run of a miner.
pub(super) struct Run<'a, S, D: Data = Dataset> {
    pub(super) task: &'a Task<'a, D>,
    pub(super) rows: D::Rows,
    pub(super) effort: Effort,
    /// The item of each rank.
    items: Vec<ItemId>,
    sink: &'a mut S,
}

impl<'a, S: Sink, D: Data> Run<'a, S, D> {
    /// A run over `items`, less the excluded ones, before any counting.
    pub(super) fn new(task: &'a Task<'a, D>, mut items: Vec<ItemId>, sink: &'a mut S) -> Self {
        items.retain(|item| !task.excluded.contains(item));
        Self { task, rows: task.data.rank(&items), effort: Effort::default(), items, sink }
    }

    /// Makes the first pass, and gives the items that reach `floor`, with their counts. The
    /// rarest get the lowest ranks, which keeps the paths into a trie short.
    pub(super) fn first_pass(
        task: &'a Task<'a, D>,
        floor: u32,
        sink: &'a mut S,
    ) -> (Self, Level, Vec<u32>) {
        let counts = task.data.count_items();
        let mut items: Vec<_> =
            (0..counts.len()).filter(|&item| counts[item] >= floor).map(ItemId::new).collect();
        items.sort_by_key(|item| counts[item.index()]);
        let mut run = Self::new(task, items, sink);
        run.effort = Effort { passes: 1.0, candidates: counts.len() as u64 };
        let ranks: Vec<u32> = (0..run.items.len() as u32).collect();
        let counts = run.items.iter().map(|item| counts[item.index()]).collect();
        (run, Level::new(1, ranks.chunks(1)), counts)
    }

    /// The candidates that follow `frequent`, if any are wanted and there are any.
    pub(super) fn candidates(
        &mut self,
        frequent: &Level,
    ) -> Result<Option<(Level, Joins)>, Stopped> {
        self.task.check_cancelled()?;
        if frequent.length >= self.task.lengths.max() {
            return Ok(None);
        }
        let (most, too_many) = self.limit(candidate_bytes(frequent.length + 1));
        let (candidates, joins) = apriori_gen(frequent, most).ok_or(too_many)?;
        self.effort.candidates += candidates.len() as u64;
        Ok((candidates.len() > 0).then_some((candidates, joins)))
    }

    /// The most counters of so many `bytes` each, and what stops a run that needs more.
    pub(super) fn limit(&self, bytes: u64) -> (u64, Stopped) {
        match self.task.data.memory() / bytes {
            fit if fit < self.task.max_candidates.min(i32::MAX as u64) => {
                (fit, Stopped::TooLittleMemory)
            }
            _ => (self.task.max_candidates, Stopped::TooManyCandidates),
        }
    }

    /// A trie that counts `candidates`, and the node of each.
    pub(super) fn trie(&self, candidates: &Level) -> Result<(Trie, Vec<NodeId>), Stopped> {
        let (mut trie, mut nodes) = (Trie::new(self.width()), Vec::with_capacity(candidates.len()));
        for ranks in candidates.iter() {
            nodes.push(trie.insert(ranks.iter().copied()));
            if trie.bytes() as u64 > self.task.data.memory() {
                return Err(Stopped::TooLittleMemory);
            }
        }
        nodes.iter().for_each(|&node| trie.set_counted(node, true));
        Ok((trie, nodes))
    }

    /// Reads a `block` of transactions, and adds them to the counts of the nodes of `trie`.
    pub(super) fn count(
        &mut self,
        counts: &mut TrieCounter,
        trie: &Trie,
        block: Range<usize>,
    ) -> Result<(), Stopped> {
        counts.start_block();
        D::read(self.task, &mut self.rows, block, |window| {
            counts.count(trie, window).then_some(()).ok_or(Stopped::TooLittleMemory)
        })
    }

    /// Reports the candidates whose counts reach the classic threshold, and gives them.
    pub(super) fn keep_frequent(
        &mut self,
        candidates: &Level,
        counts: &[u32],
    ) -> Result<Level, Stopped> {
        let least = least_count(self.task);
        let frequent: Vec<_> =
            candidates.iter().zip(counts).filter(|&(_, &count)| count >= least).collect();
        self.report(
            &frequent,
            |&(ranks, _), buffer| ranks.clone_into(buffer),
            |&(_, &count), items, (), sink| sink.push(&Row::itemset(items, count.into(), None)),
        )?;
        Ok(Level::new(candidates.length, frequent.iter().map(|&(ranks, _)| ranks)))
    }

    /// Gives `push` the sorted items of each of `itemsets` that has a wanted length, in parallel.
    pub(super) fn report<T: Sync, Scratch: Default>(
        &mut self,
        itemsets: &[T],
        spell: impl Fn(&T, &mut Vec<u32>) + Sync,
        push: impl Fn(&T, &[ItemId], &mut Scratch, &mut S) -> Flow + Sync,
    ) -> Result<(), Stopped> {
        let (lengths, names) = (self.task.lengths, self.names());
        let workers = rayon::current_num_threads().min(itemsets.len().div_ceil(64));
        let mut forks: Vec<S> = (0..workers).map(|_| self.sink.fork()).collect();
        let stopped = forks.par_iter_mut().enumerate().any(|(worker, sink)| {
            let (mut ranks, mut items, mut scratch) = Default::default();
            itemsets[worker..].iter().step_by(workers).any(|itemset| {
                spell(itemset, &mut ranks);
                name(names, &ranks, &mut items);
                items.sort_unstable();
                lengths.admits(items.len()) && push(itemset, &items, &mut scratch, sink).is_break()
            })
        });
        forks.into_iter().for_each(|fork| self.sink.merge(fork));
        if stopped { Err(Stopped::BySink) } else { Ok(()) }
    }

    /// The number of ranks.
    pub(super) fn width(&self) -> usize {
        self.items.len()
    }

    /// The item of each rank.
    pub(super) fn names(&self) -> &[ItemId] {
        &self.items
    }
}

/// The least memory that a candidate of this length takes, with its node and its counter.
pub(super) fn candidate_bytes(length: usize) -> u64 {
    80 + 8 * length as u64
}

/// Replaces `items` with the items of `ranks`.
pub(super) fn name(names: &[ItemId], ranks: &[u32], items: &mut Vec<ItemId>) {
    items.clear();
    items.extend(ranks.iter().map(|&rank| names[rank as usize]));
}
