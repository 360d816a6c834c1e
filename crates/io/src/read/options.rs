//! What the user can say about the input.

use std::fmt;
use std::str::FromStr;

use super::error::{Problem, ReadError};

/// Settings for [`read`](super::read). Whatever is left unset is worked out from the file.
///
/// A column is given by its name, in any letter case, or by its number from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// What a row stands for.
    pub layout: Option<Layout>,
    /// The columns that together tell one transaction from another.
    pub id: Vec<String>,
    /// The column of items.
    pub item: Option<String>,
    /// The character between the items of a basket that is all in the `item` column.
    pub split: Option<char>,
    /// The column of names to show in place of the items.
    pub label: Option<String>,
    /// The column of quantities. A row with 0 or less is a return, and is left out.
    pub quantity: Option<String>,
    /// Whether each item becomes a numeric attribute of its summed quantities.
    pub fuzzy: bool,
    /// The columns to leave out.
    pub ignore: Vec<String>,
    /// The columns of a table that are numeric, however few their values.
    pub numeric: Vec<String>,
    /// The columns of a table whose values are items, even if they are numbers.
    pub categorical: Vec<String>,
    /// The column of times, or a column of dates and one of times of day.
    pub time: Vec<String>,
    /// `day-first`, `month-first`, `integer`, or a pattern such as `%d/%m/%Y %H:%M`.
    pub time_format: Option<String>,
    /// The zone, such as `Europe/Paris` or `+02:00`, to convert times with an offset to.
    pub time_zone: Option<String>,
    /// Whether to look for a column of dates when `time` names none.
    pub needs_time: bool,
    /// The sheet of a workbook, by its name or its number from 1.
    pub sheet: Option<String>,
    /// Whether the first row is data.
    pub no_header: bool,
    /// The character between cells. A space stands for any run of blanks.
    pub delimiter: Option<char>,
    /// The encoding of text that has no byte-order mark, such as `windows-1250`.
    pub encoding: Option<String>,
    /// The mark before decimals, which settles what `1,234` and `1.234` are.
    pub decimal: Option<char>,
}

impl ReadOptions {
    /// Refuses settings that can suit no file.
    pub(super) fn check(&self) -> Result<(), ReadError> {
        let unusable = |c: &char| !c.is_ascii() || matches!(c, '"' | '\n' | '\r' | '\0');
        let problem = if let Some(delimiter) = self.delimiter.filter(unusable) {
            Problem::Delimiter(delimiter)
        } else if self.time.len() > 2 {
            Problem::TooManyTimeColumns
        } else if self.time_format.is_some() && !self.wants_time() {
            Problem::WithoutTime("--time-format")
        } else if self.time_zone.is_some() && !self.wants_time() {
            Problem::WithoutTime("--time-zone")
        } else if let Some(mark) = self.split.filter(|mark| !mark.is_ascii()) {
            Problem::Split(mark)
        } else if let Some(problem) = self.clash() {
            problem
        } else if self.fuzzy && self.quantity.is_none() {
            Problem::FuzzyWithoutQuantity
        } else if let Some(mark) = self.decimal.filter(|mark| !matches!(mark, '.' | ',')) {
            Problem::Decimal(mark)
        } else {
            return Ok(());
        };
        Err(problem.into())
    }

    /// Refuses the settings of delimited text for a `format` that has a syntax of its own.
    pub(super) fn refuse_for(&self, format: &'static str) -> Result<(), Problem> {
        let delimiter = self.delimiter.map(|_| "--delimiter");
        let flag = delimiter.or(self.no_header.then_some("--no-header"));
        flag.map_or(Ok(()), |flag| Err(Problem::NotFor(flag, format)))
    }

    /// Every column that is asked for, after the flag that asks for it.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let flags = [
            ("--id", self.id.as_slice()),
            ("--item", self.item.as_slice()),
            ("--label", self.label.as_slice()),
            ("--quantity", self.quantity.as_slice()),
            ("--ignore", self.ignore.as_slice()),
            ("--numeric", self.numeric.as_slice()),
            ("--categorical", self.categorical.as_slice()),
            ("--time", self.time.as_slice()),
        ];
        flags.into_iter().flat_map(|(flag, names)| names.iter().map(move |name| (flag, &**name)))
    }

    /// The layout that is given, or that some flag implies.
    pub(super) fn stated_layout(&self) -> Option<Layout> {
        self.layout.or_else(|| self.layout_flags().next().map(|(_, layouts)| layouts[0]))
    }

    /// The flags given that suit only some layouts. Each implies the first of its layouts, unless
    /// an earlier flag implies another.
    fn layout_flags(&self) -> impl Iterator<Item = (&'static str, &'static [Layout])> {
        use Layout::*;
        let flags: [(bool, _, &[_]); 7] = [
            (self.split.is_some(), "--split", &[Baskets]),
            (self.label.is_some(), "--label", &[Long]),
            (self.quantity.is_some(), "--quantity", &[Long]),
            (self.item.is_some(), "--item", &[Long, Baskets]),
            (!self.id.is_empty(), "--id", &[Long, Baskets, OneHot]),
            (!self.numeric.is_empty(), "--numeric", &[Table]),
            (!self.categorical.is_empty(), "--categorical", &[Table]),
        ];
        flags.into_iter().filter(|flag| flag.0).map(|(_, flag, layouts)| (flag, layouts))
    }

    /// A flag that has no meaning in the stated layout.
    fn clash(&self) -> Option<Problem> {
        let layout = self.stated_layout()?;
        let (flag, _) = self.layout_flags().find(|(_, layouts)| !layouts.contains(&layout))?;
        Some(match self.layout {
            Some(layout) => Problem::OtherLayout(flag, layout),
            None => Problem::FlagsOfTwoLayouts(self.layout_flags().next()?.0, flag),
        })
    }

    pub(super) fn wants_time(&self) -> bool {
        self.needs_time || !self.time.is_empty()
    }
}

/// What a row of the input stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One transaction, with an item in each cell.
    Baskets,
    /// One item of a transaction.
    Long,
    /// One transaction, with a yes/no column for each item.
    OneHot,
    /// One record, whose items are `column=value` and whose numbers are attributes.
    Table,
}

impl Layout {
    fn name(self) -> &'static str {
        match self {
            Self::Baskets => "baskets",
            Self::Long => "long",
            Self::OneHot => "one-hot",
            Self::Table => "table",
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Layout {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        [Self::Baskets, Self::Long, Self::OneHot, Self::Table]
            .into_iter()
            .find(|layout| layout.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| Problem::UnknownLayout(text.to_owned()).into())
    }
}
