//! Reading transactions from files.
//!
//! `input` opens a file and tells its format. Then three steps know nothing of each other: the
//! format's module turns bytes into batches of [`records`], `plan` decides from the first of them
//! what the columns mean, and an assembler in `layout` turns batches into transactions.
//! `pipeline` runs the first and the last in parallel, and `room` says when to spill.

// A format that is switched off leaves its errors and some shared parts unused.
#![cfg_attr(
    not(all(feature = "arrow", feature = "parquet", feature = "workbooks")),
    allow(dead_code)
)]

mod arff;
#[cfg(feature = "arrow")]
mod arrow;
mod cells;
mod dates;
mod dictionary;
mod error;
mod files;
#[cfg(any(feature = "parquet", feature = "workbooks"))]
mod guard;
mod input;
mod layout;
mod lists;
mod number;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod pipeline;
mod plan;
mod reading;
mod records;
mod room;
mod saved_rules;
mod snapshot;
mod spmf;
#[cfg(test)]
mod tests;
mod text;
#[cfg(any(feature = "arrow", feature = "parquet", feature = "workbooks"))]
mod typed;
#[cfg(feature = "workbooks")]
mod workbook;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use basketry_model::Dataset;

use self::error::Problem;
pub use self::error::ReadError;
pub use self::files::input_files;
use self::files::name_of;
use self::input::Content;
use self::layout::Assembly;
pub use self::lists::{read_memberships, read_weights};
pub use self::options::{Layout, ReadOptions};
use self::pipeline::Source;
pub(crate) use self::plan::MAX_CATEGORIES;
use self::plan::{Plan, Shape};
pub use self::reading::Reading;
use self::room::Room;
pub(crate) use self::room::Size;
pub use self::room::{Kept, Spilled};
pub use self::saved_rules::read_rules;
use self::text::Text;
use crate::{Memory, TempDisk};

/// Small enough that a block and the positions of its cells stay in a core's own cache.
const BLOCK_SIZE: usize = 60 << 10;

/// A data set, and how it was read.
#[derive(Clone, Debug)]
pub struct Loaded<D = Dataset> {
    /// The transactions.
    pub dataset: D,
    /// What was decided and what was left out on the way.
    pub reading: Reading,
}

impl Loaded<Kept> {
    /// What was read with no disk to spill to.
    fn into_held(self) -> Loaded {
        match self.dataset {
            Kept::Held(dataset) => Loaded { dataset, reading: self.reading },
            Kept::Spilled(_) => unreachable!("there was no disk"),
        }
    }
}

/// Reads files and folders as one data set; the path `-` is standard input.
///
/// The work is shared among the threads of the current rayon pool, and the result is the same
/// for any number of them. Data that the process has not the memory for is refused.
pub fn read(paths: &[PathBuf], options: &ReadOptions) -> Result<Loaded, ReadError> {
    read_in_blocks(paths, options, BLOCK_SIZE)
}

/// As [`read`], but transactions that could not be mined within `memory` are kept on disk, in
/// the system's folder for temporary files. Tables and numbers that do not fit are refused.
pub fn read_within(
    paths: &[PathBuf],
    options: &ReadOptions,
    memory: Memory,
) -> Result<Loaded<Kept>, ReadError> {
    read_into(Room::with_disk(memory, TempDisk::default()), paths, options, BLOCK_SIZE)
}

/// Reads Arrow batches of one schema, in any layout, as [`read`] does a Parquet file.
#[cfg(feature = "arrow")]
pub fn read_arrow(
    batches: &[arrow_array::RecordBatch],
    options: &ReadOptions,
) -> Result<Loaded, ReadError> {
    const NAME: &str = "the data frame";
    let mut loader = Loader::new(options, BLOCK_SIZE, Room::in_memory())?;
    loader.add_table(NAME, arrow::Frame(batches))?;
    loader.finish(|| NAME.to_owned()).map(Loaded::into_held)
}

fn read_in_blocks(
    paths: &[PathBuf],
    options: &ReadOptions,
    block_size: usize,
) -> Result<Loaded, ReadError> {
    read_into(Room::in_memory(), paths, options, block_size).map(Loaded::into_held)
}

fn read_into(
    room: Room,
    paths: &[PathBuf],
    options: &ReadOptions,
    block_size: usize,
) -> Result<Loaded<Kept>, ReadError> {
    let mut loader = Loader::new(options, block_size, room)?;
    let files = input_files(paths)?;
    loader.is_one_file = files.len() == 1;
    files.iter().try_for_each(|path| loader.add_file(path))?;
    loader.finish(|| Vec::from_iter(paths.iter().map(|path| name_of(path))).join(", "))
}

