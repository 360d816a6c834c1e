//! The first rows of a file, in whatever format.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::read::cells::is_total;
use crate::read::{ReadError, ReadOptions};

/// The first rows that are not blank.
pub(in crate::read) struct Sample {
    pub(in crate::read) rows: Vec<SampleRow>,
    /// What is wrong with the file's beginning, if anything is.
    pub(in crate::read) fault: Option<ReadError>,
    /// Whether cells are words between blanks.
    pub(in crate::read) is_words: bool,
    /// Whether the file also has FIMI's extension.
    pub(in crate::read) is_fimi: bool,
    /// Whether the format itself says that the first row names the columns.
    pub(in crate::read) has_names: bool,
}

#[derive(Clone)]
pub(in crate::read) struct SampleRow {
    /// Trimmed.
    pub(in crate::read) cells: Vec<String>,
    /// Counted from 0.
    pub(in crate::read) lines: Range<u32>,
}

impl Sample {
    /// The sample of a format that marks off its cells itself.
    pub(in crate::read) fn of(rows: Vec<SampleRow>) -> Self {
        Self { rows, fault: None, is_words: false, is_fimi: false, has_names: false }
    }

    /// The value that `measure` has most often, the greater of a tie, and how often.
    pub(in crate::read) fn commonest(&self, measure: fn(&SampleRow) -> usize) -> (usize, usize) {
        commonest(&self.rows, measure)
    }

    /// The rows, without a last one of totals.
    pub(super) fn above_total(&self) -> &[SampleRow] {
        match &self.rows[..] {
            [rows @ .., last] if last.is_total() => rows,
            rows => rows,
        }
    }

    /// The first row that has every column that `options` give by name, if they give any.
    pub(in crate::read) fn row_with_columns(&self, options: &ReadOptions) -> Option<usize> {
        if self.has_names {
            return Some(0);
        }
        let names = options.columns().map(|(_, name)| name);
        let names: Vec<_> = names.filter(|name| !is_number(name) && !options.no_header).collect();
        let has = |row: &SampleRow, name| row.cells.iter().any(|cell| same_name(cell, name));
        let is_header = |row| !names.is_empty() && names.iter().all(|name| has(row, name));
        self.rows.iter().position(is_header)
    }
}

impl SampleRow {
    /// The cells that are not empty.
    pub(super) fn values(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub(super) fn is_total(&self) -> bool {
        is_total(self.cells.iter().map(String::as_bytes))
    }

    /// A cell, or nothing if the row is too short.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

pub(super) fn commonest(rows: &[SampleRow], measure: fn(&SampleRow) -> usize) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    rows.iter().for_each(|row| *counts.entry(measure(row)).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, rows)| rows).unwrap_or_default()
}

pub(super) fn same_name(cell: &str, name: &str) -> bool {
    cell.to_lowercase() == name.trim().to_lowercase()
}

pub(super) fn is_number(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.,".contains(&byte))
}
