//! The columns that say which transaction a row belongs to, and when it took place.

use super::header::{Header, TIME};
use super::names::Names;
use crate::read::ReadOptions;
use crate::read::dates::{TimeFormat, is_time_of_day};
use crate::read::error::Problem;

/// Columns by their positions in `names`.
pub(in crate::read) struct Keys {
    pub(in crate::read) names: Names,
    /// With none, each row is a transaction of its own.
    pub(in crate::read) id: Vec<usize>,
    pub(in crate::read) time: Vec<usize>,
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
    let format = TimeFormat::new(options)?;
    let mut dates = header.holding(|value| format.is_date(value));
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
