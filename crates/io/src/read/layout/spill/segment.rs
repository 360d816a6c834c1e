//! Runs of items in a temporary file, a block's worth to a frame.

use basketry_model::{ItemId, StorageError, Time};
use serde::{Deserialize, Serialize};

use crate::TempDisk;
use crate::container::{Fault, Frame, Packed, frame};
use crate::read::layout::items::renumber;
use crate::temp_disk::TempFile;

/// Some items in a row that belong to one transaction.
pub(in crate::read::layout) struct Run<'a> {
    pub(in crate::read::layout) items: usize,
    /// Empty if it is a whole transaction.
    pub(in crate::read::layout) id: &'a [u8],
    /// Its time under each reading that still fits.
    pub(in crate::read::layout) times: [Option<Time>; 2],
}

/// A file of segments.
pub(super) struct Segments {
    file: TempFile,
    /// How many items and runs make one.
    size: usize,
}

/// Where a segment is in its file.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    place: u64,
    bytes: u64,
}

/// What a segment's numbers have turned out to mean.
pub(super) struct Key {
    /// For each worker, the id that each of its numbers stands for.
    pub(super) ids: Vec<Vec<ItemId>>,
    /// Which of the two readings of times is right, if there are times.
    pub(super) reading: Option<usize>,
}

/// All about some runs but their items, on the way to a file.
#[derive(Default)]
pub(super) struct Heads {
    lengths: Vec<usize>,
    ids: Vec<u8>,
    id_lengths: Vec<usize>,
    times: [Vec<Time>; 2],
}

/// Runs as they come back from a file.
pub(super) struct Segment {
    pub(super) bounds: Vec<usize>,
    pub(super) items: Vec<ItemId>,
    pub(super) times: Vec<Time>,
    ids: Vec<u8>,
    id_bounds: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    /// For each stretch of `items`, the worker whose numbers it has, and its length. There are
    /// none if the numbers are the catalog's.
    stretches: Vec<(usize, usize)>,
    #[serde(borrow)]
    items: Packed<'a>,
    lengths: Packed<'a>,
    ids: Packed<'a>,
    id_lengths: Packed<'a>,
    /// For each distinct reading, the earliest time and how long after it each run is.
    times: Vec<(i64, Packed<'a>)>,
}

impl Segments {
    pub(super) fn new(disk: &TempDisk, size: usize) -> Result<Self, StorageError> {
        Ok(Self { file: disk.file()?, size })
    }

    /// Saves `runs` in as many segments as they fill.
    pub(super) fn save_all<'a>(
        &self,
        mut runs: impl ExactSizeIterator<Item = Run<'a>>,
        mut items: &[ItemId],
        stretches: &[(usize, usize)],
    ) -> Result<Vec<Extent>, StorageError> {
        let (mut heads, mut extents, mut filled) = (Heads::default(), Vec::new(), 0);
        let mut stretches = Vec::from_iter(stretches.iter().rev().copied());
        while let Some(run) = runs.next() {
            heads.push(&run);
            filled += run.items;
            let is_full = || filled + heads.len() >= self.size;
            let is_worth_another = || items.len() - filled + runs.len() >= self.size / 2;
            if runs.len() == 0 || (is_full() && is_worth_another()) {
                let own;
                (own, items) = items.split_at(std::mem::take(&mut filled));
                extents.push(self.save(&mut heads, own, pop_items(&mut stretches, own.len()))?);
            }
        }
        Ok(extents)
    }

    /// Saves one segment, and empties `heads`.
    pub(super) fn save(
        &self,
        heads: &mut Heads,
        items: &[ItemId],
        stretches: Vec<(usize, usize)>,
    ) -> Result<Extent, StorageError> {
        let lengths = |all: &[usize]| Packed::new(all.iter().map(|&length| length as u64));
        let readings = &heads.times[usize::from(heads.times[0] == heads.times[1])..];
        let times = readings.iter().filter_map(|times| {
            let earliest = times.iter().min()?.0;
            Some((earliest, Packed::new(times.iter().map(|time| time.0.abs_diff(earliest)))))
        });
        let stored = Stored {
            stretches,
            items: Packed::of_items(items),
            lengths: lengths(&heads.lengths),
            ids: Packed::new(heads.ids.iter().map(|&byte| byte.into())),
            id_lengths: lengths(&heads.id_lengths),
            times: times.collect(),
        };
        let bytes = frame(&stored).map_err(|why| StorageError(why.to_string()))?;
        heads.clear();
        Ok(Extent { place: self.file.append(&bytes)?, bytes: bytes.len() as u64 })
    }