/// A data set that is being read, one file after another.
struct Loader<'a> {
    options: &'a ReadOptions,
    block_size: usize,
    /// How many have been opened.
    files: usize,
    is_one_file: bool,
    assembly: Assembly,
    snapshot: Option<Kept>,
    reading: Reading,
}

impl<'a> Loader<'a> {
    fn new(options: &'a ReadOptions, block_size: usize, room: Room) -> Result<Self, ReadError> {
        options.check()?;
        let (assembly, reading) = (Assembly::new(options, room)?, Reading::default());
        Ok(Self {
            options,
            block_size,
            files: 0,
            is_one_file: true,
            assembly,
            snapshot: None,
            reading,
        })
    }

    /// `name` gives what a message calls all that was read.
    fn finish(mut self, name: impl FnOnce() -> String) -> Result<Loaded<Kept>, ReadError> {
        let is_empty = |kept: &Kept| matches!(kept, Kept::Held(it) if it.transactions().is_empty());
        match self.assembly.finish(&mut self.reading)?.or(self.snapshot) {
            Some(dataset) if !is_empty(&dataset) => Ok(Loaded { dataset, reading: self.reading }),
            _ => Err(Problem::NoTransactions(self.reading.omissions()).in_file(&name())),
        }
    }

    fn add_file(&mut self, path: &Path) -> Result<(), ReadError> {
        let name = &name_of(path);
        let content = Content::open(path, self.options).map_err(|why| why.in_file(name))?;
        if self.options.sheet.is_some() && !matches!(content, Content::Workbook(_)) {
            return Err(Problem::SheetWithoutWorkbook.in_file(name));
        }
        self.files += 1;
        match content {
            #[cfg(not(feature = "parquet"))]
            Content::Parquet(_) => Err(Problem::Feature("parquet").in_file(name)),
            #[cfg(feature = "parquet")]
            Content::Parquet(input) => {
                let file =
                    input.into_whole(&self.assembly.room).and_then(parquet::ParquetFile::open);
                self.add_table(name, file.map_err(|why| why.in_file(name))?)
            }

            #[cfg(not(feature = "workbooks"))]
            Content::Workbook(_) => Err(Problem::Feature("workbooks").in_file(name)),
            #[cfg(feature = "workbooks")]
            Content::Workbook(input) => {
                let sheet = workbook::Sheet::open(input, self.options.sheet.as_deref());
                self.add_table(name, sheet.map_err(|why| why.in_file(name))?)
            }

            Content::Snapshot(input) => {
                let loaded =
                    snapshot::load(input, self.is_one_file, self.options, &self.assembly.room);
                self.snapshot = Some(loaded.map_err(|why| why.in_file(name))?);
                self.reading.add_file("snapshot".to_owned(), 0);
                Ok(())
            }

            Content::Text(text) => {
                let encoding = text.encoding();
                self.add_text(name, text)?;
                self.reading.add_encoding(encoding());
                Ok(())
            }
        }
    }

    fn add_text(&mut self, name: &str, mut text: Text) -> Result<(), ReadError> {
        if arff::is_arff(&mut text).map_err(|why| why.in_file(name))? {
            let (plan, source) = arff::open(text, self.options, self.block_size)?;
            return self.add_planned("ARFF", &plan, source, false);
        }
        if spmf::is_spmf(&text, self.options).map_err(|why| why.in_file(name))? {
            let (plan, source) = spmf::open(text, self.options, self.block_size)?;
            return self.add_planned("SPMF", &plan, source, false);
        }
        let (file, sample) = text.delimited(self.options).map_err(|why| why.in_file(name))?;
        let (dialect, drops_totals) = (file.dialect(), plan::totals_stand_out(&sample));
        let Some(plan) = plan::choose(sample, name, self.options)? else { return Ok(()) };
        let source = file.into_blocks(plan.lines_before_data, self.block_size);
        self.add_planned(dialect, &plan, source, drops_totals)
    }

    fn add_planned(
        &mut self,
        format: impl Display,
        plan: &Plan,
        source: impl Source,
        drops_totals: bool,
    ) -> Result<(), ReadError> {
        tracing::debug!(file = source.origin().file, %format, %plan, "reading");
        self.reading.add_file(format!("{format}, {plan}"), plan.title_rows);
        if let Shape::Long(columns) = &plan.shape {
            self.reading.hints.clone_from(&columns.hints);
        }
        self.assembly.add(source, &plan.shape, drops_totals)
    }
}
