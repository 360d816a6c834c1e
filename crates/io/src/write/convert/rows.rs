//! The cells that the text formats have in common.

use std::io::{self, Write};

use basketry_model::{Attribute, Catalog, Clock, Dataset, ItemId, Moment, Time};

/// A name for the column of times that no other column has.
pub(super) fn time_name(data: &Dataset) -> String {
    let catalog = data.catalog();
    let names = column_names(data).chain(catalog.ids().map(|item| catalog.name(item)));
    let mut name = "time".to_owned();
    while names.clone().any(|taken| taken.eq_ignore_ascii_case(&name)) {
        name.push('_');
    }
    name
}

/// The time of a transaction, if they have times.
pub(super) fn time_of(data: &Dataset, row: usize) -> Option<Moment> {
    let times = data.times()?;
    let time @ Time(number) = times.values[row];
    Some(match times.clock {
        Clock::Integer => Moment::Integer(number),
        Clock::Civil => Moment::DateTime(time.to_civil()),
    })
}

/// The columns of a table: the categorical ones, then the numeric.
pub(super) fn column_names(data: &Dataset) -> impl Iterator<Item = &str> + Clone {
    let attributes = data.catalog().attributes().iter().map(|it| &*it.name);
    attributes.chain(data.numbers().iter().map(|it| &*it.name))
}

/// The `value` in the item `column=value`.
pub(super) fn value_of<'a>(catalog: &'a Catalog, attribute: &Attribute, item: ItemId) -> &'a str {
    let name = catalog.name(item);
    name.strip_prefix(&attribute.name).and_then(|rest| rest.strip_prefix('=')).unwrap_or(name)
}

/// Each item's name as `spell` writes it, so that this is done once.
pub(super) fn spelled_names(catalog: &Catalog, spell: fn(&str) -> String) -> Vec<String> {
    catalog.ids().map(|item| spell(catalog.name(item))).collect()
}

/// Writes `cells` with `separator` between them.
pub(super) fn write_cells(
    cells: impl IntoIterator<Item: AsRef<str>>,
    separator: &[u8],
    out: &mut impl Write,
) -> io::Result<()> {
    for (place, cell) in cells.into_iter().enumerate() {
        out.write_all(if place == 0 { b"" } else { separator })?;
        out.write_all(cell.as_ref().as_bytes())?;
    }
    Ok(())
}

/// The rows of a table as CSV and ARFF both have them: the cells of [`column_names`], with `?` for
/// a missing value, and then the time.
pub(super) fn write_records(
    data: &Dataset,
    spell: fn(&str) -> String,
    out: &mut impl Write,
) -> io::Result<()> {
    let catalog = data.catalog();
    let mut cells_of_items = vec![(0, String::new()); catalog.len()];
    for (column, attribute) in catalog.attributes().iter().enumerate() {
        for &item in &attribute.items {
            cells_of_items[item.index()] = (column, spell(value_of(catalog, attribute, item)));
        }
    }
    let mut numbers: Vec<_> = data.numbers().iter().map(|it| it.values.iter().peekable()).collect();
    let mut categories = vec![""; catalog.attributes().len()];
    for (row, items) in data.transactions().iter().enumerate() {
        categories.fill("?");
        for (column, cell) in items.iter().map(|item| &cells_of_items[item.index()]) {
            categories[*column] = cell;
        }
        write_cells(&categories, b",", out)?;
        for (column, values) in (categories.len()..).zip(&mut numbers) {
            let separator = if column == 0 { "" } else { "," };
            match values.next_if(|&(own, _)| own as usize == row) {
                Some((_, value)) => write!(out, "{separator}{value}")?,
                None => write!(out, "{separator}?")?,
            }
        }
        end_row(data, row, out)?;
    }
    Ok(())
}

/// Ends a row of cells, with the transaction's time as the last.
pub(super) fn end_row(data: &Dataset, row: usize, out: &mut impl Write) -> io::Result<()> {
    match time_of(data, row) {
        Some(time) => writeln!(out, ",{time}"),
        None => writeln!(out),
    }
}
