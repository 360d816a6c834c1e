//! Dynamic itemset counting (thesis 2.2.4.3), and TDIC, its temporal form.
//!
//! The thesis pictures a train that runs round and round the data, with a stop every `M`
//! transactions. An itemset boards as soon as all its subsets look frequent, and leaves once it
//! has seen every block. It is *dashed* until then and *solid* after; a *circle* until it reaches
//! the threshold and a *box* from then on.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;

use basketry_kernels::{NodeId, Trie, TrieCounter};
use basketry_model::{AnySink, ItemId, Sink};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::counters::{Counters, Numbers};
use super::data::Data;
use super::run::{Run, name};
use super::stored::{BlockMiner, Stored};
use super::temporal::histograms;
use crate::{Effort, Miner, Stopped, Task};

/// The stops in one round, when no block size is given.
const DEFAULT_BLOCKS: usize = 10;

/// Brin, Motwani, Ullman and Tsur's DIC, for classic support. It starts to count an itemset in
/// mid-pass, and so needs fewer passes than Apriori.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dic {
    /// `M`, the transactions between two stops; by default a tenth of them.
    pub block_size: Option<NonZeroUsize>,
}

impl Miner for Dic {
    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        Train::new(task, &Numbers::new(task)?, self.block_size, sink).run()
    }
}

impl BlockMiner for Dic {
    fn search_stored(
        &self,
        task: &Task<'_, Stored<'_>>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        Train::new(task, &Numbers::new(task)?, self.block_size, sink).run()
    }
}

/// DIC for lifespans and periods. A counter is a histogram over granules; an itemset is counted
/// only in the blocks that meet its lifespan, and becomes a box as soon as the counts so far
/// prove it frequent in some interval.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tdic {
    /// `M`, the transactions between two stops; by default a tenth of them.
    pub block_size: Option<NonZeroUsize>,
}

impl Miner for Tdic {
    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        Train::new(task, &histograms(task)?, self.block_size, sink).run()
    }
}

impl BlockMiner for Tdic {
    fn search_stored(
        &self,
        task: &Task<'_, Stored<'_>>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        Train::new(task, &histograms(task)?, self.block_size, sink).run()
    }
}

struct Train<'a, C, S, D: Data> {
    run: Run<'a, S, D>,
    counters: &'a C,
    trie: Trie,
    block_size: usize,
    /// The blocks in one round.
    blocks: usize,
    /// The stop before the next block. Stops are numbered on through the rounds.
    stop: usize,
    /// Who boards and who leaves at the stops ahead. Whoever is in here is dashed.
    timetable: BTreeMap<usize, Stop>,
    is_box: Vec<bool>,
    /// For an itemset, each rank that makes a box when it is added.
    box_extensions: HashMap<usize, Vec<u32>>,
    /// A 0 for each rank, between uses.
    votes: Vec<usize>,
    items: Vec<ItemId>,
}

#[derive(Default)]
struct Stop {
    leaving: Vec<NodeId>,
    boarding: Vec<NodeId>,
}

impl<'a, C: Counters, S: Sink, D: Data> Train<'a, C, S, D> {
    fn new(
        task: &'a Task<'a, D>,
        counters: &'a C,
        block_size: Option<NonZeroUsize>,
        sink: &'a mut S,
    ) -> Self {
        let transactions = task.data.len().max(1);
        let block_size =
            block_size.map_or(transactions.div_ceil(DEFAULT_BLOCKS), usize::from).min(transactions);
        let run = Run::new(task, (0..task.data.distinct_items()).map(ItemId::new).collect(), sink);
        let (width, blocks) = (run.width(), transactions.div_ceil(block_size));
        let (timetable, is_box, box_extensions, items) = Default::default();
        let (trie, votes) = (Trie::new(width), vec![0; width]);
        Self {
            run,
            counters,
            trie,
            block_size,
            blocks,
            stop: 0,
            timetable,
            is_box,
            box_extensions,
            votes,
            items,
        }
    }

    fn run(mut self) -> Result<Effort, Stopped> {
        let transactions = self.run.task.data.len();
        let (mut counts, mut boxes, mut read) =
            (self.counters.start(self.run.task.data.memory()), Vec::new(), 0);
        (0..self.run.width() as u32).for_each(|rank| self.start_dashed_circle(&[rank]));

        while self.call_at_next_stop() {
            let start = self.stop % self.blocks * self.block_size;
            let block = start..transactions.min(start + self.block_size);
            read += block.len();
            self.run.count(&mut counts, &self.trie, block)?;
            self.stop += 1;

            for node in self.circles_now_frequent(&counts) {
                self.make_box(node)?;
                boxes.push(node);
                if !counts.has_room(&self.trie) {
                    return Err(Stopped::TooLittleMemory);
                }
            }
        }

        let Self { mut run, counters, trie, .. } = self;
        run.report(
            &boxes,
            |&node, ranks| trie.itemset(node, ranks),
            |&node, items, scratch, sink| counters.report(&counts, node, items, scratch, sink),
        )?;
        Ok(Effort { passes: read as f64 / transactions.max(1) as f64, ..run.effort })
    }

