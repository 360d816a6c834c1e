//! How much of its input a reader may hold, and what becomes of the rest.

use basketry_model::{Blocks, Dataset, Time, Transactions};

use super::error::Problem;
use crate::{Memory, TempDisk};

/// Any machine has this much, so there is no need to ask it.
const SURELY_AVAILABLE: u64 = 16 << 20;
/// Mining takes about so many times a data set's own bytes.
const TO_MINE: u64 = 5;
/// Arrays double as they grow, and are copied when they are regrouped or put in order.
const TO_ASSEMBLE: u64 = 3;
/// With nowhere to spill, input is refused only once it is sure not to fit.
const AT_LEAST: u64 = 2;
/// No batch of records has so many transactions that it could leap from here past the limit.
const MOST_HELD: usize = Transactions::MAX_LEN - (1 << 27);
/// The items and transactions in a block that stays in a core's own cache.
const MOST_IN_A_BLOCK: u64 = 1 << 17;

/// Transactions where [`read_within`](super::read_within) had room for them.
#[derive(Debug)]
pub enum Kept {
    /// In memory.
    Held(Dataset),
    /// On disk.
    Spilled(Spilled),
}

/// Transactions that did not fit in memory.
#[derive(Debug)]
pub struct Spilled {
    /// Where they are: in temporary files, or in the snapshot that was given.
    pub blocks: Box<dyn Blocks>,
    /// The passes that it took to make the blocks.
    pub passes: u32,
    /// The disk that was spilled to, which has counted those bytes.
    pub disk: TempDisk,
    /// The bound that they did not fit.
    pub memory: Memory,
}

impl Kept {
    /// The names of the items.
    pub fn catalog(&self) -> &basketry_model::Catalog {
        match self {
            Self::Held(data) => data.catalog(),
            Self::Spilled(spilled) => spilled.blocks.catalog(),
        }
    }
}

impl From<Dataset> for Kept {
    fn from(data: Dataset) -> Self {
        Self::Held(data)
    }
}

/// What a reader holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub(crate) transactions: usize,
    pub(crate) items: usize,
    pub(crate) times: usize,
    pub(crate) numbers: usize,
    /// The bytes that only the reader needs.
    pub(crate) scaffolding: usize,
}

impl Size {
    fn data(self) -> u64 {
        let parts = [
            (self.transactions, size_of::<usize>()),
            (self.items, size_of::<u32>()),
            (self.times, size_of::<Time>()),
            (self.numbers, size_of::<f64>()),
        ];
        parts.iter().map(|&(count, each)| count as u64 * each as u64).sum()
    }

    fn all(self) -> u64 {
        self.data() + self.scaffolding as u64
    }
}

/// A bound on memory, and perhaps a disk for what passes it.
#[derive(Clone)]
pub(super) struct Room {
    memory: Memory,
    disk: Option<TempDisk>,
}

impl Room {
    /// All that the process can have, and no disk.
    pub(super) fn in_memory() -> Self {
        Self { memory: Memory::default(), disk: None }
    }

    pub(super) fn with_disk(memory: Memory, disk: TempDisk) -> Self {
        Self { memory, disk: Some(disk) }
    }

    pub(super) fn has(&self, bytes: u64) -> bool {
        (self.memory.given().is_none() && bytes <= SURELY_AVAILABLE) || bytes <= self.usable()
    }

    /// The memory that is left for data.
    pub(super) fn usable(&self) -> u64 {
        self.memory.usable()
    }

    pub(super) fn disk(&self) -> Option<&TempDisk> {
        self.disk.as_ref()
    }

    /// The disk to move to, if data of this `size` cannot be mined in memory.
    pub(super) fn overflow(&self, size: Size) -> Result<Option<&TempDisk>, Problem> {
        let Some(disk) = &self.disk else { return self.hold(size, "this data").map(|()| None) };
        let needed = (TO_MINE * size.data()).max(TO_ASSEMBLE * size.all());
        Ok((!self.has(needed) || size.transactions > MOST_HELD).then_some(disk))
    }

    /// Refuses `data` of a kind that cannot be spilled, if it is too large to hold.
    pub(super) fn hold(&self, size: Size, data: &'static str) -> Result<(), Problem> {
        match self.disk {
            None if !self.has(AT_LEAST * size.all()) => Err(Problem::NoRoom(self.memory)),
            Some(_) if !self.has(TO_ASSEMBLE * size.all()) => {
                Err(Problem::NotFromDisk(data, self.memory))
            }
            _ => Ok(()),
        }
    }

    /// How many of a file's `bytes` to make room for, if each takes `weight` bytes. Under some
    /// limits, even room that is never touched counts.
    pub(super) fn affordable(&self, bytes: u64, weight: u64) -> usize {
        let weight = weight * TO_ASSEMBLE;
        let fits = self.has(bytes.saturating_mul(weight));
        usize::try_from(if fits { bytes } else { self.usable() / weight }).unwrap_or(0)
    }

    /// How many items and transactions make a block.
    pub(super) fn block_size(&self) -> usize {
        (self.memory.bytes() / 256).clamp(1, MOST_IN_A_BLOCK) as usize
    }

    pub(super) fn spilled(&self, blocks: impl Blocks + 'static, passes: u32) -> Kept {
        let (disk, memory) = (self.disk.clone().unwrap_or_default(), self.memory);
        Kept::Spilled(Spilled { blocks: Box::new(blocks), passes, disk, memory })
    }
}
