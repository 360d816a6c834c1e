//! The first rows of a result, laid out for a person to read.

use std::io::{self, Write};

use basketry_model::{
    Axis, Column, Field, ItemId, MeasureKind, Offer, OfferPart, Period, Results, Row, Schema,
};
use textwrap::core::display_width;

use super::{cells, legend};

const GAP: &str = "  ";
const INDENT: &str = "  ";
const ARROW: &str = "→ ";

/// Widths of an item list: one at which product names seldom break, and one that is just legible.
const ROOMY: usize = 28;
const TIGHT: usize = 16;

/// A longer basket would push its recommendations far apart.
const MOST_OF_BASKET: usize = 4;

/// The order in which numbers give way on a narrow terminal, each with the width of item list that
/// it is given up for. `None` stands for measures that are not listed, which the user asked for.
const GIVE_WAY: [(Option<&str>, usize); 10] = [
    (Some("transactions"), ROOMY),
    (Some("interest"), ROOMY),
    (Some("overall_support"), ROOMY),
    (Some("count"), TIGHT),
    (Some("support"), TIGHT),
    (Some("surprise"), TIGHT),
    (None, TIGHT),
    (Some("lift"), TIGHT),
    (Some("confidence"), TIGHT),
    (Some("dependence"), TIGHT),
];

/// Writes the first `rows_shown` rows as a table, how many more there are, and what the
/// terms in those rows mean.
///
/// Given a `width`, item lists wrap to fit it; if that is not enough, the least useful numbers are
/// left out, and a note names them. Numbers and dates never wrap. An empty result writes nothing.
///
/// # Errors
///
/// Those of `out`.
pub fn write_table(
    results: &Results,
    rows_shown: usize,
    width: Option<u16>,
    out: &mut impl Write,
) -> io::Result<()> {
    let width = width.map_or(usize::MAX, usize::from);
    let rows: Vec<Row<'_>> = results.iter().take(rows_shown).collect();
    let schema = results.schema();
    let mut notes = Vec::new();
    match results.len() - rows.len() {
        0 => {}
        1 => notes.push("… and 1 more row".to_owned()),
        more => notes.push(format!("… and {} more rows", cells::grouped(&more.to_string()))),
    }

    if !rows.is_empty() {
        let offers = results.offers(0..rows.len());
        let fill = |column| TableColumn::new(column, &rows, &offers, schema);
        let mut columns: Vec<_> = schema.columns.iter().map(fill).collect();
        let hidden = hide_numbers(&mut columns, width);
        if !hidden.is_empty() {
            notes.push(format!("No room for: {}", hidden.join(", ")));
        }
        narrow_lists(&mut columns, width);
        write_row(&columns, |column| vec![column.heading.to_owned()], out)?;
        write_row(&columns, |column| vec!["─".repeat(column.width)], out)?;
        for row in 0..rows.len() {
            write_row(&columns, |column| column.lines(row), out)?;
        }
    }
    notes.iter().try_for_each(|note| writeln!(out, "{}", textwrap::fill(note, width)))?;
    let items = rows.iter().flat_map(|row| row.left.iter().chain(row.right)).copied();
    for (place, line) in legend(&schema.catalog, items).iter().enumerate() {
        let gap = if place == 0 { "\n" } else { "" };
        let options = textwrap::Options::new(width).subsequent_indent(INDENT);
        writeln!(out, "{gap}{}", textwrap::fill(line, options))?;
    }
    out.flush()
}

struct TableColumn {
    heading: &'static str,
    field: Field,
    /// For each row, the parts of the cell: the names in a list, or one number or date.
    cells: Vec<Vec<String>>,
    width: usize,
}

impl TableColumn {
    fn new(column: &Column, rows: &[Row<'_>], offers: &[Offer<'_>], schema: &Schema) -> Self {
        let names = |items: &[ItemId]| {
            items.iter().map(|&item| cells::name(schema.catalog.name(item))).collect()
        };
        let dates = |edge: fn(Axis, Period) -> _| {
            let date = |(axis, period)| vec![edge(axis, period)];
            rows.iter().map(|row| schema.axis.zip(row.period).map_or(Vec::new(), date)).collect()
        };
        let cells = match column.field {
            Field::Left => rows.iter().map(|row| names(row.left)).collect(),
            Field::Right | Field::Mediator => rows.iter().map(|row| names(row.right)).collect(),
            Field::Start => dates(|axis, period| axis.label(period.interval.start)),
            Field::End => dates(|axis, period| axis.end_label(period.interval.end)),
            Field::Offer(part) => {
                // A basket is shown once, beside its best item.
                let cell = |(row, offer): (usize, &Offer<'_>)| match part {
                    OfferPart::Item => names(&[offer.item]),
                    _ if row > 0 && offers[row - 1].number == offer.number => Vec::new(),
                    OfferPart::Number => vec![offer.number.to_string()],
                    OfferPart::Basket => abridged(names(offer.basket)),
                };
                offers.iter().enumerate().map(cell).collect()
            }
            Field::Dependences => {
                let values: Vec<_> = rows.iter().flat_map(Row::dependences).collect();
                let numbers = cells::numbers(&values, MeasureKind::Score);
                numbers.chunks(2).map(|both| vec![both.join(", ")]).collect()
            }
            Field::Measure(measure) => {
                let values: Vec<_> = rows.iter().map(|row| (measure.value)(row, schema)).collect();
                cells::numbers(&values, measure.kind).into_iter().map(|cell| vec![cell]).collect()
            }
        };
        let mut filled =
            Self { heading: column.name, field: column.field, cells, width: usize::MAX };
        let lines = (0..rows.len()).flat_map(|row| filled.lines(row));
        filled.width = lines.map(|line| display_width(&line)).fold(column.name.len(), usize::max);
        filled
    }

