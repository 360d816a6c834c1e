//! The `.bkr` file: rules with all that their measures are worked out from, as a header and
//! blocks in a [container](crate::container).
//!
//! The structs here are the file format, field by field. A change to one needs a new version.

mod decode;
mod encode;
#[cfg(test)]
mod tests;

use basketry_model::Measure;
use serde::{Deserialize, Serialize};

pub(crate) use self::decode::read;
pub(crate) use self::encode::write;
use crate::container::{CatalogEntry, Packed, Signature};

const SIGNATURE: Signature = Signature { magic: *b"\x89BKR\r\n\x1a\n", version: 1 };

/// Finds a measure by its name. A file holds only the names of its columns.
pub type MeasureLookup = fn(&str) -> Option<&'static Measure>;

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    #[serde(borrow)]
    catalog: CatalogEntry<'a>,
    /// For each attribute, the corners of each of its terms, or nothing.
    shapes: Vec<Vec<[f64; 4]>>,
    /// One for each name.
    weights: Option<Vec<f64>>,
    transactions: u32,
    axis: Option<AxisEntry<'a>>,
    columns: Vec<&'a str>,
    blocks: u32,
}

/// The arguments of [`Axis::spanning`](basketry_model::Axis::spanning).
#[derive(Serialize, Deserialize)]
struct AxisEntry<'a> {
    granularity: &'a str,
    first: i64,
    last: i64,
}

#[derive(Serialize, Deserialize)]
struct Block<'a> {
    /// Two for each rule: the antecedent's and the consequent's.
    #[serde(borrow)]
    lengths: Packed<'a>,
    /// Ascending within each side.
    items: Packed<'a>,
    /// Three for each rule: its own, the antecedent's and the consequent's.
    counts: Counts<'a>,
    /// With an axis, three for each rule: its first and last granules, and their transactions.
    periods: Packed<'a>,
    /// With an axis, one for each rule.
    overall_counts: Counts<'a>,
}

#[derive(Serialize, Deserialize)]
struct Counts<'a> {
    /// Whether `values` are whole numbers, and not the bits of floats.
    is_whole: bool,
    #[serde(borrow)]
    values: Packed<'a>,
}
