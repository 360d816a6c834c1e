//! Readers of transaction files and writers of mining results.

mod container;
mod memory;
mod read;
mod saved_rules;
mod snapshot;
mod write;

pub use memory::Memory;
#[cfg(feature = "arrow")]
pub use read::read_arrow;
pub use read::{
    Layout, Loaded, ReadError, ReadOptions, Reading, input_files, read, read_memberships,
    read_rules, read_weights,
};
pub use saved_rules::MeasureLookup;
pub use write::{
    Conversion, ConvertError, Target, counted, grouped, printable, shell_word, write_inspection,
};

pub use write::{Format, FormatError, Output, Stream, legend, write, write_table};
