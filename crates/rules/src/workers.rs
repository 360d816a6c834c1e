//! How threads share numbered pieces of work that push into one sink.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use basketry_model::{Flow, Progress, Sink};
use rayon::prelude::*;

/// Does `work` for each number below `total`, on the current rayon pool. A thread takes `batch`
/// numbers at a time, and has a state from `new` and a fork of `sink`. Gives the states back,
/// unless some work broke.
pub(crate) fn share_out<S: Sink, W: Send>(
    total: usize,
    batch: usize,
    progress: Option<&Progress>,
    sink: &mut S,
    new: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, usize, &mut S) -> Flow + Sync,
) -> ControlFlow<(), Vec<W>> {
    let unwatched = Progress::default();
    let progress = progress.unwrap_or(&unwatched);
    progress.begin(total as u64);

    let next = AtomicUsize::new(0);
    let run = |mut fork: S| {
        let mut state = new();
        let mut starts = std::iter::repeat_with(|| next.fetch_add(batch, Relaxed))
            .take_while(|&start| start < total);
        let flow = starts.try_for_each(|start| {
            progress.advance(batch as u64);
            (start..total.min(start + batch)).try_for_each(|at| work(&mut state, at, &mut fork))
        });
        // If this worker was stopped, the others find nothing more to take.
        next.fetch_max(total, Relaxed);
        (fork, flow.is_continue().then_some(state))
    };
    let workers = rayon::current_num_threads().min(total.div_ceil(batch));
    let forks: Vec<S> = (0..workers).map(|_| sink.fork()).collect();
    let (forks, states): (Vec<_>, Vec<_>) = forks.into_par_iter().map(run).unzip();

    forks.into_iter().for_each(|fork| sink.merge(fork));
    states.into_iter().collect::<Option<_>>().map_or(ControlFlow::Break(()), ControlFlow::Continue)
}
