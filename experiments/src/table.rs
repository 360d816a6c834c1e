//! The figures of an experiment, and their spelling as Markdown and CSV.

use std::fmt;
use std::path::Path;

use anyhow::Result;

use crate::plot::Plot;

/// Rows in named groups. Each begins with its group, and then has only numbers.
pub(crate) struct Table {
    /// The stem of its files, and its marker in the docs.
    pub(crate) name: &'static str,
    pub(crate) columns: Vec<&'static str>,
    pub(crate) rows: Vec<Line>,
    pub(crate) plot: Option<Plot>,
}

pub(crate) struct Line {
    pub(crate) group: String,
    pub(crate) numbers: Vec<f64>,
}

impl Table {
    /// A table with the columns of `parts`, one after the other.
    pub(crate) fn new(name: &'static str, parts: &[&[&'static str]]) -> Self {
        Self { name, columns: parts.concat(), rows: Vec::new(), plot: None }
    }

    pub(crate) fn with_plot(self, plot: Plot) -> Self {
        Self { plot: Some(plot), ..self }
    }

    pub(crate) fn push(&mut self, group: impl Into<String>, parts: &[&[f64]]) {
        let numbers = parts.concat();
        assert_eq!(1 + numbers.len(), self.columns.len(), "a row of {} fills it", self.name);
        self.rows.push(Line { group: group.into(), numbers });
    }

    pub(crate) fn markdown(&self) -> String {
        let mut text = format!("| {} |\n", self.columns.join(" | "));
        text += &format!("| --- |{}\n", " ---: |".repeat(self.columns.len() - 1));
        for row in &self.rows {
            text += &format!("| {} |\n", row.cells().join(" | "));
        }
        text
    }

    pub(crate) fn write_csv(&self, path: &Path) -> Result<()> {
        let mut csv = csv::Writer::from_path(path)?;
        csv.write_record(&self.columns)?;
        self.rows.iter().try_for_each(|row| csv.write_record(row.cells()))?;
        Ok(csv.flush()?)
    }
}

impl Line {
    fn cells(&self) -> Vec<String> {
        let numbers = self.numbers.iter().map(|&number| Rounded(number).to_string());
        [self.group.clone()].into_iter().chain(numbers).collect()
    }
}

/// A number to three digits, or to all of its whole part. One that does not exist is blank.
pub(crate) struct Rounded(pub(crate) f64);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_nan() {
            return Ok(());
        }
        let scale = 10f64.powf((2.0 - self.0.abs().log10().floor()).clamp(0.0, 9.0));
        ((self.0 * scale).round() / scale).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measurements_are_rounded_and_counts_are_not() {
        let mut table = Table::new("t", &[&["Data"], &["a", "b", "c", "d"]]);
        table.push("T5", &[&[0.012_345, 27_532.0], &[0.0, f64::NAN]]);
        assert_eq!(table.markdown().lines().last(), Some("| T5 | 0.0123 | 27532 | 0 |  |"));
    }
}
