//! Readers of transaction files and writers of mining results.

mod container;
mod memory;
mod positional;
mod read;
mod saved_rules;
mod snapshot;
mod temp_disk;
mod write;

pub use container::{pack_words, unpack_words};
pub use memory::{Memory, MemoryError};
#[cfg(feature = "arrow")]
pub use read::read_arrow;
pub use read::{
    Kept, Layout, Loaded, ReadError, ReadOptions, Reading, Spilled, input_files, read,
    read_memberships, read_rules, read_weights, read_within,
};
pub use saved_rules::MeasureLookup;
pub use temp_disk::TempDisk;
pub use write::{
    Conversion, ConvertError, Target, counted, grouped, printable, shell_word, write_inspection,
};

pub use write::{Format, FormatError, Output, Stream, legend, write, write_table};
