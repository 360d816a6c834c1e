//! Finds the header under any titles, and columns by name, by number or by what they hold.

use super::sample::{Sample, SampleRow, is_number, same_name};
use crate::read::ReadOptions;
use crate::read::dates::is_date;
use crate::read::error::Problem;

/// The most rows of titles above a header whose names are not known beforehand.
const MAX_TITLES: usize = 10;
/// The most columns that a message lists.
const MAX_LISTED: usize = 40;

/// What a column's name says that it holds: one of some stems, then one of some endings.
pub(super) struct Role(&'static [&'static str], &'static [&'static str]);

const NUMBERED: &[&str] = &["", "id", "no", "nr", "num", "number"];
pub(super) const ID: Role =
    Role(&["transaction", "invoice", "order", "basket", "receipt", "tid"], NUMBERED);
pub(super) const ITEM: Role = Role(
    &["item", "product", "article", "sku", "stockcode"],
    &["", "id", "no", "nr", "number", "code", "name", "description"],
);
pub(super) const TIME: Role = Role(&["date", "time", "datetime", "timestamp", "day"], &[""]);
const CUSTOMER: Role = Role(&["customer", "member", "user", "client"], NUMBERED);

impl Role {
    fn fits(&self, name: &str) -> bool {
        let letters = name.to_lowercase().replace(|mark: char| !mark.is_alphanumeric(), "");
        self.0.iter().filter_map(|stem| letters.strip_prefix(stem)).any(|end| self.1.contains(&end))
    }
}

/// The names of a file's columns, and the sampled rows below them.
pub(super) struct Header<'a> {
    /// `c1`, `c2`… when the file has no header.
    pub(super) names: Vec<String>,
    pub(super) data: &'a [SampleRow],
    pub(super) title_rows: usize,
    pub(super) lines_before_data: u32,
}

impl<'a> Header<'a> {
    /// The header of a sample that has rows.
    pub(super) fn find(sample: &'a Sample, options: &ReadOptions) -> Self {
        let title_rows =
            sample.row_with_columns(options).unwrap_or_else(|| titles(sample, options));
        let first = &sample.rows[title_rows];
        let (names, data, lines_before_data) = if options.no_header {
            let names = (1..=first.cells.len()).map(|number| format!("c{number}")).collect();
            (names, &sample.rows[title_rows..], first.lines.start)
        } else {
            (first.cells.clone(), &sample.rows[title_rows + 1..], first.lines.end)
        };
        Self { names, data, title_rows, lines_before_data }
    }

    /// The column that `flag` gives as `name`.
    pub(super) fn column(&self, flag: &'static str, name: &str) -> Result<usize, Problem> {
        let mut named = self.columns(|column| self.names[column] == name);
        if named.is_empty() {
            named = self.columns(|column| same_name(&self.names[column], name));
        }
        let number = name.trim().parse().ok().filter(|n| (1..=self.names.len()).contains(n));
        let (name, columns) = (name.to_owned(), self.listing());
        match (number, &named[..]) {
            (Some(number), _) => Ok(number - 1),
            (None, &[column]) => Ok(column),
            (None, []) => Err(Problem::NoSuchColumn { flag, name, columns }),
            (None, _) => Err(Problem::RepeatedColumn { flag, name, columns }),
        }
    }

    pub(super) fn named_like(&self, role: &Role) -> Vec<usize> {
        self.columns(|column| role.fits(&self.names[column]))
    }

    /// The columns in which most values pass `test`.
    pub(super) fn holding(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        self.columns(|column| {
            let values = self.data.iter().map(|row| row.cell(column)).filter(|v| !v.is_empty());
            values.clone().filter(|value| test(value)).count() * 2 > values.count()
        })
    }

    fn columns(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.names.len()).filter(|&column| test(column)).collect()
    }

    /// Whether it is the header of a long file, even if it leaves a choice of columns.
    pub(super) fn names_id_and_item(&self) -> bool {
        !self.named_like(&ID).is_empty() && !self.named_like(&ITEM).is_empty()
    }

    /// The columns with their numbers, for a message.
    pub(super) fn listing(&self) -> String {
        let listed = self.names.iter().zip(1..=MAX_LISTED);
        let listed: Vec<_> = listed.map(|(name, number)| format!("{number} {name:?}")).collect();
        match self.names.len() - listed.len() {
            0 => listed.join(", "),
            others => format!("{} and {others} more", listed.join(", ")),
        }
    }

    /// The refusal to guess, with the likeliest settings.
    pub(super) fn ambiguity(&self, doubt: &'static str, options: &ReadOptions) -> Problem {
        let first = |columns: Vec<usize>| columns.first().map(|&column| self.argument(column));
        let visit = || {
            let customer = first(self.named_like(&CUSTOMER))?;
            let date = first(self.holding(is_date));
            Some(date.map_or_else(|| customer.clone(), |date| format!("{customer},{date}")))
        };
        let given = |names: &[String]| {
            let columns = names.iter().filter_map(|name| self.column("", name).ok());
            columns.map(|column| self.argument(column)).reduce(|one, next| one + "," + &next)
        };
        let id = given(&options.id).or_else(|| first(self.named_like(&ID))).or_else(visit);
        let item = given(options.item.as_slice()).or_else(|| first(self.named_like(&ITEM)));
        let is_data = options.no_header || self.names.iter().any(|name| is_number(name));
        let mut advice = format!(
            "If a row is one item of a transaction, give {}--id {} --item {}",
            if is_data { "--no-header " } else { "" },
            id.as_deref().unwrap_or("COL"),
            item.as_deref().unwrap_or("COL"),
        );
        if options.layout.is_none() && options.columns().next().is_none() {
            advice += "\nIf a row is a transaction and every cell an item, give --layout baskets";
        }
        Problem::AmbiguousLayout { doubt, columns: self.listing(), advice }
    }

    /// A column as it can be typed in a shell.
    fn argument(&self, column: usize) -> String {
        let name = &self.names[column];
        let only = |marks: &str| name.chars().all(|c| c.is_alphanumeric() || marks.contains(c));
        if name.is_empty() || is_number(name) || !only("_-. ") {
            (column + 1).to_string()
        } else if name.contains(' ') {
            format!("'{name}'")
        } else {
            name.clone()
        }
    }
}

/// The rows at the top that are much emptier than the table below, and do not begin like data.
fn titles(sample: &Sample, options: &ReadOptions) -> usize {
    let (width, _) = sample.commonest(|row| row.cells.len());
    let is_title = |row: &SampleRow| {
        let values = row.values().count();
        // With no header to follow it, a row of the table's width is likelier to be data.
        let is_padded = row.cells.len() == width;
        let most = if is_padded && options.no_header { 1 } else { width / 2 };
        let is_sparse = values <= most && !(is_padded && row.cell(0).is_empty());
        is_sparse && !is_number(row.cell(0)) && !is_date(row.cell(0))
    };
    let names_both =
        |row: &SampleRow| [ID, ITEM].iter().all(|role| row.values().any(|name| role.fits(name)));
    let top = &sample.rows[..sample.rows.len().min(MAX_TITLES + 1)];
    let named = top.iter().position(|row| row.cells.len() == width && names_both(row));
    named.or_else(|| top.iter().position(|row| !is_title(row))).unwrap_or(0)
}
