//! Readers of transaction files and writers of mining results. A file's format and layout are told
//! from its content, and [`ReadOptions`] overrides what is told.
//!
//! ```
//! use basketry_io::{Loaded, ReadOptions, read};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("sales.csv");
//! std::fs::write(&path, "Order;Item\n1;tea\n2;tea\n1;jam\n")?;
//! let Loaded { dataset, reading } = read(&[path], &ReadOptions::default())?;
//!
//! assert_eq!((dataset.transactions().len(), dataset.catalog().len()), (2, 2));
//! assert!(reading.to_string().contains("long layout: id Order, item Item"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`read_within`] keeps on disk what does not fit in memory. Sorted results go out through
//! [`write()`], results as they are found through a [`Stream`], and transactions through a
//! [`Conversion`].

mod container;
mod lock;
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
    Conversion, ConvertError, Format, FormatError, Output, Stream, Target, counted, grouped,
    legend, printable, shell_word, write, write_inspection, write_table,
};