    pub(super) fn load(
        &self,
        extent: Extent,
        key: &Key,
        with_ids: bool,
    ) -> Result<Segment, StorageError> {
        Frame::at(self.file.as_ref(), extent.place, extent.bytes)
            .and_then(|frame| frame.decode::<Stored<'_>>()?.unpack(key, with_ids))
            .map_err(|why| self.file.unreadable(why))
    }
}

/// Takes the stretches of so many `items` off a stack of them.
fn pop_items(stack: &mut Vec<(usize, usize)>, mut items: usize) -> Vec<(usize, usize)> {
    let mut taken = Vec::new();
    while items > 0
        && let Some((worker, length)) = stack.pop()
    {
        taken.push((worker, length.min(items)));
        stack.extend((length > items).then(|| (worker, length - items)));
        items = items.saturating_sub(length);
    }
    taken
}

impl Heads {
    pub(super) fn len(&self) -> usize {
        self.lengths.len()
    }

    #[inline]
    pub(super) fn push(&mut self, run: &Run<'_>) {
        self.lengths.push(run.items);
        if !run.id.is_empty() {
            self.ids.extend_from_slice(run.id);
            self.id_lengths.push(run.id.len());
        }
        for (times, time) in self.times.iter_mut().zip(run.times) {
            if let Some(time) = time {
                times.push(time);
            }
        }
    }

    fn clear(&mut self) {
        self.lengths.clear();
        self.ids.clear();
        self.id_lengths.clear();
        self.times.iter_mut().for_each(Vec::clear);
    }
}

impl Stored<'_> {
    fn unpack(&self, key: &Key, with_ids: bool) -> Result<Segment, Fault> {
        let mut items = vec![ItemId::default(); self.items.len()];
        self.items.unpack(&mut items, |number| ItemId::new(number as usize))?;
        let mut rest = items.as_mut_slice();
        for &(worker, length) in &self.stretches {
            renumber(rest.split_off_mut(..length).unwrap_or_default(), &key.ids[worker]);
        }
        let mut times = Vec::new();
        if let Some(reading) = key.reading {
            let stored = self.times.get(reading).or(self.times.first());
            let (earliest, delays) = stored.ok_or(Fault::Damaged("times are missing"))?;
            times.resize(self.lengths.len(), Time(0));
            delays.unpack(&mut times, |delay| Time(earliest.wrapping_add_unsigned(delay)))?;
        }
        let (mut ids, mut id_bounds) = (Vec::new(), Vec::new());
        if with_ids {
            ids.resize(self.ids.len(), 0);
            self.ids.unpack(&mut ids, |byte| byte as u8)?;
            id_bounds = bounds(&self.id_lengths)?;
        }
        Ok(Segment { bounds: bounds(&self.lengths)?, items, times, ids, id_bounds })
    }
}

fn bounds(lengths: &Packed<'_>) -> Result<Vec<usize>, Fault> {
    let (mut bounds, mut end) = (vec![0; lengths.len() + 1], 0);
    lengths.unpack(&mut bounds[1..], |length| {
        end += length as usize;
        end
    })?;
    Ok(bounds)
}

impl Segment {
    /// Each run and its items, if it was loaded with its ids.
    pub(super) fn runs(&self) -> impl Iterator<Item = (Run<'_>, &[ItemId])> {
        let ends = self.bounds.windows(2).zip(self.id_bounds.windows(2));
        ends.enumerate().map(|(run, (items, id))| {
            let (items, id) = (&self.items[items[0]..items[1]], &self.ids[id[0]..id[1]]);
            (Run { items: items.len(), id, times: [self.times.get(run).copied(), None] }, items)
        })
    }
}
