//! Works out a text's dialect from its head.

use memchr::{memchr, memchr_iter};

use super::{Dialect, Extension};
use crate::read::error::{Excerpt, Problem};
use crate::read::plan::{Sample, SampleRow};
use crate::read::records::Records;
use crate::read::{Layout, ReadOptions};

/// A tie goes to the later, since commas are the likeliest to be part of a value.
const DELIMITERS: [u8; 4] = [b',', b'|', b';', b'\t'];
/// A sample ends with the row that brings it to this many cells.
const SAMPLE_CELLS: usize = 2000;
/// However wide its rows, a sample has this many if the head does.
const SAMPLE_ROWS: usize = 20;

/// The dialect of the text that begins with `head`, and goes on if `more`.
pub(super) fn dialect(
    head: &mut [u8],
    more: bool,
    extension: Extension,
    options: &ReadOptions,
) -> Result<Dialect, Problem> {
    let newline = newline(head);
    let with = |delimiter| Dialect { delimiter, newline, has_comments: false };

    let declared = take_declaration(head);
    if let Some(delimiter) = options.delimiter.map(|given| given as u8).or(declared) {
        return Ok(with(Some(delimiter).filter(|&delimiter| delimiter != b' ')));
    }
    let has_columns =
        options.stated_layout() == Some(Layout::Table) || options.columns().next().is_some();
    let mut rows = head.split(|&byte| byte == newline).filter(|line| !is_comment(line));
    if !has_columns
        && rows.clone().all(is_numbers)
        && rows.any(|row| row.trim_ascii().contains(&b' '))
    {
        return Ok(Dialect { delimiter: None, newline, has_comments: true });
    }
    let best = DELIMITERS
        .into_iter()
        .filter(|&delimiter| memchr(delimiter, head).is_some())
        .map(|delimiter| (delimiter, Fit::of(&sample(head, more, with(Some(delimiter))), options)))
        .max_by_key(|&(_, fit)| fit);
    let is_table = options.stated_layout() == Some(Layout::Table);
    let delimiter = match best {
        // In FIMI a tab is one more blank, and other marks can be part of a word.
        Some((b'\t', _)) if !has_columns && head.contains(&b' ') && is_numbers(head) => None,
        Some((b'\t', _)) if !has_columns && extension == Extension::Dat => None,
        Some((_, fit)) if extension == Extension::Dat && !fit.splits_most => None,
        Some((delimiter, _)) => Some(delimiter),
        None if extension == Extension::Csv && !has_columns && !is_numbers(head) => {
            let mut lines = head.split(|&byte| byte == newline).map(<[u8]>::trim_ascii);
            match lines.find(|line| line.contains(&b' ')) {
                Some(line) => return Err(Problem::AmbiguousDelimiter(Excerpt::new(line))),
                None => Some(b','),
            }
        }
        // A table of one column, whose values may have blanks.
        None if is_table && Fit::of(&sample(head, more, with(None)), options).rows_in_grid == 0 => {
            Some(b',').filter(|_| extension == Extension::Csv)
        }
        None => None,
    };
    Ok(with(delimiter))
}

/// The delimiter in a spreadsheet's `sep=;` line, which is then made blank.
fn take_declaration(head: &mut [u8]) -> Option<u8> {
    let [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] = *head else { return None };
    DELIMITERS.contains(&delimiter).then(|| {
        head[..5].fill(b' ');
        delimiter
    })
}

/// How well a delimiter suits a text. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_named_columns: bool,
    /// The rows of the usual width, where nearly all have it.
    rows_in_grid: usize,
    splits_most: bool,
    rows_split: usize,
}

impl Fit {
    fn of(sample: &Sample, options: &ReadOptions) -> Self {
        let (width, rows) = sample.commonest(|row| row.cells.len());
        let rows_split = sample.rows.iter().filter(|row| row.cells.len() > 1).count();
        Self {
            has_named_columns: sample.row_with_columns(options).is_some(),
            rows_in_grid: if width > 1 && rows * 10 >= sample.rows.len() * 9 { rows } else { 0 },
            splits_most: rows_split * 2 > sample.rows.len(),
            rows_split,
        }
    }
}

/// The first rows of `head` that are not blank.
pub(super) fn sample(head: &[u8], more: bool, dialect: Dialect) -> Sample {
    let whole = if more { dialect.end_of_rows(head).unwrap_or(head.len()) } else { head.len() };
    let mut records = Records::default();
    records.text = head[..whole].to_vec();
    let fault = dialect.split(&mut records).err();

    let (mut rows, mut cells) = (Vec::new(), 0);
    for record in records.rows().filter(|record| !record.is_blank()) {
        if cells >= SAMPLE_CELLS && rows.len() >= SAMPLE_ROWS {
            break;
        }
        cells += record.len();
        let texts = record.cells().map(|cell| String::from_utf8_lossy(cell.trimmed()).into_owned());
        rows.push(SampleRow { cells: texts.collect(), lines: record.lines });
    }
    Sample { rows, fault, is_words: dialect.delimiter.is_none(), is_fimi: false, has_names: false }
}

/// The byte that ends the lines of the text that begins with `head`.
pub(super) fn newline(head: &[u8]) -> u8 {
    let lone_returns = memchr_iter(b'\r', head).filter(|&at| head.get(at + 1) != Some(&b'\n'));
    if lone_returns.count() > memchr_iter(b'\n', head).count() { b'\r' } else { b'\n' }
}

/// Whether a line is a comment, if it is among lines of numbers.
pub(in crate::read) fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%' | b'@', ..])
}

/// Whether there is nothing but digits and blanks.
pub(in crate::read) fn is_numbers(text: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
}