    /// Lets itemsets leave and board, passing over the blocks that nobody needs. False when
    /// nothing is dashed.
    fn call_at_next_stop(&mut self) -> bool {
        while let Some(entry) = self.timetable.first_entry()
            && (*entry.key() == self.stop || !self.trie.is_counting())
        {
            let stop;
            (self.stop, stop) = entry.remove_entry();
            stop.leaving.into_iter().for_each(|node| self.trie.set_counted(node, false));
            stop.boarding.into_iter().for_each(|node| self.trie.set_counted(node, true));
        }
        self.trie.is_counting()
    }

    /// The circles that the last block has proved frequent.
    fn circles_now_frequent(&mut self, counts: &TrieCounter) -> Vec<NodeId> {
        self.is_box.resize(self.trie.nodes(), false);
        let (counters, trie, names) = (self.counters, &self.trie, self.run.names());
        let mut circles = counts.touched().to_vec();
        circles
            .retain(|&node| counts.total(node) >= counters.floor() && !self.is_box[node.index()]);
        let test = |(ranks, items, scratch): &mut (Vec<u32>, Vec<ItemId>, C::Scratch),
                    node: NodeId| {
            trie.itemset(node, ranks);
            name(names, ranks, items);
            counters.is_frequent(counts, node, items, scratch).then_some(node)
        };
        circles
            .into_par_iter()
            .with_min_len(256)
            .map_init(Default::default, test)
            .flatten_iter()
            .collect()
    }

    /// Marks a box, and starts each itemset whose immediate subsets are now all boxes.
    fn make_box(&mut self, node: NodeId) -> Result<(), Stopped> {
        self.is_box[node.index()] = true;
        let mut ranks = Vec::new();
        self.trie.itemset(node, &mut ranks);
        if ranks.len() >= self.run.task.lengths.max() {
            return Ok(());
        }
        // A rank completes the set of boxes when it extends every one of this box's own subsets.
        let without = |left_out: u32| ranks.iter().copied().filter(move |&rank| rank != left_out);
        let subsets: Vec<usize> =
            ranks.iter().map(|&rank| self.trie.insert(without(rank)).index()).collect();
        let extensions =
            subsets.iter().filter_map(|subset| self.box_extensions.get(subset)).flatten();
        extensions.clone().for_each(|&rank| self.votes[rank as usize] += 1);
        let complete: Vec<u32> = extensions
            .copied()
            .filter(|&rank| std::mem::take(&mut self.votes[rank as usize]) == ranks.len())
            .collect();
        for (&subset, &rank) in subsets.iter().zip(&ranks) {
            self.box_extensions.entry(subset).or_default().push(rank);
        }

        for rank in complete {
            let place = ranks.partition_point(|&other| other < rank);
            ranks.insert(place, rank);
            self.start_dashed_circle(&ranks);
            ranks.remove(place);
        }
        let is_within_limit =
            self.run.effort.candidates <= self.run.task.max_candidates.min(i32::MAX as u64);
        if is_within_limit { Ok(()) } else { Err(Stopped::TooManyCandidates) }
    }

    /// Books an itemset's ride, from here, through every block in which it can occur.
    fn start_dashed_circle(&mut self, ranks: &[u32]) {
        name(self.run.names(), ranks, &mut self.items);
        let Some(reach) = self.counters.reach(&self.items).filter(|reach| !reach.is_empty()) else {
            return;
        };
        let node = self.trie.insert(ranks.iter().copied());
        self.run.effort.candidates += 1;

        let round = self.stop - self.stop % self.blocks;
        let (first, end) =
            (round + reach.start / self.block_size, round + reach.end.div_ceil(self.block_size));
        let (now, later) =
            (first.max(self.stop)..end, first + self.blocks..end.min(self.stop) + self.blocks);
        let rides = if now.end == later.start && !later.is_empty() {
            [now.start..later.end, 0..0]
        } else {
            [now, later]
        };
        for Range { start, end } in rides.into_iter().filter(|ride| !ride.is_empty()) {
            self.timetable.entry(start).or_default().boarding.push(node);
            self.timetable.entry(end).or_default().leaving.push(node);
        }
    }
}
