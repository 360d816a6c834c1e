//! Cells that say yes or no, that list a whole basket, or that open a row of totals.

use std::borrow::Cow;

use super::number::{is_missing, is_nan};

/// Each way to say yes, with its way to say no.
const ANSWERS: [(&str, &str); 8] = [
    ("1", "0"),
    ("true", "false"),
    ("t", "f"),
    ("yes", "no"),
    ("y", "n"),
    ("x", ""),
    ("1.0", "0.0"),
    ("1,0", "0,0"),
];
/// What Python, JSON and R put around a list.
const BRACKETS: [(&str, &str); 5] =
    [("[", "]"), ("{", "}"), ("(", ")"), ("c(", ")"), ("frozenset({", "})")];
const TOTALS: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];

/// Whether a trimmed cell says yes, unless it says neither yes nor no. A missing value is a no.
#[inline]
pub(super) fn answer(text: &[u8]) -> Option<bool> {
    let text = match text {
        b"0" => return Some(false),
        [b'0' | b'1', b'.' | b',', b'0', zeros @ ..] if zeros.iter().all(|&z| z == b'0') => {
            &text[..3]
        }
        _ => text,
    };
    let is = |word: &str| word.as_bytes().eq_ignore_ascii_case(text);
    let spelled = ANSWERS.iter().find_map(|&(yes, no)| (is(yes) || is(no)).then(|| is(yes)));
    spelled.or_else(|| (is_missing(text) || is_nan(text)).then_some(false))
}

/// Whether the trimmed cells of a row are a word such as "Total", and otherwise only sums.
#[inline]
pub(super) fn is_total<'a>(cells: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut cells = cells.filter(|cell| !cell.is_empty());
    let is_label = |cell: &[u8]| {
        let word = cell.strip_suffix(b":").unwrap_or(cell);
        TOTALS.iter().any(|total| total.as_bytes().eq_ignore_ascii_case(word))
    };
    cells.next().is_some_and(is_label) && !cells.flatten().any(u8::is_ascii_alphabetic)
}

/// How a column lists the items of a basket in each cell.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub(super) mark: u8,
    /// Whether lists are written as in a program, with brackets, quotes and backslashes.
    pub(super) has_brackets: bool,
}

impl Listing {
    /// The way in which `values` list their items. Without a `mark`, it is the one most used.
    pub(super) fn of<'a>(
        values: impl Iterator<Item = &'a str> + Clone,
        mark: Option<char>,
    ) -> Self {
        let values = values.filter(|value| !value.is_empty());
        let bracketed = values.clone().filter_map(|value| inside_brackets(value.as_bytes()));
        let uses = |&mark: &char| values.clone().filter(|value| value.contains(mark)).count();
        let mark = mark.or_else(|| ['|', ';', ','].into_iter().max_by_key(uses)).unwrap_or(',');
        Self { mark: mark as u8, has_brackets: bracketed.count() * 2 > values.count() }
    }

    /// The items of a trimmed cell, which may have blanks around them or be empty.
    pub(super) fn items(self, cell: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let inside = inside_brackets(cell).filter(|_| self.has_brackets);
        let mut rest = inside.unwrap_or(cell);
        std::iter::from_fn(move || {
            let text = Some(rest.trim_ascii_start()).filter(|text| !text.is_empty())?;
            let (item, end) = if inside.is_none() {
                let end = memchr::memchr(self.mark, text).unwrap_or(text.len());
                (Cow::Borrowed(&text[..end]), end)
            } else {
                quoted(text).unwrap_or_else(|| {
                    let end = find_unescaped(self.mark, text).unwrap_or(text.len());
                    (unescape(&text[..end]), end)
                })
            };
            rest = text.get(end + 1..).unwrap_or_default();
            Some(item)
        })
    }
}

fn inside_brackets(cell: &[u8]) -> Option<&[u8]> {
    BRACKETS.iter().find_map(|(open, close)| {
        cell.strip_prefix(open.as_bytes())?.strip_suffix(close.as_bytes())
    })
}

/// The string in quotes that `text` begins with, and the place of its closing quote.
fn quoted(text: &[u8]) -> Option<(Cow<'_, [u8]>, usize)> {
    let (&quote @ (b'\'' | b'"'), rest) = text.split_first()? else { return None };
    let close = find_unescaped(quote, rest)? + 1;
    if text.get(close + 1).is_some_and(u8::is_ascii_alphanumeric) {
        return None;
    }
    let json = (quote == b'"').then(|| serde_json::from_slice::<String>(&text[..=close]).ok());
    let item = json.flatten().map(|item| item.into_bytes().into());
    Some((item.unwrap_or_else(|| unescape(&text[1..close])), close))
}

fn find_unescaped(mark: u8, text: &[u8]) -> Option<usize> {
    let mut is_escaped = false;
    text.iter().position(|&byte| {
        let is_found = byte == mark && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_found
    })
}

/// Drops each backslash that is before a punctuation mark.
fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return Cow::Borrowed(text);
    }
    let mut plain = Vec::new();
    loop {
        let (byte, rest) = match text {
            [b'\\', byte, rest @ ..] if byte.is_ascii_punctuation() => (byte, rest),
            [byte, rest @ ..] => (byte, rest),
            [] => return Cow::Owned(plain),
        };
        plain.push(*byte);
        text = rest;
    }
}
