//! Reading transactions from files.
//!
//! Three steps know nothing of each other: `text` turns bytes into batches of [`records`],
//! `plan` decides from the first of them what the columns mean, and an assembler in `layout`
//! turns batches into transactions. `pipeline` runs the first and the last in parallel.

mod dates;
mod dictionary;
mod error;
mod layout;
mod lists;
mod number;
mod options;
mod pipeline;
mod plan;
mod reading;
mod records;
#[cfg(test)]
mod tests;
mod text;

use std::path::PathBuf;

use basketry_model::Dataset;

use self::error::Problem;
pub use self::error::ReadError;
use self::layout::Assembly;
pub use self::lists::{read_memberships, read_weights};
pub use self::options::{Layout, ReadOptions};
pub use self::reading::Reading;
use self::text::TextFile;

/// Small enough that a block and the positions of its cells stay in a core's own cache.
const BLOCK_SIZE: usize = 60 << 10;

/// A data set, and how it was read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The transactions.
    pub dataset: Dataset,
    /// What was decided and what was left out on the way.
    pub reading: Reading,
}

/// Reads files as one data set; the path `-` is standard input.
///
/// The work is shared among the threads of the current rayon pool, and the result is the same
/// for any number of them.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("sales.csv");
/// std::fs::write(&path, "Order;Item\n1;tea\n2;tea\n1;jam\n")?;
/// let loaded = basketry_io::read(&[path], &basketry_io::ReadOptions::default())?;
/// assert_eq!(loaded.dataset.transactions().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(paths: &[PathBuf], options: &ReadOptions) -> Result<Loaded, ReadError> {
    read_in_blocks(paths, options, BLOCK_SIZE)
}

fn read_in_blocks(
    paths: &[PathBuf],
    options: &ReadOptions,
    block_size: usize,
) -> Result<Loaded, ReadError> {
    options.check()?;
    let mut assembly = Assembly::new(options)?;
    let mut reading = Reading::default();
    for path in paths {
        let name = text::name_of(path);
        let (file, sample) = TextFile::open(path, options).map_err(|why| why.in_file(&name))?;
        let Some(plan) = plan::choose(sample, &name, options)? else { continue };
        tracing::debug!(file = name, dialect = %file.dialect(), %plan, "reading");
        reading.add_file(format!("{}, {plan}", file.dialect()), plan.title_rows);
        assembly.add(file.into_blocks(plan.lines_before_data, block_size), &plan.shape)?;
    }
    match assembly.finish(&mut reading)? {
        Some(dataset) if !dataset.transactions().is_empty() => Ok(Loaded { dataset, reading }),
        _ => {
            let names: Vec<_> = paths.iter().map(|path| text::name_of(path)).collect();
            Err(Problem::NoTransactions(reading.omissions()).in_file(&names.join(", ")))
        }
    }
}
