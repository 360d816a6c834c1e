//! The names of a file's columns, and the checks on a row that need no more than those.

use super::header::Header;
use super::sample::SampleRow;
use crate::read::cells::is_total;
use crate::read::error::{Excerpt, Problem, ReadError};
use crate::read::records::Record;

#[derive(Clone)]
pub(in crate::read) struct Names {
    names: Vec<String>,
    pub(super) has_header: bool,
    /// Whether "Total" is a value like any other, since rows with it come before the last.
    keeps_totals: bool,
    /// Whether a row that spells the names is the header over again, rather than data.
    may_recur: bool,
}

impl Names {
    pub(super) fn of(header: &Header<'_>) -> Self {
        let keeps_totals = header.data.iter().any(SampleRow::is_total);
        Self {
            names: header.names.clone(),
            has_header: header.is_in_file,
            keeps_totals,
            may_recur: header.is_in_file,
        }
    }

    /// Takes every row for data, as in a format that has no place for totals or another header.
    pub(in crate::read) fn keep_all_rows(&mut self) {
        (self.keeps_totals, self.may_recur) = (true, false);
    }

    /// Whether `record` has a cell for each column. One that has not must be blank.
    #[inline]
    pub(in crate::read) fn fit(&self, record: &Record<'_>) -> Result<bool, ReadError> {
        let (expected, found) = (self.names.len(), record.len());
        if found == expected || record.is_blank() {
            return Ok(found == expected);
        }
        let cells: Vec<_> = record.cells().map(|cell| cell.trimmed()).collect();
        let row = Excerpt::new(cells.join(&b" | "[..]));
        Err(Problem::CellCount { expected, found, row }.on_line(record.lines.start))
    }

    /// Whether `record` has the header over again in `columns`, as where files have been joined.
    #[inline]
    pub(in crate::read) fn recur(
        &self,
        record: &Record<'_>,
        columns: impl IntoIterator<Item = usize>,
    ) -> bool {
        self.may_recur
            && columns.into_iter().all(|column| {
                let cell = record.cell(column).trimmed();
                let cell = cell.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(cell);
                cell.eq_ignore_ascii_case(self.names[column].as_bytes())
            })
    }

    /// Whether all of `record` is the header over again.
    #[inline]
    pub(in crate::read) fn is_repeated(&self, record: &Record<'_>) -> bool {
        record.len() == self.names.len() && self.recur(record, 0..record.len())
    }

    /// Whether `record` sums up the rows above it.
    #[inline]
    pub(in crate::read) fn is_total(&self, record: &Record<'_>) -> bool {
        !self.keeps_totals && is_total(record.cells().map(|cell| cell.trimmed()))
    }

    /// An error in these columns, on a line of a batch.
    #[cold]
    pub(in crate::read) fn locate(&self, problem: Problem, line: u32, at: &[usize]) -> ReadError {
        problem.on_line(line).in_column(&self.describe(at))
    }

    /// Columns as a message shows them.
    pub(super) fn describe(&self, columns: &[usize]) -> String {
        let name = |&column: &usize| match self.names.get(column).map_or("", String::as_str) {
            "" => (column + 1).to_string(),
            name => name.replace(char::is_control, " "),
        };
        columns.iter().map(name).collect::<Vec<_>>().join(" + ")
    }

    /// Each role that some columns have, as `, time Date + Hour`.
    pub(super) fn roles(&self, roles: &[(&str, &[usize])]) -> String {
        let taken = roles.iter().filter(|(_, columns)| !columns.is_empty());
        taken.map(|(role, columns)| format!(", {role} {}", self.describe(columns))).collect()
    }
}
