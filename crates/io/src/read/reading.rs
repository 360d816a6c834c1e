//! The account of how the input was read.

use std::fmt;

/// How the input was read, and which rows were left out and why. It displays as a few lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Each distinct way in which a file was read.
    manners: Vec<String>,
    /// The encodings of the files that were not in UTF-8.
    encodings: Vec<&'static str>,
    pub(super) time_format: Option<String>,
    /// What became of the columns of a table.
    pub(super) columns: Option<String>,
    pub(super) left_out: LeftOut,
    pub(super) hints: Vec<String>,
    pub(super) has_text_items: bool,
}

/// The number of rows left out, for each reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct LeftOut {
    pub(super) titles: u64,
    pub(super) headers: u64,
    pub(super) totals: u64,
    pub(super) no_id: u64,
    pub(super) no_item: u64,
    pub(super) no_quantity: u64,
    pub(super) returns: u64,
}

impl std::ops::AddAssign for LeftOut {
    fn add_assign(&mut self, other: Self) {
        self.titles += other.titles;
        self.headers += other.headers;
        self.totals += other.totals;
        self.no_id += other.no_id;
        self.no_item += other.no_item;
        self.no_quantity += other.no_quantity;
        self.returns += other.returns;
    }
}

impl Reading {
    /// Whether the items came from a column whose type is text, so that `7` among them is no number.
    pub fn has_text_items(&self) -> bool {
        self.has_text_items
    }

    /// How the times were read, such as `day first`, if there were any.
    pub fn time_format(&self) -> Option<&str> {
        self.time_format.as_deref()
    }

    pub(super) fn add_file(&mut self, manner: String, title_rows: usize) {
        self.left_out.titles += title_rows as u64;
        if !self.manners.contains(&manner) {
            self.manners.push(manner);
        }
    }

    pub(super) fn add_encoding(&mut self, encoding: Option<&'static str>) {
        self.encodings.extend(encoding.filter(|name| !self.encodings.contains(name)));
    }

    /// The rows that were left out, if any were.
    pub(super) fn omissions(&self) -> Option<String> {
        let LeftOut { titles, headers, totals, no_id, no_item, no_quantity, returns } =
            self.left_out;
        let reasons = [
            (titles, "of titles"),
            (headers, "repeating the header"),
            (totals, "of totals"),
            (no_id, "with no id"),
            (no_item, "with no item"),
            (no_quantity, "with no quantity"),
            (returns, "of returns (a quantity of 0 or less)"),
        ];
        let parts: Vec<String> = reasons
            .iter()
            .filter(|&&(rows, _)| rows > 0)
            .map(|&(rows, why)| format!("{rows} {} {why}", if rows == 1 { "row" } else { "rows" }))
            .collect();
        (!parts.is_empty()).then(|| format!("left out {}", parts.join(", ")))
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.manners.join("; "))?;
        if let Some(format) = &self.time_format {
            write!(f, " ({format})")?;
        }
        if !self.encodings.is_empty() {
            write!(f, "\nEncoding: {}", self.encodings.join(", "))?;
        }
        self.omissions().map_or(Ok(()), |omissions| write!(f, "\n{omissions}"))?;
        if !self.hints.is_empty() {
            write!(f, "\nUnused columns: {}", self.hints.join("; "))?;
        }
        self.columns.iter().try_for_each(|columns| write!(f, "\nColumns: {columns}"))
    }
}
