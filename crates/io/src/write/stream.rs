//! A sink that writes results as they are found, and so needs no memory for them.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use basketry_model::{Family, Flow, Row, Schema, Sink, SubsetTable};

use super::Format;
use super::encoder::Encoder;
use super::families::{FamilyWriter, Scratch};
use super::text::Text;
use crate::lock::lock;

/// Large enough that system calls are rare, and small enough to stay in the second-level cache.
const BUFFER_BYTES: usize = 256 << 10;

/// Writes each result as a line of `csv`, `jsonl` or `fimi`, in no particular order. Each fork
/// fills a buffer of its own and writes whole lines. An I/O error stops the run, and
/// [`finish`](Self::finish) returns it.
#[derive(Debug)]
pub struct Stream<'a, W> {
    shared: Arc<Shared<'a, W>>,
    lines: Text,
    scratch: Scratch,
}

#[derive(Debug)]
struct Shared<'a, W> {
    encoder: Encoder,
    out: &'a Mutex<W>,
    /// The first failure. Nothing is written after it, so the output has no holes.
    failure: Mutex<Option<io::Error>>,
}

impl<'a, W: Write + Send> Stream<'a, W> {
    /// Starts the output, with a header if the format has one.
    ///
    /// # Errors
    ///
    /// Those of `out`, and [`io::ErrorKind::InvalidInput`] for a format that does not have a line
    /// for each result, or for rules or periods in [`Format::Fimi`].
    pub fn new(schema: &Schema, format: Format, out: &'a Mutex<W>) -> io::Result<Self> {
        let encoder = Encoder::new(schema, format)?;
        lock(out).write_all(encoder.header().as_bytes())?;
        Ok(Self::sharing(Arc::new(Shared { encoder, out, failure: Mutex::new(None) })))
    }

    /// Writes the last lines and flushes, once every fork has been merged.
    ///
    /// # Errors
    ///
    /// The first error that any fork met.
    pub fn finish(mut self) -> io::Result<()> {
        let _ = self.shared.drain(&mut self.lines);
        let failure = lock(&self.shared.failure).take();
        failure.map_or_else(|| lock(self.shared.out).flush(), Err)
    }

    fn sharing(shared: Arc<Shared<'a, W>>) -> Self {
        Self { shared, lines: Text::default(), scratch: Scratch::default() }
    }

    /// The fast path for families, which only `fimi` has.
    #[inline]
    fn families(&mut self) -> Option<FamilyWriter<'_, impl FnMut(&mut Text) -> Flow>> {
        let shared = &*self.shared;
        let Encoder::Fimi(words) = &shared.encoder else { return None };
        let drain = |lines: &mut Text| shared.drain_if_full(lines);
        Some(FamilyWriter { words, scratch: &mut self.scratch, out: &mut self.lines, drain })
    }
}

impl<W: Write + Send> Sink for Stream<'_, W> {
    fn fork(&self) -> Self {
        Self::sharing(Arc::clone(&self.shared))
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        self.shared.encoder.push_row(row, &mut self.lines);
        self.shared.drain_if_full(&mut self.lines)
    }

    #[inline]
    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        let written = self.families().map(|mut writer| writer.write_family(family));
        written.unwrap_or_else(|| family.for_each_row(|row| self.push(row)))
    }

    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        let written = self.families().map(|mut writer| writer.write_table(table));
        written.unwrap_or_else(|| table.for_each_family(|family| self.push_family(family)))
    }

    fn merge(&mut self, mut other: Self) {
        // A failure is kept, and stops the next fork that drains.
        let _ = self.shared.drain(&mut other.lines);
    }
}

impl<W: Write> Shared<'_, W> {
    #[inline]
    fn drain_if_full(&self, lines: &mut Text) -> Flow {
        if lines.len() < BUFFER_BYTES { Flow::Continue(()) } else { self.drain(lines) }
    }

    #[cold]
    fn drain(&self, lines: &mut Text) -> Flow {
        let mut failure = lock(&self.failure);
        if failure.is_none() {
            *failure = lock(self.out).write_all(lines.as_bytes()).err();
        }
        lines.clear();
        if failure.is_none() { Flow::Continue(()) } else { Flow::Break(()) }
    }
}
