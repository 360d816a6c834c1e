//! A data set as CSV, in each layout.

use std::io::{self, Write};

use basketry_model::{Attribute, Dataset, Numeric};

use super::rows::{
    column_names, end_row, spelled_names, time_name, time_of, value_of, write_cells, write_records,
};
use super::{has_codes, is_quantities};
use crate::read::MAX_CATEGORIES;
use crate::write::spelling::needs_quotes;

pub(super) fn write_baskets(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    let names = spelled_names(data.catalog(), cell);
    for items in data.transactions().iter().filter(|items| !items.is_empty()) {
        write_cells(items.iter().map(|item| &names[item.index()]), b",", out)?;
        writeln!(out)?;
    }
    Ok(())
}

pub(super) fn write_long(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    let time = if data.times().is_some() { ",time" } else { "" };
    if is_quantities(data) {
        writeln!(out, "transaction,item,quantity{time}")?;
        return write_quantities(data, out);
    }
    writeln!(out, "transaction,item{}{time}", if has_codes(data) { ",code" } else { "" })?;
    let catalog = data.catalog();
    let mut names = spelled_names(catalog, cell);
    for (name, code) in names.iter_mut().zip(catalog.ids().filter_map(|item| catalog.code(item))) {
        *name = format!("{name},{}", cell(code));
    }
    for (row, items) in data.transactions().iter().enumerate() {
        let id = format!("{},", row + 1);
        let end = time_of(data, row).map_or("\n".to_owned(), |time| format!(",{time}\n"));
        for item in items {
            write_cells([&id, &names[item.index()], &end], b"", out)?;
        }
    }
    Ok(())
}

fn write_quantities(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    let names: Vec<_> = data.numbers().iter().map(|it| cell(&it.name)).collect();
    let mut sales = Vec::new();
    for (name, numeric) in names.iter().zip(data.numbers()) {
        sales.extend(numeric.values.iter().map(|(row, quantity)| (row as usize, name, quantity)));
    }
    sales.sort_by_key(|&(row, ..)| row);
    sales.into_iter().try_for_each(|(row, name, quantity)| {
        write!(out, "{},{name},{quantity}", row + 1)?;
        end_row(data, row, out)
    })
}

pub(super) fn write_one_hot(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    let catalog = data.catalog();
    write_header(data, catalog.ids().map(|item| catalog.name(item)), out)?;
    let mut line = vec!["0"; catalog.len()].join(",").into_bytes();
    for (row, items) in data.transactions().iter().enumerate() {
        items.iter().for_each(|item| line[2 * item.index()] = b'1');
        out.write_all(&line)?;
        items.iter().for_each(|item| line[2 * item.index()] = b'0');
        end_row(data, row, out)?;
    }
    Ok(())
}

pub(super) fn write_table(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    write_header(data, column_names(data), out)?;
    write_records(data, cell, out)
}

/// The arguments for the columns of a table that their values would show to be of the other kind.
pub(super) fn column_flags(data: &Dataset) -> Vec<String> {
    let catalog = data.catalog();
    let seems_numeric = |it: &Attribute| {
        let is_number = |&&item: &&_| value_of(catalog, it, item).parse::<f64>().is_ok();
        it.items.iter().filter(is_number).count() > MAX_CATEGORIES
    };
    let seems_categorical = |it: &Numeric| {
        let mut distinct = hashbrown::HashSet::new();
        it.values.values().iter().all(|value| {
            distinct.insert(value.to_bits());
            distinct.len() <= MAX_CATEGORIES
        })
    };
    let categorical = catalog.attributes().iter().map(|it| ("--categorical", seems_numeric(it)));
    let numeric = data.numbers().iter().map(|it| ("--numeric", seems_categorical(it)));
    let doubtful =
        (1..).zip(categorical.chain(numeric)).filter(|(_, (_, is_doubtful))| *is_doubtful);
    doubtful.flat_map(|(column, (flag, _))| [flag.to_owned(), format!("{column}")]).collect()
}

fn write_header<'a>(
    data: &Dataset,
    names: impl Iterator<Item = &'a str>,
    out: &mut impl Write,
) -> io::Result<()> {
    write_cells(names.map(cell).chain(data.times().map(|_| time_name(data))), b",", out)?;
    writeln!(out)
}

/// Text as a cell. A space keeps a spreadsheet from running it as a formula, and readers trim it.
fn cell(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@']) { " " } else { "" };
    if needs_quotes(text) || text.contains('|') || !guard.is_empty() {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}
