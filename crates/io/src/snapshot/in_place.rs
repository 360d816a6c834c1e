//! A snapshot that is too large to load: its blocks are read where they lie, and checked each time.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::{Arc, Mutex};

use basketry_model::{Block, Blocks, Catalog, Clock, StorageError, Time, Transactions};

use super::decode::{Arrays, OUT_OF_ORDER, check_times, measure};
use super::{BlockEntry, Header, SIGNATURE};
use crate::container::{Fault, Frame, Frames, ensure};
use crate::lock::lock;
use crate::positional::Cursor;
use crate::read::Size;

/// What the snapshot in a `file` of so many `bytes` would take in memory.
pub(crate) fn size(file: &File, bytes: u64) -> Result<Size, Fault> {
    let (frames, frame) = start(file, bytes)?;
    measure(&frame.decode()?, frames.unread())
}

/// The frame of the header, and those that follow it.
fn start(file: &File, bytes: u64) -> Result<(Frames<Cursor<'_>>, Frame), Fault> {
    let (mut frames, mut frame) =
        (Frames::open(Cursor::new(file, 0), bytes, SIGNATURE)?, Frame::default());
    frames.next_into(&mut frame)?;
    Ok((frames, frame))
}

/// The blocks of a snapshot that has no numbers.
#[derive(Debug)]
pub(crate) struct InPlace {
    file: File,
    /// What messages call it.
    name: String,
    catalog: Arc<Catalog>,
    clock: Option<Clock>,
    entries: Vec<BlockEntry>,
    /// Where each block begins, and where the last ends.
    places: Vec<u64>,
    /// The first and last times of the blocks that have been read, to hold their neighbours to.
    spans: Mutex<BTreeMap<usize, (Time, Time)>>,
}

impl InPlace {
    pub(crate) fn open(file: File, bytes: u64, name: String) -> Result<Self, Fault> {
        let (mut frames, frame) = start(&file, bytes)?;
        let header: Header<'_> = frame.decode()?;
        let mut places = vec![bytes - frames.unread()];
        for _ in &header.blocks {
            frames.skip()?;
            places.push(bytes - frames.unread());
        }
        frames.finish()?;
        let (catalog, clock) = (Arc::new(header.catalog.to_catalog()?), header.clock.into());
        let (entries, spans) = (header.blocks, Mutex::default());
        Ok(Self { file, name, catalog, clock, entries, places, spans })
    }

    fn decode(&self, number: usize) -> Result<Block, Fault> {
        let (entry, place) = (self.entries[number], self.places[number]);
        let (bytes, names) = (self.places[number + 1] - place, self.catalog.len());
        let fits = entry.items.saturating_add(entry.transactions.into()) <= bytes;
        ensure(fits, "an array has the wrong length")?;
        let (transactions, items) = (entry.transactions as usize, entry.items as usize);
        let times = self.clock.map_or(0, |_| transactions);
        let mut arrays = Arrays::new(Size { transactions, items, times, ..Size::default() })?;
        let frame = Frame::at(&self.file, place, bytes)?;
        for slot in arrays.slots(&[entry]) {
            slot.fill(&frame.decode()?, names, &[])?;
        }
        let Arrays { bounds, items, times } = arrays;
        if let (Some(clock), Some(&first), Some(&last)) = (self.clock, times.first(), times.last())
        {
            check_times(clock, &times)?;
            let mut spans = lock(&self.spans);
            let follows = spans.range(..number).next_back().is_none_or(|(_, it)| it.1 <= first);
            let precedes = spans.range(number + 1..).next().is_none_or(|(_, it)| last <= it.0);
            ensure(follows && precedes, OUT_OF_ORDER)?;
            spans.insert(number, (first, last));
        }
        Ok(Block { transactions: Transactions::from_parts(bounds, items, names), times })
    }
}

impl Blocks for InPlace {
    fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    fn clock(&self) -> Option<Clock> {
        self.clock
    }

    fn is_in_time_order(&self) -> bool {
        true
    }

    fn count(&self) -> usize {
        self.entries.len()
    }

    fn read(&self, number: usize) -> Result<Block, StorageError> {
        self.decode(number).map_err(|fault| StorageError(format!("{}: {fault}", self.name)))
    }
}
