//! Chooses the columns of the long layout.

use std::fmt;

use hashbrown::HashSet;

use super::header::{Header, ID, ITEM, TIME};
use super::names::Names;
use super::sample::is_number;
use crate::read::ReadOptions;
use crate::read::dates::{TimeFormat, is_date, is_time_of_day};
use crate::read::error::{Excerpt, Problem};
use crate::read::number::Decimal;
use crate::read::records::Record;

/// What the columns of a long file mean, by their positions in `names`.
pub(in crate::read) struct LongColumns {
    pub(in crate::read) names: Names,
    pub(in crate::read) id: Vec<usize>,
    pub(in crate::read) item: usize,
    pub(in crate::read) label: Option<usize>,
    pub(in crate::read) time: Vec<usize>,
    pub(in crate::read) quantity: Option<(usize, Decimal)>,
    pub(in crate::read) is_fuzzy: bool,
}

impl LongColumns {
    pub(super) fn choose(header: &Header<'_>, options: &ReadOptions) -> Result<Self, Problem> {
        let mut id = header.columns_for("--id", &options.id)?;
        let mut items = header.columns_for("--item", options.item.as_slice())?;
        let label = header.columns_for("--label", options.label.as_slice())?.pop();
        let quantity = header.columns_for("--quantity", options.quantity.as_slice())?.pop();
        let ignored = header.ignored(options)?;

        if id.is_empty() {
            id = header.named_like(&ID);
            id.retain(|column| !ignored.contains(column));
            if id.len() != 1 {
                return Err(header.ambiguity("no one column is plainly the transaction", options));
            }
        }
        if items.is_empty() {
            items = header.named_like(&ITEM);
            items.retain(|column| !ignored.contains(column));
            if items.len() > 1 {
                items.retain(|&column| Some(column) != label);
            }
        }
        let [item] = items[..] else {
            return Err(header.ambiguity("no one column is plainly the item", options));
        };
        if id == [item] {
            return Err(Problem::SameColumn("--id", "--item", Excerpt::new(&header.names[item])));
        }
        if options.id.is_empty() && options.layout.is_none() && holds_lists(header, id[0], item) {
            return Err(header.ambiguity("each row seems to list a basket in one cell", options));
        }
        if !options.no_header && is_data(header, options, id[0], item) {
            return Err(Problem::HeaderIsData(Excerpt::new(header.names.join(" | "))));
        }
        // An order number such as 20240101 only looks like a date.
        let is_serial = |column| {
            id == [column] && header.holding(|value| value.parse::<i64>().is_ok()).contains(&column)
        };
        let is_free = |column| column != item && !ignored.contains(&column) && !is_serial(column);
        let time = time_columns(header, options, is_free)?;
        let quantity = quantity.map(|column| (column, header.decimals(options)[column]));
        Ok(Self {
            names: Names::of(header),
            id,
            item,
            label,
            quantity,
            is_fuzzy: options.fuzzy,
            time,
        })
    }

    /// Whether `record` is the header over again.
    pub(in crate::read) fn is_header(&self, record: &Record<'_>) -> bool {
        self.names.recur(record, [self.id[0], self.item])
    }
}

impl fmt::Display for LongColumns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quantity = self.quantity.map(|(column, _)| column);
        let roles = self.names.roles(&[
            ("item", &[self.item]),
            ("label", self.label.as_slice()),
            (if self.is_fuzzy { "fuzzy quantity" } else { "quantity" }, quantity.as_slice()),
            ("time", &self.time),
        ]);
        write!(f, "id {}{roles}", self.names.describe(&self.id))
    }
}

/// Whether each id has one row, and many of the items are really lists.
fn holds_lists(header: &Header<'_>, id: usize, item: usize) -> bool {
    let mut seen = HashSet::new();
    let lists = header.data.iter().filter(|row| row.cell(item).contains([',', ';', '|'])).count();
    lists * 3 > header.data.len() && header.data.iter().all(|row| seen.insert(row.cell(id)))
}

/// Whether columns given by number were given for a file whose first row is no header.
fn is_data(header: &Header<'_>, options: &ReadOptions, id: usize, item: usize) -> bool {
    let by_number = |name: &String| is_number(name);
    let recurs = |column| header.data.iter().any(|row| row.cell(column) == header.names[column]);
    // A data frame whose columns have no names is saved with 0, 1, 2… for a header.
    let counts_up = header.names.iter().zip(0..).all(|(name, place)| name.parse() == Ok(place));
    options.id.first().is_some_and(by_number)
        && options.item.as_ref().is_some_and(by_number)
        && !counts_up
        && !header.names_id_and_item()
        && (is_number(&header.names[id]) || recurs(id) || recurs(item))
}

/// The columns of `--time`, or if times are needed the sole ones that are free. The date is first.
pub(super) fn time_columns(
    header: &Header<'_>,
    options: &ReadOptions,
    is_free: impl Fn(usize) -> bool,
) -> Result<Vec<usize>, Problem> {
    let mut time = header.columns_for("--time", &options.time)?;
    if time.is_empty() && options.needs_time {
        time = sole_time(header, options, is_free)?;
    }
    let times_of_day = if time.len() > 1 { header.holding(is_time_of_day) } else { Vec::new() };
    time.sort_by_key(|column| times_of_day.contains(column));
    Ok(time)
}

/// The one column of dates, with the one column of times of day if there is one.
fn sole_time(
    header: &Header<'_>,
    options: &ReadOptions,
    is_free: impl Fn(usize) -> bool,
) -> Result<Vec<usize>, Problem> {
    let mut dates = match TimeFormat::new(options.time_format.as_deref())? {
        format @ TimeFormat::Pattern(_) => header.holding(|v| format.parse(v.as_bytes()).is_ok()),
        _ => header.holding(is_date),
    };
    dates.retain(|&column| is_free(column));
    let mut times = header.holding(is_time_of_day);
    times.retain(|&column| is_free(column));
    if dates.is_empty() {
        dates = header.named_like(&TIME);
        dates.retain(|&column| is_free(column) && !times.contains(&column));
    }
    if header.holding(|value| value.contains(':')).iter().any(|column| dates.contains(column)) {
        times.clear();
    }
    if dates.len() != 1 || times.len() > 1 {
        return Err(Problem::NoSoleTime(header.listing()));
    }
    Ok([dates, times].concat())
}
