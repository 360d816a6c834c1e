//! A store on one machine's disk.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use basketry_io::Memory;
use basketry_miners::groups::{Workspace, fold_blocks, mine_blocks, take_census};
use basketry_miners::{Stopped, Task};
use basketry_model::{
    AnySink, Axis, Block, Blocks, Catalog, Census, Clock, Disk, Progress, StorageError, View,
};
use basketry_rules::{Subset, SubsetCounter};

use crate::Store;
use crate::summary::passes;

/// Transactions in blocks, which are mined within a bound on memory.
#[derive(Debug)]
pub struct OnDisk {
    blocks: Counted,
    disk: Arc<dyn Disk>,
    memory: Memory,
    /// The passes that it took to make the blocks.
    earlier_passes: u32,
}

impl OnDisk {
    /// A store of `blocks`, which took `earlier_passes` to make. What does not fit in `memory` goes
    /// to `disk`.
    pub fn new(
        blocks: Box<dyn Blocks>,
        earlier_passes: u32,
        disk: Arc<dyn Disk>,
        memory: Memory,
    ) -> Self {
        Self { blocks: Counted { blocks, reads: AtomicU64::new(0) }, disk, memory, earlier_passes }
    }

    /// Half of what the program itself leaves. The rest is for results and the allocator's slack.
    fn working_memory(&self) -> u64 {
        self.memory.usable() / 2
    }
}

impl Store for OnDisk {
    fn catalog(&self) -> &Arc<Catalog> {
        self.blocks.catalog()
    }

    fn clock(&self) -> Option<Clock> {
        self.blocks.clock()
    }

    fn place(&self) -> String {
        format!("from disk, and this data does not fit in --memory {}", self.memory)
    }

    fn census(&self, view: View, progress: &Progress) -> Result<Census, Stopped> {
        take_census(&self.blocks, view, Some(progress))
    }

    fn mine(&self, task: &Task<'_, Census>, _: u64, sink: &mut AnySink<'_>) -> Result<(), Stopped> {
        let workspace = Workspace { memory: self.working_memory(), disk: &*self.disk };
        mine_blocks(task, &self.blocks, workspace, sink)
    }

    fn count(
        &self,
        subsets: &[Subset],
        census: &Census,
        axis: Option<Axis>,
        progress: &Progress,
    ) -> Result<Vec<u64>, Stopped> {
        // Each worker has a counter for every subset.
        let (memory, each) = (self.working_memory(), 2 * size_of::<u64>() * subsets.len().max(1));
        let workers = (memory / each as u64).clamp(1, rayon::current_num_threads() as u64);
        let new = || SubsetCounter::new(subsets, census, axis, memory / workers / 2);
        let add = |counter: &mut SubsetCounter<'_>, block| {
            counter.add(&block);
            Ok(())
        };
        let mut sums = vec![0; subsets.len()];
        for counter in fold_blocks(&self.blocks, workers as usize, Some(progress), new, add)? {
            sums.iter_mut().zip(counter.finish()).for_each(|(sum, count)| *sum += count);
        }
        Ok(sums)
    }

    fn traffic(&self) -> String {
        let reads = self.blocks.reads.load(Relaxed) as f64 / self.blocks.count().max(1) as f64;
        let (passes, spilled) =
            (passes(f64::from(self.earlier_passes) + reads), self.disk.written());
        format!("{passes} within {} of memory, {} spilled", self.memory, Memory::of(spilled))
    }

    fn blocks(&self) -> Option<&dyn Blocks> {
        Some(&self.blocks)
    }
}

/// Blocks that know how often they were read.
#[derive(Debug)]
struct Counted {
    blocks: Box<dyn Blocks>,
    reads: AtomicU64,
}

impl Blocks for Counted {
    fn catalog(&self) -> &Arc<Catalog> {
        self.blocks.catalog()
    }

    fn clock(&self) -> Option<Clock> {
        self.blocks.clock()
    }

    fn is_in_time_order(&self) -> bool {
        self.blocks.is_in_time_order()
    }

    fn count(&self) -> usize {
        self.blocks.count()
    }

    fn read(&self, number: usize) -> Result<Block, StorageError> {
        self.reads.fetch_add(1, Relaxed);
        self.blocks.read(number)
    }
}
