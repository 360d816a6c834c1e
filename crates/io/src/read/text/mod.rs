//! Text in any encoding, and delimited text as batches of records.

mod blocks;
pub(super) mod encoding;
mod lines;
mod sniff;
mod split;

use std::fmt;
use std::path::Path;

use encoding_rs::UTF_8;

pub(super) use self::blocks::{Blocks, MAX_ROW};
use self::encoding::{Chosen, Utf8};
pub(super) use self::lines::LineParser;
pub(super) use self::sniff::{is_comment, is_numbers};
use super::ReadOptions;
use super::error::Problem;
use super::files::name_of;
use super::input::Input;
use super::plan::Sample;

/// How much of a file is looked at to decide how to read it.
const HEAD_SIZE: usize = 32 << 10;

/// An open text, in UTF-8.
pub(super) struct Text {
    pub(super) name: String,
    /// Its beginning, with a line that is not blank if there is one.
    pub(super) head: Vec<u8>,
    /// What follows the head, if anything does.
    rest: Option<Utf8>,
    encoding: Chosen,
    extension: Extension,
    /// The bytes on disk, unless they are compressed, or else 0.
    size: u64,
}

impl Text {
    pub(super) fn open(input: Input, options: &ReadOptions) -> Result<Self, Problem> {
        let (name, extension, size) =
            (name_of(&input.path), Extension::of(&input.path), input.size);
        let rest = Utf8::new(input, options.encoding.as_deref().map(encoding::named).transpose()?)?;
        let encoding = rest.chosen.clone();
        let mut text = Self { name, head: Vec::new(), rest: Some(rest), encoding, extension, size };
        while !has_a_line(&text.head) && text.read_more()? {
            if text.head.contains(&0) {
                return Err(Problem::NotText);
            }
        }
        Ok(text)
    }

    /// Doubles the head, unless it is the whole text.
    pub(super) fn read_more(&mut self) -> Result<bool, Problem> {
        let Some(mut stream) = self.rest.take() else { return Ok(false) };
        let filled = self.head.len();
        if filled >= blocks::MAX_ROW {
            return Err(Problem::LongRow(blocks::MAX_ROW >> 20));
        }
        let more = blocks::fill(&mut stream, &mut self.head, filled, filled.max(HEAD_SIZE))?;
        self.rest = more.then_some(stream);
        Ok(true)
    }

    /// Gives the name of the encoding, unless that is UTF-8, once the text has been read.
    pub(super) fn encoding(&self) -> impl FnOnce() -> Option<&'static str> + use<> {
        let chosen = self.encoding.clone();
        move || chosen.get().filter(|&&own| own != UTF_8).map(|own| own.name())
    }

    /// Works out the dialect, and gives the first rows.
    pub(super) fn delimited(
        mut self,
        options: &ReadOptions,
    ) -> Result<(TextFile, Sample), Problem> {
        let dialect = sniff::dialect(&mut self.head, self.rest.is_some(), self.extension, options)?;
        let mut sample = sniff::sample(&self.head, self.rest.is_some(), dialect);
        while sample.rows.is_empty() && self.read_more()? {
            sample = sniff::sample(&self.head, self.rest.is_some(), dialect);
        }
        sample.is_fimi = sample.is_words && self.extension == Extension::Dat;
        Ok((TextFile { text: self, dialect }, sample))
    }
}

/// A text whose dialect is known.
pub(super) struct TextFile {
    text: Text,
    dialect: Dialect,
}

impl TextFile {
    pub(super) fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// All of the file after its first `lines` lines.
    pub(super) fn into_blocks(mut self, lines: u32, block_size: usize) -> Blocks {
        let head = &mut self.text.head;
        let mut ends = memchr::memchr_iter(self.dialect.newline, head).map(|end| end + 1);
        let skipped = (0..lines).fold(0, |_, _| ends.next().unwrap_or(head.len()));
        head.drain(..skipped);
        Blocks::new(self, u64::from(lines) + 1, block_size)
    }
}

/// Whether `text` has a whole line that is not blank.
fn has_a_line(text: &[u8]) -> bool {
    memchr::memchr2(b'\n', b'\r', text.trim_ascii_start()).is_some()
}

/// What a file's name suggests about its separator.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extension {
    Dat,
    Csv,
    Other,
}

impl Extension {
    fn of(path: &Path) -> Self {
        let name = path.to_string_lossy().to_lowercase();
        match name.trim_end_matches(".gz").trim_end_matches(".zst").rsplit_once('.') {
            Some((_, "dat")) => Self::Dat,
            Some((_, "csv" | "tsv")) => Self::Csv,
            _ => Self::Other,
        }
    }
}

/// How a text marks off its cells and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dialect {
    /// The byte between cells, which may be quoted; or none for words between runs of blanks.
    delimiter: Option<u8>,
    /// The last byte of a line. The carriage return of a CRLF is trimmed like any blank.
    newline: u8,
    /// Whether lines that begin with `#`, `%` or `@` are comments, as they are among numbers.
    has_comments: bool,
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.delimiter {
            None => f.write_str("space"),
            Some(b',') => f.write_str("comma"),
            Some(b';') => f.write_str("semicolon"),
            Some(b'\t') => f.write_str("tab"),
            Some(b'|') => f.write_str("pipe"),
            Some(other) => write!(f, "{:?}", char::from(other)),
        }?;
        f.write_str("-separated")
    }
}
