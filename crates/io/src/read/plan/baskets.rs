//! Finds the items in rows of baskets, and tells such rows from tables and long files, which it
//! would be wrong to read as baskets.

use hashbrown::{HashMap, HashSet};

use super::header::{BASKET, Header, ITEM};
use super::rows::{Items, RowColumns};
use super::sample::{Sample, SampleRow, commonest, is_number};
use crate::read::ReadOptions;
use crate::read::dates::{is_date, is_time_of_day};
use crate::read::error::Problem;

const KEYED: &str = "the first column looks like ids or dates, not items";

/// The header of baskets. There is one only if a flag names a column, if the first row is like
/// `Items` or `Item 1, Item 2…`, or if it alone has no id.
pub(super) fn header<'a>(sample: &'a Sample, options: &ReadOptions) -> Header<'a> {
    if let Some(title_rows) = sample.row_with_columns(options) {
        return Header::below(sample, title_rows, true);
    }
    let title_rows = titles(sample);
    let rows = &sample.rows[title_rows..];
    let lacks_key = || !has_digit(rows[0].cell(0)) && has_row_keys(rows);
    let is_keyed = || options.columns().next().is_some() || begins_with_keys(sample, &rows[1..]);
    let is_heading = matches!(&rows[0].cells[..], [name] if BASKET.fits(name))
        && !rows[1..].iter().any(|row| row.cells.contains(&rows[0].cells[0]));
    let is_in_file = !options.no_header
        && !sample.is_fimi
        && (is_heading
            || numbered_from(&rows[0].cells, &rows[1..]).is_some()
            || (lacks_key() && is_keyed()));
    Header::below(sample, title_rows, is_in_file)
}

/// The columns that hold no items: those of the flags, and leading row numbers and dates.
pub(super) fn columns(
    sample: &Sample,
    header: &Header<'_>,
    options: &ReadOptions,
) -> Result<RowColumns, Problem> {
    let mut row = RowColumns::flagged(header, options).map_err(|problem| match problem {
        Problem::NoSoleTime(_) if !header.is_in_file => Problem::NoTimes,
        other => other,
    })?;
    let numbered = numbered_from(&header.names, header.data).filter(|_| header.is_in_file);
    let leading = numbered.unwrap_or_else(|| {
        let is_time = |&at: &usize| header.values(at).all(|v| is_date(v) || is_time_of_day(v));
        let times = (1..header.names.len()).take_while(is_time);
        if begins_with_keys(sample, header.data) { 1 + times.count() } else { 0 }
    });
    let unnamed: Vec<_> = (0..leading).filter(|&column| !row.takes(column)).collect();
    if let Items::Cells { except } = &mut row.items {
        except.extend(&unnamed);
    }
    row.ignored.extend(unnamed);
    Ok(row)
}

/// Why the rows might not be baskets with these `columns`, unless they plainly are.
pub(super) fn doubt(
    sample: &Sample,
    header: &Header<'_>,
    columns: &RowColumns,
) -> Option<&'static str> {
    let stem = header.names.last().map(|name| stem_and_number(name).0);
    if sample.is_fimi
        || (header.is_in_file
            && stem.is_some_and(|stem| ITEM.fits(stem))
            && numbered_from(&header.names, header.data).is_some())
    {
        return None;
    }
    let items = |row: &SampleRow| {
        let cells = row.cells.iter().enumerate().filter(|&(column, _)| !columns.takes(column));
        SampleRow { cells: cells.map(|(_, cell)| cell.clone()).collect(), lines: row.lines.clone() }
    };
    let rows: Vec<_> = header.data.iter().map(items).collect();
    let has_columns = header.is_in_file || (0..header.names.len()).any(|at| columns.takes(at));
    let is_alike = || commonest(&rows, |row| row.values().count()).1 == rows.len();
    if sample.is_words && !has_columns {
        // Numbers between blanks are FIMI, whose first items may well count up.
        let is_numbers = rows.iter().flat_map(SampleRow::values).all(is_number);
        (is_long_in_words(sample) || (!is_numbers && has_row_keys(&rows))).then_some(KEYED)
    } else if !is_ragged(&rows) || (has_columns && is_alike()) {
        Some("the rows are alike in length, so this may be a table, a long file or baskets")
    } else {
        has_row_keys(&rows).then_some(KEYED)
    }
}

/// Whether a row such as `Total,3` can be no basket, since no other mixes words and numbers.
pub(in crate::read) fn totals_stand_out(sample: &Sample) -> bool {
    // The first row may be a title.
    let items = || sample.above_total().iter().skip(1).flat_map(SampleRow::values);
    !sample.is_fimi
        && items().next().is_some()
        && (!items().any(is_number) || (!sample.is_words && items().all(is_number)))
}

/// Where `names` begin to run like `Item 1, Item 2…`, if they end so and are no items of `rows`.
fn numbered_from(names: &[String], rows: &[SampleRow]) -> Option<usize> {
    let parts: Vec<_> = names.iter().map(|name| stem_and_number(name)).collect();
    let follows = |pair: &&[(&str, Option<u64>)]| {
        pair[0].0 == pair[1].0 && pair[0].1.is_some_and(|n| n.checked_add(1) == pair[1].1)
    };
    let start = parts.len().checked_sub(1 + parts.windows(2).rev().take_while(follows).count())?;
    let run = &names[start..];
    let items = || rows.iter().flat_map(|row| row.cells.iter().skip(start));
    let (stem, first) = parts[start];
    let is_alike = |item: &String| matches!(stem_and_number(item), (own, Some(_)) if own == stem);
    (run.len() >= 2
        && first.is_some_and(|number| number <= 1)
        && !rows.is_empty()
        && rows.iter().all(|row| row.cells.len() <= names.len())
        && (ITEM.fits(stem) || rows.iter().all(|row| row.cells.len() == names.len()))
        && !items().any(is_alike))
    .then_some(start)
}

