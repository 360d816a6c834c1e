//! Brings together the runs of each transaction, when they are on disk and in any order.
//!
//! One pass deals the runs into partitions by a hash of their ids, and another regroups each
//! partition in memory.

use std::hash::BuildHasher;

use basketry_model::{ItemId, StorageError, Time};
use hashbrown::DefaultHashBuilder;
use rayon::prelude::*;

use super::segment::{Extent, Heads, Key, Run, Segments};
use crate::read::layout::runs::Runs;
use crate::read::room::Room;

/// With less memory than this for each, fewer threads take part.
const LEAST_FOR_A_WORKER: u64 = 16 << 20;
/// A larger partition would only miss the cache more often.
const MOST_FOR_A_PARTITION: u64 = 32 << 20;
/// What waits to be written for one partition is worth a write of its own from this weight on.
const LEAST_FOR_A_BUFFER: u64 = 16 << 10;

/// About the bytes that `run` takes while it is regrouped, if it is a transaction by itself.
#[inline]
pub(super) fn weight(run: &Run<'_>) -> u64 {
    (64 + 12 * run.items + 2 * run.id.len()) as u64
}

/// Segments of whole transactions from segments of runs, which have this `weight` in all.
pub(super) fn regroup(
    (log, extents): (Segments, Vec<Extent>),
    key: &Key,
    weight: u64,
    room: &Room,
) -> Result<(Segments, Vec<Extent>), StorageError> {
    let memory = room.usable();
    let workers = (memory / LEAST_FOR_A_WORKER).clamp(1, rayon::current_num_threads() as u64);
    let share = (memory / 3 / workers).max(1);
    // Where memory is too scarce for both, neither the buffers nor a partition take it all.
    let least_buffer = LEAST_FOR_A_BUFFER.min(memory.max(1));
    let partitions = (weight.div_ceil(share.min(MOST_FOR_A_PARTITION)))
        .min((weight / least_buffer).isqrt())
        .max(1);
    let buffer = (share / partitions).max(least_buffer);
    let _span = tracing::info_span!("regroup", partitions).entered();
    let (workers, partitions) = (workers as usize, partitions as usize);
    let segments = || Segments::new(&room.disk().cloned().unwrap_or_default(), room.block_size());

    let (dealt, hasher) = (segments()?, DefaultHashBuilder::default());
    let deal = |worker: usize| {
        let mut piles = Vec::from_iter((0..partitions).map(|_| Pile::default()));
        for &extent in extents.iter().skip(worker).step_by(workers) {
            for (run, items) in log.load(extent, key, true)?.runs() {
                let pile = &mut piles
                    [(((hasher.hash_one(run.id) >> 32) * partitions as u64) >> 32) as usize];
                if pile.add(&run, items) >= buffer {
                    pile.save(&dealt)?;
                }
            }
        }
        let finish = |mut pile: Pile| pile.save(&dealt).map(|()| pile.extents);
        piles.into_iter().map(finish).collect::<Result<Vec<_>, _>>()
    };
    let piles = (0..workers).into_par_iter().map(deal).collect::<Result<Vec<_>, _>>()?;
    drop(log);

    let whole = segments()?;
    let gather_share = |worker: usize| {
        let gather = |partition: usize| {
            gather(&dealt, piles.iter().flat_map(|piles| &piles[partition]), key, &whole)
        };
        (worker..partitions).step_by(workers).map(gather).collect::<Result<Vec<_>, _>>()
    };
    let shares = (0..workers).into_par_iter().map(gather_share).collect::<Result<Vec<_>, _>>()?;
    Ok((whole, shares.into_iter().flatten().flatten().collect()))
}

/// The runs that one worker has dealt to one partition.
#[derive(Default)]
struct Pile {
    extents: Vec<Extent>,
    heads: Heads,
    items: Vec<ItemId>,
    weight: u64,
}

impl Pile {
    /// Adds a run, and gives the weight of those not yet saved.
    fn add(&mut self, run: &Run<'_>, items: &[ItemId]) -> u64 {
        self.heads.push(run);
        self.items.extend_from_slice(items);
        self.weight += weight(run);
        self.weight
    }

    fn save(&mut self, segments: &Segments) -> Result<(), StorageError> {
        if std::mem::take(&mut self.weight) > 0 {
            self.extents.push(segments.save(&mut self.heads, &self.items, Vec::new())?);
            self.items.clear();
        }
        Ok(())
    }
}

/// Saves the transactions of one partition in `whole`.
fn gather<'a>(
    dealt: &Segments,
    partition: impl Iterator<Item = &'a Extent>,
    key: &Key,
    whole: &Segments,
) -> Result<Vec<Extent>, StorageError> {
    let (mut runs, mut items, mut earliest) = (Runs::default(), Vec::new(), Vec::<Time>::new());
    for &extent in partition {
        let segment = dealt.load(extent, key, true)?;
        for (run, _) in segment.runs() {
            let transaction = runs.add(Some(run.id), run.items as u32);
            match (run.times[0], earliest.get_mut(transaction)) {
                (Some(time), Some(known)) => *known = time.min(*known),
                (time, _) => earliest.extend(time),
            }
        }
        items.extend_from_slice(&segment.items);
    }
    runs.close();
    let (bounds, items) = runs.gather(items);
    let transactions = bounds.windows(2).enumerate().map(|(number, ends)| Run {
        items: ends[1] - ends[0],
        id: &[],
        times: [earliest.get(number).copied(), None],
    });
    whole.save_all(transactions, &items, &[])
}
