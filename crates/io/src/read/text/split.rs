//! Finds the rows and cells of a block, 64 bytes at a time: a comparison gives a bit for each
//! byte, and only the set bits are visited.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr3, memrchr};
use multiversion::multiversion;
use wide::u8x16;

use super::{Dialect, is_comment};
use crate::read::error::{Excerpt, Problem, ReadError};
use crate::read::records::Records;

impl Dialect {
    /// Finds the rows of `records.text`, which must begin where a row does.
    pub(super) fn split(self, records: &mut Records) -> Result<(), ReadError> {
        records.clear();
        if records.text.last() != Some(&self.newline) {
            records.text.push(self.newline);
        }
        if self.has_comments {
            self.blank_comments(&mut records.text);
        }
        match self.delimiter {
            Some(delimiter) => self.split_cells(delimiter, records)?,
            None => split_words(self.newline, records),
        }
        Ok(())
    }

    /// The length of the whole rows at the start of `text`, if there are any.
    pub(super) fn end_of_rows(self, text: &[u8]) -> Option<usize> {
        let text = &text[..=memrchr(self.newline, text)?];
        let (mut from, mut end) = (0, None);
        loop {
            let quoted = self.next_quoted(text, from);
            let plain = &text[from..quoted.map_or(text.len(), Quoted::open)];
            end = memrchr(self.newline, plain).map(|last| from + last + 1).or(end);
            match quoted {
                Some(Quoted::Cell { close, .. }) => from = close + 1,
                // No more text can mend this, so splitting may as well report it.
                Some(Quoted::Broken { .. }) => return Some(text.len()),
                Some(Quoted::Unfinished { .. }) | None => return end,
            }
        }
    }

    /// Overwrites comments with spaces. Most blocks have none, and cost one quick search.
    fn blank_comments(self, text: &mut [u8]) {
        if memchr3(b'#', b'%', b'@', text).is_some() {
            let lines = text.split_mut(|&byte| byte == self.newline);
            lines.filter(|line| is_comment(line)).for_each(|line| line.fill(b' '));
        }
    }

    fn split_cells(self, delimiter: u8, records: &mut Records) -> Result<(), ReadError> {
        records.starts.push_bits(0, 1);
        let mut from = 0;
        while let Some(quoted) = self.next_quoted(&records.text, from) {
            split_plain(delimiter, self.newline, records, from..quoted.open());
            let Quoted::Cell { open, close } = quoted else {
                let mut lines = records.text[quoted.open()..].split(|&byte| byte == self.newline);
                let cell = Excerpt::new(lines.next().unwrap_or_default().trim_ascii_end());
                return Err(Problem::OpenQuote(cell).on_line(records.lines));
            };
            let cell = &mut records.text[open..=close];
            records.lines += memchr_iter(self.newline, cell).count() as u32;
            records.starts.set_last(open + unquote(cell));
            from = close + 1;
        }
        split_plain(delimiter, self.newline, records, from..records.text.len());
        Ok(())
    }

    /// The first quoted cell from `from` on. Quotes count only around a whole cell, spaces
    /// aside, so those of `12" pizza` and `"Big" box` are text.
    fn next_quoted(self, text: &[u8], from: usize) -> Option<Quoted> {
        let delimiter = self.delimiter?;
        let is_separator = |&byte: &u8| byte == delimiter || byte == self.newline;
        let is_solid = |byte: &&u8| is_separator(byte) || !byte.is_ascii_whitespace();
        memchr_iter(b'"', &text[from..]).map(|offset| from + offset).find_map(|open| {
            if !text[from..open].iter().rfind(is_solid).map_or(from == 0, is_separator) {
                return None;
            }
            let Some(close) = closing_quote(text, open) else {
                return Some(Quoted::Unfinished { open });
            };
            if text[close + 1..].iter().find(is_solid).is_none_or(is_separator) {
                return Some(Quoted::Cell { open, close });
            }
            memchr(self.newline, &text[open..close]).map(|_| Quoted::Broken { open })
        })
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn split_words(newline: u8, records: &mut Records) {
    let mut in_word = 0;
    for base in (0..records.text.len()).step_by(64) {
        let window = Window::at(&records.text, base);
        let letters = !window.at_most(b' ');
        let after_letters = letters << 1 | in_word;
        in_word = letters >> 63;
        records.starts.push_bits(base, letters & !after_letters);
        end_cells(records, base, after_letters & !letters, window.equal(newline));
    }
}

/// Splits a stretch that has no quoted cell.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn split_plain(delimiter: u8, newline: u8, records: &mut Records, stretch: Range<usize>) {
    for base in stretch.clone().step_by(64) {
        let window = Window::at(&records.text, base);
        let inside = u64::MAX >> 64usize.saturating_sub(stretch.end - base);
        let newlines = window.equal(newline) & inside;
        let ends = window.equal(delimiter) & inside | newlines;
        records.starts.push_bits(base + 1, ends);
        end_cells(records, base, ends, newlines);
    }
}

/// Records the cells and rows that end in the window at `base`.
#[inline(always)]
fn end_cells(records: &mut Records, base: usize, ends: u64, mut newlines: u64) {
    while newlines != 0 {
        let up_to_newline = newlines ^ (newlines - 1);
        records.end_row(records.ends.len() + (ends & up_to_newline).count_ones() as usize);
        newlines &= newlines - 1;
    }
    records.ends.push_bits(base, ends);
}

/// A cell that opens with a quote.
#[derive(Clone, Copy)]
enum Quoted {
    Cell {
        open: usize,
        close: usize,
    },
    /// The text ends before the closing quote.
    Unfinished {
        open: usize,
    },
    /// The next quote is in the middle of a cell on another line.
    Broken {
        open: usize,
    },
}

impl Quoted {
    fn open(self) -> usize {
        let (Self::Cell { open, .. } | Self::Unfinished { open } | Self::Broken { open }) = self;
        open
    }
}

/// The first quote after `open` that is not doubled.
fn closing_quote(text: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let quote = from + memchr(b'"', &text[from..])?;
        if text.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// Moves what a quoted cell says to its end, and returns where that starts.
fn unquote(cell: &mut [u8]) -> usize {
    let (mut unread, mut start) = (cell.len() - 1, cell.len());
    while unread > 1 {
        let quote = memrchr(b'"', &cell[1..unread]).map(|offset| offset + 1);
        let kept = quote.unwrap_or(1)..unread;
        start -= kept.len();
        cell.copy_within(kept, start);
        unread = quote.map_or(0, |second| second - 1);
    }
    start
}

/// 64 bytes of text, with zeros past its end.
struct Window([u8x16; 4]);

impl Window {
    #[inline(always)]
    fn at(text: &[u8], base: usize) -> Self {
        let load = |bytes: &[u8; 64]| {
            Self(std::array::from_fn(|lane| u8x16::from_array(bytes.as_chunks().0[lane])))
        };
        let text = &text[base..];
        text.first_chunk().map(load).unwrap_or_else(|| {
            let mut padded = [0; 64];
            padded[..text.len()].copy_from_slice(text);
            load(&padded)
        })
    }

    #[inline(always)]
    fn equal(&self, byte: u8) -> u64 {
        self.bits(|lane| lane.simd_eq(u8x16::splat(byte)))
    }

    #[inline(always)]
    fn at_most(&self, byte: u8) -> u64 {
        self.bits(|lane| lane.min(u8x16::splat(byte)).simd_eq(lane))
    }

    #[inline(always)]
    fn bits(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        self.0.iter().rev().fold(0, |bits, &lane| bits << 16 | u64::from(test(lane).to_bitmask()))
    }
}
