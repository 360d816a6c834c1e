//! Cuts a stream into blocks of whole rows.

use std::io::{self, ErrorKind, Read};

use super::{Text, TextFile};
use crate::read::error::{Origin, Problem, ReadError};
use crate::read::pipeline::Source;
use crate::read::records::Records;

/// The longest row, in bytes.
pub(in crate::read) const MAX_ROW: usize = 64 << 20;

/// A text file, one block at a time.
pub(in crate::read) struct Blocks {
    /// Its head is what has been read but not handed out.
    file: TextFile,
    first_line: u64,
    block_size: usize,
}

impl Blocks {
    pub(super) fn new(file: TextFile, first_line: u64, block_size: usize) -> Self {
        Self { file, first_line, block_size }
    }

    /// Moves up to `wanted` more bytes to `text[filled..]`, and says whether others may follow.
    fn take(&mut self, text: &mut Vec<u8>, filled: usize, wanted: usize) -> io::Result<bool> {
        let Text { head, rest, .. } = &mut self.file.text;
        let held = head.len().min(wanted);
        text.resize(filled + wanted, 0);
        text[filled..filled + held].copy_from_slice(&head[..held]);
        head.drain(..held);
        match rest.take() {
            Some(mut stream) => {
                *rest = fill(&mut stream, text, filled + held, wanted - held)?.then_some(stream);
            }
            None => text.truncate(filled + held),
        }
        Ok(rest.is_some() || !head.is_empty())
    }
}

impl Source for Blocks {
    fn origin(&self) -> Origin<'_> {
        Origin { file: &self.file.text.name, line: self.first_line }
    }

    fn size(&self) -> u64 {
        self.file.text.size
    }

    fn is_small(&self) -> bool {
        self.file.text.rest.is_none() && self.file.text.head.len() <= self.block_size
    }

    fn fetch(&mut self, records: &mut Records) -> Result<bool, ReadError> {
        let text = &mut records.text;
        let mut filled = 0;
        while filled < MAX_ROW {
            if !self.take(text, filled, self.block_size.max(filled)).map_err(Problem::from)? {
                return Ok(!text.is_empty());
            }
            if let Some(end) = self.file.dialect.end_of_rows(text) {
                self.file.text.head.splice(..0, text.drain(end..));
                return Ok(true);
            }
            filled = text.len();
        }
        Err(Problem::LongRow(MAX_ROW >> 20).on_line(0))
    }

    fn decoder(&self) -> impl Fn(&mut Records) -> Result<(), ReadError> + Sync + use<> {
        let dialect = self.file.dialect;
        move |records| dialect.split(records)
    }
}

/// Reads `wanted` bytes to follow `text[..filled]`, and says whether there were that many.
/// Unlike `read_to_end`, it asks for them all at once, and clears only memory that is new.
pub(super) fn fill(
    stream: &mut impl Read,
    text: &mut Vec<u8>,
    mut filled: usize,
    wanted: usize,
) -> io::Result<bool> {
    text.resize(filled + wanted, 0);
    while filled < text.len() {
        match stream.read(&mut text[filled..]) {
            Ok(0) => {
                text.truncate(filled);
                return Ok(false);
            }
            Ok(count) => filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(true)
}
