//! A column of lists holds a basket in each row. It is read as the long layout, with a record for
//! each element and the row for its id, so no character has to be set aside to separate items.

use super::Column;
use crate::read::error::Problem;
use crate::read::plan::{self, Sample, SampleRow, Shape};
use crate::read::{Layout, ReadOptions};

/// The name of the column that is added for the id.
const ROW: &str = "(row)";

/// The column of lists whose elements are the items, if the items are in one.
pub(super) fn item_column(
    columns: &[Column],
    rows: &[SampleRow],
    options: &ReadOptions,
) -> Result<Option<usize>, Problem> {
    let is_called = |column: usize, name: &str| {
        let (name, own) = (name.trim(), columns[column].name.as_deref().unwrap_or_default());
        name.parse() == Ok(column + 1) || own.to_lowercase() == name.to_lowercase()
    };
    let mut lists = (0..columns.len()).filter(|&column| columns[column].is_list);
    if let Some(item) = &options.item {
        return Ok(lists.find(|&column| is_called(column, item)));
    }
    let is_ignored = |column| options.ignore.iter().any(|name| is_called(column, name));
    let mut candidates: Vec<_> = lists.filter(|&column| !is_ignored(column)).collect();
    if candidates.is_empty()
        || !matches!(options.layout, None | Some(Layout::Baskets | Layout::Long))
    {
        return Ok(None);
    }
    // A long file may have a column of tags beside its items.
    if let Ok(Some(plan)) = plan::choose(Sample::of(rows.to_vec()), "", options)
        && let Shape::Long(long) = &plan.shape
        && !candidates.contains(&long.item)
    {
        candidates.push(long.item);
    }
    match candidates[..] {
        [list] => Ok(Some(list)),
        _ => Err(Problem::SeveralLists(listing(columns, &candidates))),
    }
}

/// Adds the column of ids to the sampled `rows`, and gives the options that read them as long.
pub(super) fn as_long(list: usize, rows: &mut [SampleRow], options: &ReadOptions) -> ReadOptions {
    for (number, row) in rows.iter_mut().enumerate() {
        row.cells.push(if number == 0 { ROW.to_owned() } else { format!("row {number}") });
    }
    let mut options = options.clone();
    if options.id.is_empty() {
        options.id.push(if options.no_header {
            rows[0].cells.len().to_string()
        } else {
            ROW.into()
        });
    }
    options.item.get_or_insert_with(|| (list + 1).to_string());
    ReadOptions { layout: Some(Layout::Long), ..options }
}

/// Some columns with their numbers, for a message.
pub(super) fn listing(columns: &[Column], chosen: &[usize]) -> String {
    let show = |&column: &usize| {
        format!("{} {:?}", column + 1, columns[column].name.as_deref().unwrap_or_default())
    };
    chosen.iter().map(show).collect::<Vec<_>>().join(", ")
}
