//! Tells rows of baskets from tables and long files, which it would be wrong to read as baskets.

use hashbrown::{HashMap, HashSet};

use super::sample::{Sample, SampleRow, is_number};
use crate::read::dates::is_date;

const KEYED: &str = "the first column looks like ids or dates, not items";

/// Why the rows might not be baskets, unless they plainly are.
pub(super) fn doubt(sample: &Sample) -> Option<&'static str> {
    if sample.is_fimi {
        None
    } else if sample.is_words {
        // Numbers between blanks are FIMI, whose first items may well count up.
        let is_numbers = sample.rows.iter().flat_map(SampleRow::values).all(is_number);
        (is_long_in_words(sample) || (!is_numbers && has_row_keys(&sample.rows))).then_some(KEYED)
    } else if !is_ragged(sample) {
        Some("the rows are alike in length, so this may be a table, a long file or baskets")
    } else {
        has_row_keys(&sample.rows).then_some(KEYED)
    }
}

/// The rows of titles at the top. Since a basket may hold just one item, a title must be a
/// comment, or text above the file's one blank line, and have no item of the rows below.
pub(super) fn titles(sample: &Sample) -> usize {
    let rows = &sample.rows;
    let is_comment = |row: &&SampleRow| row.cell(0).split(' ').next() == Some("#");
    let gaps: Vec<_> =
        (1..rows.len()).filter(|&row| rows[row - 1].lines.end < rows[row].lines.start).collect();
    let is_phrase = |row: &SampleRow| match row.values().count() {
        1 => row.cell(0).contains(' '),
        _ => sample.is_words && !is_number(row.cell(0)),
    };
    let count = match gaps[..] {
        [gap] if rows[..gap].iter().all(|row| is_comment(&row) || is_phrase(row)) => gap,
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
fn is_ragged(sample: &Sample) -> bool {
    let rows = sample.rows.len();
    let (_, same_width) = sample.commonest(|row| row.cells.len());
    let (length, same_length) = sample.commonest(|row| row.values().count());
    if same_length == rows {
        return length == 1;
    }
    let has_gap = |row: &&SampleRow| row.cells[..row.values().count()].contains(&String::new());
    if sample.rows.iter().filter(has_gap).count() * 10 > rows && same_width == rows {
        return false;
    }
    same_width * 3 <= rows * 2 || (same_length * 10 < rows * 9 && words_wander(&sample.rows))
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
    let rows = &rows[1..];
    let keys: Vec<&str> = rows.iter().map(|row| row.cell(0)).collect();
    let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
    let others = || rows.iter().flat_map(|row| row.values().skip(1));
    if keys.len() < 2 || others().next().is_none() || !keys.iter().all(|key| has_digit(key)) {
        return false;
    }
    let serial = |key: &str| key.trim_start_matches(char::is_alphabetic).parse::<u64>().ok();
    let counts_up = keys
        .windows(2)
        .all(|pair| serial(pair[0]).is_some_and(|number| number.checked_add(1) == serial(pair[1])));
    let others_are_words = others().filter(|value| has_digit(value)).count() * 2 < others().count();
    let is_serial = counts_up && keys.len() >= 10;
    others_are_words || is_serial || keys.iter().all(|key| is_date(key))
}
