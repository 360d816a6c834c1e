//! Recognises columns of yes and no, and chooses those that are items.

use hashbrown::HashSet;

use super::header::Header;
use super::rows::{Items, RowColumns};
use super::sample::Sample;
use crate::read::ReadOptions;
use crate::read::cells::answer;
use crate::read::error::Problem;

/// The header, of which there is none if the first row has the same answers as the others.
pub(super) fn header<'a>(sample: &'a Sample, options: &ReadOptions) -> Header<'a> {
    let header = Header::find(sample, options);
    let recurs = |name: &String| header.data.iter().any(|row| row.cells.contains(name));
    let is_data = |name: &String| is_answer(name) && (name.is_empty() || recurs(name));
    if header.is_in_file && !sample.has_names && header.names.iter().all(is_data) {
        return Header::below(sample, header.title_rows, false);
    }
    header
}

pub(super) fn columns(header: &Header<'_>, options: &ReadOptions) -> Result<RowColumns, Problem> {
    let mut row = RowColumns::flagged(header, options)?;
    let keys = header.columns(|column| !row.takes(column) && is_key(header, column));
    row.ignored.extend(keys);
    let items = header.columns(|column| !row.takes(column));
    let names = header.item_names(&items)?;
    // Where nothing else spells "no" and no id tells them apart, empty cells are a row of it.
    let says_no = |value: &str| !value.is_empty() && answer(value.as_bytes()) == Some(false);
    let counts_empty_rows = items.len() == header.names.len()
        && items.len() > 1
        && !items.iter().any(|&column| header.values(column).any(says_no));
    let columns = items.into_iter().zip(names).collect();
    Ok(RowColumns { items: Items::Answers { columns, counts_empty_rows }, ..row })
}

/// Whether the columns, `taken` ones and keys apart, are all of yes and no. A rare other value
/// is a fault, which reading will place.
pub(super) fn is_plainly_one_hot(header: &Header<'_>, taken: &[usize]) -> bool {
    let width = header.names.len();
    let in_grid = header.data.iter().filter(|row| row.cells.len() == width).count();
    if in_grid * 10 < header.data.len() * 9 || !is_mostly_answers(header) {
        return false;
    }
    let columns = header.columns(|column| !taken.contains(&column) && !is_key(header, column));
    let answers = || columns.iter().flat_map(|&at| header.values(at)).map(|v| answer(v.as_bytes()));
    // Two words between blanks, such as `0 1`, are a basket.
    columns.len() >= if header.is_in_file { 2 } else { 3 }
        && columns.iter().all(|&column| holds_answers(header, column))
        && [true, false].iter().all(|&said| answers().any(|answer| answer == Some(said)))
        && answers().filter(Option::is_none).count() * 50 <= answers().count()
}

/// Whether half of the cells or more say yes or no, and most of those not just by being empty.
pub(super) fn is_mostly_answers(header: &Header<'_>) -> bool {
    let values = || header.data.iter().flat_map(|row| row.values());
    let cells = || header.data.iter().flat_map(|row| &row.cells);
    cells().filter(|cell| is_answer(cell)).count() * 2 >= cells().count()
        && values().filter(|value| is_answer(value)).count() * 5 > values().count()
}

/// Whether most of a column is answers, with one way to say yes: `x` and `y` are categories.
pub(super) fn holds_answers(header: &Header<'_>, column: usize) -> bool {
    let values = header.values(column);
    let yeses = values.clone().filter(|value| answer(value.as_bytes()) == Some(true));
    let initials: HashSet<_> = yeses.map(|yes| yes.as_bytes()[0].to_ascii_lowercase()).collect();
    !(initials.contains(&b'x') && initials.contains(&b'y'))
        && values.clone().filter(|value| is_answer(value)).count() * 4 >= values.count() * 3
}

/// Whether a column numbers, names or dates the rows.
pub(super) fn is_key(header: &Header<'_>, column: usize) -> bool {
    let is_index = column == 0 && header.names[0].is_empty();
    is_index || (header.is_key(column) && !header.values(column).all(is_answer))
}

fn is_answer(value: &str) -> bool {
    answer(value.as_bytes()).is_some()
}
