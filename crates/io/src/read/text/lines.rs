//! A source for formats whose lines have a syntax of their own.

use super::{Blocks, Dialect, Text, TextFile, sniff};
use crate::read::error::{Origin, ReadError};
use crate::read::pipeline::Source;
use crate::read::records::Records;

/// Reads lines in their order, so that one can depend on those before it.
pub(in crate::read) trait LineParser: Send {
    /// Adds the row of one line to `records`, or else counts the line. Errors need no line.
    fn parse(&mut self, line: &[u8], records: &mut Records) -> Result<(), ReadError>;
}

/// A text whose lines go through a parser.
pub(in crate::read) struct Lines<P> {
    blocks: Blocks,
    block: Records,
    newline: u8,
    parser: P,
}

impl Text {
    /// The whole lines of the head.
    pub(in crate::read) fn lines(&self) -> impl Iterator<Item = &[u8]> + Clone {
        let (newline, is_whole) = (sniff::newline(&self.head), self.rest.is_none());
        let lines = self.head.split_inclusive(move |&byte| byte == newline);
        lines.filter(move |line| is_whole || line.ends_with(&[newline]))
    }

    /// All of the text after its first `lines` lines.
    pub(in crate::read) fn parse_with<P>(self, parser: P, lines: u32, block: usize) -> Lines<P> {
        let newline = sniff::newline(&self.head);
        let dialect = Dialect { delimiter: None, newline, has_comments: false };
        let blocks = TextFile { text: self, dialect }.into_blocks(lines, block);
        Lines { blocks, block: Records::default(), newline, parser }
    }
}

impl<P: LineParser> Source for Lines<P> {
    fn origin(&self) -> Origin<'_> {
        self.blocks.origin()
    }

    fn size(&self) -> u64 {
        self.blocks.size()
    }

    fn is_small(&self) -> bool {
        self.blocks.is_small()
    }

    fn fetch(&mut self, records: &mut Records) -> Result<bool, ReadError> {
        if !self.blocks.fetch(&mut self.block)? {
            return Ok(false);
        }
        records.clear();
        records.text.clear();
        for line in self.block.text.split_inclusive(|&byte| byte == self.newline) {
            self.parser.parse(line, records).map_err(|error| error.on_line(records.lines))?;
        }
        Ok(true)
    }

    fn decoder(&self) -> impl Fn(&mut Records) -> Result<(), ReadError> + Sync + use<P> {
        |_| Ok(())
    }
}