    fn is_list(&self) -> bool {
        matches!(
            self.field,
            Field::Left
                | Field::Right
                | Field::Mediator
                | Field::Offer(OfferPart::Basket | OfferPart::Item)
        )
    }

    fn is_number(&self) -> bool {
        matches!(self.field, Field::Measure(_) | Field::Dependences)
    }

    /// A cell, broken between names, and within a name only if it is wider than the column.
    fn lines(&self, row: usize) -> Vec<String> {
        let parts = &self.cells[row];
        let mut lines: Vec<String> = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            let part = if place + 1 < parts.len() { format!("{part},") } else { part.clone() };
            let lead = match (lines.last_mut(), self.field) {
                (Some(line), _) if display_width(line) + display_width(&part) < self.width => {
                    line.extend([" ", &part]);
                    continue;
                }
                (Some(_), _) => INDENT,
                (None, Field::Right) => ARROW,
                (None, _) => "",
            };
            let options =
                textwrap::Options::new(self.width).initial_indent(lead).subsequent_indent(INDENT);
            lines.extend(textwrap::wrap(&part, options).into_iter().map(String::from));
        }
        lines
    }
}

fn abridged(mut names: Vec<String>) -> Vec<String> {
    if names.len() > MOST_OF_BASKET {
        let rest = names.drain(MOST_OF_BASKET - 1..).count();
        names.push(format!("… {rest} more"));
    }
    names
}

/// The width of the table if no item list is wider than `list_width`.
fn total_width(columns: &[TableColumn], list_width: usize) -> usize {
    let width = |column: &TableColumn| {
        if column.is_list() { column.width.min(list_width) } else { column.width }
    };
    columns.iter().map(width).sum::<usize>() + GAP.len() * columns.len().saturating_sub(1)
}

/// Takes out numbers, though never the last, until the item lists have room. Gives their headings.
fn hide_numbers(columns: &mut Vec<TableColumn>, width: usize) -> Vec<&'static str> {
    let listed = |heading| GIVE_WAY.iter().find_map(|&(name, _)| name.filter(|&n| n == heading));
    let mut hidden = Vec::new();
    for (name, list_width) in GIVE_WAY {
        let is_next = |column: &TableColumn| column.is_number() && listed(column.heading) == name;
        while total_width(columns, list_width) > width
            && columns.iter().filter(|column| column.is_number()).count() > 1
            && let Some(place) = columns.iter().rposition(is_next)
        {
            hidden.push(columns.remove(place).heading);
        }
    }
    hidden
}

/// Narrows the widest item lists until the table fits, but none to less than its heading.
fn narrow_lists(columns: &mut [TableColumn], width: usize) {
    let widest = columns.iter().map(|column| column.width).max().unwrap_or(0);
    let fits = |&list_width: &usize| total_width(columns, list_width) <= width;
    let list_width = (0..=widest.min(width)).rev().find(fits).unwrap_or(0);
    for column in columns.iter_mut().filter(|column| column.is_list()) {
        column.width = column.width.min(list_width).max(column.heading.len());
    }
}

/// Writes a cell of each column side by side, numbers to the right.
fn write_row(
    columns: &[TableColumn],
    lines: impl Fn(&TableColumn) -> Vec<String>,
    out: &mut impl Write,
) -> io::Result<()> {
    let cells: Vec<_> = columns.iter().map(lines).collect();
    for level in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
        let mut line = String::new();
        for (column, cell) in columns.iter().zip(&cells) {
            let text = cell.get(level).map_or("", String::as_str);
            let padding = " ".repeat(column.width.saturating_sub(display_width(text)));
            line.extend(if column.is_number() {
                [&padding, text, GAP]
            } else {
                [text, &padding, GAP]
            });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