fn stem_and_number(name: &str) -> (&str, Option<u64>) {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    (stem, name[stem.len()..].parse().ok())
}

/// Whether each row begins with its number or its date, which can be no item.
fn begins_with_keys(sample: &Sample, rows: &[SampleRow]) -> bool {
    let keys = || rows.iter().map(|row| row.cell(0));
    let is_numbers = || rows.iter().flat_map(SampleRow::values).all(is_number);
    !(sample.is_fimi || (sample.is_words && is_numbers()))
        && has_row_keys(rows)
        && (counts_up(&keys().collect::<Vec<_>>()) || keys().all(is_date))
}

fn counts_up(keys: &[&str]) -> bool {
    keys.windows(2).all(|pair| match (stem_and_number(pair[0]), stem_and_number(pair[1])) {
        ((stem, Some(number)), next) => (stem, number.checked_add(1)) == next,
        _ => false,
    })
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The rows of titles at the top. Since a basket may hold just one item, a title must be a
/// comment, text above the file's one blank line, or text above nothing but numbers, and have no
/// item of the rows below.
fn titles(sample: &Sample) -> usize {
    let rows = sample.above_total();
    let is_comment = |row: &&SampleRow| row.cell(0).split(' ').next() == Some("#");
    let gaps: Vec<_> =
        (1..rows.len()).filter(|&row| rows[row - 1].lines.end < rows[row].lines.start).collect();
    let is_phrase = |row: &SampleRow| match row.values().count() {
        1 => row.cell(0).contains(' '),
        _ => sample.is_words && !is_number(row.cell(0)),
    };
    let heads_numbers = |first: &SampleRow| {
        let words = first.values().flat_map(str::split_whitespace);
        !sample.is_fimi
            && is_phrase(first)
            && words.filter(|word| !has_digit(word)).count() > 1
            && rows[1..].iter().flat_map(SampleRow::values).all(is_number)
    };
    let count = match gaps[..] {
        [gap] if rows[..gap].iter().all(|row| is_comment(&row) || is_phrase(row)) => gap,
        _ if rows.first().is_some_and(heads_numbers) => 1,
        _ => rows.iter().take_while(is_comment).count(),
    };
    let (titles, data) = rows.split_at(count);
    let items = || data.iter().flat_map(SampleRow::values);
    let is_title = |row: &SampleRow| {
        // Among words, only numbers set the data apart from a phrase.
        (is_comment(&row) || !sample.is_words || items().all(is_number))
            && items().all(|item| item != row.cell(0))
    };
    if data.len() >= count * 10 && titles.iter().all(is_title) { count } else { 0 }
}

/// Whether a few columns begin with ids that rise and repeat.
fn is_long_in_words(sample: &Sample) -> bool {
    let (width, rows) = sample.commonest(|row| row.cells.len());
    let ids: Vec<u64> = sample.rows.iter().filter_map(|row| row.cell(0).parse().ok()).collect();
    let distinct = ids.chunk_by(u64::eq).count();
    (2..=4).contains(&width)
        && rows == sample.rows.len()
        && ids.len() >= rows.max(20) - 1
        && ids.is_sorted()
        && (5..ids.len() * 2 / 3).contains(&distinct)
}

/// Whether the rows differ in length as baskets do, not as a table with faults or gaps does.
pub(super) fn is_ragged(sample: &[SampleRow]) -> bool {
    let rows = sample.len();
    let (_, same_width) = commonest(sample, |row| row.cells.len());
    let (length, same_length) = commonest(sample, |row| row.values().count());
    if same_length == rows {
        return length == 1;
    }
    let has_gap = |row: &&SampleRow| row.cells[..row.values().count()].contains(&String::new());
    if sample.iter().filter(has_gap).count() * 10 > rows && same_width == rows {
        return false;
    }
    same_width * 3 <= rows * 2 || (same_length * 10 < rows * 9 && words_wander(sample))
}

/// Whether many of the words that recur do so in different columns, and seldom within a row.
pub(super) fn words_wander(rows: &[SampleRow]) -> bool {
    let mut first_seen = HashMap::new();
    let (mut moved, mut stayed, mut doubled) = (0, 0, 0);
    for row in rows {
        let mut in_row = HashSet::new();
        for (column, word) in row.values().enumerate().filter(|(_, word)| !is_number(word)) {
            match (in_row.insert(word), first_seen.insert(word, column)) {
                (false, _) => doubled += 1,
                (true, Some(earlier)) if earlier == column => stayed += 1,
                (true, Some(_)) => moved += 1,
                (true, None) => {}
            }
        }
    }
    moved > doubled * 4 && moved * 5 > stayed
}

/// Whether each row begins with its number, its id or its date. The first may be a header.
fn has_row_keys(rows: &[SampleRow]) -> bool {
    are_keyed(rows.get(1..).unwrap_or_default())
}

pub(super) fn are_keyed(rows: &[SampleRow]) -> bool {
    let keys: Vec<&str> = rows.iter().map(|row| row.cell(0)).collect();
    let others = || rows.iter().flat_map(|row| row.values().skip(1));
    if keys.len() < 2 || others().next().is_none() || !keys.iter().all(|key| has_digit(key)) {
        return false;
    }
    let others_are_words = others().filter(|value| has_digit(value)).count() * 2 < others().count();
    let is_serial = counts_up(&keys) && keys.len() >= 10;
    others_are_words || is_serial || keys.iter().all(|key| is_date(key))
}
