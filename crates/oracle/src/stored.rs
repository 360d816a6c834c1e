//! Stand-ins for a disk, to test the miners that work from one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use basketry_model::{Block, Blocks, Catalog, Clock, Dataset, Disk, Parcel, Shelf, StorageError};

/// A data set as blocks.
#[derive(Clone, Debug)]
pub struct InBlocks {
    data: Dataset,
    /// The numbers of each block's transactions.
    blocks: Vec<Vec<usize>>,
    is_in_time_order: bool,
}

impl InBlocks {
    /// Blocks of `size` transactions, in time order.
    pub fn new(data: &Dataset, size: usize) -> Self {
        let numbers = Vec::from_iter(0..data.transactions().len());
        let blocks = numbers.chunks(size).map(<[usize]>::to_vec).collect();
        Self { data: data.clone(), blocks, is_in_time_order: true }
    }

    /// The same blocks, each with its transactions backwards.
    pub fn out_of_order(mut self) -> Self {
        self.blocks.iter_mut().for_each(|block| block.reverse());
        Self { is_in_time_order: false, ..self }
    }
}

impl Blocks for InBlocks {
    fn catalog(&self) -> &Arc<Catalog> {
        self.data.catalog()
    }

    fn clock(&self) -> Option<Clock> {
        self.data.times().map(|times| times.clock)
    }

    fn is_in_time_order(&self) -> bool {
        self.is_in_time_order
    }

    fn count(&self) -> usize {
        self.blocks.len()
    }

    fn read(&self, number: usize) -> Result<Block, StorageError> {
        let numbers = self.blocks[number].iter().copied();
        let times = numbers.clone().filter_map(|it| Some(self.data.times()?.values[it])).collect();
        Ok(Block { transactions: self.data.transactions().select(numbers), times })
    }
}

/// A disk in memory.
#[derive(Debug)]
pub struct FakeDisk {
    room: u64,
    written: AtomicU64,
}

impl FakeDisk {
    /// One that is full once so many bytes have been written.
    pub fn with_room(room: u64) -> Self {
        Self { room, written: AtomicU64::new(0) }
    }
}

impl Default for FakeDisk {
    fn default() -> Self {
        Self::with_room(u64::MAX)
    }
}

impl Disk for FakeDisk {
    fn shelf(&self) -> Result<Box<dyn Shelf + '_>, StorageError> {
        Ok(Box::new(FakeShelf { disk: self, words: Mutex::default() }))
    }

    fn written(&self) -> u64 {
        self.written.load(Relaxed)
    }
}

struct FakeShelf<'a> {
    disk: &'a FakeDisk,
    words: Mutex<Vec<u32>>,
}

impl Shelf for FakeShelf<'_> {
    fn put(&self, words: &[u32]) -> Result<Parcel, StorageError> {
        let bytes = size_of_val(words) as u64;
        if self.disk.written.fetch_add(bytes, Relaxed) + bytes > self.disk.room {
            return Err(StorageError("the disk is full".to_owned()));
        }
        let mut all = self.words.lock().expect("no holder panics");
        let place = all.len() as u64;
        all.extend_from_slice(words);
        Ok(Parcel { place, words: words.len() as u32, bytes: bytes as u32 })
    }

    fn get(&self, parcel: Parcel, words: &mut Vec<u32>) -> Result<(), StorageError> {
        let all = self.words.lock().expect("no holder panics");
        words.extend_from_slice(&all[parcel.place as usize..][..parcel.words as usize]);
        Ok(())
    }
}
