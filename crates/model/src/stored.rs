//! Transactions that are not in memory, and room to put rows aside. Whoever has the files
//! implements these, so that miners can work from disk and still know nothing of it.

use std::fmt::Debug;
use std::sync::Arc;

use crate::{Catalog, Clock, Time, Transactions};

/// A data set that can be read again and again, a block at a time and by many threads at once.
pub trait Blocks: Debug + Send + Sync {
    /// The names of the items.
    fn catalog(&self) -> &Arc<Catalog>;

    /// What its times mean, if it has any.
    fn clock(&self) -> Option<Clock>;

    /// Whether its times never fall, from the first block to the last.
    fn is_in_time_order(&self) -> bool;

    /// The number of blocks.
    fn count(&self) -> usize;

    /// One block.
    fn read(&self, number: usize) -> Result<Block, StorageError>;
}

/// Some of a data set's transactions, in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Their items.
    pub transactions: Transactions,
    /// One for each transaction, or none at all.
    pub times: Vec<Time>,
}

/// Somewhere to put what does not fit in memory.
pub trait Disk: Debug + Send + Sync {
    /// An empty shelf. Its room is given back when it is dropped.
    fn shelf(&self) -> Result<Box<dyn Shelf + '_>, StorageError>;

    /// The bytes that have been put on its shelves so far.
    fn written(&self) -> u64;
}

/// Holds parcels of numbers, which many threads may put and get at once.
pub trait Shelf: Send + Sync {
    /// Puts `words` aside.
    fn put(&self, words: &[u32]) -> Result<Parcel, StorageError>;

    /// Appends the words of `parcel` to `words`.
    fn get(&self, parcel: Parcel, words: &mut Vec<u32>) -> Result<(), StorageError>;
}

/// What a [`Shelf`] needs to find some words again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parcel {
    /// Where they are, in the shelf's own terms.
    pub place: u64,
    /// How many they are.
    pub words: u32,
    /// The bytes that they take there.
    pub bytes: u32,
}

/// A failure to read or write outside memory, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StorageError(pub String);
