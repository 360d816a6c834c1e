//! A data set in another format or layout, with an account of what that cannot hold.

mod arff;
mod csv;
mod fimi;
mod rows;
mod target;

use std::io::{self, BufWriter, Write};

use basketry_model::{Clock, Dataset, ItemId};

use self::rows::time_name;
pub use self::target::Target;
use super::cells::counted;
use crate::snapshot;

const BUFFER_SIZE: usize = 1 << 18;

/// A data set, and a target that can hold it.
///
/// ```
/// use basketry_io::{Conversion, Target};
///
/// let data = basketry_model::Dataset::from_baskets([vec!["jam", "tea"], vec!["tea"]]);
/// let mut text = Vec::new();
/// Conversion::new(&data, Target::OneHot)?.write(&mut text)?;
/// assert_eq!(text, b"jam,tea\n1,1\n0,1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Conversion<'a> {
    data: &'a Dataset,
    target: Target,
}

/// Why a data set cannot be converted. The message names the setting that helps.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConvertError(String);

impl<'a> Conversion<'a> {
    /// # Errors
    ///
    /// If `target` has no place for some of the items or numbers.
    pub fn new(data: &'a Dataset, target: Target) -> Result<Self, ConvertError> {
        let catalog = data.catalog();
        let has_columns = matches!(target, Target::Table | Target::Arff);
        let holds_numbers = has_columns
            || target == Target::Snapshot
            || (target == Target::Long && is_quantities(data));
        let breaks_lines = |&item: &ItemId| catalog.name(item).contains(['\n', '\r']);
        let problem = if data.memberships().is_some() {
            "fuzzy terms cannot be saved; convert the numbers that they come from".to_owned()
        } else if let Some(numeric) = data.numbers().first().filter(|_| !holds_numbers) {
            format!(
                "{target} has no place for numbers, such as {:?}; use --to table, arff or bkt, or \
                 give those columns to --categorical or --ignore",
                numeric.name
            )
        } else if has_columns
            && (target == Target::Table || data.is_table())
            && let Some(item) = catalog.ids().find(|&item| catalog.attribute_of(item).is_none())
        {
            format!("{:?} is not the value of a column; use --to one-hot", catalog.name(item))
        } else if target == Target::Fimi
            && let Some(item) = catalog.ids().find(breaks_lines)
        {
            format!(
                "fimi has no place for the line break in {:?}; use --to long",
                catalog.name(item)
            )
        } else {
            return Ok(Self { data, target });
        };
        Err(ConvertError(problem))
    }

    /// Writes the data set, and flushes `out`.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let out = &mut BufWriter::with_capacity(BUFFER_SIZE, out as &mut dyn Write);
        match self.target {
            Target::Snapshot => snapshot::write(self.data, out),
            Target::Fimi => fimi::write(self.data, out),
            Target::Arff => arff::write(self.data, out),
            Target::Baskets => csv::write_baskets(self.data, out),
            Target::Long => csv::write_long(self.data, out),
            Target::OneHot => csv::write_one_hot(self.data, out),
            Target::Table => csv::write_table(self.data, out),
        }?;
        out.flush()
    }

    /// What the target cannot hold, each as a phrase.
    pub fn losses(&self) -> Vec<String> {
        use Target::{Arff, Baskets, Fimi, Long, Snapshot, Table};
        let Self { data, target } = *self;
        let mut losses = Vec::new();
        let empty = empty_transactions(data);
        if empty > 0 && matches!(target, Baskets | Fimi | Long) {
            let empty = counted(empty, "empty transaction");
            losses.push(format!("{empty}, so supports will be higher (--to one-hot keeps them)"));
        }
        if data.times().is_some() && !self.keeps_times() {
            losses.push("the times (--to long keeps them)".to_owned());
        }
        if has_codes(data) && !matches!(target, Snapshot | Long) {
            losses.push("the codes behind the labels (--to long keeps them)".to_owned());
        }
        if !data.catalog().attributes().is_empty() && !matches!(target, Snapshot | Table | Arff) {
            losses.push("which items are values of one column (--to table keeps that)".to_owned());
        }
        losses
    }

    /// The arguments with which all that is written reads back as the same data.
    pub fn read_flags(&self) -> Vec<String> {
        let data = self.data;
        let words: &[&str] = match self.target {
            Target::Snapshot | Target::Fimi => return Vec::new(),
            Target::Arff if data.is_table() => &["--layout", "table"],
            Target::Arff => &[],
            Target::Baskets => &["--layout", "baskets", "--delimiter", ","],
            Target::Long if is_quantities(data) => &["--quantity", "quantity", "--fuzzy"],
            Target::Long if has_codes(data) => &["--item", "code", "--label", "item"],
            Target::Long => &[],
            Target::OneHot => &["--layout", "one-hot"],
            Target::Table => &["--layout", "table"],
        };
        let mut flags: Vec<_> = words.iter().map(|&word| word.to_owned()).collect();
        if self.target == Target::Table {
            flags.extend(csv::column_flags(data));
        }
        if self.keeps_times() {
            let name =
                if self.target == Target::Long { "time".to_owned() } else { time_name(data) };
            flags.extend(["--time".to_owned(), name]);
        }
        flags
    }

    fn keeps_times(&self) -> bool {
        self.data.times().is_some_and(|times| match self.target {
            Target::Baskets => false,
            Target::Fimi => times.clock == Clock::Integer,
            _ => true,
        })
    }
}

/// Whether there are only numbers, and each could be the quantity of an item that was sold.
fn is_quantities(data: &Dataset) -> bool {
    let mut values = data.numbers().iter().flat_map(|it| it.values.values());
    data.catalog().is_empty() && values.all(|&value| value > 0.0)
}

fn has_codes(data: &Dataset) -> bool {
    data.catalog().code(ItemId::new(0)).is_some()
}

fn empty_transactions(data: &Dataset) -> usize {
    let mut is_empty: Vec<_> = data.transactions().iter().map(<[_]>::is_empty).collect();
    let values = data.numbers().iter().flat_map(|it| it.values.iter());
    values.for_each(|(row, _)| is_empty[row as usize] = false);
    is_empty.into_iter().filter(|&is_empty| is_empty).count()
}
