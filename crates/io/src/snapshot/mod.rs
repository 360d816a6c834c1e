//! The `.bkt` snapshot: a data set as a header and independent blocks of transactions, in a
//! [container](crate::container).
//!
//! The structs here are the file format, field by field. A change to one needs a new version.

mod decode;
mod encode;
mod in_place;
#[cfg(test)]
mod tests;

use basketry_model::Clock;
use serde::{Deserialize, Serialize};

pub(crate) use self::decode::read;
pub(crate) use self::encode::write;
pub(crate) use self::in_place::{InPlace, size};
use crate::container::{CatalogEntry, Packed, Signature};

/// The magic number is no text, and a transfer that changes line ends changes it.
const SIGNATURE: Signature = Signature { magic: *b"\x89BKT\r\n\x1a\n", version: 1 };

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    #[serde(borrow)]
    catalog: CatalogEntry<'a>,
    numbers: Vec<NumericEntry<'a>>,
    clock: ClockEntry,
    blocks: Vec<BlockEntry>,
}

#[derive(Serialize, Deserialize)]
struct NumericEntry<'a> {
    name: &'a str,
    values: u32,
    /// Whether each transaction has a value, so that the blocks do not say which have.
    is_dense: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum ClockEntry {
    None,
    Integer,
    Civil,
}

impl From<ClockEntry> for Option<Clock> {
    fn from(entry: ClockEntry) -> Self {
        match entry {
            ClockEntry::None => None,
            ClockEntry::Integer => Some(Clock::Integer),
            ClockEntry::Civil => Some(Clock::Civil),
        }
    }
}

/// The size of a block, from which its place in the whole is known before it is read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct BlockEntry {
    transactions: u32,
    items: u64,
}

#[derive(Serialize, Deserialize)]
struct Block<'a> {
    #[serde(borrow)]
    lengths: Packed<'a>,
    /// Ascending within each transaction, which proves cheaply that none is repeated.
    items: Packed<'a>,
    first_time: i64,
    /// How long after `first_time` each transaction is. Empty without a clock.
    delays: Packed<'a>,
    columns: Vec<Column<'a>>,
}

/// The values that one numeric attribute has in one block.
#[derive(Serialize, Deserialize)]
struct Column<'a> {
    /// Its place in [`Header::numbers`].
    numeric: u32,
    /// How many values it has in earlier blocks.
    earlier: u32,
    /// The transactions that have the values, from 0 in this block. Empty if it is dense.
    #[serde(borrow)]
    rows: Packed<'a>,
    /// Whether `values` are whole numbers, and not the bits of floats.
    is_whole: bool,
    values: Packed<'a>,
}
