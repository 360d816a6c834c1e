//! Transactions that outgrow memory.
//!
//! An assembler works as ever, but from then on hands over what it holds after each block's worth.
//! That goes to disk as it is, with each worker's own numbers for items and both readings of the
//! times, since neither is settled until the input ends. They are applied when a block is read.

mod regroup;
mod segment;

use std::fmt;
use std::sync::{Arc, Mutex};

use basketry_model::{Block, Blocks, Catalog, Clock, StorageError, Time, Transactions};

pub(super) use self::segment::Run;
use self::segment::{Extent, Key, Segment, Segments};
use super::items::{Numbering, Occurrences, Sieve};
use super::runs::ascend;
use crate::lock::lock;
use crate::read::error::Problem;
use crate::read::room::{Kept, Room, Size};

/// Where an assembler puts what it has no room for.
pub(super) struct Spill {
    pub(super) room: Room,
    log: Option<Log>,
}

/// Runs of items in the order of the input.
struct Log {
    segments: Segments,
    extents: Vec<Extent>,
    /// The latest id, for as long as they have ascended. While they do, a run is a transaction.
    latest_id: Option<Vec<u8>>,
    /// Under each reading the latest time, for as long as none has fallen.
    latest_times: [Option<Time>; 2],
    /// About the memory that it would take to regroup all of the runs at once.
    weight: u64,
}

impl Spill {
    pub(super) fn new(room: Room) -> Self {
        Self { room, log: None }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.log.is_some()
    }

    /// Whether an assembler that holds so much should hand it over.
    pub(super) fn is_due(&mut self, held: Size) -> Result<bool, Problem> {
        if self.has_begun() {
            return Ok(held.items + held.transactions >= self.room.block_size());
        }
        let Some(disk) = self.room.overflow(held)? else { return Ok(false) };
        self.log = Some(Log {
            segments: Segments::new(disk, self.room.block_size())?,
            extents: Vec::new(),
            latest_id: Some(Vec::new()),
            latest_times: [Some(Time(i64::MIN)); 2],
            weight: 0,
        });
        Ok(true)
    }

    /// Takes all of `items`, which make up `runs`, once that [is due](Self::is_due).
    pub(super) fn take<'a>(
        &mut self,
        items: &mut Occurrences,
        runs: impl ExactSizeIterator<Item = Run<'a>>,
    ) -> Result<(), Problem> {
        let log = self.log.as_mut().expect("a spill was due");
        let earlier_id = log.latest_id.take();
        let mut latest_id = earlier_id.as_deref();
        let runs = runs.inspect(|run| {
            if !run.id.is_empty() {
                latest_id = latest_id.filter(|latest| ascend(latest, run.id)).and(Some(run.id));
            }
            for (latest, time) in log.latest_times.iter_mut().zip(run.times) {
                *latest = latest.and_then(|latest| time.filter(|&time| time >= latest));
            }
            log.weight += regroup::weight(run);
        });
        log.extents.extend(log.segments.save_all(runs, items.as_slice(), items.stretches())?);
        log.latest_id = latest_id.map(<[u8]>::to_vec);
        items.clear(2 * self.room.block_size());
        Ok(())
    }

    /// All that was taken. `times` has their clock, and the reading of them that has lasted.
    pub(super) fn finish(
        self,
        numbering: Numbering,
        times: Option<(Clock, usize)>,
        has_repeats: bool,
    ) -> Result<Kept, Problem> {
        let Log { segments, extents, latest_id, latest_times, weight } =
            self.log.expect("a spill has begun");
        let (clock, reading) = times.unzip();
        let key = Key { ids: numbering.ids, reading };
        let is_in_time_order =
            reading.is_none_or(|reading| latest_id.is_some() && latest_times[reading].is_some());
        let ((segments, extents), passes) = match latest_id {
            Some(_) => ((segments, extents), 1),
            None => (regroup::regroup((segments, extents), &key, weight, &self.room)?, 3),
        };
        let (catalog, sieves) = (Arc::new(numbering.catalog), has_repeats.then(Mutex::default));
        let blocks = Logged { segments, extents, key, catalog, clock, is_in_time_order, sieves };
        Ok(self.room.spilled(blocks, passes))
    }
}

/// Segments in which each run is a whole transaction.
struct Logged {
    segments: Segments,
    extents: Vec<Extent>,
    key: Key,
    catalog: Arc<Catalog>,
    clock: Option<Clock>,
    is_in_time_order: bool,
    /// Those not in use, if a run may repeat an item. Each is as large as the catalog.
    sieves: Option<Mutex<Vec<Sieve>>>,
}

impl Blocks for Logged {
    fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    fn clock(&self) -> Option<Clock> {
        self.clock
    }

    fn is_in_time_order(&self) -> bool {
        self.is_in_time_order
    }

    fn count(&self) -> usize {
        self.extents.len()
    }

    fn read(&self, number: usize) -> Result<Block, StorageError> {
        let Segment { mut bounds, mut items, times, .. } =
            self.segments.load(self.extents[number], &self.key, false)?;
        if let Some(sieves) = &self.sieves {
            let mut sieve = lock(sieves).pop().unwrap_or_default();
            sieve.sift(&mut items, &mut bounds, self.catalog.len(), None);
            lock(sieves).push(sieve);
        }
        let transactions = Transactions::from_parts(bounds, items, self.catalog.len());
        Ok(Block { transactions, times })
    }
}

impl fmt::Debug for Logged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Logged").field("blocks", &self.count()).finish_non_exhaustive()
    }
}
