//! Passes over transactions that are not in memory, with a few blocks of them held at a time.

use std::ops::Range;

use basketry_kernels::{RankedRows, Window};
use basketry_model::{
    AnySink, Axis, Block, Blocks, Census, Granule, ItemId, StorageError, Target, Transactions,
};
use rayon::prelude::*;

use super::data::Data;
use crate::periods::TimeTest;
use crate::{Effort, Stopped, Task, When, filter};

/// The blocks that are held at once take this part of the memory, unless one alone takes more.
const PART_FOR_BLOCKS: u64 = 4;
/// What a block takes while it is ranked, for each transaction and for each item in one.
const TRANSACTION_BYTES: u64 = 36;
const OCCURRENCE_BYTES: u64 = 12;

/// A miner that can make its passes over blocks. Its results and its [`Effort`] are those that it
/// has in memory.
pub trait BlockMiner {
    /// Pushes every itemset that `task` asks for into `sink`.
    ///
    /// # Errors
    ///
    /// [`Stopped::TooLittleMemory`] if the candidates do not fit. [`Stopped::Unsupported`] for
    /// weights, for time on blocks that are not in its order, and past [`Transactions::MAX_LEN`].
    fn mine_stored(
        &self,
        task: &Task<'_, Stored<'_>>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        match (task.target, task.when) {
            (Target::Frequent, _) if task.required.is_empty() => self.search_stored(task, sink),
            (Target::Frequent | Target::Closed, _) | (_, When::Always) => {
                // The other half holds the frequent itemsets.
                let half = Stored { memory: task.data.memory / 2, ..*task.data };
                let (task, total) = (task.on(&half), half.census.transactions());
                filter::mine(&task, total, half.memory, sink, |all, rows| {
                    self.search_stored(all, rows)
                })
            }
            _ => Err(Stopped::Unsupported),
        }
    }

    /// The same for all the frequent itemsets, whatever the task's target and required items.
    fn search_stored(
        &self,
        task: &Task<'_, Stored<'_>>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped>;
}

/// Transactions in blocks, for a [`BlockMiner`].
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a> {
    /// The transactions.
    pub blocks: &'a dyn Blocks,
    /// Their census, which stands for the first pass. A task's timeline is that of this census.
    pub census: &'a Census,
    /// The bytes for candidates, their counters and the blocks in hand, roughly.
    pub memory: u64,
}

/// The blocks that were read last, and where blocks begin.
pub(super) struct InHand {
    /// The item of each rank.
    items: Vec<ItemId>,
    /// The number of the first transaction of each block, as far as the blocks have been read.
    starts: Vec<usize>,
    /// The block that `blocks` begin with.
    first: usize,
    blocks: Vec<(RankedRows, Vec<Granule>)>,
}

impl Data for Stored<'_> {
    type Rows = InHand;

    fn len(&self) -> usize {
        self.census.transactions() as usize
    }

    fn distinct_items(&self) -> usize {
        self.census.counts.len()
    }

    fn memory(&self) -> u64 {
        self.memory - self.memory / PART_FOR_BLOCKS
    }

    fn time_test<'a>(task: &Task<'a, Self>) -> Result<Option<TimeTest<'a>>, Stopped> {
        let Stored { blocks, census, .. } = *task.data;
        let test = TimeTest::of_census(&task.on(census));
        let is_supported = task.weights.is_none()
            && census.transactions() <= Transactions::MAX_LEN as u64
            && (test.is_none() || blocks.is_in_time_order());
        if is_supported { Ok(test) } else { Err(Stopped::Unsupported) }
    }

    fn count_items(&self) -> Vec<u32> {
        self.census.counts.iter().map(|&count| count as u32).collect()
    }

    fn rank(&self, items: &[ItemId]) -> InHand {
        InHand { items: items.to_vec(), starts: vec![0], first: 0, blocks: Vec::new() }
    }

    fn most_pairs(_: &InHand) -> u64 {
        u64::MAX
    }

    fn read(
        task: &Task<'_, Self>,
        hand: &mut InHand,
        mut numbers: Range<usize>,
        mut visit: impl FnMut(&Window<'_>) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        while !numbers.is_empty() {
            task.check_cancelled()?;
            let block = hand.starts.partition_point(|&start| start <= numbers.start) - 1;
            let held = block.checked_sub(hand.first).and_then(|place| hand.blocks.get(place));
            let Some((rows, granules)) = held else {
                hand.fetch(task, block, numbers.end)?;
                continue;
            };
            let (start, end) = (hand.starts[block], hand.starts[block + 1].min(numbers.end));
            visit(&Window { rows, numbers: numbers.start - start..end - start, granules })?;
            numbers.start = end;
            if let Some(progress) = task.progress {
                progress.begin(task.data.len() as u64);
                progress.advance(end as u64);
            }
        }
        Ok(())
    }
}

impl InHand {
    /// Reads a few blocks from `first` on, but none that is known to begin at `end` or later.
    fn fetch(
        &mut self,
        task: &Task<'_, Stored<'_>>,
        first: usize,
        end: usize,
    ) -> Result<(), StorageError> {
        let changed = || StorageError("the data changed while it was being read".to_owned());
        let wanted = (first..task.data.blocks.count())
            .take(task.data.blocks_at_once())
            .take_while(|&block| self.starts.get(block).is_none_or(|&start| start < end));
        let axis = match task.when {
            When::Always => None,
            When::Lifespan(time) | When::Periods(time) => Some(time.timeline.axis()),
        };
        self.blocks.clear();
        let read = |block| task.data.read_block(block, &self.items, axis);
        self.blocks = Vec::from_iter(wanted).into_par_iter().map(read).collect::<Result<_, _>>()?;
        self.first = first;

        for (block, (rows, _)) in (first..).zip(&self.blocks) {
            let next = self.starts[block] + rows.all().len();
            match self.starts.get(block + 1) {
                None => self.starts.push(next),
                Some(&known) if known != next => return Err(changed()),
                Some(_) => {}
            }
        }
        if self.blocks.is_empty() { Err(changed()) } else { Ok(()) }
    }
}

impl Stored<'_> {
    /// One for each thread, if there is room.
    fn blocks_at_once(&self) -> usize {
        let bytes = TRANSACTION_BYTES * self.census.transactions()
            + OCCURRENCE_BYTES * self.census.occurrences();
        let each = bytes / self.blocks.count().max(1) as u64;
        let fit = self.memory / PART_FOR_BLOCKS / each.max(1);
        fit.clamp(1, rayon::current_num_threads() as u64) as usize
    }

    /// The rows of the transactions in a block that the census counted, and their granules.
    fn read_block(
        &self,
        number: usize,
        items: &[ItemId],
        axis: Option<&Axis>,
    ) -> Result<(RankedRows, Vec<Granule>), StorageError> {
        let Block { mut transactions, mut times } = self.blocks.read(number)?;
        let view = self.census.view;
        if view.max_size.is_some() {
            let kept = (0..transactions.len()).filter(|&it| view.admits(transactions.get(it)));
            times = kept.clone().filter_map(|it| times.get(it).copied()).collect();
            transactions = transactions.select(kept);
        }
        let granules = axis.map(|axis| axis.granules(&times).collect()).unwrap_or_default();
        Ok((RankedRows::new(&transactions, items), granules))
    }
}
