//! Runs a source and an assembler on every thread, and keeps their work in the file's order.
//!
//! A worker takes the next block, splits and digests it while it is in the cache, and hands in
//! the digest. Only taking and handing in are done one at a time.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;

use super::error::{Origin, ReadError};
use super::records::Records;
use super::room::Room;

/// With more digests than this waiting to be appended, workers make no others. Within the range,
/// it depends on the memory.
const MAX_WAITING: RangeInclusive<usize> = 8..=256;
/// For each digest that may wait there must be this much memory: many times its size.
const MEMORY_PER_WAITING: u64 = 8 << 20;

/// A file that yields batches of records. Errors give lines within the batch.
pub(super) trait Source: Send {
    /// Where its first batch begins.
    fn origin(&self) -> Origin<'_>;

    /// Its length in bytes, or 0 if that is not known.
    fn size(&self) -> u64;

    /// Whether it is too small to be worth waking other threads.
    fn is_small(&self) -> bool;

    /// Moves the next stretch of input into `records`, or says that there is none.
    fn fetch(&mut self, records: &mut Records) -> Result<bool, ReadError>;

    /// The rest of the work on a fetched stretch, which many threads can do at once.
    fn decoder(&self) -> impl Fn(&mut Records) -> Result<(), ReadError> + Sync + use<Self>;
}

/// Builds transactions from the records of one layout. Errors give lines within the batch.
pub(super) trait Assembler: Send {
    /// What the columns of one file mean.
    type Columns: Sync;
    /// What one thread remembers from batch to batch.
    type Worker: Send;
    /// What is kept of a batch.
    type Digest: Default + Send;

    /// Overwrites `digest` with what `records` hold.
    fn digest(
        worker: &mut Self::Worker,
        columns: &Self::Columns,
        records: &Records,
        digest: &mut Self::Digest,
    ) -> Result<(), ReadError>;

    /// Takes in the next digest, which the worker with this number made.
    fn append(
        &mut self,
        worker: usize,
        columns: &Self::Columns,
        digest: &Self::Digest,
        origin: Origin<'_>,
    ) -> Result<(), ReadError>;
}

/// Feeds all of `source` to `assembler`, or returns the error of the first batch that has one.
pub(super) fn run<A: Assembler>(
    source: impl Source,
    columns: &A::Columns,
    assembler: &mut A,
    workers: &mut [A::Worker],
    room: &Room,
) -> Result<(), ReadError> {
    let (decode, is_small) = (source.decoder(), source.is_small());
    let file = source.origin().file.to_owned();
    let origin = Origin { file: &file, line: source.origin().line };
    let queue = Mutex::new(Queue {
        appender: Some(Appender { assembler, columns, origin }),
        next: 0,
        waiting: BTreeMap::new(),
        spare: Vec::new(),
        error: None,
    });
    let source = Mutex::new((source, 0));
    let stop = AtomicBool::new(false);

    let work = |(number, worker): (usize, &mut A::Worker)| {
        let (mut records, mut digest) = (Records::default(), A::Digest::default());
        while !stop.load(Ordering::Relaxed) {
            let (fetched, turn) = {
                let (source, turns) = &mut *lock(&source);
                *turns += 1;
                (source.fetch(&mut records), *turns - 1)
            };
            let outcome = match fetched {
                Ok(false) => break,
                Ok(true) => decode(&mut records)
                    .and_then(|()| A::digest(worker, columns, &records, &mut digest)),
                Err(error) => Err(error),
            };
            let done = outcome.map(|()| Done { worker: number, lines: records.lines, digest });
            stop.fetch_or(done.is_err(), Ordering::Relaxed);
            let Some(spare) = hand_in(&queue, turn, done) else { break };
            digest = spare;
            while lock(&queue).is_crowded(room) {
                std::thread::yield_now();
            }
        }
    };
    if is_small {
        workers.iter_mut().enumerate().take(1).for_each(work);
    } else {
        workers.par_iter_mut().enumerate().with_max_len(1).for_each(work);
    }
    lock(&queue).error.take().map_or(Ok(()), Err)
}

/// Waits awake for a short while first: a turn is over sooner than a sleeping thread wakes.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    for _ in 0..2000 {
        if let Ok(guard) = mutex.try_lock() {
            return guard;
        }
        std::hint::spin_loop();
    }
    crate::lock::lock(mutex)
}

struct Done<D> {
    worker: usize,
    lines: u32,
    digest: D,
}

/// Digests that wait for those before them.
struct Queue<'a, A: Assembler> {
    /// Absent while some worker is appending.
    appender: Option<Appender<'a, A>>,
    next: u64,
    waiting: BTreeMap<u64, Result<Done<A::Digest>, ReadError>>,
    spare: Vec<A::Digest>,
    error: Option<ReadError>,
}

struct Appender<'a, A: Assembler> {
    assembler: &'a mut A,
    columns: &'a A::Columns,
    /// Where the next batch begins.
    origin: Origin<'a>,
}

/// Appends every digest whose turn has come, and gives one back for reuse unless the run has
/// failed. Appending can be slow, so a worker that finds another at it leaves the job to that one.
fn hand_in<A: Assembler>(
    shared: &Mutex<Queue<'_, A>>,
    turn: u64,
    done: Result<Done<A::Digest>, ReadError>,
) -> Option<A::Digest> {
    let mut queue = lock(shared);
    queue.waiting.insert(turn, done);
    if let Some(mut appender) = queue.appender.take() {
        while let Some(done) = queue.take_next() {
            drop(queue);
            let appended = done.and_then(|done| appender.append(done));
            queue = lock(shared);
            match appended {
                Ok(digest) => queue.spare.push(digest),
                Err(error) => {
                    queue.error = Some(error.in_batch(appender.origin));
                    return None;
                }
            }
        }
        queue.appender = Some(appender);
    }
    queue.error.is_none().then(|| queue.spare.pop().unwrap_or_default())
}

impl<A: Assembler> Queue<'_, A> {
    fn is_crowded(&self, room: &Room) -> bool {
        let waiting = self.waiting.len();
        let has_room =
            || waiting <= *MAX_WAITING.end() && room.has(waiting as u64 * MEMORY_PER_WAITING);
        waiting > *MAX_WAITING.start() && !has_room() && self.error.is_none()
    }

    fn take_next(&mut self) -> Option<Result<Done<A::Digest>, ReadError>> {
        self.waiting.remove(&self.next).inspect(|_| self.next += 1)
    }
}

impl<A: Assembler> Appender<'_, A> {
    fn append(&mut self, done: Done<A::Digest>) -> Result<A::Digest, ReadError> {
        self.assembler.append(done.worker, self.columns, &done.digest, self.origin)?;
        self.origin.line += u64::from(done.lines);
        Ok(done.digest)
    }
}
