//! A data set as ARFF: a table with its own attributes, or baskets as sparse rows of `{0,1}`.

use std::io::{self, Write};

use basketry_model::{Clock, Dataset};

use super::rows::{spelled_names, time_name, time_of, value_of, write_cells, write_records};

pub(super) fn write(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    let catalog = data.catalog();
    writeln!(out, "@relation transactions\n")?;
    if !data.is_table() {
        for name in spelled_names(catalog, word) {
            writeln!(out, "@attribute {name} {{0,1}}")?;
        }
        end_header(data, out)?;
        return write_sparse(data, out);
    }
    for attribute in catalog.attributes() {
        let values = attribute.items.iter().map(|&item| word(value_of(catalog, attribute, item)));
        let values = values.collect::<Vec<_>>().join(",");
        writeln!(out, "@attribute {} {{{values}}}", word(&attribute.name))?;
    }
    for numeric in data.numbers() {
        writeln!(out, "@attribute {} numeric", word(&numeric.name))?;
    }
    end_header(data, out)?;
    write_records(data, word, out)
}

fn end_header(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    if let Some(times) = data.times() {
        // ARFF's dates are in ISO 8601 unless it is told otherwise.
        let kind = if times.clock == Clock::Civil { "date" } else { "numeric" };
        writeln!(out, "@attribute {} {kind}", time_name(data))?;
    }
    writeln!(out, "\n@data")
}

fn write_sparse(data: &Dataset, out: &mut impl Write) -> io::Result<()> {
    let entries: Vec<_> = data.catalog().ids().map(|item| format!("{} 1", item.index())).collect();
    let mut sorted = Vec::new();
    for (row, items) in data.transactions().iter().enumerate() {
        items.clone_into(&mut sorted);
        sorted.sort_unstable();
        let time = time_of(data, row).map(|time| format!("{} {time}", entries.len()));
        write!(out, "{{")?;
        write_cells(sorted.iter().map(|item| &entries[item.index()]).chain(&time), b",", out)?;
        writeln!(out, "}}")?;
    }
    Ok(())
}

/// A name or a value, in quotes unless it is plainly one word.
fn word(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-.".contains(character);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let escapes = [('\\', r"\\"), ('\'', r"\'"), ('\n', r"\n"), ('\r', r"\r"), ('\t', r"\t")];
    format!("'{}'", escapes.iter().fold(text.to_owned(), |text, &(raw, to)| text.replace(raw, to)))
}
