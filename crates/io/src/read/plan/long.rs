//! Chooses the columns of the long layout.

use std::fmt;

use hashbrown::HashSet;

use super::header::{Header, ID, ITEM, TIME};
use super::sample::is_number;
use crate::read::ReadOptions;
use crate::read::dates::{TimeFormat, is_date, is_time_of_day};
use crate::read::error::{Excerpt, Problem, ReadError};
use crate::read::records::Record;

/// What the columns of a long file mean, by their positions in `names`.
pub(in crate::read) struct LongColumns {
    pub(in crate::read) names: Vec<String>,
    pub(in crate::read) id: Vec<usize>,
    pub(in crate::read) item: usize,
    pub(in crate::read) label: Option<usize>,
    pub(in crate::read) time: Vec<usize>,
    has_header: bool,
}

impl LongColumns {
    pub(super) fn choose(header: &Header<'_>, options: &ReadOptions) -> Result<Self, Problem> {
        let find = |flag, names: &[String]| -> Result<Vec<usize>, Problem> {
            names.iter().map(|name| header.column(flag, name)).collect()
        };
        let mut id = find("--id", &options.id)?;
        let mut items = find("--item", options.item.as_slice())?;
        let label = find("--label", options.label.as_slice())?.pop();
        let mut time = find("--time", &options.time)?;

        if id.is_empty() {
            id = header.named_like(&ID);
            if id.len() != 1 {
                return Err(header.ambiguity("no one column is plainly the transaction", options));
            }
        }
        if items.is_empty() {
            items = header.named_like(&ITEM);
            if items.len() > 1 {
                items.retain(|&column| Some(column) != label);
            }
        }
        let [item] = items[..] else {
            return Err(header.ambiguity("no one column is plainly the item", options));
        };
        if id == [item] {
            return Err(Problem::SameColumn(format!("{:?}", header.names[item])));
        }
        if options.id.is_empty() && options.layout.is_none() && holds_lists(header, id[0], item) {
            return Err(header.ambiguity("each row seems to list a basket in one cell", options));
        }
        if !options.no_header && is_data(header, options, id[0], item) {
            return Err(Problem::HeaderIsData(Excerpt::new(header.names.join(" | "))));
        }
        if time.is_empty() && options.needs_time {
            time = sole_time(header, options, &id, item)?;
        }
        // The date comes first, whichever was named first.
        let times_of_day = if time.len() > 1 { header.holding(is_time_of_day) } else { Vec::new() };
        time.sort_by_key(|column| times_of_day.contains(column));
        Ok(Self {
            names: header.names.clone(),
            id,
            item,
            label,
            time,
            has_header: !options.no_header,
        })
    }

    /// Whether `record` is the header over again, as it is where files have been joined.
    pub(in crate::read) fn is_header(&self, record: &Record<'_>) -> bool {
        [self.id[0], self.item].iter().all(|&column| {
            let cell = record.cell(column).trimmed();
            let cell = cell.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(cell);
            self.has_header && cell.eq_ignore_ascii_case(self.names[column].as_bytes())
        })
    }

    /// An error in these columns, on a line of a batch.
    #[cold]
    pub(in crate::read) fn locate(&self, problem: Problem, line: u32, at: &[usize]) -> ReadError {
        problem.on_line(line).in_column(&self.describe(at))
    }

    fn describe(&self, columns: &[usize]) -> String {
        let name = |&column: &usize| match self.names[column].as_str() {
            "" => (column + 1).to_string(),
            name => name.replace(char::is_control, " "),
        };
        columns.iter().map(name).collect::<Vec<_>>().join(" + ")
    }
}

impl fmt::Display for LongColumns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "id {}, item {}", self.describe(&self.id), self.describe(&[self.item]))?;
        [("label", self.label.as_slice()), ("time", &self.time)]
            .iter()
            .filter(|(_, columns)| !columns.is_empty())
            .try_for_each(|(role, columns)| write!(f, ", {role} {}", self.describe(columns)))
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

/// The one column of dates, with the one column of times of day if there is one.
fn sole_time(
    header: &Header<'_>,
    options: &ReadOptions,
    id: &[usize],
    item: usize,
) -> Result<Vec<usize>, Problem> {
    let mut dates = match TimeFormat::new(options.time_format.as_deref())? {
        format @ TimeFormat::Pattern(_) => header.holding(|v| format.parse(v.as_bytes()).is_ok()),
        _ => header.holding(is_date),
    };
    // An order number such as 20240101 only looks like a date.
    let numbers = header.holding(|value| value.parse::<i64>().is_ok());
    dates.retain(|&column| column != item && !(id == [column] && numbers.contains(&column)));
    let mut times = header.holding(is_time_of_day);
    if dates.is_empty() {
        dates = header.named_like(&TIME);
        dates.retain(|column| !times.contains(column));
    }
    if header.holding(|value| value.contains(':')).iter().any(|column| dates.contains(column)) {
        times.clear();
    }
    if dates.len() != 1 || times.len() > 1 {
        return Err(Problem::NoSoleTime(header.listing()));
    }
    Ok([dates, times].concat())
}
