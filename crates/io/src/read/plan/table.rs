//! Chooses what becomes of each column of a table.

use std::fmt;

use hashbrown::HashMap;

use super::header::Header;
use super::keys::time_columns;
use super::names::Names;
use super::profile::{Profile, is_row_number};
use crate::read::ReadOptions;
use crate::read::error::{Excerpt, Problem, ReadError};
use crate::read::number::{Decimal, NoNumber};

/// What the columns of a table mean.
#[derive(Clone)]
pub(in crate::read) struct TableColumns {
    pub(in crate::read) names: Names,
    pub(in crate::read) fields: Vec<Field>,
    pub(in crate::read) time: Vec<usize>,
    ignored: Vec<usize>,
    row_numbers: Vec<usize>,
}

/// A column that becomes an attribute.
#[derive(Clone)]
pub(in crate::read) struct Field {
    pub(in crate::read) column: usize,
    pub(in crate::read) name: String,
    pub(in crate::read) kind: Kind,
    pub(in crate::read) decimal: Decimal,
    /// The column as it can be typed after a flag.
    argument: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::read) enum Kind {
    Numeric,
    Categorical,
    /// The first rows do not settle it, so it is kept as text until the last is in.
    Open,
}

impl TableColumns {
    pub(super) fn choose(header: &Header<'_>, options: &ReadOptions) -> Result<Self, Problem> {
        let ignored = header.ignored(options)?;
        let numeric = header.columns_for("--numeric", &options.numeric)?;
        let categorical = header.columns_for("--categorical", &options.categorical)?;
        let mut taken = [&ignored[..], &numeric, &categorical].concat();
        let time = time_columns(header, options, |column| !taken.contains(&column))?;
        taken.extend(&time);
        let roles = [("--numeric", &numeric), ("--categorical", &categorical), ("--time", &time)];

        let (mut kinds, mut row_numbers) = (Vec::new(), Vec::new());
        let decimals = header.decimals(options);
        for (column, name) in header.names.iter().enumerate() {
            let mut flags = roles.iter().filter(|role| role.1.contains(&column)).map(|role| role.0);
            if let (Some(one), Some(other)) = (flags.next(), flags.next()) {
                return Err(Problem::SameColumn(one, other, Excerpt::new(name)));
            }
            let kind = if numeric.contains(&column) {
                Kind::Numeric
            } else if categorical.contains(&column) {
                Kind::Categorical
            } else if taken.contains(&column) {
                continue;
            } else if is_row_number(header, column) {
                row_numbers.push(column);
                continue;
            } else if Profile::of(header.values(column), decimals[column]).is_numeric() {
                Kind::Numeric
            } else {
                Kind::Open
            };
            kinds.push((column, kind));
        }
        let names = header.item_names(&Vec::from_iter(kinds.iter().map(|&(column, _)| column)))?;
        let field = |((column, kind), name): ((usize, Kind), String)| Field {
            column,
            name,
            kind,
            decimal: decimals[column],
            argument: header.argument(column),
        };
        let fields = kinds.into_iter().zip(names).map(field).collect();
        Ok(Self { names: Names::of(header), fields, time, ignored, row_numbers })
    }

    /// These columns in the order and of the kinds of the `first` file's, if it has the same.
    pub(in crate::read) fn following(&self, first: &Self) -> Result<Self, Problem> {
        let named: HashMap<_, _> = self.fields.iter().map(|field| (&field.name, field)).collect();
        let follow = |model: &Field| {
            let own = named.get(&model.name).filter(|_| self.fields.len() == first.fields.len())?;
            let decimal = own.decimal.or(model.decimal);
            Some(Field { column: own.column, decimal, ..model.clone() })
        };
        let fields = first.fields.iter().map(follow).collect::<Option<_>>();
        Ok(Self { fields: fields.ok_or(Problem::OtherColumns)?, ..self.clone() })
    }
}

impl Field {
    /// The error for a cell that is no number in a column of numbers, on a line of a batch.
    #[cold]
    pub(in crate::read) fn stray(&self, value: &[u8], why: NoNumber, line: u32) -> ReadError {
        let advice = format!(
            "write a missing value as ?, NA or nothing, or give --categorical {0} or --ignore {0}",
            self.argument
        );
        let name = self.name.replace(char::is_control, " ");
        Problem::number(value, why, advice).on_line(line).in_column(&name)
    }
}

impl fmt::Display for TableColumns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let roles = self.names.roles(&[
            ("time", &self.time),
            ("ignoring", &self.ignored),
            ("ignoring the row numbers in column", &self.row_numbers),
        ]);
        write!(f, "{} header{roles}", if self.names.has_header { "a" } else { "no" })
    }
}
