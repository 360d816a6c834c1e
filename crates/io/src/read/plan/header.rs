//! Finds the header under any titles, and columns by name, by number or by what they hold.

use hashbrown::HashSet;

use super::sample::{Sample, SampleRow, is_number, same_name};
use crate::read::ReadOptions;
use crate::read::dates::{is_date, is_time_of_day};
use crate::read::error::{Excerpt, Problem};
use crate::read::number::{Decimal, is_missing};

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
pub(super) const BASKET: Role =
    Role(&["items", "products", "articles", "itemset", "itemlist", "basket"], &["", "list"]);
pub(super) const TIME: Role = Role(&["date", "time", "datetime", "timestamp", "day"], &[""]);
pub(super) const CUSTOMER: Role = Role(&["customer", "member", "user", "client"], NUMBERED);
pub(super) const LABEL: Role = Role(&["description", "itemname", "productname"], &[""]);
pub(super) const QUANTITY: Role = Role(&["quantity", "qty"], &[""]);
pub(super) const ROW: Role = Role(&["", "row", "index", "unnamed0"], NUMBERED);

impl Role {
    pub(super) fn fits(&self, name: &str) -> bool {
        let letters = name.to_lowercase().replace(|mark: char| !mark.is_alphanumeric(), "");
        self.0.iter().filter_map(|stem| letters.strip_prefix(stem)).any(|end| self.1.contains(&end))
    }
}

/// The names of a file's columns, and the sampled rows below them.
pub(super) struct Header<'a> {
    /// `c1`, `c2`… when the file has no header.
    pub(super) names: Vec<String>,
    pub(super) is_in_file: bool,
    pub(super) data: &'a [SampleRow],
    pub(super) title_rows: usize,
    pub(super) lines_before_data: u32,
}

impl<'a> Header<'a> {
    /// The header of a sample that has rows.
    pub(super) fn find(sample: &'a Sample, options: &ReadOptions) -> Self {
        let title_rows =
            sample.row_with_columns(options).unwrap_or_else(|| titles(sample, options));
        Self::below(sample, title_rows, !options.no_header)
    }

    /// The header that follows some titles, or that is made up for the data that does.
    pub(super) fn below(sample: &'a Sample, title_rows: usize, is_in_file: bool) -> Self {
        let first = &sample.rows[title_rows];
        let (names, lines_before_data) = if is_in_file {
            (first.cells.clone(), first.lines.end)
        } else {
            let names = (1..=first.cells.len()).map(|number| format!("c{number}")).collect();
            (names, first.lines.start)
        };
        let data =
            sample.above_total().get(title_rows + usize::from(is_in_file)..).unwrap_or_default();
        Self { names, is_in_file, data, title_rows, lines_before_data }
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

    /// The columns that `flag` gives as `names`.
    pub(super) fn columns_for(
        &self,
        flag: &'static str,
        names: &[String],
    ) -> Result<Vec<usize>, Problem> {
        names.iter().map(|name| self.column(flag, name)).collect()
    }

    /// The columns of `--ignore`, which no other flag may name.
    pub(super) fn ignored(&self, options: &ReadOptions) -> Result<Vec<usize>, Problem> {
        let ignored = self.columns_for("--ignore", &options.ignore)?;
        for (flag, name) in options.columns().filter(|&(flag, _)| flag != "--ignore") {
            if ignored.contains(&self.column(flag, name)?) {
                return Err(Problem::SameColumn(flag, "--ignore", Excerpt::new(name)));
            }
        }
        Ok(ignored)
    }

    /// The sampled cells of a column, but for those of rows that repeat the header.
    pub(super) fn values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.data.iter().filter(|row| row.cells != self.names).map(move |row| row.cell(column))
    }

    /// Each column's decimal mark: the one given, or else its own, or else that of the others.
    pub(super) fn decimals(&self, options: &ReadOptions) -> Vec<Decimal> {
        let given = match options.decimal {
            Some(',') => Decimal::Comma,
            Some(_) => Decimal::Point,
            None => Decimal::Unknown,
        };
        let columns = 0..self.names.len();
        let own: Vec<_> = columns.map(|column| Decimal::shown_by(self.values(column))).collect();
        let shared = Decimal::agreed(own.contains(&Decimal::Point), own.contains(&Decimal::Comma));
        own.into_iter().map(|own| given.or(own).or(shared)).collect()
    }

    pub(super) fn named_like(&self, role: &Role) -> Vec<usize> {
        self.columns(|column| role.fits(&self.names[column]))
    }

    /// The columns in which most values pass `test`.
    pub(super) fn holding(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        self.columns(|column| {
            let values = self.values(column).filter(|value| !is_missing(value.as_bytes()));
            values.clone().filter(|value| test(value)).count() * 2 > values.count()
        })
    }

    pub(super) fn columns(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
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

    /// Whether some column is named as only a long file's would be.
    pub(super) fn has_role(&self) -> bool {
        [ID, ITEM, CUSTOMER, QUANTITY].iter().any(|role| !self.named_like(role).is_empty())
    }

    /// Whether a column is named like an id or a row number, or holds dates or times.
    pub(super) fn is_key(&self, column: usize) -> bool {
        let mut values = self.values(column).peekable();
        [ID, ROW].iter().any(|role| role.fits(&self.names[column]))
            || (values.peek().is_some() && values.all(|v| is_date(v) || is_time_of_day(v)))
    }

    /// Whether `column` is the `id` and a number, so that 20240101 only looks like a date.
    pub(super) fn is_serial(&self, id: &[usize], column: usize) -> bool {
        id == [column] && self.holding(|value| value.parse::<i64>().is_ok()).contains(&column)
    }

    /// What items call these columns, of which there must be some, and no two alike.
    pub(super) fn item_names(&self, columns: &[usize]) -> Result<Vec<String>, Problem> {
        let mut seen = HashSet::new();
        let name = |&column: &usize| {
            let (name, number) = (&self.names[column], column + 1);
            let name = if name.is_empty() { format!("c{number}") } else { name.clone() };
            match seen.insert(name.clone()) {
                true => Ok(name),
                false => Err(Problem::TwinColumns { name: Excerpt::new(name), number }),
            }
        };
        if columns.is_empty() {
            return Err(Problem::NoColumnsLeft);
        }
        columns.iter().map(name).collect()
    }

    /// A column as it can be typed in a shell.
    pub(super) fn argument(&self, column: usize) -> String {
        let name = &self.names[column];
        let only = |marks: &str| name.chars().all(|c| c.is_alphanumeric() || marks.contains(c));
        if name.is_empty() || name.starts_with('-') || is_number(name) || !only("_-. ") {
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
