//! The output formats and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

/// A way to write results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns of rounded numbers, for people.
    Table,
    /// A header and a line for each result. An itemset is one cell, `{Bread, Coffee}`, with a
    /// backslash before a comma, brace or backslash in a name.
    Csv,
    /// A JSON object on each line. Itemsets are lists, and a non-finite number is `null`.
    Jsonl,
    /// Typed columns. Itemsets are lists of strings.
    Parquet,
    /// An `AssociationModel` of PMML 4.4, which has no place for indirect associations.
    Pmml,
    /// A page for people, which `basketry-report` writes.
    Html,
    /// `1 5 9 (42)`: an itemset and its count. So that a name is always one word, blanks, control
    /// characters and `%` are percent-encoded as in a URL: `Hot%20chocolate`.
    Fimi,
    /// Saved rules, which [`read_rules`](crate::read_rules) reads back.
    Bkr,
    /// The number of results alone.
    Count,
}

impl Format {
    const ALL: [Self; 9] = [
        Self::Table,
        Self::Csv,
        Self::Jsonl,
        Self::Parquet,
        Self::Pmml,
        Self::Html,
        Self::Fimi,
        Self::Bkr,
        Self::Count,
    ];

    /// The format that a file's extension stands for, in any letter case.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "parquet" => Some(Self::Parquet),
            "pmml" => Some(Self::Pmml),
            "html" | "htm" => Some(Self::Html),
            "fimi" | "dat" => Some(Self::Fimi),
            "bkr" => Some(Self::Bkr),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
            Self::Parquet => "parquet",
            Self::Pmml => "pmml",
            Self::Html => "html",
            Self::Fimi => "fimi",
            Self::Bkr => "bkr",
            Self::Count => "count",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        let named = |format: &Self| format.name().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(named).ok_or_else(|| FormatError(text.to_owned()))
    }
}

/// Text that names no [`Format`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a format: choose from {names}", names = Format::ALL.map(Format::name).join(", "))]
pub struct FormatError(String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_is_known_by_name_or_extension() {
        for format in Format::ALL {
            assert_eq!(format.to_string().to_uppercase().parse(), Ok(format));
        }
        assert_eq!(
            "xml".parse::<Format>().unwrap_err().to_string(),
            "\"xml\" is not a format: choose from table, csv, jsonl, parquet, pmml, html, fimi, bkr, count"
        );
        assert_eq!(Format::from_path(Path::new("out/Rules.CSV")), Some(Format::Csv));
        assert_eq!(Format::from_path(Path::new("rules.csv.gz")), None);
    }
}
