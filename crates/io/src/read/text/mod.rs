//! Delimited text, plain or gzip, as batches of records.

mod blocks;
mod sniff;
mod split;

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

pub(super) use self::blocks::Blocks;
use super::ReadOptions;
use super::error::Problem;
use super::plan::Sample;

/// How much of a file is looked at to decide how to read it.
const HEAD_SIZE: usize = 32 << 10;
const GZIP_MARK: &[u8] = b"\x1F\x8B";
const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

type Stream = Box<dyn Read + Send>;

/// An open file whose dialect is known.
pub(super) struct TextFile {
    name: String,
    head: Vec<u8>,
    /// What follows the head, if anything does.
    rest: Option<Stream>,
    dialect: Dialect,
    /// The bytes on disk, where those are the text itself, or else 0.
    size: u64,
}

impl TextFile {
    /// Opens a file, and gives its first rows.
    pub(super) fn open(path: &Path, options: &ReadOptions) -> Result<(Self, Sample), Problem> {
        let (stream, size) = open_stream(path).map_err(Problem::Io)?;
        let (mut head, mut rest) = (Vec::new(), Some(stream));
        while !has_a_line(&head) && read_more(&mut head, &mut rest)? {
            sniff::refuse_other_formats(&head)?;
        }
        if head.starts_with(UTF8_MARK) {
            head.drain(..UTF8_MARK.len());
        }
        let extension = Extension::of(path);
        let dialect = sniff::dialect(&mut head, rest.is_some(), extension, options)?;
        let mut sample = sniff::sample(&head, rest.is_some(), dialect);
        while sample.rows.is_empty() && read_more(&mut head, &mut rest)? {
            sample = sniff::sample(&head, rest.is_some(), dialect);
        }
        sample.is_fimi = sample.is_words && extension == Extension::Dat;
        Ok((Self { name: name_of(path), head, rest, dialect, size }, sample))
    }

    pub(super) fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// All of the file after its first `lines` lines.
    pub(super) fn into_blocks(mut self, lines: u32, block_size: usize) -> Blocks {
        let mut ends = memchr::memchr_iter(self.dialect.newline, &self.head).map(|end| end + 1);
        let skipped = (0..lines).fold(0, |_, _| ends.next().unwrap_or(self.head.len()));
        self.head.drain(..skipped);
        Blocks::new(self, u64::from(lines) + 1, block_size)
    }
}

/// What messages call the file at `path`.
pub(super) fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

fn open_stream(path: &Path) -> io::Result<(Stream, u64)> {
    let (mut stream, size): (Stream, u64) = if path == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    let mut mark = Vec::new();
    blocks::fill(&mut stream, &mut mark, 0, GZIP_MARK.len())?;
    let is_gzip = mark == GZIP_MARK;
    let stream = Cursor::new(mark).chain(stream);
    Ok(if is_gzip { (Box::new(MultiGzDecoder::new(stream)), 0) } else { (Box::new(stream), size) })
}

/// Doubles `head` from the `rest` of its file, unless there is none.
fn read_more(head: &mut Vec<u8>, rest: &mut Option<Stream>) -> Result<bool, Problem> {
    let Some(mut stream) = rest.take() else { return Ok(false) };
    let filled = head.len();
    if filled >= blocks::MAX_ROW {
        return Err(Problem::LongRow(blocks::MAX_ROW >> 20));
    }
    let more = blocks::fill(&mut stream, head, filled, filled.max(HEAD_SIZE));
    *rest = more.map_err(Problem::Io)?.then_some(stream);
    Ok(true)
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
        match path.to_string_lossy().to_lowercase().trim_end_matches(".gz").rsplit_once('.') {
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
