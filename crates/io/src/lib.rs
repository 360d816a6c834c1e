//! Readers of transaction files and writers of mining results.

mod write;

pub use write::{Format, FormatError, Output, Stream, write, write_table};
