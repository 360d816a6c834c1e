//! What a data set can be converted to.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use basketry_model::Dataset;

use super::{ConvertError, empty_transactions, is_quantities};

/// A format for a whole data set, or a layout of CSV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A `.bkt` snapshot, which holds everything and loads fastest.
    Snapshot,
    /// A line of numbers for each transaction. Other names are declared in SPMF's `@ITEM` lines.
    Fimi,
    /// WEKA's format: dense for a table, and sparse for baskets.
    Arff,
    /// CSV with a row for each transaction and an item in each cell.
    Baskets,
    /// CSV with a row for each item of each transaction.
    Long,
    /// CSV with a column of 0 and 1 for each item.
    OneHot,
    /// CSV with a column for each attribute.
    Table,
}

impl Target {
    const ALL: [Self; 7] = [
        Self::Snapshot,
        Self::Fimi,
        Self::Arff,
        Self::Baskets,
        Self::Long,
        Self::OneHot,
        Self::Table,
    ];

    /// The target that a file's extension stands for, in any letter case. `.csv` has several.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "bkt" => Some(Self::Snapshot),
            "dat" | "fimi" => Some(Self::Fimi),
            "arff" => Some(Self::Arff),
            _ => None,
        }
    }

    /// The layout of CSV that holds the most of `data`.
    pub fn csv_for(data: &Dataset) -> Self {
        let is_sparse = data.numbers().iter().all(|it| it.values.transactions().is_some());
        let is_sales = !data.is_table() || (is_sparse && is_quantities(data));
        if is_sales && empty_transactions(data) == 0 {
            Self::Long
        } else if data.is_table() {
            Self::Table
        } else {
            Self::OneHot
        }
    }

    /// Whether this is a layout of CSV.
    pub fn is_csv(self) -> bool {
        !matches!(self, Self::Snapshot | Self::Fimi | Self::Arff)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Snapshot => "bkt",
            Self::Fimi => "fimi",
            Self::Arff => "arff",
            Self::Baskets => "baskets",
            Self::Long => "long",
            Self::OneHot => "one-hot",
            Self::Table => "table",
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Target {
    type Err = ConvertError;

    fn from_str(text: &str) -> Result<Self, ConvertError> {
        let named = |target: &Self| target.name().eq_ignore_ascii_case(text.trim());
        let unknown =
            || ConvertError(format!("choose from {}", Self::ALL.map(Self::name).join(", ")));
        Self::ALL.into_iter().find(named).ok_or_else(unknown)
    }
}
