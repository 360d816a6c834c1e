//! The small files that go with a data set: weights, and the user's own terms.

use std::path::Path;

use basketry_model::{NamedTerm, Trapezoid};
use hashbrown::HashMap;

use super::dictionary::utf8;
use super::error::{Excerpt, Origin, Problem, ReadError};
use super::files::name_of;
use super::input::Input;
use super::number::{Decimal, NoNumber};
use super::pipeline::Source;
use super::records::Records;
use super::text::Text;
use super::{BLOCK_SIZE, ReadOptions};

/// Reads rows of `name,weight`, with or without that header. Weights are finite and 0 or more,
/// and no name comes twice.
pub fn read_weights(path: &Path) -> Result<Vec<(String, f64)>, ReadError> {
    read_list(path, &["name", "weight"], 1, |row| {
        let weight = row.number(1)?;
        if weight < 0.0 {
            return Err(row.error(1, Problem::NegativeWeight(Excerpt::new(row.cells[1]))));
        }
        Ok((row.cells[0].to_owned(), weight))
    })
}

/// Reads rows of `attribute,term,a,b,c,d`, with or without that header. The corners are in order.
/// An outer corner that is empty or infinite opens its side, and the inner one may then be so too.
pub fn read_memberships(path: &Path) -> Result<Vec<NamedTerm>, ReadError> {
    read_list(path, &["attribute", "term", "a", "b", "c", "d"], 2, |row| {
        let corner = |column: usize, open: f64| match row.cells[column] {
            "" => Ok(open),
            text => {
                let infinite = text.parse().ok().filter(|value: &f64| value.is_infinite());
                infinite.map_or_else(|| row.number(column), Ok)
            }
        };
        let (low, high) = (f64::NEG_INFINITY, f64::INFINITY);
        let corners @ [a, b, c, d] =
            [corner(2, low)?, corner(3, low)?, corner(4, high)?, corner(5, high)?];
        if !corners.is_sorted() || b == high || c == low {
            return Err(
                Problem::Corners(Excerpt::new(row.cells[2..].join(" | "))).on_line(row.line)
            );
        }
        // A slope with no end never leaves 1.
        let corners = [a, if a == low { a } else { b }, if d == high { d } else { c }, d];
        let (attribute, term) = (row.cells[0].to_owned(), row.cells[1].to_owned());
        Ok(NamedTerm { attribute, term, shape: Trapezoid { corners } })
    })
}

/// A row with its cells in the order of `columns`.
struct Row<'a> {
    columns: &'a [&'a str],
    cells: Vec<&'a str>,
    line: u32,
    decimal: Decimal,
}

impl Row<'_> {
    fn number(&self, column: usize) -> Result<f64, ReadError> {
        self.decimal.parse(self.cells[column].as_bytes()).map_err(|why| {
            let advice = match why {
                NoNumber::Ambiguous => "write it with a point, or with no mark".to_owned(),
                _ => format!("the columns are {}", self.columns.join(",")),
            };
            self.error(
                column,
                Problem::Number { value: Excerpt::new(self.cells[column]), why, advice },
            )
        })
    }

    fn error(&self, column: usize, problem: Problem) -> ReadError {
        problem.on_line(self.line).in_column(self.columns[column])
    }
}

/// Converts each row of a file whose first `keys` columns name an entry, and whose others hold
/// numbers. A header is known by the names of those others, and may put them in any order.
fn read_list<T>(
    path: &Path,
    columns: &[&str],
    keys: usize,
    convert: impl Fn(&Row<'_>) -> Result<T, ReadError>,
) -> Result<Vec<T>, ReadError> {
    let file = name_of(path);
    let rows = read_rows(path, &file)?;
    let is_title = |cells: &[String]| cells[1..].iter().all(String::is_empty);
    let titles = rows.iter().take_while(|(_, cells)| is_title(cells)).count();
    let header =
        rows.get(titles).and_then(|(_, cells)| Some((cells, places(cells, columns, keys)?)));
    let (data, width, places) = match header {
        Some((cells, places)) => (&rows[titles + 1..], cells.len(), places),
        None => (&rows[..], columns.len(), (0..columns.len()).collect()),
    };
    if data.is_empty() {
        return Err(Problem::NoEntries(columns.join(",")).in_file(&file));
    }
    let numbers =
        data.iter().flat_map(|(_, cells)| places[keys..].iter().filter_map(|&at| cells.get(at)));
    let decimal = Decimal::shown_by(numbers.map(String::as_str));

    let mut first_lines = HashMap::new();
    let entries = data.iter().map(|&(line, ref cells)| {
        let is_padded = cells.get(width..).is_some_and(|rest| rest.iter().all(String::is_empty));
        if !is_padded {
            let row = Excerpt::new(cells.join(" | "));
            return Err(
                Problem::CellCount { expected: width, found: cells.len(), row }.on_line(line)
            );
        }
        let cells = places.iter().map(|&place| cells[place].as_str()).collect();
        let row = Row { columns, cells, line, decimal };
        if let Some(column) = row.cells[..keys].iter().position(|key| key.is_empty()) {
            return Err(row.error(column, Problem::NoName));
        }
        let key = row.cells[..keys].join("=");
        match first_lines.insert(key.clone(), line) {
            Some(first) => Err(Problem::Repeated { name: Excerpt::new(key), first }.on_line(line)),
            None => convert(&row),
        }
    });
    let entries: Result<_, ReadError> = entries.collect();
    entries.map_err(|error| error.in_batch(Origin { file: &file, line: 0 }))
}

/// Where each of `columns` is, if `cells` are a header. A key may go by another name.
fn places(cells: &[String], columns: &[&str], keys: usize) -> Option<Vec<usize>> {
    let find = |name: &&str| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
    let named: Vec<_> = columns.iter().map(find).collect();
    let mut others: Vec<_> = (0..cells.len()).filter(|&at| !named.contains(&Some(at))).collect();
    // A column with no name is likelier to be padding or row numbers than a key.
    others.sort_by_key(|&place| cells[place].is_empty());
    let mut others = others.into_iter();
    let place = |column: usize| named[column].or_else(|| others.next().filter(|_| column < keys));
    (0..columns.len()).map(place).collect()
}

/// The line and the trimmed cells of each row that is not blank.
fn read_rows(path: &Path, name: &str) -> Result<Vec<(u32, Vec<String>)>, ReadError> {
    let options = ReadOptions::default();
    let open = || Text::open(Input::open(path)?, &options)?.delimited(&options);
    let (file, _) = open().map_err(|why| why.in_file(name))?;
    let mut source = file.into_blocks(0, BLOCK_SIZE);
    let (decode, mut records) = (source.decoder(), Records::default());
    let (mut rows, mut first_line) = (Vec::new(), 1);
    loop {
        let place =
            |error: ReadError| error.in_batch(Origin { file: name, line: first_line.into() });
        if !source.fetch(&mut records).map_err(place)? {
            return Ok(rows);
        }
        decode(&mut records).map_err(place)?;
        for record in records.rows().filter(|record| !record.is_blank()) {
            let cells: Result<_, Problem> =
                record.cells().map(|cell| utf8(cell.trimmed()).map(str::to_owned)).collect();
            let cells = cells.map_err(|problem| place(problem.on_line(record.lines.start)))?;
            rows.push((first_line + record.lines.start, cells));
        }
        first_line += records.lines;
    }
}
