//! The division of work on one machine: passes over blocks, on the threads of the current pool.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use basketry_model::{AnySink, Block, Blocks, Census, Progress, Sink, StorageError, View};
use rayon::prelude::*;

use super::{Division, Grouping, Workspace};
use crate::task::check_cancelled;
use crate::{Stopped, Task};

/// With less memory than this for each, fewer threads take groups. The others help with those.
const LEAST_FOR_A_WORKER: u64 = 16 << 20;
/// The least memory for each group in a projector.
const LEAST_FOR_A_BUFFER: u64 = 16 << 10;

/// The first pass.
pub fn take_census(
    blocks: &dyn Blocks,
    view: View,
    progress: Option<&Progress>,
) -> Result<Census, Stopped> {
    let new = || Census::new(blocks.catalog().clone(), view);
    let add = |census: &mut Census, block| {
        census.add(&block);
        Ok(())
    };
    let mut census = new();
    let parts = fold_blocks(blocks, rayon::current_num_threads(), progress, new, add)?;
    parts.iter().for_each(|part| census.merge(part));
    Ok(census)
}

/// Pushes every itemset that `task` asks for into `sink`. One pass over `blocks`, whose census the
/// task has, projects them onto the disk, and then each group is mined from there.
pub fn mine_blocks(
    task: &Task<'_, Census>,
    blocks: &dyn Blocks,
    workspace: Workspace<'_>,
    sink: &mut AnySink<'_>,
) -> Result<(), Stopped> {
    let workers =
        (workspace.memory / LEAST_FOR_A_WORKER).clamp(1, rayon::current_num_threads() as u64);
    let (memory, workers) = (workspace.memory / workers, workers as usize);
    let most = (memory / LEAST_FOR_A_BUFFER).max(16) as usize;
    let division = Division::new(task, Grouping { memory, least: 4 * workers, most })?;
    if division.groups() == 0 {
        return Ok(());
    }

    let span = tracing::info_span!("project", groups = division.groups()).entered();
    let shelf = workspace.disk.shelf()?;
    let parcels = Mutex::new(vec![Vec::new(); division.groups()]);
    let send = |group: usize, words: &[u32]| {
        let parcel = shelf.put(words)?;
        parcels.lock().unwrap_or_else(PoisonError::into_inner)[group].push(parcel);
        Ok::<_, StorageError>(())
    };
    let new = || division.projector(memory / 2);
    let projectors = fold_blocks(blocks, workers, task.progress, new, |it, block| {
        Ok(it.add(&block, &mut &send)?)
    })?;
    projectors.into_iter().try_for_each(|projector| projector.finish(&mut &send))?;
    let parcels = parcels.into_inner().unwrap_or_else(PoisonError::into_inner);
    drop(span);

    let forks = Vec::from_iter((0..workers).map(|_| sink.fork()));
    let (forks, outcome) = share(parcels.len(), forks, task.progress, |sink, group| {
        division.mine_group(
            group,
            (&*shelf, &parcels[group]),
            Workspace { memory, ..workspace },
            sink,
        )
    });
    forks.into_iter().for_each(|fork| sink.merge(fork));
    outcome
}

/// One pass, in which each of so many `workers` starts with something `new` and adds blocks to it.
pub fn fold_blocks<T: Send>(
    blocks: &dyn Blocks,
    workers: usize,
    progress: Option<&Progress>,
    new: impl Fn() -> T,
    add: impl Fn(&mut T, Block) -> Result<(), Stopped> + Sync,
) -> Result<Vec<T>, Stopped> {
    let states = Vec::from_iter((0..workers).map(|_| new()));
    let work = |state: &mut T, number| add(state, blocks.read(number)?);
    let (states, outcome) = share(blocks.count(), states, progress, work);
    outcome.map(|()| states)
}

/// Does so many `jobs` in order, no more at once than there are `states`, until one fails.
fn share<T: Send>(
    jobs: usize,
    states: Vec<T>,
    progress: Option<&Progress>,
    work: impl Fn(&mut T, usize) -> Result<(), Stopped> + Sync,
) -> (Vec<T>, Result<(), Stopped>) {
    progress.inspect(|progress| progress.begin(jobs as u64));
    let next = AtomicUsize::new(0);
    let take_turns = |mut state: T| {
        let mut turns =
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&job| job < jobs);
        let outcome = turns.try_for_each(|job| {
            check_cancelled(progress)?;
            work(&mut state, job)?;
            progress.inspect(|progress| progress.advance(1));
            Ok(())
        });
        (state, outcome.inspect_err(|_| next.store(jobs, Relaxed)))
    };
    let (states, outcomes): (Vec<_>, Vec<_>) =
        states.into_par_iter().with_max_len(1).map(take_turns).unzip();
    (states, outcomes.into_iter().collect())
}
