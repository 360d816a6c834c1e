//! What a column's values say about it, and whether some columns can only be a table.

use hashbrown::HashSet;

use super::baskets::words_wander;
use super::header::{CUSTOMER, Header, ID, ITEM, QUANTITY, ROW};
use super::one_hot::holds_answers;
use super::sample::SampleRow;
use crate::read::number::{Decimal, NoNumber, is_missing, is_nan};

/// A column of numbers with no more distinct values than this is categorical.
pub(crate) const MAX_CATEGORIES: usize = 10;

/// How many distinct values of each sort a column has, missing ones apart.
pub(in crate::read) struct Profile {
    numbers: usize,
    texts: usize,
    /// Values that look like numbers, but cannot be used as such.
    unusable: usize,
    has_fractions: bool,
}

impl Profile {
    pub(in crate::read) fn of<'a>(values: impl Iterator<Item = &'a str>, decimal: Decimal) -> Self {
        let (mut numbers, mut texts, mut unusable) =
            (HashSet::new(), HashSet::new(), HashSet::new());
        let mut has_fractions = false;
        for value in values.map(str::as_bytes).filter(|value| !is_missing(value) && !is_nan(value))
        {
            match decimal.parse(value) {
                Ok(number) => {
                    has_fractions |= number.fract() != 0.0;
                    numbers.insert(number.to_bits())
                }
                Err(NoNumber::Text) => texts.insert(value),
                Err(_) => unusable.insert(value),
            };
        }
        Self { numbers: numbers.len(), texts: texts.len(), unusable: unusable.len(), has_fractions }
    }

    /// Whether there are many numbers, and any text among them is a fault rather than a code.
    pub(in crate::read) fn is_numeric(&self) -> bool {
        self.numbers + self.unusable > MAX_CATEGORIES && self.texts * 4 <= self.numbers
    }

    /// Whether there are numbers and no text.
    pub(in crate::read) fn is_numbers(&self) -> bool {
        self.texts == 0 && self.numbers > 0
    }
}

/// Whether the row that was taken for the header is like those below it.
pub(super) fn is_data(header: &Header<'_>) -> bool {
    let columns = 0..header.names.len();
    let is_number = |text: &str| Decimal::Point.parse(text.as_bytes()).is_ok();
    let over_numbers = header.holding(is_number).into_iter().map(|column| &header.names[column]);
    let names: Vec<_> = over_numbers.filter(|name| !is_missing(name.as_bytes())).collect();
    if names.is_empty() {
        let recurs = |&column: &usize| header.values(column).any(|v| v == header.names[column]);
        return columns.clone().filter(recurs).count() * 2 > columns.len();
    }
    // Years make a header, and so do the 0, 1, 2… of a data frame whose columns have no names.
    let whole: Option<Vec<u32>> = names.iter().map(|name| name.parse().ok()).collect();
    let is_series = whole.is_some_and(|whole| {
        let is_years = whole.iter().all(|year| (1800..2200).contains(year));
        let is_places = names.len() + 1 >= columns.len() && (0..).zip(&whole).all(|(a, &b)| a == b);
        whole.len() > 1 && (is_places || (is_years && whole.is_sorted_by(|a, b| a < b)))
    });
    !is_series && names.iter().all(|name| is_number(name) || is_nan(name.as_bytes()))
}

/// Whether a column is named like an index, or not at all, and numbers the rows.
pub(super) fn is_row_number(header: &Header<'_>, column: usize) -> bool {
    let rises = |values: Vec<u64>| values.len() > 1 && values.is_sorted_by(|a, b| a < b);
    let values: Option<Vec<u64>> = header.values(column).map(|value| value.parse().ok()).collect();
    ROW.fits(&header.names[column]) && values.is_some_and(rises)
}

/// Whether the columns, `taken` ones apart, cannot be baskets, a long file or yes/no columns.
pub(super) fn is_plainly_table(header: &Header<'_>, taken: &[usize]) -> bool {
    let (rows, width) = (header.data.len(), header.names.len());
    let columns: Vec<_> = (0..width)
        .filter(|&column| !taken.contains(&column) && !is_row_number(header, column))
        .collect();
    let profiles: Vec<_> =
        columns.iter().map(|&column| Profile::of(header.values(column), Decimal::Point)).collect();
    let is_grid =
        header.data.iter().filter(|row| row.cells.len() == width).count() * 10 >= rows * 9;
    let has_role = |&column: &usize| {
        [ID, ITEM, CUSTOMER, QUANTITY].iter().any(|role| role.fits(&header.names[column]))
    };
    let answers = columns.iter().filter(|&&column| holds_answers(header, column)).count();
    if !is_grid
        || answers * 5 >= columns.len() * 4
        || rows < 4
        || columns.iter().any(|column| has_role(column) || holds_ids(header.data, *column))
        || columns.iter().skip(1).all(|&column| holds_answers(header, column))
    {
        return false;
    }
    // A long file has a column of ids and one of items, and neither has fractions.
    let measured = profiles.iter().filter(|own| own.has_fractions && own.texts == 0).count();
    if measured + 1 >= columns.len() {
        return true;
    }
    let has_words = profiles.iter().any(|own| own.texts > 0 && !own.is_numeric());
    let has_numbers = profiles.iter().any(Profile::is_numeric);
    width >= 4
        && (header.is_in_file || measured > 0 || (has_words && has_numbers))
        && profiles.iter().all(|own| own.texts * 2 <= rows)
        && (has_numbers || !words_wander(header.data))
}

/// Whether a column holds ids that each have several rows.
pub(super) fn holds_runs(rows: &[SampleRow], column: usize) -> bool {
    holds_ids(rows, column) && rows.windows(2).any(|two| two[0].cell(column) == two[1].cell(column))
}

/// Whether a column has many values, none a fraction, each in one unbroken run of rows.
fn holds_ids(rows: &[SampleRow], column: usize) -> bool {
    let runs = rows.chunk_by(|one, next| one.cell(column) == next.cell(column));
    let values: Vec<_> = runs.map(|run| run[0].cell(column)).collect();
    let counts_up = || {
        let number = |value: &str| value.parse::<u32>().ok().map(u64::from);
        values
            .windows(2)
            .all(|pair| number(pair[0]).is_some_and(|n| Some(n + 1) == number(pair[1])))
    };
    values.len() >= 4
        && (values.len() * 3 <= rows.len() * 2 || counts_up())
        && values.iter().collect::<HashSet<_>>().len() == values.len()
        && !Profile::of(values.iter().copied(), Decimal::Point).has_fractions
}
